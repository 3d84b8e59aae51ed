"""Reads polars and pandas frames, without importing either."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._arguments import Floats, real_array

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


def coordinates(frame: Any, metric: str | None, columns: Columns, name: str) -> tuple[Floats, str]:
    """A frame's coordinates and their metric, chosen by the same rules as a file's."""
    frame = frame.collect() if type(frame).__name__ == "LazyFrame" else frame

    def heading(column: int) -> tuple[str, list[float | None]]:
        cells = _series(frame, column).head(_SAMPLE).to_list()
        numeric = (
            isinstance(c, numbers.Number) and not isinstance(c, bool | complex) for c in cells
        )
        return str(frame.columns[column]), [
            float(c) if ok else None for c, ok in zip(cells, numeric, strict=True)
        ]

    headings = [heading(column) for column in range(len(frame.columns))]
    chosen, metric = _core.choose_columns(headings, "points", metric, column_names(columns))
    axes = [
        real_array(_series(frame, at).to_numpy(), f"{name}, column {headings[at][0]!r}")
        for at in chosen
    ]
    return np.stack(axes, axis=1, dtype=np.float64), metric


def snapshot(frame: Any) -> Any:
    """The frame as it is now, whatever its owner does to it later."""
    return frame.copy() if hasattr(frame, "iloc") else frame.lazy().collect()


def labelled_matrix(frame: Any) -> tuple[Any, list[str]]:
    """A frame's distances, its columns put in the order of its rows, and the rows' names."""
    if not hasattr(frame, "iloc"):
        frame = frame.lazy().collect()
    if len(frame.columns) == len(frame) + 1:
        names, offset = _series(frame, 0).to_list(), 1
    else:
        names, offset = list(getattr(frame, "index", frame.columns)), 0
    names, top = [str(name) for name in names], [str(name) for name in frame.columns][offset:]
    places = {name: at for at, name in enumerate(top)}
    alike = len(places) == len(top) and sorted(names) == sorted(top)
    order = [offset + at for at in (map(places.__getitem__, names) if alike else range(len(top)))]
    if order != list(range(len(frame.columns))):
        frame = frame.iloc[:, order] if hasattr(frame, "iloc") else frame[:, order]
    return frame.to_numpy(), names


def to_polars(frame: Any) -> pl.DataFrame:
    """The same table as a polars frame."""
    import polars as pl

    if isinstance(frame, pl.DataFrame):
        return frame
    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    cells, columns = frame.astype(object).where(frame.notna(), None), {}
    for at, name in enumerate(map(str, frame.columns)):
        columns[f"{name}_{at}" if name in columns else name] = _series(cells, at).to_list()
    return pl.DataFrame(columns, strict=False)


def to_csv(table: pl.DataFrame) -> bytes:
    """A frame as CSV, with cells that CSV cannot hold, such as lists, as their text."""
    import polars as pl

    odd = [
        column
        for column in table
        if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Duration, pl.Binary)
    ]
    texts = [
        pl.Series(column.name, [None if cell is None else str(cell) for cell in column.to_list()])
        for column in odd
    ]
    return table.with_columns(texts).write_csv().encode()
