"""How soon a search reaches the optimum, or the tour of Nagata's GA-EAX.

    python benches/optima.py proven --seeds 2
    python benches/optima.py ga-eax PATH fnl4461 rl5915

`proven` gives each instance of 3,000 to 20,000 cities with a proven optimum a second for every
100 cities. `ga-eax` runs that program with 300 tours, and then ours on one thread, for at most as
long. The peer is for research use only: get and build it yourself.
"""

import argparse
import re
import tempfile
from pathlib import Path

import polars as pl
from common import BEST, KNOWN, instance, ours, process, show


def gap(length: float, name: str) -> float:
    return 100 * (length / BEST[name] - 1)


def proven(names: list[str], seeds: int) -> None:
    known = KNOWN.filter(pl.col("cities").is_between(3_000, 20_000), proven_optimal=True)
    rows = []
    for name in names or known["name"]:
        limit = KNOWN.filter(name=name)["cities"][0] / 100
        solve = ours("--time-limit", limit, "--target", BEST[name])
        for seed in range(seeds):
            run = solve(instance(name), seed)
            rows.append(
                {"instance": name, "gap %": gap(run["length"], name), "seconds": run["seconds"]}
            )
            print(rows[-1], flush=True)
    show(rows, 4)
    gaps = pl.col("gap %")
    show(pl.DataFrame(rows).select(gaps.mean(), (gaps <= 0).mean().alias("at the optimum")), 5)


def ga_eax(program: Path, names: list[str], seeds: int) -> None:
    rows = []
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            # One trial, the name of its output, 300 tours, and 30 children of each pair.
            output, peer = process(program, 1, Path(folder, "run"), 300, 30, instance(name))
        length = int(re.findall(r"val = (\d+)", output)[-1])
        solve = ours("--threads", 1, "--time-limit", peer["seconds"], "--target", length)
        for seed in range(seeds):
            run = solve(instance(name), seed)
            rows.append(
                {
                    "instance": name,
                    "its gap %": gap(length, name),
                    "its seconds": peer["seconds"],
                    "our gap %": gap(run["length"], name),
                    "our seconds": run["seconds"],
                }
            )
            print(rows[-1], flush=True)
    show(rows, 4)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    tasks = parser.add_subparsers(dest="task", required=True)
    alone, beside = tasks.add_parser("proven"), tasks.add_parser("ga-eax")
    beside.add_argument("program", type=Path)
    for task, count in [(alone, "*"), (beside, "+")]:
        task.add_argument("instances", nargs=count)
        task.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    if args.task == "proven":
        proven(args.instances, args.seeds)
    else:
        ga_eax(args.program, args.instances, args.seeds)


if __name__ == "__main__":
    main()
