"""Reads polars and pandas frames, without importing either."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._arguments import Floats, needs_vectors, real_array

if TYPE_CHECKING:
    import polars as pl

Columns = Sequence[str | int] | None

_SAMPLE = 200


def is_frame(value: Any) -> bool:
    """Whether a value is a polars or a pandas data frame."""
    return hasattr(type(value), "columns") and hasattr(type(value), "head")


def column_names(columns: Columns) -> list[str]:
    """The ``columns`` argument as the names that the reader takes."""
    if isinstance(columns, str):
        return columns.split(",")
    if columns is not None and not isinstance(columns, Iterable):
        raise TypeError(f"columns must be a list of names or numbers, not {columns!r}")
    return [] if columns is None else [str(column) for column in columns]


def _series(frame: Any, column: int) -> Any:
    return frame.iloc[:, column] if hasattr(frame, "iloc") else frame.to_series(column)


def coordinates(
    frame: Any, metric: str | None, columns: Columns, name: str, kind: str | None
) -> tuple[Floats, str, bool]:
    """A frame's coordinates by a file's rules, their metric, and whether they are x and y."""
    frame = frame.collect() if type(frame).__name__ == "LazyFrame" else frame

    def heading(column: int) -> tuple[str, list[float | str]]:
        cells = _series(frame, column).head(_SAMPLE).to_list()
        if asks_for_vectors(metric, columns):
            cells = [int(cell) if isinstance(cell, bool) else cell for cell in cells]
        return str(frame.columns[column]), [
            float(cell) if _is_real(cell) else str(cell) for cell in cells
        ]

    headings = [heading(column) for column in range(len(frame.columns))]
    chosen, parts, metric, planar = _core.choose_columns(
        headings, kind, metric, column_names(columns)
    )
    if parts:
        cells = [str(cell) for cell in _series(frame, chosen[0]).to_list()]
        return _core.parse_places(cells).reshape(-1, 2)[:, parts], metric, planar
    axes = [
        real_array(_series(frame, at).to_numpy(), f"{name}, column {headings[at][0]!r}")
        for at in chosen
    ]
    return np.stack(axes, axis=1, dtype=np.float64), metric, planar


def asks_for_vectors(metric: str | None, columns: Columns) -> bool:
    """Whether a frame's rows are vectors, however many numbers they have."""
    return needs_vectors(metric) or len(column_names(columns)) > 4


def _is_real(cell: Any) -> bool:
    return isinstance(cell, numbers.Number) and not isinstance(cell, bool | complex)


def snapshot(frame: Any) -> Any:
    """The frame as it is now, whatever its owner does to it later."""
    return frame.copy() if hasattr(frame, "iloc") else frame.lazy().collect()


def labelled_matrix(frame: Any) -> tuple[Any, list[str], list[list[str]]]:
    """A frame's distances, with NaN for a blank, the names along its top, and its row labels."""
    pandas = hasattr(frame, "iloc")
    frame = frame if pandas else frame.lazy().collect()
    top, count = list(map(str, frame.columns)), len(frame.columns) - len(frame)
    labels = (
        [frame.index, *map(frame.index.get_level_values, range(frame.index.nlevels))]
        if pandas
        else [top]
    )
    leading = [_series(frame, at).to_list() for at in range(count)]
    if leading and all(_names_rows(cells, top) for cells in leading):
        frame, top, labels = (
            frame.iloc[:, count:] if pandas else frame[:, count:],
            top[count:],
            leading,
        )
    if pandas:
        values = frame.to_numpy()
    else:
        # polars reads a wholly blank column as text.
        blank = {column.name: float for column in frame if column.null_count() == len(frame)}
        values = frame.cast(blank).to_numpy()
    return values, top, [list(map(str, side)) for side in labels]


def _names_rows(cells: list[Any], top: list[str]) -> bool:
    """Whether a leading column holds names. Numbers must count, or repeat those along the top."""
    return (
        not all(isinstance(cell, numbers.Number) for cell in cells)
        or sorted(map(str, cells)) == sorted(top[1:])
        or cells in (list(range(len(cells))), list(range(1, len(cells) + 1)))
    )


def to_polars(frame: Any, index: bool = True) -> pl.DataFrame:
    """The same table as a polars frame. With ``index``, one that says anything becomes a column."""
    import polars as pl

    if isinstance(frame, pl.DataFrame):
        return frame
    if index and (frame.index.name is not None or frame.index.dtype.kind not in "iu"):
        frame = frame.reset_index(allow_duplicates=True)
    columns: dict[str, Any] = {}
    for at, name in enumerate(map(str, frame.columns)):
        cells = _series(frame, at)
        if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biuf":
            cells = pl.Series(cells.to_numpy(copy=True), nan_to_null=True)
        else:
            cells = cells.to_wkt(rounding_precision=-1) if hasattr(cells, "to_wkt") else cells
            cells = cells.astype(object).where(cells.notna(), None).to_list()
        columns[f"{name}_{at}" if name in columns else name] = cells
    return pl.DataFrame(columns, strict=False)


def is_geographic(frame: Any) -> bool:
    """Whether a frame is one of GeoPandas, with a column of geometries."""
    return getattr(frame, "active_geometry_name", None) is not None


def geometry(frame: Any, metric: str | None) -> tuple[Floats, str, Floats | None]:
    """A GeoDataFrame's points and their metric; and for a projection, latitudes and longitudes."""
    shapes = frame.geometry
    if (odd := ((shapes.geom_type != "Point") | shapes.is_empty).to_numpy()).any():
        raise ValueError(f"points: row {odd.argmax()} is no Point; try the frame's centroid")
    on_globe = (metric or "").lower() in ("haversine", "geom")
    if shapes.crs is None and metric is None:
        raise ValueError("the frame has no coordinate system; set_crs, or give the metric")
    # GeoPandas always has the longitude as x, whatever order the system itself names.
    degrees = shapes if shapes.crs is None else shapes.to_crs(4326)
    places = np.column_stack([degrees.y, degrees.x])
    if on_globe or (metric is None and shapes.crs.is_geographic):
        return places, metric or "haversine", None
    points = np.column_stack([shapes.x, shapes.y])
    return points, metric or "euclidean", None if shapes.crs is None else places
