"""Two Dask workers against two threads, and the coordinator's load: python benches/cluster.py"""

from __future__ import annotations

import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import claec_tsp as ct
from common import show
from distributed import Client, LocalCluster

CITIES = 1_000_000


class Metered(ThreadPoolExecutor):
    """Counts the bytes that travel, and the CPU time that workers spend."""

    sent = received = 0
    worked = 0.0

    def submit(self, work: Any, /, *jobs: Any, **_: Any) -> Future[Any]:
        def metered(job: bytes) -> Any:
            began, answer = time.thread_time(), work(job)
            self.worked += time.thread_time() - began
            self.sent, self.received = self.sent + len(job), self.received + len(answer)
            return answer

        return super().submit(metered, *jobs)


def main() -> None:
    points, rows = ct.generate("uniform", CITIES, seed=1), []
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        for effort in ("fast", "balanced"):
            local = ct.solve(points, effort=effort, threads=2)
            began = time.process_time()
            remote = ct.solve(points, effort=effort, executor=client)
            coordinating = time.process_time() - began
            assert (local.tour == remote.tour).all()
            ct.solve(points, effort=effort, executor=(meter := Metered(2)))
            rows.append(
                {
                    "effort": effort,
                    "threads s": local.seconds,
                    "Dask s": remote.seconds,
                    "coordinator and scheduler µs a city": 1e6 * coordinating / CITIES,
                    "workers µs a city": 1e6 * meter.worked / CITIES,
                    "bytes out a city": meter.sent / CITIES,
                    "bytes back a city": meter.received / CITIES,
                }
            )
    show(rows, 2)


if __name__ == "__main__":
    main()
