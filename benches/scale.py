"""Time, memory and gap of the command on uniform points: python benches/scale.py 1e6 25e6"""

from __future__ import annotations

import argparse
import json
import tempfile
from pathlib import Path

from common import COMMAND, KNOWN, count, ours, process, show


def estimated_optimum(cities: int) -> float:
    """Johnson, McGeoch and Rothberg's Held-Karp estimate, plus the gap seen on E1M.0 and E10M.0."""
    return float(1.0063 * 1e6 * cities**0.5 * (0.70805 + 0.52229 / cities**0.5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", type=count)
    parser.add_argument("--format", choices=["tsp", "npy"], default="tsp")
    parser.add_argument("--bound", action="store_true", help="time the lower bound instead")
    args, options = parser.parse_known_args()
    rows = []
    for cities in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            problem = Path(folder, f"problem.{args.format}")
            process(COMMAND, "generate", "uniform", cities, "--seed", cities, "-o", problem)
            tour = Path(folder, "tour.tour" if args.format == "tsp" else "tour.npy")
            if args.bound:
                output, used = process(COMMAND, "bound", problem, "--metric", "EUC_2D", "--json")
                run = {"length": json.loads(output)["lower_bound"], **used}
            else:
                run = ours("--metric", "EUC_2D", "-o", tour, *(options or ["--effort", "fast"]))(
                    problem, 0
                )
        known = KNOWN.filter(set="dimacs", cities=cities)["best_known"]
        reference = max(known, default=estimated_optimum(cities))
        rows.append(
            {
                "cities": cities,
                "gap %": 100 * (run["length"] / reference - 1),
                "over": "best known" if len(known) else "estimate",
                "seconds": run["seconds"],
                "CPU µs a city": 1e6 * run["cpu"] / cities,
                "bytes a city": run["bytes"] / cities,
            }
        )
    show(rows)


if __name__ == "__main__":
    main()
