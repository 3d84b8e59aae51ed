"""Dask across network namespaces, with slow links and a worker that dies: python benches/network.py

It needs root, and `ip` and `tc` from iproute2. The scheduler and the command share one namespace,
and each of two workers has its own. Every run must give the tour of a local one.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import count, generate, process, show

PROGRAMS = Path(sys.executable).parent
HUB, *WORKERS = (f"claec-{os.getpid()}-{name}" for name in ("hub", "a", "b"))
SCHEDULER = "tcp://10.99.0.1:8786"


def run(line: str) -> None:
    subprocess.run(line.split(), check=True)


@contextlib.contextmanager
def network(megabits: int) -> Iterator[None]:
    """Joins each worker to a bridge in the hub, by a link of this speed each way."""
    with contextlib.ExitStack() as stack:
        for name in (HUB, *WORKERS):
            run(f"ip netns add {name}")
            stack.callback(run, f"ip netns delete {name}")
            run(f"ip -n {name} link set lo up")
        run(f"ip -n {HUB} link add hub up type bridge")
        run(f"ip -n {HUB} address add 10.99.0.1/24 dev hub")
        for host, name in enumerate(WORKERS, 2):
            run(f"ip -n {HUB} link add to{host} up master hub type veth peer name out netns {name}")
            run(f"ip -n {name} address add 10.99.0.{host}/24 dev out")
            run(f"ip -n {name} link set out up")
            for side, device in ((HUB, f"to{host}"), (name, "out")):
                shape = f"tbf rate {megabits}mbit burst 64kb latency 200ms"
                run(f"tc -n {side} qdisc add dev {device} root {shape}")
        yield


@contextlib.contextmanager
def dask(namespace: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    line = ["ip", "netns", "exec", namespace, str(PROGRAMS / "dask"), *arguments, "--no-dashboard"]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as program:
        try:
            yield program
        finally:
            program.kill()


def solve(points: Path, tour: Path, *options: Any) -> float:
    command = ("ip", "netns", "exec", HUB, PROGRAMS / "claec-tsp", "solve", points)
    output, _ = process(*command, "--effort", "fast", "--json", "-o", tour, *options)
    return float(json.loads(output)["seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cities", type=count, default=8_000_000)
    parser.add_argument("--megabits", type=int, default=20)
    args = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        points, local, remote = (Path(folder, f"{name}.npy") for name in ("at", "local", "remote"))
        generate("uniform", args.cities, points, "--dtype", "float32")
        stack.enter_context(network(args.megabits))
        rows = [{"run": "local", "seconds": (usual := solve(points, local))}]
        stack.enter_context(dask(HUB, "scheduler", "--host", "10.99.0.1"))
        alone = ("worker", SCHEDULER, "--nthreads", "1", "--no-nanny", "--interface", "out")
        workers = [stack.enter_context(dask(name, *alone)) for name in WORKERS]
        for name in ("two workers", "one of them is killed"):
            if "killed" in name:
                threading.Timer(usual / 2, workers[0].kill).start()
            rows.append({"run": name, "seconds": solve(points, remote, "--scheduler", SCHEDULER)})
            assert remote.read_bytes() == local.read_bytes()
    show(rows, 1)


if __name__ == "__main__":
    main()
