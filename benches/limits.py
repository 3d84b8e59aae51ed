"""A time limit against the effort that finishes within it: python benches/limits.py E100k.0 d15112

The limit is a little over the effort's mean time. Both run in Python, on the same seeds.
"""

import argparse

import claec_tsp as ct
import numpy as np
from common import BEST, instance, show


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instances", nargs="+")
    parser.add_argument("--efforts", nargs="+", default=["fast", "balanced"])
    parser.add_argument("--margins", nargs="+", type=float, default=[1.1, 1.5])
    parser.add_argument("--seeds", type=int, default=4)
    args = parser.parse_args()

    rows = []
    for name in args.instances:
        problem = ct.read(instance(name))

        def means(**options: object) -> tuple[float, float]:
            runs = [ct.solve(problem, seed=seed, **options) for seed in range(args.seeds)]  # noqa: B023
            gaps = [100 * (run.length / BEST[name] - 1) for run in runs]  # noqa: B023
            return float(np.mean(gaps)), float(np.mean([run.seconds for run in runs]))

        for effort in args.efforts:
            gap, seconds = means(effort=effort)
            limited = {f"gap at {m:g}×": means(time_limit=m * seconds)[0] for m in args.margins}
            rows.append(
                {"instance": name, "effort": effort, "seconds": seconds, "gap": gap, **limited}
            )
    show(rows, 4)


if __name__ == "__main__":
    main()
