"""Projects the time on many cores from a run on few: python benches/cores.py 1e7 --threads 16 64

The command gets more threads than there are cores, and Linux shares the cores evenly among them. In
each short interval, the busiest thread's CPU time is about what that interval's work would take
with a core for every thread. Their sum is the critical path. It leaves out the limits of memory.
"""

import argparse
import contextlib
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from common import COMMAND, count, generate, show

INTERVAL = 0.25
"""Seconds. Shorter ones see the scheduler's turns, and longer ones hide short serial steps."""


def thread_seconds(pid: int) -> dict[Path, float]:
    seconds = {}
    for path in Path(f"/proc/{pid}/task").glob("*/schedstat"):
        with contextlib.suppress(OSError):
            seconds[path] = int(path.read_text().split()[0]) / 1e9
    return seconds


def work_and_path(*line: Any) -> tuple[float, float]:
    """A program's CPU seconds, and its critical path."""
    seen: dict[Path, float] = {}
    path = 0.0
    with subprocess.Popen(list(map(str, line)), stdout=subprocess.DEVNULL) as program:
        while program.poll() is None:
            time.sleep(INTERVAL)
            now = thread_seconds(program.pid)
            path += max((used - seen.get(thread, 0) for thread, used in now.items()), default=0)
            seen |= now
    assert program.returncode == 0
    return sum(seen.values()), path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", type=count)
    parser.add_argument("--threads", nargs="+", type=int, default=[16, 64])
    parser.add_argument("--effort", default="fast")
    args, rows = parser.parse_args(), []
    for cities in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            points, tour = Path(folder, "points.npy"), Path(folder, "tour.npy")
            generate("uniform", cities, points, "--dtype", "float32")
            for threads in args.threads:
                options = ("--effort", args.effort, "--threads", threads, "-o", tour)
                work, path = work_and_path(COMMAND, "solve", points, *options)
                # Karp and Flatt's measure: the serial share that would explain this speed-up.
                serial = (threads * path / work - 1) / (threads - 1)
                row = {"cities": cities, "threads": threads, "CPU s": work, "critical path s": path}
                rows.append({**row, "speed-up": work / path, "serial %": 100 * serial})
    show(rows, 2)


if __name__ == "__main__":
    main()
