"""Tables between polars and the native side, which holds them as CSV."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _frames

if TYPE_CHECKING:
    import polars as pl
    from numpy.typing import NDArray

Table = tuple[bytes, bool, int, list[str]]
"""CSV, whether it has a header, its separator, and the type of each column."""


def to_frame(table: Table, names: list[str]) -> pl.DataFrame:
    """A native table as a frame with these names."""
    import polars as pl

    text, has_header, separator, types = table
    cells = pl.read_csv(text, has_header=False, separator=chr(separator), infer_schema=False)
    cells = cells.fill_null("")[int(has_header) :]
    numbers = {"whole": pl.Int64, "real": pl.Float64}
    columns = (
        column.str.strip_chars().cast(numbers[kind], strict=False) if kind in numbers else column
        for column, kind in zip(cells, types, strict=True)
    )
    return pl.DataFrame(dict(zip(names, columns, strict=True)))


def from_frame(frame: pl.DataFrame) -> Table:
    """A frame as a native table."""
    import polars as pl

    kinds = ["json" if kind.is_numeric() or kind == pl.Boolean else "text" for kind in frame.dtypes]
    return to_csv(frame), True, ord(","), kinds


def _as_text(table: pl.DataFrame, is_odd: Callable[[pl.DataType], bool]) -> pl.DataFrame:
    import polars as pl

    return table.with_columns(
        pl.Series(column.name, [None if cell is None else str(cell) for cell in column.to_list()])
        for column in table
        if is_odd(column.dtype)
    )


def without_objects(table: pl.DataFrame) -> pl.DataFrame:
    """A frame that can be stored: Python objects, such as pandas' intervals, become text."""
    return _as_text(table, lambda kind: kind.is_object())


def to_csv(table: pl.DataFrame) -> bytes:
    """A frame as CSV, with cells that CSV cannot hold, such as lists, as their text."""
    import polars as pl

    odd = (pl.Object, pl.Duration, pl.Binary)
    return _as_text(table, lambda kind: kind.is_nested() or kind in odd).write_csv().encode()


def beside(rows: pl.DataFrame, ours: dict[str, Any]) -> list[pl.Series]:
    """Columns to add to a frame. Each gets underscores in front while its name is taken."""
    import polars as pl

    def unused(name: str) -> str:
        return unused(f"_{name}") if name in rows.columns else name

    return [pl.Series(unused(name), values) for name, values in ours.items()]


def parquet_frame(file: bytes) -> pl.DataFrame:
    """The frame in a Parquet file. The points of GeoParquet become ``lat`` and ``lon``."""
    import polars as pl

    if "geo" not in pl.read_parquet_metadata(file):
        return pl.read_parquet(file)
    try:
        import geopandas
    except ImportError:
        raise ImportError("GeoParquet needs geopandas, which is not installed") from None
    shapes = geopandas.read_parquet(io.BytesIO(file))
    places = _frames.geometry(shapes, "haversine")[0]
    own = _frames.to_polars(shapes.drop(columns=shapes.active_geometry_name))
    stale: dict[str, str] = {
        name: f"{name}_given" for name in ("lat", "lon") if name in own.columns
    }
    return pl.DataFrame(
        [*own.rename(stale), pl.Series("lat", places[:, 0]), pl.Series("lon", places[:, 1])]
    )


def read_parquet(file: bytes) -> Table:
    """The same as a native table."""
    import polars as pl

    return from_frame(parquet_frame(file).cast({pl.Float32: pl.Float64}))


def write_parquet(
    frame: pl.DataFrame | None,
    file: bytes | None,
    table: tuple[Table, list[str]] | None,
    itinerary: dict[str, NDArray[Any]],
) -> bytes:
    """A route as Parquet. The cities' own rows come from whichever source there is."""
    import polars as pl

    if frame is None:
        frame = parquet_frame(file or b"") if table is None else to_frame(*table)
    ours = beside(frame, {name: values for name, values in itinerary.items() if len(values)})
    rows = without_objects(frame)[itinerary["city"]].get_columns() if frame.width else []
    pl.DataFrame([*rows, *ours]).cast({pl.UInt32: pl.Int64}).write_parquet(out := io.BytesIO())
    return out.getvalue()
