"""The pictures that results draw of themselves. ``claec_tsp.plots`` makes them public."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

_SIDE = 7
"""The side of a new map, in inches."""
_INSET = 0.36
"""The side of an inset, as a share of the map's."""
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
    ax.set_aspect(1 / sketch["scene"]["squeeze"])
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
    scene = sketch["scene"]
    _draw(ax, scene, _SIDE, style)
    fit_map(ax, sketch)
    if view:
        ax.set(xlim=view[:2], ylim=view[2:])
    if inset := scene["inset"]:
        limits = {"xlim": inset["view"][:2], "ylim": inset["view"][2:], "xticks": [], "yticks": []}
        close_up = ax.inset_axes((1 - _INSET, 1 - _INSET, _INSET, _INSET), **limits)
        _draw(close_up, inset, _INSET * _SIDE, style)
        ax.indicate_inset_zoom(close_up, edgecolor="black", alpha=1)
    if any(label for _, label, *_ in scene["layers"]):
        ax.legend(loc="upper right")
    ax.set_title(sketch["caption"])
    return ax


def _draw(ax: Axes, scene: dict[str, Any], inches: float, style: dict[str, Any]) -> None:
    from matplotlib.cbook import normalize_kwargs
    from matplotlib.collections import LineCollection

    width = max(0.08, scene["line_width"] * inches * _POINTS_PER_INCH)
    for colour, label, paths, arrows in scene["layers"]:
        segments = [path.reshape(-1, 2) for path in paths]
        lines = LineCollection(segments, colors=colour, linewidths=width, label=label)
        lines.set(**normalize_kwargs(style, LineCollection))
        ax.add_collection(lines)
        barbs = {"arrowstyle": "->", "color": lines.get_edgecolor()[0], "shrinkA": 0, "shrinkB": 0}
        for tail, head in arrows.reshape(-1, 2, 2):
            ax.annotate("", (tail + head) / 2, 0.51 * tail + 0.49 * head, arrowprops=barbs)
    if scene["dots"].size:
        x, y = scene["dots"].reshape(-1, 2).T
        shade = lines.get_edgecolor()[0] if len(scene["layers"]) == 1 else "black"
        ax.scatter(x, y, s=(3 * width) ** 2, color=shade, linewidths=0)
    if scene["start"]:
        ax.plot(*scene["start"][0], "o", color=scene["start"][1])
    for corner, number in scene["numbers"]:
        ax.annotate(str(number), corner, (3, 3), textcoords="offset points", fontsize=7)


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
