"""Calls the objective on a generation's candidates, here or on workers."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from .._arguments import Floats, integer, real_array

if TYPE_CHECKING:
    from numpy.typing import NDArray

Objective = Callable[..., Any]
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


@contextlib.contextmanager
def mapping(workers: Any) -> Iterator[Map | None]:
    """What ``workers`` stands for, as in SciPy. None is this thread."""
    if hasattr(workers, "get_executor"):
        workers = workers.get_executor(pure=False)
    if hasattr(workers, "map") or callable(workers):
        yield getattr(workers, "map", workers)
    elif (count := integer(workers, "workers", -1, 4096)) == 1:
        yield None
    elif count == 0:
        raise ValueError("workers must be -1 for all cores, or from 1; got 0")
    else:
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(count if count > 0 else os.cpu_count()) as pool:
            yield pool.map


def _call(f: Objective, args: tuple[Any, ...], x: NDArray[Any]) -> Any:
    return f(x, *args)


def evaluate(
    f: Objective,
    candidates: NDArray[Any],
    args: tuple[Any, ...],
    vectorized: bool,
    spread: Map | None,
) -> Floats:
    """The value of each row. On workers, a ``vectorized`` objective gets one row at a time."""
    if spread is not None:
        rows = candidates[:, None] if vectorized else candidates
        returned = list(spread(functools.partial(_call, f, args), list(rows)))
    else:
        returned = f(candidates, *args) if vectorized else [f(x, *args) for x in candidates]
    is_list = isinstance(returned, list)
    if returned is None or (is_list and any(value is None for value in returned)):
        raise TypeError("the objective must return a number, not None")
    values = real_array(returned, "the objective's values")
    if values.size != len(candidates):
        wanted = (
            f"shape ({len(candidates)},) for {len(candidates)} rows" if vectorized else "one number"
        )
        raise ValueError(
            f"the objective must return {wanted}, not shape {values.shape[not vectorized :]}"
        )
    return np.ascontiguousarray(values, dtype=np.float64).reshape(-1)
