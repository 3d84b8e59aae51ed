"""What a run returns."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from . import _drawing, _tables
from ._problem import Path, Problem
from ._route import Route, native_tour, routed

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from ._arguments import Floats

_THUMBNAIL_PIXELS = 360


class Progress(NamedTuple):
    """The state of a run."""

    round: int
    phase: str
    length: float
    """The best length so far."""
    seconds: float
    done: float
    """An estimate of the share of the run that is done, from 0 to 1."""
    lower_bound: float | None = None
    """During a proof, a length that no route can beat."""


@dataclass(eq=False, repr=False)
class Outcome:
    """What one route and the routes of several salesmen have in common."""

    seconds: float
    stop_reason: str
    """``completed``, ``time_limit``, ``target``, ``callback``, ``interrupted`` or
    ``backend_failed``."""
    problem: Problem
    _route: Route
    _history: list[tuple[int, str, float, float, float, float | None]]

    _SHOWN: ClassVar[tuple[str, ...]]
    """The attributes that ``repr`` shows, unless they are None."""

    @classmethod
    def _fields(cls, answer: dict[str, Any], problem: Problem, route: Route) -> dict[str, Any]:
        """The values of the fields, from the native side's answer."""
        own = {name: answer[name] for name in ("seconds", "stop_reason")}
        return {**own, "problem": problem, "_route": route, "_history": answer["history"]}

    def _native_tour(self) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]:
        raise NotImplementedError

    def _native(self, method: str, *arguments: Any) -> Any:
        return getattr(routed(self.problem, self._route), method)(self._native_tour(), *arguments)

    def _facts(self) -> dict[str, Any]:
        return {name: value for name in self._SHOWN if (value := getattr(self, name)) is not None}

    def __repr__(self) -> str:
        facts = (f"{name}={value!r}" for name, value in self._facts().items())
        return f"{type(self).__name__}({', '.join(facts)})"

    @property
    def metric(self) -> str:
        """What measured the edges, such as ``"euclidean"``, ``"haversine"`` or ``"matrix"``."""
        return routed(self.problem, self._route).metric_and_unit()[0]

    @property
    def unit(self) -> str:
        """The unit of ``length``: km, m, coordinate units, matrix units, and so on."""
        return routed(self.problem, self._route).metric_and_unit()[1]

    @cached_property
    def history(self) -> pl.DataFrame:
        """The first tour, then each round that shortened it: round, phase, length, seconds."""
        import polars as pl

        rows = [row[:4] for row in self._history]
        return pl.DataFrame(rows, schema=Progress._fields[:4], orient="row")

    def plot(self, ax: Axes | None = None, **keywords: Any) -> Axes:
        """Draws the route with matplotlib; see ``claec_tsp.plots.tour``."""
        return _drawing.tour(self, ax, **keywords)

    def save(self, path: Path) -> None:
        """Writes the route, whole or not at all, in the format that the name's ending picks.

        ``.tour`` is TSPLIB's, ``.csv`` the input's rows in tour order, ``.npy`` the permutation,
        ``.cyc`` and ``.edg`` linkern's, and ``.png`` and ``.svg`` a picture. ``.geojson``, ``.gpx``
        and ``.parquet`` hold each stop's own fields, its number, its leg and the running total.
        """
        name = os.fspath(path).lower().removesuffix(".gz")
        if name.endswith((".png", ".svg")):
            self._native("save_picture", path)
        elif name.endswith(".parquet") and self.problem._holds_rows():
            self._native("save", path, None, self.problem.to_frame())
        else:
            self._native("save", path, self.problem._table_for(path), None)

    def _repr_html_(self) -> str:
        import base64
        import html

        own = self._facts()
        lengths = (name for name in ("length", "longest", "total") if name in own)
        facts: dict[str, str | None] = {
            "name": self.problem.name or None,
            "cities": f"{len(self.problem):,}",
            **{name: f"{own[name]:,.10g} {self.unit}" for name in lengths},
            "metric": self.metric,
            "gap to bound": f"{own['gap']:.3%}" if "gap" in own else None,
            "seconds": f"{self.seconds:.2f}",
            "stop reason": self.stop_reason,
        }
        rows = "".join(
            f"<tr><th>{key}</th><td>{html.escape(value)}</td></tr>"
            for key, value in facts.items()
            if value
        )
        picture = ""
        if routed(self.problem, self._route).can_be_drawn():
            png = base64.b64encode(self._native("thumbnail", _THUMBNAIL_PIXELS)).decode()
            picture = f'<img alt="the route" src="data:image/png;base64,{png}">'
        style = "display:flex;gap:1em;align-items:start"
        return f'<div style="{style}"><table>{rows}</table>{picture}</div>'


@dataclass(eq=False, repr=False)
class Result(Outcome):
    """A route, and how it was found."""

    tour: NDArray[np.int64]
    """Each city once, counted from 0. A closed tour starts at ``start``, or else at city 0, and
    where direction is free goes on to the lower-numbered neighbour. A path with two free ends
    starts at the lower-numbered one."""
    length: float
    """In the caller's units; an ``int`` where every edge is whole by definition."""
    flipped: NDArray[np.bool_] | None
    """For strokes: whether each, by its own index, is drawn from its end to its start."""
    lower_bound: float | None
    gap: float | None
    """``(length - lower_bound) / lower_bound``: the tour is at most this share too long."""
    optimal: bool
    """Whether it is proven that no route is shorter: exactly if all costs are whole, and else by
    more than a billionth of the length."""

    _SHOWN = (
        "tour",
        "length",
        "unit",
        "metric",
        "seconds",
        "stop_reason",
        "optimal",
        "flipped",
        "lower_bound",
        "gap",
    )

    @classmethod
    def _fields(cls, answer: dict[str, Any], problem: Problem, route: Route) -> dict[str, Any]:
        flipped = answer["flipped"] if problem.kind == "strokes" else None
        own = {name: answer[name] for name in ("tour", "length", "lower_bound", "gap", "optimal")}
        return {**super()._fields(answer, problem, route), **own, "flipped": flipped}

    def _native_tour(self) -> tuple[NDArray[np.uint32], NDArray[np.bool_]]:
        return native_tour(self.problem, self.tour, self.flipped)

    @property
    def steps(self) -> Floats:
        """The cost from each city to the next; one fewer on a path, and none for a pen's home."""
        steps: Floats = self._native("steps")
        return steps

    @cached_property
    def walk(self) -> list[Any] | None:
        """On a graph, the label of every node passed. A closed walk ends where it began."""
        if self.problem.kind != "graph":
            return None
        return [self.problem._nodes[node] for node in self._native("walk").tolist()]

    @property
    def outline(self) -> Floats:
        """The route's corners on a flat map, as an (m, 2) array, ready to draw."""
        corners: Floats = self._native("outline")
        return corners.reshape(-1, 2)

    def to_frame(self) -> pl.DataFrame:
        """The input's rows in tour order, with each one's ``city`` index and ``step`` to the next.

        If the input has a column of such a name, ours gets an underscore in front.
        """
        import polars as pl

        table, steps = self.problem.to_frame(), pl.Series(self.steps)
        ours = {
            "city": pl.Series(self.tour),
            "step": steps.extend_constant(None, len(self.tour) - len(steps)),
        }
        if self.flipped is not None:
            ours["flipped"] = pl.Series(self.flipped[self.tour])
        named = _tables.beside(table, ours)
        rows = table[self.tour].get_columns() if table.width else []
        return pl.DataFrame([named[0], *rows, *named[1:]])
