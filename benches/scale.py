"""Time, memory and gap of the command on random points: python benches/scale.py 1e6 25e6"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from common import COMMAND, KNOWN, count, generate, ours, process, show

BLOCK = 1 << 20


def estimated_optimum(cities: int) -> float:
    """Johnson, McGeoch and Rothberg's Held-Karp estimate, plus the gap seen on E1M.0 and E10M.0."""
    return float(1.0063 * 1e6 * cities**0.5 * (0.70805 + 0.52229 / cities**0.5))


def measure(points: Path, tour: Path) -> int:
    """Checks a tour and sums its rounded edges with NumPy alone, a block at a time."""
    at, order = (np.load(path, mmap_mode="r") for path in (points, tour))
    seen, length = np.zeros(len(at), bool), 0
    for first in range(0, len(order), BLOCK):
        cities = np.append(
            order[first : first + BLOCK], order[min(first + BLOCK, len(order)) % len(order)]
        )
        seen[cities] = True
        length += int(
            (np.hypot(*np.diff(at[cities].astype(float), axis=0).T) + 0.5).astype(int).sum()
        )
    assert len(order) == len(at)
    assert seen.all()
    return length


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", type=count)
    parser.add_argument("--format", choices=["tsp", "npy"], default="tsp")
    parser.add_argument("--dtype", default="float32", help="of a .npy file")
    parser.add_argument("--layout", choices=["uniform", "clustered"], default="uniform")
    parser.add_argument("--bound", action="store_true", help="time the lower bound instead")
    args, options = parser.parse_known_args()
    rows = []
    for cities in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            problem = Path(folder, f"problem.{args.format}")
            number_type = ["--dtype", args.dtype] if args.format == "npy" else []
            generate(args.layout, cities, problem, *number_type)
            tour = Path(folder, "tour.tour" if args.format == "tsp" else "tour.npy")
            if args.bound:
                output, used = process(COMMAND, "bound", problem, "--metric", "EUC_2D", "--json")
                run = {"length": json.loads(output)["lower_bound"], **used}
            else:
                run = ours("--metric", "EUC_2D", "-o", tour, *(options or ["--effort", "fast"]))(
                    problem, 0
                )
                assert args.format == "tsp" or measure(problem, tour) == run["length"]
        known = KNOWN.filter(set="dimacs", cities=cities)["best_known"]
        gap = 100 * (run["length"] / max(known, default=estimated_optimum(cities)) - 1)
        judged = {"gap %": gap, "over": "best known" if len(known) else "estimate"}
        rows.append(
            {
                "cities": cities,
                **(judged if args.layout == "uniform" else {"length": run["length"]}),
                "seconds": run["seconds"],
                "CPU µs a city": 1e6 * run["cpu"] / cities,
                "bytes a city": run["bytes"] / cities,
            }
        )
    show(rows)


if __name__ == "__main__":
    main()
