"""Many instances at once."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import Floats, flag, known, real_array
from ._problem import Problem, as_problem
from ._remote import Dispatcher, ExecutorError
from ._route import make_route
from ._settings import SearchKeywords, make_options, require_partner

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

_CITIES_PER_JOB = 5_000
"""Enough work to hide a job's round trip, and little enough to share out evenly."""


class Chunk(NamedTuple):
    """Some of a batch's instances, with all that solving them needs."""

    instances: Any
    first: int
    route: dict[str, Any]
    options: dict[str, Any]
    progress: bool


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

    ``instances`` is a (b, n, 2) or (b, n, 3) array, a list of anything that :func:`solve` takes
    but strokes, or what :func:`read` makes of a file with many instances.
    The keywords apply to each instance, so ``time_limit`` is for one of them.
    After Ctrl-C, the exception's ``result`` has a crude tour for each that was not reached.
    """
    began, keywords = time.perf_counter(), locals()
    known(search, SearchKeywords, "solve_batch")
    require_partner(keywords, "max_in_flight", "executor")
    route = make_route(
        None, metric=metric, closed=closed, start=start, end=end, fixed_edges=fixed_edges
    )
    progress = flag(search.get("progress", False), "progress")
    whole = Chunk(_as_instances(instances), 0, route._asdict(), make_options(search), progress)
    if executor is None or not len(whole.instances):
        answers = _solve_chunk(whole, _core.StopSignal())
    else:
        answers = _solve_remotely(Dispatcher(executor, max_in_flight, _solve_chunk), whole)
    tours, ends = answers["tours"], np.cumsum(answers["sizes"]).tolist()
    if isinstance(whole.instances, np.ndarray):
        tours = tours.reshape(whole.instances.shape[:2])
    else:
        tours = [tours[start:end] for start, end in itertools.pairwise([0, *ends])]
    batch = Batch(tours, answers["lengths"], time.perf_counter() - began)
    if (raised := answers["raised"]) is not None:
        vars(raised)["result"] = batch
        raise raised
    return batch


def _as_instances(instances: Any) -> Floats | list[Any]:
    if isinstance(instances, Problem):
        return [instances]
    if not isinstance(instances, Iterable) or isinstance(instances, str):
        raise TypeError(f"instances must be an array or a list, not {instances!r}")
    if not hasattr(instances, "ndim") or getattr(instances, "dtype", None) == np.dtype(object):
        return list(instances)
    array = np.require(real_array(instances, "instances"), np.float64, "A")
    if array.ndim != 3:
        raise ValueError(f"instances must have shape (b, n, 2) or (b, n, 3), not {array.shape}")
    return array


def _solve_chunk(chunk: Chunk, stop: _core.StopSignal) -> dict[str, Any]:
    def convert(index: int, instance: Any) -> _core.Input:
        try:
            problem = as_problem(instance, chunk.route["metric"])
        except (TypeError, ValueError) as error:
            raise type(error)(f"instances[{index}]: {error}") from None
        if problem.kind == "strokes":
            raise ValueError(f"instances[{index}]: a batch cannot hold strokes")
        return problem._input

    return _core.solve_batch(chunk, convert, stop)


def _solve_remotely(dispatcher: Dispatcher, whole: Chunk) -> dict[str, Any]:
    jobs = np.cumsum([len(item) for item in whole.instances]) // _CITIES_PER_JOB
    starts = [0, *(np.flatnonzero(np.diff(jobs)) + 1).tolist(), len(whole.instances)]
    one_thread = whole._replace(options={**whole.options, "threads": 1}, progress=False)
    chunks = [
        one_thread._replace(instances=whole.instances[first:end], first=first)
        for first, end in itertools.pairwise(starts)
    ]
    answers: dict[int, dict[str, Any]] = {}
    raised: BaseException | None = None
    try:
        sent = 0
        while len(answers) < len(chunks):
            while sent < min(len(chunks), len(answers) + dispatcher.capacity()):
                dispatcher.submit(sent, chunks[sent])
                sent += 1
            for job, answer in dispatcher.collect(0.1):
                answers[job] = _checked(answer, chunks[job])
    except (TypeError, ValueError):
        raise
    except KeyboardInterrupt as interrupt:
        raised = interrupt
    except Exception as error:
        raised = ExecutorError(f"the executor failed: {error!r}")
        raised.__cause__ = error
    finally:
        dispatcher.cancel()
    stopped = _core.StopSignal()
    stopped.fire()
    solved = [answers.get(job) or _solve_chunk(chunk, stopped) for job, chunk in enumerate(chunks)]
    joined = {
        key: np.concatenate([one[key] for one in solved]) for key in solved[0].keys() - {"raised"}
    }
    return {**joined, "raised": raised}


def _checked(answer: Any, chunk: Chunk) -> dict[str, Any]:
    """A worker's answer, if it has a permutation and a length for each of the chunk's instances."""
    counts = [getattr(instance, "instances", 1) for instance in chunk.instances]
    sizes = answer.get("sizes", ()) if isinstance(answer, dict) else ()
    if len(sizes) == sum(counts) == len(answer["lengths"]) and sum(sizes) == len(answer["tours"]):
        # Moved up by the cities before it, each tour fills a range of its own.
        offsets, tours = np.repeat(np.cumsum(sizes) - sizes, sizes), answer["tours"]
        if (
            all(
                size == len(one)
                for size, one in zip(
                    sizes[np.cumsum(counts) - counts], chunk.instances, strict=True
                )
            )
            and ((tours >= 0) & (tours < np.repeat(sizes, sizes))).all()
            and np.array_equal(np.sort(tours + offsets), np.arange(len(tours)))
        ):
            return dict(answer)
    raise RuntimeError("a worker's answer is not a tour for each of its instances")
