"""Feeds jobs to a ``concurrent.futures.Executor``. The executor does all the transport."""

from __future__ import annotations

import contextlib
import functools
import math
import os
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _core
from ._arguments import integer

if TYPE_CHECKING:
    from concurrent.futures import Future

Work = Callable[[Any, _core.StopSignal], Any]

PATIENCE = 15.0
"""Seconds to wait for a Dask cluster that has lost all its workers to get one back."""
_LOOK_INTERVAL = 0.5
"""Seconds between two counts of a cluster's workers."""


class ExecutorError(RuntimeError):
    """The executor failed. From ``solve``, ``result`` holds the best tour found until then."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


# On a worker: the signal of each run that has jobs here, and the runs that were stopped lately.
_signals: weakref.WeakValueDictionary[bytes, _core.StopSignal] = weakref.WeakValueDictionary()
_stopped: deque[bytes] = deque(maxlen=1_000)
_running: set[object] = set()
_lock = threading.Lock()


def _do(work: Work, job_format: str, run: bytes, job: Any) -> Any:
    """What a worker does with a job."""
    if job_format != _core.JOB_FORMAT:
        raise RuntimeError(
            f"the job is from claec-tsp {job_format}, but this worker has {_core.JOB_FORMAT}; "
            "install the same build on both"
        )
    with _lock:
        signal = _signals.setdefault(run, _core.StopSignal())
        if run in _stopped:
            signal.fire()
    return work(job, signal)


def _stop(run: bytes) -> None:
    """Stops a run's jobs in this process: those that are running, and any that still start."""
    with _lock:
        _stopped.append(run)
        if signal := _signals.get(run):
            signal.fire()


def _worker_threads() -> int:
    """The threads of the Dask worker that runs this task. Any other executor gives a task one."""
    if distributed := sys.modules.get("distributed"):
        with contextlib.suppress(ValueError):
            return int(distributed.get_worker().state.nthreads)
    return 1


def run_job(job: bytes, stop: _core.StopSignal) -> bytes:
    """The work on a window or a region. It takes an even share of its worker's threads."""
    _running.add(token := object())
    try:
        return _core.run_job(job, max(1, _worker_threads() // len(_running)), stop)
    finally:
        _running.remove(token)


class Dispatcher:
    """Tracks the jobs under way on one executor."""

    def __init__(self, executor: Any, max_in_flight: int | None, work: Work = run_job) -> None:
        if hasattr(executor, "get_executor"):
            executor = executor.get_executor(pure=False)
        if not hasattr(executor, "submit"):
            raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
        self._executor, self._run = executor, os.urandom(16)
        self._work = functools.partial(_do, work, _core.JOB_FORMAT, self._run)
        self._pending: dict[Future[Any], int] = {}
        self._most = max_in_flight
        if max_in_flight is not None:
            self._most = integer(max_in_flight, "max_in_flight", 1, 2**31)
        # Dask's client knows how many workers there are, and can reach them while they work.
        self._client = getattr(executor, "_client", None)
        self._threads: int = getattr(executor, "_max_workers", 0)
        self._last_look, self._last_life = -math.inf, math.inf

    def _look_at_cluster(self) -> None:
        """Counts the cluster's threads. Dask itself would wait for ever for lost workers."""
        if self._client is None or (now := time.monotonic()) < self._last_look + _LOOK_INTERVAL:
            return
        self._last_look, self._threads = now, sum(self._client.nthreads().values())
        if self._threads:
            self._last_life = now
        elif now > self._last_life + PATIENCE:
            raise ConnectionError(f"the cluster has had no workers for {PATIENCE:g} s")

    def capacity(self, waiting: bool = True) -> int:
        """The most jobs under way: by default one at work for each thread, and one ``waiting``."""
        self._look_at_cluster()
        threads = self._threads or os.cpu_count() or 1
        most = self._most or 2 * threads
        return most if waiting or not self._threads else min(most, threads)

    def submit(self, number: int, job: Any) -> None:
        """Starts a job."""
        self._pending[self._executor.submit(self._work, job)] = number

    def collect(self, timeout: float) -> list[tuple[int, Any]]:
        """The numbers and answers of the jobs that finish in time. A job's exception passes on."""
        from concurrent.futures import FIRST_COMPLETED, wait

        done = wait(self._pending, timeout, FIRST_COMPLETED).done
        done |= {future for future in self._pending if future.cancelled()}
        if not done:
            self._look_at_cluster()
        return [(self._pending.pop(future), future.result()) for future in done]

    def cancel(self) -> None:
        """Gives up the jobs under way, and stops those that run in this process or on Dask."""
        if not self._pending:
            return
        while self._pending:
            self._pending.popitem()[0].cancel()
        _stop(self._run)
        if self._client is not None and self._client.status == "running":
            # A cluster that cannot be reached has nothing left to stop.
            with contextlib.suppress(OSError):
                self._client.run(_stop, self._run, on_error="ignore")


def connect(address: str, max_in_flight: int | None) -> Dispatcher:
    """Reaches a Dask scheduler for the command."""
    try:
        from distributed import Client
    except ImportError:
        raise ImportError("--scheduler needs Dask: install claec-tsp's dask extra") from None
    return Dispatcher(Client(address, timeout=10, set_as_default=False), max_in_flight)
