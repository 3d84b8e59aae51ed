"""CLA-EC behind a SciPy-like call."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _drawing
from .._arguments import Floats, integer, known, real, real_array, says_stop
from ._search import Changes, ClaEc

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes
    from numpy.typing import NDArray
    from typing_extensions import Unpack

Objective = Callable[..., Any]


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
    max_evaluations: int = 30_000,
    *,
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
        max_evaluations: The exact budget.
        seed: One seed gives one result on any processor.
        vectorized: ``f`` gets an (m, n) array, a candidate in each *row*, and returns m values.
        args: Further arguments for ``f``.
        target: Stop at a value this good.
        callback: Gets the result so far after each generation. Returning True stops the run.
        maximize: Look for the greatest value.
        settings: Those of :class:`ClaEc`. With ``paper=True``, convergence also stops the run.

    Raises:
        KeyboardInterrupt: Its ``result`` holds the best point so far.
    """
    known(settings, Changes, "minimize")
    args = args if isinstance(args, tuple) else (args,)
    budget, sign = integer(max_evaluations, "max_evaluations", 1), -1.0 if maximize else 1.0
    search, target = ClaEc(bounds, seed=seed, **settings), real(target, "target")
    history: list[tuple[int, int, float]] = []

    def result(message: str) -> OptimizeResult:
        found = search.fun < math.inf
        message = message if found else "every value of the objective was NaN or infinitely bad"
        return OptimizeResult(
            search.x, sign * search.fun, search.nfev, search.nit, found, message, history
        )

    try:
        while search.nfev < budget:
            before = search.fun
            values = _evaluate(f, search.ask()[: budget - search.nfev], args, vectorized)
            search._tell_first(-values if maximize else values)
            if search.fun != before and not math.isnan(search.fun):
                history.append((search.nit, search.nfev, sign * search.fun))
            if callback is not None and says_stop(callback(result("running"))):
                return result("the callback stopped the run")
            if target is not None and search.fun <= sign * target:
                return result("the target was reached")
            if settings.get("paper") and search.converged:
                return result("every automaton has converged")
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["result"] = result("interrupted")
        raise
    return result("the budget of evaluations was spent")


def _evaluate(
    f: Objective, candidates: NDArray[Any], args: tuple[Any, ...], vectorized: bool
) -> Floats:
    returned = f(candidates, *args) if vectorized else [f(x, *args) for x in candidates]
    if returned is None or (not vectorized and any(value is None for value in returned)):
        raise TypeError("the objective must return a number, not None")
    values = real_array(returned, "the objective's values")
    if values.size != len(candidates):
        wanted = (
            f"shape ({len(candidates)},) for {len(candidates)} rows" if vectorized else "one number"
        )
        raise ValueError(
            f"the objective must return {wanted}, not shape {values.shape[not vectorized :]}"
        )
    return np.ascontiguousarray(values, dtype=np.float64).reshape(-1)


def minimize_bits(f: Objective, n_bits: int, *budget: int, **keywords: Any) -> OptimizeResult:
    """:func:`minimize` over strings of bits, which ``f`` gets as arrays of ``bool``."""
    return minimize(f, integer(n_bits, "n_bits", 1), *budget, **keywords)


def maximize(f: Objective, bounds: Any, *budget: int, **keywords: Any) -> OptimizeResult:
    """:func:`minimize`, for the greatest value."""
    return minimize(f, bounds, *budget, maximize=True, **keywords)


def maximize_bits(f: Objective, n_bits: int, *budget: int, **keywords: Any) -> OptimizeResult:
    """:func:`minimize_bits`, for the greatest value."""
    return minimize_bits(f, n_bits, *budget, maximize=True, **keywords)
