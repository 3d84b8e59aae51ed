"""Several salesmen from one depot."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _tables
from ._arguments import integer
from ._frames import Columns
from ._problem import as_problem
from ._result import Outcome, Progress
from ._route import make_route, routed
from ._settings import make_extras, make_options, raise_with

if TYPE_CHECKING:
    import polars as pl
    from numpy.typing import NDArray

    from ._arguments import Floats


@dataclass(eq=False, repr=False)
class Plan(Outcome):
    """The routes of several salesmen. It saves and draws like a single route."""

    routes: list[NDArray[np.int64]]
    """Each salesman's cities, with the depot first and not repeated. One who is not needed has
    only the depot."""
    lengths: Floats
    longest: float
    """This is minimised, and then the ``total``."""
    total: float

    _SHOWN = ("longest", "total", "unit", "metric", "seconds", "stop_reason")

    def _native_tour(self) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]:
        return np.concatenate(self.routes).astype(np.uint32), np.empty(0, np.bool_)

    def to_frame(self) -> pl.DataFrame:
        """The input's rows along each route, with its ``salesman`` from 1, and each ``city`` index.

        If the input has a column of such a name, ours gets an underscore in front.
        """
        import polars as pl

        table, cities = self.problem.to_frame(), np.concatenate(self.routes)
        salesmen = np.cumsum(cities == cities[0])
        ours = _tables.beside(table, {"salesman": salesmen, "city": cities})
        return pl.DataFrame([*ours, *(table[cities].get_columns() if table.width else [])])


def solve_routes(
    problem: Any,
    salesmen: int | None = None,
    depot: int | str = 0,
    *,
    closed: bool = True,
    effort: str | None = None,
    time_limit: float | None = None,
    target: float | None = None,
    metric: str | None = None,
    columns: Columns = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
    callback: Callable[[Progress], Any] | None = None,
) -> Plan:
    """Shares the cities among salesmen, so that the longest route is as short as it can be.

    Args:
        problem: Points, a frame, or a ``Problem``, which may be a matrix or a graph.
        salesmen: How many routes there are. By default, a TSPLIB file's ``SALESMEN``.
        depot: The city that they all leave from: its index, or its id or name.
        closed: False lets each route end at its last city.
        target: Stop after the first round in which no route is longer than this.

    The other keywords are those of ``solve``.
    """
    began, options = time.perf_counter(), make_options(locals())
    problem = as_problem(problem, metric, columns)
    count = problem.salesmen if salesmen is None else integer(salesmen, "salesmen", 1, 10**6)
    if count is None:
        raise TypeError("solve_routes() needs salesmen, the number of routes")
    if not len(problem):
        raise ValueError("there are no cities, so there is no depot")
    start = problem.city(depot, "depot")
    route = make_route(problem, metric=metric, closed=closed)._replace(start=start, salesmen=count)
    extras = make_extras(began, progress, callback)
    answer, lengths, total = _core.solve_routes(routed(problem, route), options, extras)
    tour = answer["tour"]
    plan = Plan(
        **Outcome._fields(answer, problem, route),
        routes=np.split(tour, np.flatnonzero(tour == start)[1:]),
        lengths=np.array(lengths),
        longest=answer["length"],
        total=total,
    )
    raise_with(answer["raised"], plan)
    return plan
