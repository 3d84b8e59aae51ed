"""Pictures with matplotlib, from the ``plot`` extra. Each draws on ``ax``, or on a new figure."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from . import analytics
from ._core import is_globe
from ._problem import as_problem

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

    from ._arguments import Floats
    from ._result import Result

_INK, _TRAVEL = "#1f3a5f", "#e07b39"
_DOTTED = 2_000
"""Cities are marked with dots when at most this many are in view."""
_PATH_POINTS = 5_000
"""Points in one path. The renderer slows down on longer ones, and then fails."""


def _axes(ax: Axes | None, size: tuple[float, float]) -> Axes:
    if ax is not None:
        if not hasattr(ax, "add_collection"):
            raise TypeError(f"ax must be matplotlib axes, not {ax!r}; result.save writes a file")
        return ax
    try:
        from matplotlib import pyplot
    except ImportError:
        raise ImportError("plots need matplotlib: install claec-tsp's plot extra") from None
    return pyplot.subplots(figsize=size, layout="constrained")[1]


def _fit_map(ax: Axes, corners: Floats, globe: bool) -> None:
    ax.autoscale_view()
    middle = (corners[:, 1].min() + corners[:, 1].max()) / 2 if globe and len(corners) else 0.0
    ax.set_aspect(1 / max(0.2, np.cos(np.radians(middle))))
    if globe:
        ax.set(xlabel="longitude", ylabel="latitude")


def tour(
    result: Result, ax: Axes | None = None, *, zoom: ArrayLike | None = None, **style: Any
) -> Axes:
    """The route. ``zoom=(left, right, bottom, top)`` shows one window of it.

    Other keywords go to matplotlib's ``LineCollection``.
    """
    ax, corners = _axes(ax, (7, 7)), result.outline
    from matplotlib.collections import LineCollection

    globe = is_globe(result._route.metric or result.problem.metric)
    # An edge over the date line would otherwise cross the whole map.
    drawn = ~(globe & (np.abs(np.diff(corners[:, 0])) > 180))
    if zoom is not None:
        if np.shape(zoom) != (4,):
            raise ValueError(f"zoom must be (left, right, bottom, top), not {zoom!r}")
        left, right, bottom, top = np.asarray(zoom, dtype=float)
        low, high = np.minimum(corners[:-1], corners[1:]), np.maximum(corners[:-1], corners[1:])
        drawn &= (high >= (left, bottom)).all(axis=1) & (low <= (right, top)).all(axis=1)
    width = float(np.clip(50 / np.sqrt(max(1, drawn.sum())), 0.08, 1.2))
    strokes = result.flipped is not None
    inked = np.arange(len(drawn)) % 2 == 0 if strokes else np.full(len(drawn), True)
    for colour, edges in ((_TRAVEL, drawn & ~inked), (_INK, drawn & inked)):
        # A NaN lifts the pen before each edge that is left out.
        line = np.insert(corners, np.flatnonzero(~edges) + 1, np.nan, axis=0)
        parts = [line[at : at + _PATH_POINTS + 1] for at in range(0, len(line), _PATH_POINTS)]
        if edges.any():
            ax.add_collection(
                LineCollection(parts, **{"color": colour, "linewidth": width, **style})
            )
    if drawn.sum() <= _DOTTED and not strokes:
        seen = corners[np.append(drawn, True)[: len(corners)]]
        ax.scatter(
            seen[:, 0],
            seen[:, 1],
            s=(2.5 * width) ** 2,
            color=style.get("color", _INK),
            linewidths=0,
        )
    _fit_map(ax, corners, globe)
    if zoom is not None:
        ax.set(xlim=(left, right), ylim=(bottom, top))
    ax.set_title(
        f"{len(result.tour):,} {'strokes' if strokes else 'cities'}, length {result.length:,.10g}"
    )
    return ax


def clusters(
    points: Any,
    ax: Axes | None = None,
    *,
    size: int | None = None,
    vigilance: float | None = None,
    seed: int = 0,
) -> Axes:
    """The cities, coloured by their ART cluster; see :func:`claec_tsp.analytics.clusters`."""
    problem = as_problem(points)
    labels = analytics.clusters(problem, size=size, vigilance=vigilance, seed=seed)
    ax, globe = _axes(ax, (7, 7)), is_globe(problem.metric)
    from matplotlib import colormaps

    corners = np.asarray(problem.points)[:, [1, 0] if globe else [0, 1]]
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
    _fit_map(ax, corners, globe)
    ax.set_title(f"{len(labels):,} cities in {len(np.unique(labels)):,} ART clusters")
    return ax


def convergence(result: Any, ax: Axes | None = None, **style: Any) -> Axes:
    """A solver's length against time, or an optimizer's best value against evaluations."""
    ax, history = _axes(ax, (6, 4)), result.history
    if "length" in history.columns:
        x, y, end = "seconds", "length", result.seconds
        # The first tour only follows a space-filling curve, and would flatten all the rest.
        history = history[1:] if len(history) > 2 else history
    else:
        x, y, end = "evaluations", "best", result.nfev
    values = history[y].to_numpy()
    if len(values):
        ax.step(
            [*history[x], end], [*values, values[-1]], **{"where": "post", "color": _INK, **style}
        )
        if 0 < 100 * values.min() < values.max():
            ax.set_yscale("log")
    ax.set(xlabel=x, ylabel=y)
    ax.grid(alpha=0.3)
    return ax


def gap_against_time(runs: pl.DataFrame, ax: Axes | None = None, *, by: str = "solver") -> Axes:
    """Mean gap against mean time, from :func:`claec_tsp.analytics.run`, for one instance.

    Each setting is a point, and the settings with one value of ``by`` are joined by a line.
    """
    if runs["instance"].n_unique() != 1:
        raise ValueError("runs must hold exactly one instance; filter it")
    ax = _axes(ax, (6, 4))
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
