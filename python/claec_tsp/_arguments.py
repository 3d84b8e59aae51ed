"""Checks and converts arguments, with errors that name the argument and the row."""

import numbers
import operator
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Floats = NDArray[np.float64]

_BLOCK = 1 << 16


def integer(value: Any, name: str, least: int = 0, most: int = 2**64 - 1) -> int:
    """A whole number within a range."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    whole = operator.index(value)
    if not least <= whole <= most:
        span = f"at least {least}" if whole < least and most > 2**62 else f"from {least} to {most}"
        raise ValueError(f"{name} must be {span}; got {whole}")
    return whole


def known(keywords: Mapping[str, Any], allowed: type, function: str) -> None:
    """Refuses a keyword that the TypedDict ``allowed`` lacks, in the called function's name."""
    for name in keywords.keys() - allowed.__annotations__.keys():
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")


def real(value: Any, name: str) -> float | None:
    """A real number, or None."""
    if value is not None and not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return None if value is None else float(value)


def word(value: Any, name: str) -> str | None:
    """A string, or None."""
    if value is None or isinstance(value, str):
        return value
    raise TypeError(f"{name} must be a string, not {value!r}")


def flag(value: Any, name: str) -> bool:
    """True or False, and nothing that merely tests as one."""
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def real_array(values: Any, name: str, masked: float = np.nan) -> NDArray[Any]:
    """An array of any real type, not copied if it is one already. None and NA become NaN."""
    if not isinstance(values, np.ndarray | Sequence | numbers.Number) and not _is_array(values):
        is_graph = hasattr(values, "tocsr") or hasattr(values, "is_multigraph")
        hint = "; for a graph, use solve_graph or Problem.from_graph" if is_graph else ""
        raise TypeError(f"{name} must be an array of numbers, not {type(values).__name__}{hint}")
    if hasattr(values, "filled"):
        values = values.astype(np.float64).filled(masked)
    try:
        array = np.asarray(values)
    except ValueError:
        sizes = [np.size(np.asarray(row, dtype=object)) for row in values]
        row = next((at for at, size in enumerate(sizes) if size != sizes[0]), 0)
        raise ValueError(f"{name}: row {row} has {sizes[row]} values, unlike the others") from None
    if array.dtype.kind in "biuf":
        return array
    if array.ndim == 0:
        raise TypeError(f"{name} must be an array of numbers, not {type(values).__name__}")
    cells = np.array(values, dtype=object)
    for index, cell in np.ndenumerate(cells):
        if cell is None or type(cell).__name__ == "NAType":
            cells[index] = np.nan
        elif not isinstance(cell, numbers.Number) or isinstance(cell, complex):
            raise TypeError(f"{name}: row {index[0]} holds {cell!r}, not a real number")
    return cells.astype(np.float64)


def _is_array(values: Any) -> bool:
    """Whether a value offers its numbers as an array. NumPy would also take whatever iterates."""
    return hasattr(values, "__array__") or hasattr(values, "__array_interface__")


def listed(rows: Any) -> Any:
    """Rows from an iterator or a set, such as ``zip(xs, ys)``, as a list."""
    return list(rows) if isinstance(rows, Iterator | Set | ValuesView) else rows


def says_stop(answer: Any) -> bool:
    """Whether a callback's answer stops a run. A count or a list that it returns does not."""
    return answer is True or answer is np.True_


def point_array(values: Any, name: str) -> NDArray[Any]:
    """An array of shape (n, 2) or (n, 3)."""
    array = real_array(listed(values), name)
    if array.shape == (0,):
        return array.reshape(0, 2)
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise ValueError(f"{name} must have shape (n, 2) or (n, 3), not {array.shape}")
    return array


def needs_vectors(metric: str | None) -> bool:
    """Whether a metric is no distance between positions, so that even short rows are vectors."""
    return (metric or "").lower() in ("cosine", "hamming")


def vector_array(values: NDArray[Any], metric: str | None) -> NDArray[Any]:
    """Rows of floats in one block. That takes no copy if they are so already."""
    rows, width = values.shape
    if metric is None and rows == width > 1 and not values.diagonal().any():
        raise ValueError(
            f"points has shape {values.shape} and a diagonal of zeros; for distances, use "
            "solve_matrix or Problem.from_matrix, and for vectors, give the metric"
        )
    if metric is None and rows in (2, 3) and width > 3:
        raise ValueError(
            f"points has shape {values.shape}; for {width} points, transpose it to shape (n, 2) "
            f"or (n, 3), and for {rows} vectors, give the metric"
        )
    return np.require(values, _float_type(values), ["C", "A"])


def _float_type(values: NDArray[Any]) -> np.dtype[Any]:
    """The narrower of the core's two number types that holds the values."""
    return np.dtype(np.float32 if np.can_cast(values.dtype, np.float32) else np.float64)


def kept_floats(values: NDArray[Any], is_mapped: bool = False) -> NDArray[Any]:
    """A flat array for a problem to keep: a copy, unless they are many and mapped."""
    kind = _float_type(values)
    fits = values.dtype == kind and values.flags.c_contiguous and values.flags.aligned
    if is_mapped and fits and values.nbytes >= _core.LEAST_MAPPED_BYTES:
        return values.reshape(-1)
    _core.require_room(kind.itemsize * values.size, "a copy of the input")
    return np.array(values, kind, order="C").reshape(-1)


def blocks(array: NDArray[Any]) -> Iterator[Floats]:
    """A table's values in row order, as float64, a few rows at a time."""
    rows = max(1, _BLOCK // max(1, array.shape[1]))
    for start in range(0, len(array), rows):
        yield np.require(array[start : start + rows], np.float64, ["C", "A"]).reshape(-1)


def city_array(values: Any, name: str, cities: int) -> NDArray[np.uint32]:
    """An array of city indices."""
    array = real_array(listed(values), name)
    wrong = (array < 0) | (array >= cities)
    if array.dtype.kind == "f":
        wrong |= array != np.floor(array)
    if wrong.any():
        at = tuple(np.argwhere(np.atleast_1d(wrong))[0])
        found = np.atleast_1d(array)[at]
        raise ValueError(f"{name}: row {at[0]} holds {found}, but cities are 0 to {cities - 1}")
    return np.ascontiguousarray(array, dtype=np.uint32)


def tour_array(values: Any, name: str, cities: int) -> NDArray[np.uint32]:
    """One sequence of city indices."""
    array = city_array(values, name, cities)
    if array.ndim != 1:
        raise ValueError(f"{name} must have shape ({cities},), not {array.shape}")
    return array
