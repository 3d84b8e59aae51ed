"""Many instances at once."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._arguments import Floats, real_array
from ._problem import as_problem
from ._remote import Dispatcher, ExecutorError
from ._route import Route, make_route
from ._settings import SearchKeywords, make_settings

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    Solved = tuple[NDArray[np.int64], NDArray[np.uint64], Floats, BaseException | None]

_CITIES_PER_JOB = 5_000
"""Enough work to hide a job's round trip, and little enough to share out evenly."""


@dataclass(eq=False)
class Batch:
    """The routes of a batch, in the order of its instances."""

    tours: NDArray[np.int64] | list[NDArray[np.int64]]
    """A (b, n) array if the instances came as an array, or else a list."""
    lengths: Floats
    seconds: float

    def __len__(self) -> int:
        return len(self.lengths)


def solve_batch(
    instances: Any,
    *,
    metric: str | None = None,
    closed: bool | None = None,
    start: int | None = None,
    end: int | None = None,
    fixed_edges: ArrayLike | None = None,
    executor: Executor | None = None,
    max_in_flight: int | None = None,
    **search: Unpack[SearchKeywords],
) -> Batch:
    """Solves many instances in parallel, each exactly as :func:`solve` would.

    ``instances`` is a (b, n, 2) or (b, n, 3) array, or a list of anything that :func:`solve` takes
    but strokes. The keywords apply to each instance, so ``time_limit`` is for one of them.
    After Ctrl-C, the exception's ``result`` has a crude tour for each that was not reached.
    """
    if not isinstance(instances, Iterable):
        raise TypeError(f"instances must be an array or a list, not {instances!r}")
    began, settings = time.perf_counter(), make_settings(search, "solve_batch")
    route = make_route(
        None, metric=metric, closed=closed, start=start, end=end, fixed_edges=fixed_edges
    )
    shape = None
    if hasattr(instances, "ndim") and getattr(instances, "dtype", None) != np.dtype(object):
        instances = real_array(instances, "instances").astype(np.float64, copy=False)
        if instances.ndim != 3:
            raise ValueError(
                f"instances must have shape (b, n, 2) or (b, n, 3), not {instances.shape}"
            )
        shape = instances.shape[:2]
    items = list(instances)
    if executor is None or not items:
        tours, sizes, lengths, raised = _solve_chunk((items, 0, route, settings))
    else:
        dispatcher = Dispatcher(executor, max_in_flight, _solve_chunk)
        tours, sizes, lengths, raised = _solve_remotely(dispatcher, items, route, settings)
    split = (
        np.split(tours, np.cumsum(sizes, dtype=np.int64))[:-1]
        if shape is None
        else tours.reshape(shape)
    )
    batch = Batch(split, lengths, time.perf_counter() - began)
    if raised is not None:
        vars(raised)["result"] = batch
        raise raised
    return batch


def _solve_chunk(job: tuple[list[Any], int, Route, SearchKeywords]) -> Solved:
    items, first, route, settings = job

    def convert(index: int, instance: Any) -> _core.Input:
        try:
            problem = as_problem(instance, route.metric)
        except (TypeError, ValueError) as error:
            raise type(error)(f"instances[{index}]: {error}") from None
        if problem.kind == "strokes":
            raise ValueError(f"instances[{index}]: a batch cannot hold strokes")
        return problem._input

    return _core.solve_batch(items, first, convert, route, settings)


def _solve_remotely(
    dispatcher: Dispatcher, items: list[Any], route: Route, settings: SearchKeywords
) -> Solved:
    jobs = np.cumsum([len(item) for item in items]) // _CITIES_PER_JOB
    starts = [0, *(np.flatnonzero(np.diff(jobs)) + 1).tolist(), len(items)]
    settings, count = {**settings, "threads": 1, "progress": False}, len(starts) - 1
    answers: dict[int, Solved] = {}
    raised = None

    def chunk(job: int) -> tuple[list[Any], int, Route, SearchKeywords]:
        return items[starts[job] : starts[job + 1]], starts[job], route, settings

    try:
        sent = 0
        while len(answers) < count:
            while sent < min(count, len(answers) + dispatcher.capacity):
                dispatcher.submit(sent, chunk(sent))
                sent += 1
            answers.update(dispatcher.collect(0.1))
    except KeyboardInterrupt as interrupt:
        raised, settings["time_limit"] = interrupt, 0.0
    except (TypeError, ValueError):
        raise
    except Exception as error:
        raise ExecutorError(f"the executor failed: {error!r}") from error
    finally:
        dispatcher.cancel()
    solved = (answers.get(job) or _solve_chunk(chunk(job)) for job in range(count))
    tours, sizes, lengths, _ = zip(*solved, strict=True)
    return np.concatenate(tours), np.concatenate(sizes), np.concatenate(lengths), raised
