"""Statistics of one route: its edges, and its clusters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from .._arguments import integer, real
from .._problem import as_problem
from .._result import Result
from .._route import make_route, routed

if TYPE_CHECKING:
    from numpy.typing import NDArray


def edge_statistics(result: Result) -> pl.DataFrame:
    """One row on a route's edge lengths, with the share of the length in the longest percent."""
    length = pl.col("length")
    return pl.DataFrame({"length": result.steps}).select(
        edges=pl.len(),
        mean=length.mean(),
        std=length.std(),
        min=length.min(),
        median=length.median(),
        p99=length.quantile(0.99),
        max=length.max(),
        longest_percent_share=length.top_k(max(1, len(result.tour) // 100)).sum() / length.sum(),
    )


def clusters(
    points: Any, *, size: int | None = None, vigilance: float | None = None, seed: int = 0
) -> NDArray[np.int64]:
    """Each city's ART cluster, for clusters of about ``size`` cities, or under a ``vigilance``.

    The default size gives a dozen clusters, or for a large instance 5,000 cities in each.
    """
    problem = as_problem(points)
    if size is None:
        size = len(problem) if vigilance is not None else min(5_000, len(problem) // 12)
    native = routed(problem, make_route(problem))
    return native.clusters(
        integer(size, "size"), real(vigilance, "vigilance"), integer(seed, "seed")
    ).astype(np.int64)


def cluster_statistics(result: Result, labels: NDArray[np.int64] | None = None) -> pl.DataFrame:
    """For each cluster: its cities, its centroid, the length that starts in it, and its exits."""
    labels = clusters(result.problem) if labels is None else np.asarray(labels)
    if labels.shape != result.tour.shape:
        raise ValueError(f"labels must have shape {result.tour.shape}, not {labels.shape}")
    names, points = result.problem._input.coordinate_names, result.problem.points
    coordinates = {} if points is None else dict(zip(names, points[result.tour].T, strict=True))
    along, steps = labels[result.tour], result.steps
    exits = (along != np.roll(along, -1)) & (np.arange(len(along)) < len(steps))
    cities = pl.DataFrame(
        {
            "cluster": along,
            "length": np.pad(steps, (0, len(along) - len(steps))),
            "exits": exits,
            **coordinates,
        }
    )
    totals = pl.len().alias("cities"), pl.col(names).mean(), pl.col("length", "exits").sum()
    return cities.group_by("cluster").agg(totals).sort("cluster")
