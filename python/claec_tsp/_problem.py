"""Cities and their costs, held once on the native side."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from . import _coordinates, _core, _frames, _graphs, _tables
from ._arguments import (
    Floats,
    blocks,
    flag,
    integer,
    kept_floats,
    listed,
    needs_vectors,
    point_array,
    real,
    real_array,
    vector_array,
    word,
)
from ._frames import Columns

if TYPE_CHECKING:
    import polars as pl
    from numpy.typing import ArrayLike

Kind = Literal["points", "matrix", "strokes", "vectors", "graph"]
Path = str | os.PathLike[str]


class Problem:
    """Cities and their costs, checked once, to solve or measure many times.

    Get one from ``read``, ``Problem(points)``, ``from_matrix``, ``from_graph`` or
    ``from_strokes``. It keeps a copy of its input. Only vectors, and a large
    ``numpy.memmap`` or ``.npy`` file, are read in place. Leave those unchanged while the problem or
    its results are in use.
    """

    _places: Problem | None = None
    """Where the cities lie, if their costs do not say."""
    _longitude_first = False
    """Whether the caller's own points have the longitude as x, as GeoPandas does."""

    def __init__(self, points: Any, metric: str | None = None, *, columns: Columns = None) -> None:
        """Takes an (n, d) array-like, or a frame of points, vectors or strokes."""
        metric, frame, planar, strokes = word(metric, "metric"), None, False, False
        points = points.to_frame("geometry") if type(points).__name__ == "GeoSeries" else points
        if _frames.is_geographic(points) and columns is None:
            frame = _frames.snapshot(points)
            points, metric, places = _frames.geometry(frame, metric)
            planar = metric.lower() not in ("haversine", "geom")
            self._places = None if places is None else Problem(places, "haversine")
            self._longitude_first = not planar
        elif _frames.is_frame(points):
            frame, vectors = _frames.snapshot(points), _frames.asks_for_vectors(metric, columns)
            points, metric, planar = _frames.coordinates(frame, metric, columns, "points", None)
            if strokes := points.shape[1] > 3 and not vectors:
                points = points.reshape(-1, points.shape[1] // 2)
        elif columns is not None:
            raise ValueError("columns applies to a data frame or a file, not to an array")
        elif isinstance(points, str | os.PathLike):
            raise TypeError("points is a path; load the file with claec_tsp.read first")
        array = real_array(listed(points), "points")
        if array.ndim == 2 and (array.shape[1] not in (2, 3) or needs_vectors(metric)):
            values = vector_array(array, metric).reshape(-1)
            self._adopt(_core.Input.vectors(values, array.shape[1], metric or "euclidean"))
        else:
            array, metric = point_array(array, "points"), metric or "euclidean"
            values = kept_floats(array, is_mapped=isinstance(points, np.memmap))
            self._adopt(_core.Input.points(values, array.shape[1], metric, strokes, planar))
        self._frame, self._columns = frame, _frames.column_names(columns)

    def _adopt(self, native: _core.Input) -> Problem:
        self._input = native
        self._frame, self._columns = None, []
        self._decimal: str | None = None
        self._nodes: Sequence[Any] = native.node_labels()
        return self

    @classmethod
    def _of(cls, native: _core.Input) -> Problem:
        return cls.__new__(cls)._adopt(native)

    def _placed(self, coordinates: Any) -> Problem:
        """Takes the cities' coordinates: by their names if a column has those, else in order."""
        if coordinates is None:
            return self
        if self.kind in ("points", "strokes"):
            raise ValueError("coordinates are for a matrix, a graph or vectors, not for points")
        if isinstance(coordinates, Mapping) and (stops := self.stops) is not None:
            for stop in set(stops) - coordinates.keys():
                raise ValueError(f"coordinates: there is no point for {stop!r}")
            coordinates = [coordinates[stop] for stop in stops]
        is_file = isinstance(coordinates, str | os.PathLike)
        places = read(coordinates) if is_file else as_problem(coordinates)
        if places.kind != "points":
            raise ValueError("coordinates must be points, with 2 or 3 numbers each")
        own, table = self.to_frame(), places._table() or (places._input.table() or [None])[0]
        rows, says_more = _coordinates.match(self._input, own, len(self._nodes), len(places), table)
        self._frame = places.to_frame()[rows] if says_more else None
        places = places._places or places
        self._places = Problem(np.asarray(places.points)[rows], places.metric)
        return self

    @classmethod
    def from_graph(
        cls,
        graph: Any,
        stops: Iterable[Any] | None = None,
        weight: str | None = _graphs.DEFAULT_WEIGHT,
        revisit: bool = True,
        *,
        directed: bool | None = None,
        coordinates: Any = None,
    ) -> Problem:
        """Takes a graph and the nodes to visit on it; see ``solve_graph``."""
        edges = _graphs.edge_list(graph, word(weight, "weight"))
        if directed is not None and edges.directed is not False:
            edges = edges._replace(directed=flag(directed, "directed"), one_way=())
        numbers = None if stops is None else edges.numbers(stops)
        problem = cls._of(edges.native(numbers, flag(revisit, "revisit")))
        problem._nodes = edges.labels
        return problem._placed(coordinates)

    @classmethod
    def from_matrix(
        cls,
        distances: ArrayLike,
        *,
        symmetric: bool | None = None,
        missing: float | None = None,
        coordinates: Any = None,
    ) -> Problem:
        """Takes a square matrix, or SciPy's condensed form; see ``solve_matrix``."""
        top, habits = None, _habits(symmetric, missing)
        if _frames.is_frame(distances):
            distances, top, labels = _frames.labelled_matrix(distances)
        array = real_array(distances, "distances", masked=np.inf)
        if array.ndim == 1:
            native = _core.Input.condensed(np.require(array, np.float64, "A"), habits)
        elif array.ndim != 2 or array.shape[0] != array.shape[1]:
            raise ValueError(f"distances must be square or condensed, not of shape {array.shape}")
        elif top is not None:
            native = _core.Input.labelled(blocks(array), top, labels, habits)
        else:
            native = _core.Input.matrix(blocks(array), len(array), habits)
        return cls._of(native)._placed(coordinates)

    @classmethod
    def from_strokes(cls, starts: Any, ends: Any, metric: str | None = None) -> Problem:
        """Takes the first and the last point of each stroke."""
        sides, metrics = [], set()
        for name, side in (("starts", starts), ("ends", ends)):
            if _frames.is_frame(side):
                side, found, _ = _frames.coordinates(side, metric, None, name, "points")
                metrics.add(found)
            sides.append(point_array(side, name))
            if not (finite := np.isfinite(sides[-1]).all(axis=1)).all():
                raise ValueError(f"{name}: row {finite.argmin()} is not finite")
        if len(metrics) > 1:
            raise ValueError("starts and ends must both be x and y, or both latitude and longitude")
        metric = metrics.pop() if metrics else metric
        if sides[0].shape != sides[1].shape:
            raise ValueError(f"starts has shape {sides[0].shape}, but ends {sides[1].shape}")
        both, metric = kept_floats(np.stack(sides, axis=1)), word(metric, "metric") or "euclidean"
        native = _core.Input.points(both, sides[0].shape[1], metric, True, False)
        return cls._of(native)

    def __len__(self) -> int:
        return len(self._input)

    def __repr__(self) -> str:
        return f"Problem({self.name!r}, {self.kind}, cities={len(self)}, metric={self.metric!r})"

    @property
    def name(self) -> str:
        """The file's NAME, or else its stem. Empty for arrays."""
        return self._input.labels[0]

    @property
    def kind(self) -> Kind:
        """``"points"``, ``"matrix"``, ``"strokes"``, ``"vectors"`` or ``"graph"``."""
        return self._input.kind

    @property
    def metric(self) -> str | None:
        """The metric's name, such as ``"euclidean"`` or ``"EUC_2D"``, if there are coordinates."""
        return self._input.metric

    @property
    def instances(self) -> int:
        """1, unless the file holds a batch. The other attributes then describe the first."""
        return self._input.instances

    @property
    def fixed_edges(self) -> list[tuple[int, int]]:
        """The pairs that the file says must be adjacent, counted from 0."""
        return [(a, b) for a, b in self._input.labels[2]]

    @property
    def salesmen(self) -> int | None:
        """The file's SALESMEN or VEHICLES, if there are several."""
        return self._input.facts[0]

    def city(self, wanted: Any, name: str = "city") -> int:
        """The index of a city, from its id or name as text. A number is an index already.

        On a graph, a number past the last index may be a label. Without ``stops``, an index that is
        another node's label is refused.
        """
        if isinstance(wanted, str):
            return self._cities([wanted], name)[0]
        if isinstance(wanted, tuple) and wanted in (stops := self.stops or []):
            return stops.index(wanted)
        if self.kind == "graph":
            wanted = self._cities([integer(wanted, name, 0, 2**63)], name)[0]
        return integer(wanted, name, 0, len(self) - 1)

    def _cities(self, wanted: Sequence[str | int], name: str) -> list[int]:
        try:
            return self._input.find_cities(wanted, self._table())
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None

    @property
    def points(self) -> Floats | None:
        """A copy of the coordinates: (n, d), or for strokes (n, 2d), if there are any."""
        width = self._input.width
        if not width:
            return None
        values = self._input.values().reshape(-1, width)
        return values if self.kind == "vectors" else values.astype(np.float64, copy=False)

    @property
    def distances(self) -> Floats | None:
        """A copy of the matrix. None for any other kind."""
        return self._input.values().reshape(len(self), len(self)) if self.kind == "matrix" else None

    @property
    def stops(self) -> list[Any] | None:
        """The label of each of a graph's stops. None for any other kind."""
        numbers = self._input.stops()
        return None if numbers is None else [self._nodes[node] for node in numbers.tolist()]

    def to_frame(self) -> pl.DataFrame:
        """A row for each city: the input's own columns, or else its coordinates."""
        import polars as pl

        if self._frame is not None:
            return _frames.to_polars(self._frame)
        if file := self._input.parquet():
            return _tables.parquet_frame(file)
        if table := self._input.table():
            self._input.require_utf8()
            return _tables.to_frame(*table)
        if (stops := self.stops) is not None:
            plain = [stop if isinstance(stop, int | float | str) else str(stop) for stop in stops]
            return pl.DataFrame({"name": plain}, strict=False)
        return pl.DataFrame(self.points, schema=self._input.coordinate_names or None, orient="row")

    def _holds_rows(self) -> bool:
        """Whether the cities have rows that the native side lacks."""
        return self._frame is not None or (self.kind == "graph" and not self._input.node_labels())

    def _table(self) -> _tables.Table | None:
        """Those rows, for the native side."""
        return _tables.from_frame(self.to_frame()) if self._holds_rows() else None

    def _table_for(self, path: Path) -> _tables.Table | None:
        """The same, if a file of this name is text that is made of rows."""
        name = os.fspath(path).lower().removesuffix(".gz")
        return self._table() if name.endswith((".csv", ".geojson", ".gpx")) else None

    def __getstate__(self) -> dict[str, Any]:
        values: Any = self.distances if self.kind == "matrix" else self.points
        values, table = self._input.graph_parts() or values, self._input.table()
        has_frame = self._frame is not None or self._input.parquet() is not None
        return {
            **vars(self),
            "_frame": _tables.without_objects(self.to_frame()) if has_frame else None,
            "_input": (self.kind, values, self.metric, self._input.labels),
            "_table": table and table[0],
            "_facts": self._input.facts,
            "_planar": self._input.planar,
            "_attachments": self._input.attachments(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        kind, values, metric, labels = state["_input"]
        if kind == "strokes":
            starts, ends = np.hsplit(values, 2)
            plain = Problem.from_strokes(starts, ends, metric)
        elif kind == "matrix":
            plain = Problem.from_matrix(values, symmetric=False, missing=np.inf)
        elif kind == "graph":
            (tails, heads, costs), stops, revisit = values
            edges = _graphs.EdgeList(state["_nodes"], tails, heads, costs, directed=True)
            plain = Problem._of(edges.native(stops, revisit))
        else:
            plain = Problem(values, metric)
        table = state.pop("_table")
        kept: tuple[Any, ...] = (
            table and (*table, [])[:4],
            state.pop("_planar"),
            state.pop("_attachments", (None, None, [])),
            state.pop("_facts", (None, None, False)),
        )
        vars(self).update({**vars(plain), **state, "_input": plain._input.restored(labels, *kept)})


def _habits(symmetric: Any, missing: Any) -> tuple[bool | None, float | None]:
    return None if symmetric is None else flag(symmetric, "symmetric"), real(missing, "missing")


def as_problem(value: Any, metric: str | None = None, columns: Columns = None) -> Problem:
    """The value itself if it is a problem, or else the problem of those points."""
    if not isinstance(value, Problem):
        return Problem(value, metric, columns=columns)
    if columns is not None:
        raise ValueError("a Problem has its columns already; give columns to claec_tsp.read")
    return value


def read(
    path: Path,
    *,
    metric: str | None = None,
    columns: Columns = None,
    kind: Kind | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    coordinates: Any = None,
    symmetric: bool | None = None,
    missing: float | None = None,
    stops: Iterable[Any] | None = None,
    weight: str | None = None,
    revisit: bool | None = None,
    directed: bool | None = None,
) -> Problem:
    """Reads TSPLIB, a table (CSV, Excel, Parquet), GeoJSON, GPX, a router's matrix or ``.npy``.

    The keywords settle what a file leaves open: its metric, which ``columns`` hold the coordinates
    (by name, or counted from 0), its ``kind``, its ``decimal`` mark, and a workbook's ``sheet``.
    ``coordinates``, ``symmetric`` and ``missing`` are as in ``solve_matrix``. The last four are
    those of ``solve_graph``; a file's labels are text, and a router's ``weight`` is
    ``"duration"`` or ``"distance"``. A file with many instances gives a problem for
    ``solve_batch``.
    """
    if kind not in (None, *get_args(Kind)):
        raise ValueError(f"kind must be one of {', '.join(get_args(Kind))}; got {kind!r}")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}")
    names = _frames.column_names(columns)
    graph = (
        word(weight, "weight"),
        None if directed is None else flag(directed, "directed"),
        None if stops is None else [str(stop) for stop in _graphs.stop_list(stops)],
        None if revisit is None else flag(revisit, "revisit"),
    )
    habits = (_habits(symmetric, missing), graph)
    native = _core.Input.read(
        path, kind, word(metric, "metric"), names, (decimal, word(sheet, "sheet")), habits
    )
    problem = Problem._of(native)
    problem._columns, problem._decimal = names, decimal
    return problem._placed(coordinates)
