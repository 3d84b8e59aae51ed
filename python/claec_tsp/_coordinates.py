"""Finds the cities of a matrix or a graph among some points."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core

if TYPE_CHECKING:
    from ._problem import Problem


def match(problem: Problem, places: Problem) -> tuple[list[int], Any]:
    """Each city's row among the places; and those rows as a frame, if they say more of it."""
    if places.kind != "points":
        raise ValueError("coordinates must be points, with 2 or 3 numbers each")
    own, stops, in_order = problem.to_frame(), problem._input.stops(), list(range(len(problem)))
    table = places._table() or (places._input.table() or [None])[0]
    if table and own.columns == ["name"]:
        rows = _core.match_rows([str(name) for name in own["name"]], table)
        if rows is not None:
            return rows, places.to_frame()[rows]
    # A graph's stops seldom have the order of a table.
    if len(places) == len(problem) and (stops is None or not table):
        return in_order, places.to_frame() if table and not own.width else None
    if stops is not None and not table and len(places) == len(problem._nodes):
        return np.asarray(stops).tolist(), None
    raise ValueError(
        f"coordinates: its {len(places)} rows have no column with the names of the "
        f"{len(problem)} cities"
    )
