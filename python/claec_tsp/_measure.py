"""Making instances, and judging tours."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _core
from ._arguments import Floats, integer, known, word
from ._batch import with_matrices
from ._problem import Path, Problem, as_problem
from ._route import Route, RouteKeywords, make_route, native_tour, routed
from ._settings import make_options

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def generate(kind: str, n: int, seed: int = 0) -> Floats:
    """The DIMACS challenge's ``"uniform"`` or ``"clustered"`` points, as an (n, 2) array.

    Its instance ``.0`` has ``seed=n``. Its published lengths are under ``metric="EUC_2D"``.
    """
    values = _core.generate(word(kind, "kind") or "", integer(n, "n"), integer(seed, "seed"))
    return values.reshape(-1, 2)


def tour_length(
    points: Any,
    tour: ArrayLike,
    *,
    flipped: ArrayLike | None = None,
    **route: Unpack[RouteKeywords],
) -> Any:
    """The length of a tour of points or of a ``Problem``; an ``int`` where edges are whole.

    The keywords describe the route as in ``solve``. A tour that breaks it raises ValueError.
    For an array of instances as in ``solve_batch``, and a tour for each, gives an array.
    """
    if getattr(points, "ndim", None) == 3 and flipped is None:
        instances, tours = with_matrices(np.asarray(points)), np.asarray(tour)
        if tours.shape != points.shape[:2]:
            raise ValueError(f"tour must have shape {points.shape[:2]}, not {tours.shape}")
        pairs = zip(instances, tours, strict=True)
        return np.array([tour_length(*pair, **route) for pair in pairs], dtype=np.float64)
    problem, checked = _problem_and_route(points, route, "tour_length")
    return routed(problem, checked).length(native_tour(problem, tour, flipped))


def lower_bound(
    points: Any,
    *,
    time_limit: float | None = None,
    threads: int | None = None,
    **route: Unpack[RouteKeywords],
) -> float:
    """A length that no tour of the points or of the ``Problem`` can beat.

    The keywords describe the route as in ``solve``. A ``time_limit`` is spent on a tighter
    bound, which may reach the optimum. Strokes need one.
    """
    native = routed(*_problem_and_route(points, route, "lower_bound"))
    return _core.lower_bound(native, make_options({"threads": threads, "time_limit": time_limit}))


def read_tour(path: Path, points: Any, **route: Unpack[RouteKeywords]) -> NDArray[np.int64]:
    """Reads and checks a tour of points or of a ``Problem``, and counts its cities from 0."""
    return load_tour(path, *_problem_and_route(points, route, "read_tour"))[0].astype(np.int64)


def read_flips(path: Path, strokes: Problem, **route: Unpack[RouteKeywords]) -> NDArray[np.bool_]:
    """Which strokes a saved route draws backwards; the best choice, if the file does not say."""
    problem, checked = _problem_and_route(strokes, route, "read_flips")
    if problem.kind != "strokes":
        raise ValueError(f"only strokes are flipped, not a problem of {problem.kind}")
    flipped = load_tour(path, problem, checked)[1]
    return flipped if len(flipped) else np.full(len(problem), False)


def load_tour(
    path: Path, problem: Problem, route: Route
) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]:
    """Reads a tour file and its flips, with the options that read its problem."""
    native = routed(problem, route)
    return native.read_tour(path, problem._columns, problem._decimal, problem._table_for(path))


def _problem_and_route(points: Any, route: RouteKeywords, function: str) -> tuple[Problem, Route]:
    known(route, RouteKeywords, function)
    problem = as_problem(points, route.get("metric"))
    return problem, make_route(problem, **route)
