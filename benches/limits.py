"""A time limit against the effort that finishes within it: python benches/limits.py E100k.0 d15112

The limit is a little over the effort's mean time. Both run in Python, on the same seeds.
"""

import argparse
from typing import Any

import claec_tsp as ct
import numpy as np
from common import BEST, instance, show


def means(name: str, seeds: int, **options: Any) -> tuple[float, float]:
    """The mean gap, and the mean seconds."""
    problem = ct.read(instance(name))
    runs = [ct.solve(problem, seed=seed, **options) for seed in range(seeds)]
    gap = 100 * (np.mean([run.length for run in runs]) / BEST[name] - 1)
    return float(gap), float(np.mean([run.seconds for run in runs]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instances", nargs="+")
    parser.add_argument("--efforts", nargs="+", default=["fast", "balanced"])
    parser.add_argument("--margins", nargs="+", type=float, default=[1.1, 1.5])
    parser.add_argument("--seeds", type=int, default=4)
    args = parser.parse_args()

    rows = []
    for name in args.instances:
        for effort in args.efforts:
            gap, seconds = means(name, args.seeds, effort=effort)
            limited = {
                f"gap at {margin:g}×": means(name, args.seeds, time_limit=margin * seconds)[0]
                for margin in args.margins
            }
            rows.append(
                {"instance": name, "effort": effort, "seconds": seconds, "gap": gap, **limited}
            )
    show(rows, 4)


if __name__ == "__main__":
    main()
