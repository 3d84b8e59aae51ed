"""Reads polars and pandas frames, without importing either."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable, Sequence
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
            cells = cells.astype(object).where(cells.notna(), None).to_list()
        columns[f"{name}_{at}" if name in columns else name] = cells
    return pl.DataFrame(columns, strict=False)


def from_csv(text: bytes, has_header: bool, separator: int) -> pl.DataFrame:
    """A table that was read from a file, with a name of its own for every column."""
    import polars as pl

    cells = pl.read_csv(
        text, has_header=False, separator=chr(separator), infer_schema=False, encoding="utf8-lossy"
    )
    columns: dict[str, pl.Series] = {}
    for at, column in enumerate(cells.fill_null("")):
        name = column[0].strip() if has_header else ""
        unique = name if name and name not in columns else f"column_{at}"
        columns[unique] = _numeric_if_lossless(column[int(has_header) :])
    return pl.DataFrame(columns)


def _numeric_if_lossless(text: pl.Series) -> pl.Series:
    """A column as numbers, unless that would change a cell such as 01234, E14 or +4420."""
    import polars as pl

    plain = text.str.strip_chars()
    if (plain.cast(pl.Int64, strict=False).cast(pl.String) == plain).fill_null(False).all():
        return plain.cast(pl.Int64)
    whole, exponent = r"(0|[1-9]\d{0,14})", r"[eE][-+]\d+"
    if plain.str.contains(rf"^(-?{whole}({exponent})?|[-+]?{whole}?\.\d+([eE][-+]?\d+)?)?$").all():
        return plain.cast(pl.Float64, strict=False)
    return text


def _as_text(table: pl.DataFrame, is_odd: Callable[[pl.DataType], bool]) -> pl.DataFrame:
    import polars as pl

    return table.with_columns(
        pl.Series(column.name, [None if cell is None else str(cell) for cell in column.to_list()])
        for column in table
        if is_odd(column.dtype)
    )


def without_objects(table: pl.DataFrame) -> pl.DataFrame:
    """A frame that pickles: Python objects, such as the intervals of ``pd.cut``, become text."""
    return _as_text(table, lambda kind: kind.is_object())


def to_csv(table: pl.DataFrame) -> bytes:
    """A frame as CSV, with cells that CSV cannot hold, such as lists, as their text."""
    import polars as pl

    odd = (pl.Object, pl.Duration, pl.Binary)
    return _as_text(table, lambda kind: kind.is_nested() or kind in odd).write_csv().encode()
