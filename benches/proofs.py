"""Seconds to a proof, beside Concorde's: python benches/proofs.py tsplib --concorde PATH

Both sides are whole processes, run in turns. Our proven lengths must match Concorde's.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

import polars as pl
from common import BEST, COMMAND, KNOWN, OUT, instance, process, show


def files(args: argparse.Namespace) -> list[Path]:
    if args.set != "uniform":
        sizes = pl.col("cities").is_between(args.least, args.most)
        chosen = KNOWN.filter(sizes, pl.col("name") != "linhp318", set=args.set).sort("cities")
        return [instance(name) for name in chosen["name"]]
    OUT.mkdir(exist_ok=True)
    paths = [OUT / f"uniform-{args.most}-{seed}.tsp" for seed in range(100, 100 + args.count)]
    for seed, path in enumerate(paths, 100):
        process(COMMAND, "generate", "uniform", args.most, "--seed", seed, "-o", path)
    return paths


def concorde(program: Path, path: Path, limit: float) -> tuple[float | None, float]:
    """The optimum, if it is proven within the limit, and the seconds."""
    program, path = program.resolve(), path.resolve()
    # Concorde leaves files where it runs.
    with tempfile.TemporaryDirectory() as folder:
        line = 'cd "$0"; timeout "$3" "$1" -s 1 "$2" 2>/dev/null || true'
        output, used = process("sh", "-c", line, folder, program, path, limit)
    found = re.search(r"Optimal Solution: (\S+)", output)
    return found and float(found[1]), used["seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=["tsplib", "atsp", "uniform"])
    parser.add_argument("--least", type=int, default=100, help="cities")
    parser.add_argument("--most", type=int, default=1_100, help="cities; the size of uniform ones")
    parser.add_argument("--count", type=int, default=20, help="uniform instances")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=600, help="the time limit of each side")
    parser.add_argument("--concorde", type=Path)
    args = parser.parse_args()

    rows = []
    for path in files(args):
        options = ("--exact", "--json", "--threads", args.threads, "--time-limit", args.seconds)
        output, used = process(COMMAND, "solve", path, *options)
        ours = json.loads(output)
        row = {"instance": path.stem, "proven": ours["optimal"], "seconds": used["seconds"]}
        row["bound below, %"] = 100 * (
            1 - ours["lower_bound"] / BEST.get(path.stem, ours["length"])
        )
        row["over published"] = ours["length"] - BEST.get(path.stem, ours["length"])
        if args.concorde:
            optimum, row["Concorde"] = concorde(args.concorde, path, args.seconds)
            assert not ours["optimal"] or optimum in (None, ours["length"]), path
            row["times sooner"] = row["Concorde"] / row["seconds"]
        rows.append(row)
    show(rows)
    times = pl.DataFrame(rows).drop("instance", "proven", "over published", "bound below, %")
    means = times.select(pl.lit("geometric mean").alias(""), pl.all().log().mean().exp())
    show(means.vstack(times.select(pl.lit("sum").alias(""), pl.all().sum())))


if __name__ == "__main__":
    main()
