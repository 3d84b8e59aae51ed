"""Experiments and statistics, as polars frames. Gaps are shares: 0.01 is one percent."""

from ._runs import Solver, run, save, summarise, time_to_target, with_gaps
from ._tours import cluster_statistics, clusters, edge_statistics

__all__ = [
    "Solver",
    "cluster_statistics",
    "clusters",
    "edge_statistics",
    "run",
    "save",
    "summarise",
    "time_to_target",
    "with_gaps",
]
