"""Feeds jobs to a ``concurrent.futures.Executor``. The executor does all the transport."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _core
from ._arguments import integer

if TYPE_CHECKING:
    from concurrent.futures import Future

PATIENCE = 15.0
"""Seconds to wait for a Dask cluster that has lost all its workers to get one back."""


class ExecutorError(RuntimeError):
    """The executor failed. From :func:`solve`, ``result`` holds the best tour found until then."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


def run_window(job: bytes) -> bytes:
    """What a worker does with a window."""
    return _core.run_job(job)


class Dispatcher:
    """Tracks the jobs under way on one executor."""

    def __init__(
        self, executor: Any, max_in_flight: int | None, work: Callable[[Any], Any] = run_window
    ) -> None:
        if hasattr(executor, "get_executor"):
            executor = executor.get_executor(pure=False)
        if not hasattr(executor, "submit"):
            raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
        self._executor, self._work = executor, work
        self._pending: dict[Future[Any], int] = {}
        # Dask waits for ever for workers to come back, so its client is asked whether any are left.
        self._client = getattr(executor, "_client", None)
        self._had_workers, self._last_life, self._last_look = False, time.monotonic(), 0.0
        if max_in_flight is None:
            threads = self._threads() if self._client else getattr(executor, "_max_workers", 0)
            # Two for each thread: one at work, and one on its way.
            max_in_flight = 2 * (threads or os.cpu_count() or 1)
        self.capacity = integer(max_in_flight, "max_in_flight", 1, 2**31)

    def _threads(self) -> int:
        threads = sum(self._client.nthreads().values()) if self._client else 0
        self._had_workers |= threads > 0
        return int(threads)

    def submit(self, number: int, job: Any) -> None:
        """Starts a job."""
        self._pending[self._executor.submit(self._work, job)] = number

    def collect(self, timeout: float) -> list[tuple[int, Any]]:
        """The numbers and answers of the jobs that finish in time. A job's exception passes on."""
        from concurrent.futures import FIRST_COMPLETED, wait

        done = wait(self._pending, timeout, FIRST_COMPLETED).done
        done |= {future for future in self._pending if future.cancelled()}
        now = time.monotonic()
        if done:
            self._had_workers, self._last_life = True, now
        elif self._client and now > max(self._last_life, self._last_look) + 1:
            self._last_look = now
            if self._threads() or not self._had_workers:
                self._last_life = now
            elif now > self._last_life + PATIENCE:
                raise ConnectionError(f"the cluster has had no workers for {PATIENCE:g} s")
        return [(self._pending.pop(future), future.result()) for future in done]

    def cancel(self) -> None:
        """Gives up the jobs under way."""
        while self._pending:
            self._pending.popitem()[0].cancel()


def connect(address: str, max_in_flight: int | None) -> Dispatcher:
    """Reaches a Dask scheduler for the command."""
    try:
        from distributed import Client
    except ImportError:
        raise ImportError("--scheduler needs Dask: install claec-tsp's dask extra") from None
    return Dispatcher(Client(address, timeout=10, set_as_default=False), max_in_flight)
