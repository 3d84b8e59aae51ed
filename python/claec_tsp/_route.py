"""The keywords that say what kind of route is wanted."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

import numpy as np

from . import _core
from ._arguments import city_array, flag, integer, listed, real_array, tour_array, word

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._problem import Problem


class RouteKeywords(TypedDict, total=False):
    """What ``make_route`` takes."""

    metric: str | None
    closed: bool | None
    start: int | str | None
    end: int | str | None
    fixed_edges: ArrayLike | None
    reversible: bool
    home: ArrayLike | None


class Route(NamedTuple):
    """The checked keywords, as the native side reads them."""

    metric: str | None
    open: bool | None
    start: int | None
    end: int | None
    fixed_edges: list[list[int]]
    reversible: bool
    home: list[float] | None
    salesmen: int | None = None


def make_route(
    problem: Problem | None,
    *,
    metric: str | None = None,
    closed: bool | None = None,
    start: int | str | None = None,
    end: int | str | None = None,
    fixed_edges: ArrayLike | None = None,
    reversible: bool = True,
    home: ArrayLike | None = None,
) -> Route:
    """Checks the keywords' types, and their cities against a problem if there is just one."""
    cities = 2**31 if problem is None else len(problem)
    pairs: list[list[int]] = []
    if problem is not None:
        start = None if start is None else problem.city(start, "start")
        end = None if end is None else problem.city(end, "end")
        fixed_edges = _with_indices(problem, listed(fixed_edges))
        home = getattr(home, "coords", [home])[0]
        if home is not None and problem._longitude_first:
            home = np.flip(real_array(home, "home"))
    if fixed_edges is not None and (edges := city_array(fixed_edges, "fixed_edges", cities)).size:
        if edges.ndim != 2 or edges.shape[1] != 2:
            raise ValueError(f"fixed_edges must have shape (k, 2), not {edges.shape}")
        pairs = edges.tolist()
    return Route(
        word(metric, "metric"),
        None if closed is None else not flag(closed, "closed"),
        None if start is None else integer(start, "start", 0, cities - 1),
        None if end is None else integer(end, "end", 0, cities - 1),
        pairs,
        flag(reversible, "reversible"),
        None if home is None else real_array(home, "home").astype(float).ravel().tolist(),
    )


def _with_indices(problem: Problem, pairs: Any) -> Any:
    """Pairs of cities with the index of each that is given by its id or name."""
    if pairs is None or getattr(getattr(pairs, "dtype", None), "kind", "O") not in "OU":
        return pairs
    cells = np.array(pairs, dtype=object)
    if named := [at for at, cell in enumerate(cells.flat) if isinstance(cell, str)]:
        cells.flat[named] = problem._cities(list(cells.flat[named]), "fixed_edges")
    return cells if named else pairs


def routed(problem: Problem, route: Route) -> _core.Routed:
    """The native view of a problem under a route."""
    places = None if problem._places is None else problem._places._input
    return _core.Routed(problem._input, route._asdict(), places)


def native_tour(
    problem: Problem, tour: Any, flipped: Any
) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]:
    """A tour and its flips, as the native side takes them."""
    flips = np.ascontiguousarray([] if flipped is None else flipped, dtype=np.bool_)
    if flipped is not None and (problem.kind != "strokes" or flips.shape != (len(problem),)):
        raise ValueError("flipped must hold one boolean for each stroke")
    return tour_array(tour, "tour", len(problem)), flips
