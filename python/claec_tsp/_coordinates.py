"""Finds the cities of a matrix or a graph among some points."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core

if TYPE_CHECKING:
    import polars as pl

    from ._tables import Table


def match(
    cities: _core.Input, own: pl.DataFrame, nodes: int, count: int, table: Table | None
) -> tuple[list[int], bool]:
    """Each city's row among ``count`` points, and whether their ``table`` says more of it.

    The cities have their ``own`` rows, and on a graph they are some of its ``nodes``.
    """
    if table and own.columns == ["name"]:
        rows = _core.match_rows([str(name) for name in own["name"]], table)
        if rows is not None:
            return rows, True
    # A graph's stops seldom have the order of a table.
    stops = cities.stops()
    if count == len(cities) and (stops is None or not table):
        return list(range(count)), bool(table) and not own.width
    if stops is not None and not table and count == nodes:
        return stops.tolist(), False
    raise ValueError(
        f"coordinates: its {count} rows have no column with the names of the {len(cities)} cities"
    )
