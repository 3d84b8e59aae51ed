"""One problem, one route."""

from __future__ import annotations

import os
import time
import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _core
from ._arguments import real, tour_array
from ._frames import Columns
from ._measure import load_tour
from ._problem import Path, Problem, as_problem
from ._remote import Dispatcher, ExecutorError
from ._result import Progress, Result
from ._route import Route, RouteKeywords, make_route, routed
from ._settings import SearchKeywords, make_extras, make_options, raise_with, require_partner

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import ArrayLike, NDArray


class Keywords(RouteKeywords, SearchKeywords, total=False):
    """The keywords of ``solve``."""

    initial: Any
    callback: Callable[[Progress], Any] | None
    lower_bound: bool
    checkpoint: Path | None
    checkpoint_interval: float | None
    executor: Executor | None
    max_in_flight: int | None


def solve(
    points: Any,
    *,
    effort: str | None = None,
    time_limit: float | None = None,
    target: float | None = None,
    exact: bool = False,
    metric: str | None = None,
    columns: Columns = None,
    closed: bool | None = None,
    start: int | str | None = None,
    end: int | str | None = None,
    fixed_edges: ArrayLike | None = None,
    reversible: bool = True,
    home: ArrayLike | None = None,
    initial: Any = None,
    method: str = "auto",
    vigilance: float | None = None,
    merge_order: str | None = None,
    cla_ec: bool = True,
    seed: int = 0,
    threads: int | None = None,
    region_size: int | None = None,
    progress: bool = False,
    callback: Callable[[Progress], Any] | None = None,
    lower_bound: bool = False,
    checkpoint: Path | None = None,
    checkpoint_interval: float | None = None,
    executor: Executor | None = None,
    max_in_flight: int | None = None,
) -> Result:
    """Finds a short tour or path.

    Args:
        points: An (n, d) array-like, a polars or pandas frame, or a ``Problem``.
        effort: ``"fast"``, ``"balanced"`` (the default), ``"high"`` or ``"max"``. A budget of
            work: the same input, options and seed give the same tour on any number of threads.
        time_limit: Wall seconds, set-up included. Alone, it is spent in full; with ``effort``,
            the first to end stops the run.
        target: Stop after the first step of the search that reaches this length.
        exact: After the search, go on until the route is proven ``optimal``. That may take very
            long. A time limit or Ctrl-C gives the best route and ``lower_bound`` so far.
        metric: ``"euclidean"``, ``"manhattan"``, ``"chebyshev"``, ``"cosine"``, ``"hamming"``
            (a count), ``"haversine"`` (latitude and longitude in degrees; km), or a TSPLIB name
            such as ``"EUC_2D"``.
        columns: A frame's coordinate columns, where their names do not tell.
        closed: False asks for a path. Strokes are a path unless this is True.
        start: The first city: its index, or as text its id or name. So too ``end``, and the cities
            of ``fixed_edges``.
        end: The last city; it implies a path.
        fixed_edges: Pairs that must be adjacent; from first to second in an asymmetric matrix.
        reversible: Whether strokes may be drawn backwards.
        home: A point that is no city, where the route starts: a pen's, or a drill's.
        initial: A tour, a tour file, or several to recombine. The result is never longer.
        method: ``"auto"``, ``"art-lk"``, ``"chained-lk"`` or ``"memetic"``.
        vigilance: ART's vigilance for ``"art-lk"``, from 0 to below 1.
        merge_order: For ``"art-lk"``: ``"origin"`` (the paper's), ``"random"`` or ``"cheapest"``.
        cla_ec: False leaves out the step in which CLA-EC tries sets of changes together.
        seed: Chooses among equally good runs.
        threads: All cores by default.
        region_size: Points enough for four regions of this size, by default a million, are solved
            region by region.
        progress: Show progress on stderr.
        callback: Receives a ``Progress`` after each round, and a few times a second.
            Returning True stops the run.
        lower_bound: Also fill ``lower_bound`` and ``gap``, after the search and its time limit.
        checkpoint: Save the best tour to this file at intervals, for ``initial``.
        checkpoint_interval: Seconds between checkpoints; 10 by default.
        executor: A ``concurrent.futures.Executor``, or a Dask client, to share the work out on.
        max_in_flight: The most tasks under way on the executor at once.

    Raises:
        ValueError, TypeError: Bad input, or no tour was found that avoids the missing edges.
        MemoryError: The run would not fit in memory. It was not begun.
        KeyboardInterrupt, ExecutorError: Their ``result`` holds the best tour so far.
    """
    began, keywords = time.perf_counter(), locals()
    options = make_options(keywords)
    require_partner(keywords, "checkpoint_interval", "checkpoint")
    require_partner(keywords, "max_in_flight", "executor")
    problem = as_problem(points, metric, columns)
    route = make_route(problem, **{name: keywords[name] for name in RouteKeywords.__annotations__})
    dispatcher = None if executor is None else Dispatcher(executor, max_in_flight)
    tours = _initial_tours(initial, problem, route)
    extras = make_extras(began, progress, callback)._replace(
        initial=tours,
        checkpoint=checkpoint,
        checkpoint_interval=real(checkpoint_interval, "checkpoint_interval"),
        dispatcher=dispatcher,
    )
    answer = _core.solve(routed(problem, route), options, extras)
    result = Result(**Result._fields(answer, problem, route))
    if failure := answer["checkpoint_failure"]:
        warnings.warn(f"the last checkpoint was not saved: {failure}", RuntimeWarning, stacklevel=2)
    raised = answer["raised"]
    if result.stop_reason == "backend_failed":
        if not isinstance(raised, KeyboardInterrupt):
            raise ExecutorError(
                f"the executor failed: {answer['executor_failure']}", result
            ) from raised
        result.stop_reason = "interrupted"
    raise_with(raised, result)
    return result


def _initial_tours(initial: Any, problem: Problem, route: Route) -> list[NDArray[np.uint32]]:
    if initial is None:
        return []

    def is_whole_tour(value: Any) -> bool:
        return isinstance(value, Result | str | os.PathLike)

    if not is_whole_tour(initial) and not hasattr(initial, "__len__"):
        raise TypeError(f"initial must be a tour or a list of tours, not {initial!r}")
    first: Any = None if is_whole_tour(initial) else next(iter(initial), None)
    several = is_whole_tour(first) or np.ndim(first) > 0
    tours = []
    for index, tour in enumerate(initial if several else [initial]):
        if is_whole_tour(tour):
            tour = tour.tour if isinstance(tour, Result) else load_tour(tour, problem, route)[0]
        tours.append(tour_array(tour, f"initial[{index}]" if several else "initial", len(problem)))
    return tours


def solve_matrix(
    distances: ArrayLike | Problem,
    *,
    symmetric: bool | None = None,
    missing: float | None = None,
    coordinates: Any = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """Finds a short route under a matrix of costs, from row to column.

    Args:
        distances: A square matrix, symmetric or not, or SciPy's condensed form. Costs may be
            negative, and ``inf`` is a missing edge.
        symmetric: True if only one triangle is given; False to take a triangle of zeros as costs.
        missing: The entry that stands for a missing edge, such as -1 or NaN.
        coordinates: Where the cities lie, for pictures and maps: points, a frame or a file. Rows
            are matched by the cities' names if a column has those, and else by their order.
        keywords: Those of ``solve``.
    """
    if not isinstance(distances, Problem):
        return _solve_made(
            lambda: Problem.from_matrix(
                distances, symmetric=symmetric, missing=missing, coordinates=coordinates
            ),
            keywords,
        )
    if symmetric is not None or missing is not None or coordinates is not None:
        raise ValueError("a Problem has its entries already; give their keywords to read")
    return solve(distances, **keywords)


def solve_graph(
    graph: Any,
    stops: Iterable[Any] | None = None,
    weight: str | None = "weight",
    revisit: bool = True,
    *,
    directed: bool | None = None,
    coordinates: Any = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """Finds a short route through some nodes of a graph, such as a road network.

    ``result.tour`` holds positions in ``stops``, as do ``start``, ``end`` and ``fixed_edges``.
    Those also take a label as text. ``result.walk`` holds the label of every node passed.

    Args:
        graph: A SciPy sparse array, a networkx graph, or a frame with a row for each edge: from, to
            and its cost. Of parallel edges, the cheapest counts.
        stops: The labels of the nodes to visit. By default all: in networkx's order, or sorted.
        weight: The attribute or the column that holds the costs. None makes every edge cost 1.
        revisit: True travels between stops by shortest paths. False passes each stop once, on the
            edges between stops.
        directed: Whether an edge of an array or a frame leads one way only. By default a frame's
            column ``oneway`` says so. Without one it does, unless no two nodes are listed both ways
            and some stop could then not be reached.
        coordinates: Where the nodes lie, for pictures and maps: a frame or a file with a column of
            their labels, a mapping from labels to points, or a point for each stop or node.
        keywords: Those of ``solve``.
    """
    if not isinstance(graph, Problem):
        return _solve_made(
            lambda: Problem.from_graph(
                graph, stops, weight, revisit, directed=directed, coordinates=coordinates
            ),
            keywords,
        )
    if (
        stops is not None
        or coordinates is not None
        or (weight, revisit, directed) != ("weight", True, None)
    ):
        raise ValueError("a Problem has its stops and edges already; give their keywords to read")
    return solve(graph, **keywords)


def solve_strokes(
    starts: Any, ends: Any, reversible: bool = True, home: ArrayLike | None = None, **keywords: Any
) -> Result:
    """Orders pen strokes, and flips them if they are ``reversible``, for the least pen-up travel.

    The pen starts at ``home`` if it is given, and returns only with ``closed=True``.
    ``result.flipped[i]`` says whether stroke ``i`` is drawn from its end to its start.
    The other keywords are those of ``solve``.
    """
    keywords.update(reversible=reversible, home=home)
    return _solve_made(lambda: Problem.from_strokes(starts, ends, keywords.get("metric")), keywords)


def _solve_made(make: Callable[[], Problem], keywords: Any) -> Result:
    """Makes a problem and solves it. The making counts towards the time limit."""
    began = time.perf_counter()
    problem = make()
    spent = time.perf_counter() - began
    if (limit := real(keywords.get("time_limit"), "time_limit")) is not None and limit > 0:
        keywords["time_limit"] = max(0.0, limit - spent)
    result = solve(problem, **keywords)
    result.seconds += spent
    return result
