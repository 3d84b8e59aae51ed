"""Reads SciPy's sparse arrays, networkx's graphs and frames of edges, without importing any."""

import numbers
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core, _frames
from ._arguments import Floats, real_array

Nodes = NDArray[np.uint32]

DEFAULT_WEIGHT = "weight"


class EdgeList(NamedTuple):
    """A graph whose nodes are numbered by their places among the labels."""

    labels: Sequence[Any]
    tails: Nodes
    heads: Nodes
    costs: Floats
    directed: bool | None
    """None if the graph's type does not say."""
    one_way: Sequence[str] = ()
    """A frame's cells that say of each edge whether it is one-way, if it has such a column."""

    def native(self, stops: Nodes | None, revisit: bool) -> _core.Input:
        """The problem of visiting the nodes with these numbers."""
        edges = (
            np.require(self.tails, np.uint32, ["C", "A"]),
            np.require(self.heads, np.uint32, ["C", "A"]),
            np.require(self.costs, np.float64, ["C", "A"]),
        )
        return _core.Input.graph(
            len(self.labels),
            edges,
            self.one_way,
            stops,
            self.directed,
            revisit,
            lambda at: repr(self.labels[at]),
        )

    def numbers(self, stops: Any) -> Nodes:
        """The numbers of the nodes with these labels."""
        listed = stop_list(stops)
        places = {label: at for at, label in enumerate(self.labels)}
        for stop in listed:
            if stop not in places:
                like = f"; its nodes are like {self.labels[0]!r}" if self.labels else ""
                raise ValueError(f"stop {stop!r} is no node of the graph{like}")
        return np.array([places[stop] for stop in listed], dtype=np.uint32)


def stop_list(stops: Any) -> list[Any]:
    """An array, a series or any iterable of nodes as a list of Python's own values."""
    if isinstance(stops, str) or not isinstance(stops, Iterable) or _frames.is_frame(stops):
        raise TypeError(f"stops must be a list of nodes, not {type(stops).__name__}")
    listed = stops.tolist() if hasattr(stops, "tolist") else stops
    nodes = [tuple(node) if isinstance(node, list) else node for node in listed]
    if any(isinstance(node, bool) for node in nodes):
        raise TypeError("stops must be a list of nodes, not a mask of True and False")
    return nodes


def edge_list(graph: Any, weight: str | None) -> EdgeList:
    """The edges of any of the three kinds of graph."""
    if hasattr(graph, "tocsr"):
        return _of_sparse(graph, weight)
    if hasattr(graph, "is_multigraph"):
        return _of_networkx(graph, weight)
    if _frames.is_frame(graph):
        return _of_frame(_frames.to_polars(_frames.snapshot(graph), index=False), weight)
    raise TypeError(
        "graph must be a SciPy sparse array, a networkx graph, or a frame of from, to and cost, "
        f"not {type(graph).__name__}; for a dense matrix, use solve_matrix"
    )


def _of_sparse(graph: Any, weight: str | None) -> EdgeList:
    if len(graph.shape) != 2 or graph.shape[0] != graph.shape[1]:
        raise ValueError(f"graph must be square, not of shape {graph.shape}")
    if weight not in (None, DEFAULT_WEIGHT):
        raise ValueError("a sparse array's entries are its costs; it has no weight to choose")
    # As in SciPy, entries that stand twice are added up, and a stored zero is an edge.
    rows = graph.tocsr(copy=True)
    rows.sum_duplicates()
    edges = rows.tocoo()
    costs = np.ones(len(edges.data)) if weight is None else real_array(edges.data, "graph")
    return EdgeList(range(graph.shape[0]), edges.row, edges.col, costs, None)


def _of_networkx(graph: Any, weight: str | None) -> EdgeList:
    labels, edges = list(graph), list(graph.edges(data=True))
    places = {label: at for at, label in enumerate(labels)}
    tails, heads = (np.array([places[edge[end]] for edge in edges], np.uint32) for end in (0, 1))
    costs = [1.0 if weight is None else edge[2].get(weight) for edge in edges]
    if wrong := [at for at, cost in enumerate(costs) if not isinstance(cost, numbers.Number)]:
        pairs = (pair for edge in edges for pair in edge[2].items())
        numeric = sorted({str(key) for key, value in pairs if isinstance(value, numbers.Number)})
        if numeric or weight != DEFAULT_WEIGHT or any(cost is not None for cost in costs):
            tail, head, _ = edges[wrong[0]]
            raise ValueError(
                f"the edge from {tail!r} to {head!r} has no number as its {weight!r}; give weight "
                f"as one of {numeric}, or as None to count edges"
            )
        costs = [1.0] * len(edges)
    return EdgeList(labels, tails, heads, np.array(costs, np.float64), graph.is_directed())


def _of_frame(frame: Any, weight: str | None) -> EdgeList:
    import polars as pl

    names, numeric = frame.columns, [kind.is_numeric() for kind in frame.dtypes]
    if weight is None:
        names, numeric = [*names, "\0"], [*numeric, True]
        frame, weight = frame.with_columns(pl.lit(1.0).alias("\0")), "\0"
    chosen = None if weight == DEFAULT_WEIGHT and weight not in names else weight
    ends, cost, one_way = _core.choose_edge_columns(names, numeric, chosen)
    for column in (frame.to_series(at) for at in [*ends, cost] if at is not None):
        if column.has_nulls():
            raise ValueError(f"graph: row {column.is_null().arg_max()} has no {column.name!r}")
    tails, heads = (frame.to_series(at) for at in ends)
    if tails.dtype.is_numeric() != heads.dtype.is_numeric():
        raise ValueError(f"graph: one of {tails.name!r} and {heads.name!r} holds text, one numbers")
    if not tails.dtype.is_numeric():
        tails, heads = tails.cast(pl.String), heads.cast(pl.String)
    both = pl.concat([end.to_frame("node") for end in (tails, heads)], how="vertical_relaxed")
    nodes = both["node"].rank("dense").to_numpy() - 1
    costs = np.ones(len(frame)) if cost is None else frame.to_series(cost).to_numpy()
    labels = both["node"].unique().sort().to_list()
    edges = EdgeList(
        labels, nodes[: len(frame)], nodes[len(frame) :], real_array(costs, "graph"), None
    )
    if one_way is None:
        return edges
    cells = frame.to_series(one_way).cast(pl.String).fill_null("")
    return edges._replace(directed=True, one_way=cells.to_list())
