"""Lines of many vertices, where a closed one may be entered at any of them."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._arguments import point_array, word
from ._problem import Problem
from ._result import Progress, Result
from ._route import make_route, native_tour, routed
from ._settings import make_extras, make_options, raise_with

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


@dataclass(eq=False, repr=False)
class ContourResult(Result):
    """The order of some contours. As a ``Result``, it is that of their ends as strokes."""

    entries: NDArray[np.int64]
    """For each contour, by its own index, the vertex where it is entered; 0 if it is open."""
    contours: list[NDArray[Any]]
    """The contours as they are to be drawn: in order, and each from where it is entered."""

    def _native(self, method: str, *arguments: Any) -> Any:
        """A picture is of every segment of every contour, and not of their ends alone."""
        if method not in ("sketch", "thumbnail", "save_picture") or not self.contours:
            return super()._native(method, *arguments)
        lines = [_as_points(line).repeat(1 + (len(line) == 1), axis=0) for line in self.contours]
        starts, ends = (np.concatenate([line[part] for line in lines]) for part in np.s_[:-1, 1:])
        segments = Problem.from_strokes(starts, ends, self.problem.metric)
        in_order = native_tour(segments, np.arange(len(segments)), None)
        return getattr(routed(segments, self._route), method)(in_order, *arguments)


def _as_array(contour: Any, number: int) -> NDArray[Any]:
    """Complex numbers as they are, and anything else as points. Ragged rows are named there."""
    with contextlib.suppress(ValueError):
        if np.iscomplexobj(array := np.asarray(contour)) and array.ndim == 1:
            return array
    return point_array(contour, f"contours[{number}]")


def _as_points(contour: NDArray[Any]) -> NDArray[Any]:
    return np.column_stack([contour.real, contour.imag]) if np.iscomplexobj(contour) else contour


def _as_drawn(contour: NDArray[Any], entry: int, flipped: bool) -> NDArray[Any]:
    if entry:
        return np.concatenate([contour[entry:-1], contour[: entry + 1]])
    return contour[::-1] if flipped else contour


def solve_contours(
    contours: Iterable[ArrayLike],
    reversible: bool = True,
    home: ArrayLike | None = None,
    *,
    closed: bool = False,
    metric: str | None = None,
    effort: str | None = None,
    time_limit: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
    callback: Callable[[Progress], Any] | None = None,
) -> ContourResult:
    """Orders lines for the least pen-up travel, and chooses where each closed one is entered.

    Args:
        contours: The vertices of each line, as an (m, 2) or (m, 3) array or as complex numbers.
            A line whose last vertex is its first is closed.
        reversible: Whether open lines may be drawn backwards. Closed ones keep their direction.
        home: Where the pen starts.
        closed: Whether the pen returns to where it started.

    The other keywords are those of ``solve``.
    """
    began, options = time.perf_counter(), make_options(locals())
    given = [_as_array(contour, number) for number, contour in enumerate(contours)]
    lines = [_as_points(contour) for contour in given]
    if len({line.shape[1] for line in lines}) > 1:
        raise ValueError("contours must all have 2 coordinates, or all have 3")
    points = np.concatenate(lines or [np.empty((0, 2))])
    if not np.isfinite(points).all():
        number = next(at for at, line in enumerate(lines) if not np.isfinite(line).all())
        raise ValueError(f"contours[{number}] has a vertex that is not finite")
    vertices = Problem(points, word(metric, "metric"))
    route = make_route(None, closed=closed, reversible=reversible, home=home)
    sizes, extras = [len(line) for line in lines], make_extras(began, progress, callback)
    answer, entries, ends = _core.solve_contours(
        vertices._input, sizes, route._asdict(), options, extras
    )
    strokes, flipped = Problem._of(ends), answer["flipped"]
    drawn = [_as_drawn(given[at], entries[at], flipped[at]) for at in answer["tour"].tolist()]
    result = ContourResult(
        **Result._fields(answer, strokes, route), entries=entries, contours=drawn
    )
    raise_with(answer["raised"], result)
    return result
