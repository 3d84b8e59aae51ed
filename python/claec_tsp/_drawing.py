"""The pictures that results draw of themselves. :mod:`claec_tsp.plots` makes them public."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

_SIDE = 7
"""The side of a new map, in inches."""
_POINTS_PER_INCH = 72


def axes(ax: Axes | None, size: tuple[float, float] = (_SIDE, _SIDE)) -> Axes:
    """The given axes, or those of a new figure."""
    if ax is not None:
        if not hasattr(ax, "add_collection"):
            raise TypeError(f"ax must be matplotlib axes, not {ax!r}; result.save writes a file")
        return ax
    try:
        from matplotlib import pyplot
    except ImportError:
        raise ImportError("plots need matplotlib: install claec-tsp's plot extra") from None
    return pyplot.subplots(figsize=size, layout="constrained")[1]


def fit_map(ax: Axes, sketch: dict[str, Any]) -> None:
    """Gives the axes the proportions of a map."""
    ax.autoscale_view()
    ax.set_aspect(1 / sketch["squeeze"])
    if sketch["globe"]:
        ax.set(xlabel="longitude", ylabel="latitude")


def tour(
    result: Any, ax: Axes | None = None, *, zoom: ArrayLike | None = None, **style: Any
) -> Axes:
    """The route of a ``Result``. ``zoom=(left, right, bottom, top)`` shows one window of it.

    Other keywords go to matplotlib's ``LineCollection``.
    """
    if zoom is not None and np.shape(zoom) != (4,):
        raise ValueError(f"zoom must be (left, right, bottom, top), not {zoom!r}")
    view = None if zoom is None else np.asarray(zoom, dtype=float).tolist()
    sketch, ax = result._native("sketch", view), axes(ax)
    from matplotlib.cbook import normalize_kwargs
    from matplotlib.collections import LineCollection

    width = max(0.08, sketch["line_width"] * _SIDE * _POINTS_PER_INCH)
    style = normalize_kwargs(style, LineCollection)
    for colour, paths in sketch["layers"]:
        lines = LineCollection(
            [path.reshape(-1, 2) for path in paths], colors=colour, linewidths=width
        )
        lines.set(**style)
        if paths:
            ax.add_collection(lines)
    if sketch["dots"].size:
        x, y = sketch["dots"].reshape(-1, 2).T
        ax.scatter(x, y, s=(3 * width) ** 2, color=lines.get_edgecolor()[0], linewidths=0)
    fit_map(ax, sketch)
    if view:
        ax.set(xlim=view[:2], ylim=view[2:])
    things = "cities" if result.flipped is None else "strokes"
    ax.set_title(f"{len(result.tour):,} {things}, length {result.length:,.10g}")
    return ax


def convergence(result: Any, ax: Axes | None = None, **style: Any) -> Axes:
    """A solver's length against time, or an optimizer's best value against evaluations."""
    ax, history = axes(ax, (6, 4)), result.history
    if "length" in history.columns:
        x, y, end = "seconds", "length", result.seconds
        # The first tour only follows a space-filling curve, and would flatten all the rest.
        history = history[1:] if len(history) > 2 else history
    else:
        x, y, end = "evaluations", "best", result.nfev
    values = history[y].to_numpy()
    if len(values):
        ax.step([*history[x], end], [*values, values[-1]], **{"where": "post", **style})
        if 0 < 100 * values.min() < values.max():
            ax.set_yscale("log")
    ax.set(xlabel=x, ylabel=y)
    ax.grid(alpha=0.3)
    return ax
