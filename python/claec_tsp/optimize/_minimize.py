"""CLA-EC behind a SciPy-like call."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Unpack

from .. import _drawing
from .._arguments import flag, integer, known, real, says_stop
from ._evaluation import Objective, evaluate, mapping
from ._search import Changes, ClaEc

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes
    from numpy.typing import NDArray


_SMALL_BUDGET = 2_000
"""With fewer evaluations, the default lattice is smaller and learns faster."""


@dataclass(eq=False)
class OptimizeResult:
    """The best point of a search."""

    x: NDArray[Any]
    fun: float
    nfev: int
    """Evaluations of the objective."""
    nit: int
    """Generations."""
    success: bool
    """Whether any evaluation gave a number better than infinity."""
    message: str
    _history: list[tuple[int, int, float]] = field(repr=False)

    @property
    def history(self) -> pl.DataFrame:
        """Each generation that found a better value: generation, evaluations, best."""
        import polars as pl

        schema = {"generation": pl.Int64, "evaluations": pl.Int64, "best": pl.Float64}
        return pl.DataFrame(self._history, schema=schema, orient="row")

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the best value against evaluations."""
        return _drawing.convergence(self, ax)


def minimize(
    f: Objective,
    bounds: Any,
    max_evaluations: int | None = None,
    *,
    time_limit: float | None = None,
    workers: Any = 1,
    noisy: bool = False,
    seed: int = 0,
    vectorized: bool = False,
    args: tuple[Any, ...] = (),
    target: float | None = None,
    callback: Callable[[OptimizeResult], Any] | None = None,
    maximize: bool = False,
    **settings: Unpack[Changes],
) -> OptimizeResult:
    """Looks for the least value of ``f(x, *args)`` within bounds.

    Args:
        f: Gets one candidate as a 1-D array. NaN never wins, and an exception comes through.
        bounds: For each variable ``(low, high)``, or a ``Real``, ``Integer``, ``Bit`` or
            ``Category``; or SciPy's ``Bounds``.
        max_evaluations: The budget: by default 30,000, or no end with a ``time_limit``. It is
            spent in full, unless the search finds no new candidates.
        time_limit: Wall seconds, after which no more generations begin.
        workers: Evaluates each generation in parallel: a number of processes (-1 for all cores), a
            function like ``map``, or an executor. It does not change the result.
        noisy: Whether ``f`` may give one candidate several values. If not, none is evaluated twice.
        seed: One seed gives one result on any processor.
        vectorized: ``f`` gets an (m, n) array, a candidate in each *row*, and returns m values.
        args: Further arguments for ``f``.
        target: Stop at a value this good.
        callback: Gets the result so far after each generation. Returning True stops the run.
        maximize: Look for the greatest value.
        settings: Those of ``ClaEc``, such as ``x0``. With ``paper=True``, convergence also
            stops the run, and candidates may be evaluated again.

    Raises:
        KeyboardInterrupt: Its ``result`` holds the best point so far.
    """
    known(settings, Changes, "minimize")
    args = args if isinstance(args, tuple) else (args,)
    if (limit := real(time_limit, "time_limit")) is not None and not 0 <= limit < math.inf:
        raise ValueError(f"time_limit must be 0 or more seconds; got {limit}")
    deadline = math.inf if limit is None else time.perf_counter() + limit
    if max_evaluations is None:
        max_evaluations = 30_000 if limit is None else 2**62
    budget, sign = integer(max_evaluations, "max_evaluations", 1), -1.0 if maximize else 1.0
    if budget < _SMALL_BUDGET and settings.keys() <= {"x0"}:
        settings.update({"cells": 8, "reward": 0.35})
    search, target = ClaEc(bounds, seed=seed, **settings), real(target, "target")
    history: list[tuple[int, int, float]] = []

    def result(message: str) -> OptimizeResult:
        found = search.fun < math.inf
        message = message if found else "every value of the objective was NaN or infinitely bad"
        return OptimizeResult(
            search.x, sign * search.fun, search.nfev, search.nit, found, message, history
        )

    def reason_to_stop() -> str | None:
        if callback is not None and says_stop(callback(result("running"))):
            return "the callback stopped the run"
        if target is not None and search.fun <= sign * target:
            return "the target was reached"
        if settings.get("paper") and search.converged:
            return "every automaton has converged"
        if search.nfev >= budget:
            return "the budget of evaluations was spent"
        return "the time limit was reached" if time.perf_counter() >= deadline else None

    if not flag(noisy, "noisy") and not settings.get("paper"):
        search._native.remember()
    try:
        with mapping(workers) as spread:
            while len(candidates := search.ask()[: budget - search.nfev]):
                before, values = search.fun, evaluate(f, candidates, args, vectorized, spread)
                search._tell_first(-values if maximize else values)
                if search.fun != before and not math.isnan(search.fun):
                    history.append((search.nit, search.nfev, sign * search.fun))
                if reason := reason_to_stop():
                    return result(reason)
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["result"] = result("interrupted")
        raise
    return result("no new candidates were found")


def minimize_bits(f: Objective, n_bits: int, *budget: int, **keywords: Any) -> OptimizeResult:
    """``minimize`` over strings of bits, which ``f`` gets as arrays of ``bool``."""
    return minimize(f, integer(n_bits, "n_bits", 1), *budget, **keywords)


def maximize(f: Objective, bounds: Any, *budget: int, **keywords: Any) -> OptimizeResult:
    """``minimize``, for the greatest value."""
    return minimize(f, bounds, *budget, maximize=True, **keywords)


def maximize_bits(f: Objective, n_bits: int, *budget: int, **keywords: Any) -> OptimizeResult:
    """``minimize_bits``, for the greatest value."""
    return minimize_bits(f, n_bits, *budget, maximize=True, **keywords)
