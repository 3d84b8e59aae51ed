"""Reads polars and pandas frames, without importing either."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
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


def to_polars(frame: Any) -> pl.DataFrame:
    """The same table as a polars frame."""
    import polars as pl

    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect()
    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index()
    cells = frame.astype(object).where(frame.notna(), None)
    return pl.DataFrame({str(name): cells[name].to_list() for name in cells}, strict=False)
