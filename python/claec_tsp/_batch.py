"""Many instances at once."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from . import _core
from ._arguments import Floats, flag, known, real_array, tour_array
from ._problem import Problem, as_problem
from ._remote import Dispatcher, ExecutorError
from ._route import make_route
from ._settings import SearchKeywords, make_options, require_partner

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import ArrayLike, NDArray

_CITIES_PER_JOB = 5_000
"""Enough work to hide a job's round trip, and little enough to share out evenly."""


class Chunk(NamedTuple):
    """Some of a batch's instances, with all that solving them needs."""

    instances: Any
    first: int
    route: dict[str, Any]
    options: dict[str, Any]
    initial: list[NDArray[np.uint32]]
    progress: bool


@dataclass(eq=False)
class Batch:
    """The routes of a batch, in the order of its instances."""

    tours: NDArray[np.int64] | list[NDArray[np.int64]]
    """A (b, n) array if the instances came as an array, or else a list."""
    lengths: Floats
    seconds: float
    optimal: NDArray[np.bool_]
    """Which of the routes are proven optimal."""
    lower_bounds: Floats | None
    """With ``lower_bound`` or ``exact``; NaN where the work was stopped before there was one."""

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
    initial: Any = None,
    lower_bound: bool = False,
    executor: Executor | None = None,
    max_in_flight: int | None = None,
    **search: Unpack[SearchKeywords],
) -> Batch:
    """Solves many instances in parallel, each exactly as ``solve`` would.

    ``instances`` is a (b, n, 2) or (b, n, 3) array of points, a (b, n, n) array of matrices with
    n above 3, a list of anything that ``solve`` takes but strokes, or what ``read`` makes
    of a file with many instances. ``initial`` is a ``Batch``, or one tour for each instance.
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
    held = _as_instances(instances)
    shape = held.shape[:2] if isinstance(held, np.ndarray) else None
    options = make_options({**search, "lower_bound": lower_bound})
    whole = Chunk(with_matrices(held), 0, route._asdict(), options, _as_tours(initial), progress)
    if whole.initial and len(whole.initial) != (count := sum(_counts(whole))):
        raise ValueError(f"initial has {len(whole.initial)} tours for {count} instances")
    if executor is None or not len(whole.instances):
        answers = _solve_chunk(whole, _core.StopSignal())
    else:
        answers = _solve_remotely(Dispatcher(executor, max_in_flight, _solve_chunk), whole)
    tours, ends = answers["tours"], np.cumsum(answers["sizes"]).tolist()
    if shape:
        tours = tours.reshape(shape)
    else:
        tours = [tours[start:end] for start, end in itertools.pairwise([0, *ends])]
    bounds = answers["lower_bounds"] if lower_bound or options.get("exact") else None
    batch = Batch(
        tours, answers["lengths"], time.perf_counter() - began, answers["optimal"], bounds
    )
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
        raise ValueError(
            f"instances must have shape (b, n, 2), (b, n, 3) or (b, n, n), not {array.shape}"
        )
    return array


def with_matrices(instances: Any) -> Any:
    """A (b, n, n) array as a list of problems. With 2 or 3 columns, its rows are points."""
    if not isinstance(instances, np.ndarray) or not instances.shape[1] == instances.shape[2] > 3:
        return instances
    problems: list[Problem] = []
    try:
        problems.extend(map(Problem.from_matrix, instances))
    except ValueError as error:
        raise ValueError(f"instances[{len(problems)}]: {error}") from None
    return problems


def _as_tours(initial: Any) -> list[NDArray[np.uint32]]:
    tours = () if initial is None else initial.tours if isinstance(initial, Batch) else initial
    return [tour_array(tour, f"initial[{at}]", np.size(tour)) for at, tour in enumerate(tours)]


def _counts(chunk: Chunk) -> list[int]:
    """How many instances each item holds: a file may have many."""
    return [getattr(instance, "instances", 1) for instance in chunk.instances]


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
    before = np.cumsum([0, *_counts(whole)])
    chunks = [
        one_thread._replace(
            instances=whole.instances[first:end],
            first=first,
            initial=whole.initial[before[first] : before[end]],
        )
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
    except TypeError, ValueError:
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
    counts = _counts(chunk)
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
