"""Pictures with matplotlib, from the ``plot`` extra. Each draws on ``ax``, or on a new figure."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from . import analytics
from ._drawing import axes, convergence, fit_map, tour
from ._problem import as_problem
from ._route import make_route, native_tour, routed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["clusters", "convergence", "gap_against_time", "tour"]


def clusters(
    points: Any,
    ax: Axes | None = None,
    *,
    size: int | None = None,
    vigilance: float | None = None,
    seed: int = 0,
) -> Axes:
    """The cities, coloured by their ART cluster; see ``claec_tsp.analytics.clusters``."""
    problem = as_problem(points)
    labels = analytics.clusters(problem, size=size, vigilance=vigilance, seed=seed)
    ax, native = axes(ax), routed(problem, make_route(problem, closed=False))
    in_order = native_tour(problem, np.arange(len(problem)), None)
    from matplotlib import colormaps

    corners = native.outline(in_order).reshape(-1, 2)
    dot = float(np.clip(300 / np.sqrt(max(1, len(labels))), 0.6, 6))
    for shade, colour in enumerate(colormaps["tab20"](np.arange(20))):
        # Neighbours have near numbers, and the map's shades come in look-alike pairs.
        own = corners[labels * 7 % 20 == shade]
        ax.plot(
            own[:, 0],
            own[:, 1],
            "o",
            color=colour,
            markersize=dot,
            markeredgewidth=0,
            rasterized=True,
        )
    fit_map(ax, native.sketch(in_order, None))
    ax.set_title(f"{len(labels):,} cities in {len(np.unique(labels)):,} ART clusters")
    return ax


def gap_against_time(runs: pl.DataFrame, ax: Axes | None = None, *, by: str = "solver") -> Axes:
    """Mean gap against mean time, from ``claec_tsp.analytics.run``, for one instance.

    Each setting is a point, and the settings with one value of ``by`` are joined by a line.
    """
    if runs["instance"].n_unique() != 1:
        raise ValueError("runs must hold exactly one instance; filter it")
    ax = axes(ax, (6, 4))
    points = runs.group_by(*dict.fromkeys([by, "setting"]), maintain_order=True).agg(
        pl.col("seconds", "gap").mean()
    )
    for (name,), line in points.group_by(by, maintain_order=True):
        line = line.sort("seconds")
        ax.plot(line["seconds"], 100 * line["gap"], "o-", label=str(name).replace("$", r"\$"))
    ax.set(xscale="log", xlabel="wall seconds", ylabel="gap (%)")
    ax.set_yscale("symlog", linthresh=0.01, linscale=0.3)
    gaps = 100 * points["gap"].to_numpy()
    ax.set_ylim(1.5 * min(0.0, gaps.min()), 1.5 * max(0.01, gaps.max()))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter("{x:g}")
    ax.set_title(str(runs["instance"][0]), parse_math=False)
    ax.grid(alpha=0.3)
    ax.legend(loc="lower left")
    return ax
