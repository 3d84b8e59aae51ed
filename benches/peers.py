"""Runs claec-tsp beside linkern and LKH, one process at a time, and tabulates gap and time.

    python benches/peers.py E100k.0 pla85900 --ours fast balanced --linkern PATH --lkh PATH

The peers are for research use only: get and build them yourself.
"""

import argparse
import re
import tempfile
from pathlib import Path
from typing import Any

import polars as pl
from claec_tsp import analytics, plots
from common import BEST, KNOWN, OUT, instance, ours, process, show

LKH_PARAMETERS = (
    "CANDIDATE_SET_TYPE = POPMUSIC\nINITIAL_PERIOD = 100\nMAX_TRIALS = 1000\nRUNS = 1\n"
)


def linkern(program: Path, kicks: str) -> analytics.Solver:
    """linkern with its default kicks, or a number of them for each city."""

    def solve(path: Path, seed: int) -> dict[str, Any]:
        cities = KNOWN.filter(name=path.stem)["cities"][0]
        options = () if kicks == "default" else ("-R", int(float(kicks) * cities))
        output, used = process(program, "-s", seed + 1, *options, path)
        return {
            "solver": "linkern",
            "length": int(re.findall(r"Final Cycle: (\d+)", output)[-1]),
            **used,
        }

    return solve


def lkh(program: Path, limit: float) -> analytics.Solver:
    """LKH with a TIME_LIMIT, which leaves out its preprocessing; our timing does not."""

    def solve(path: Path, seed: int) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            parameters = Path(folder, "run.par")
            parameters.write_text(
                f"PROBLEM_FILE = {path}\n{LKH_PARAMETERS}TIME_LIMIT = {limit}\nSEED = {seed + 1}\n"
            )
            output, used = process(program, parameters)
        return {"solver": "LKH", "length": int(re.findall(r"Cost.min = (\d+)", output)[-1]), **used}

    return solve


def our_setting(text: str) -> analytics.Solver:
    """An effort, a method or a limit such as 2.5s, then more after +; /1 is one thread."""
    parts, _, threads = text.partition("/")
    options = ["--threads", threads] if threads else []
    for part in parts.split("+"):
        if part.startswith("--"):
            options.append(part)
        elif part[0].isdigit():
            options += ["--time-limit", part.removesuffix("s")]
        else:
            options += [
                "--effort" if part in ("fast", "balanced", "high", "max") else "--method",
                part,
            ]
    solve = ours(*options)
    return lambda path, seed: {
        **solve(path, seed),
        "solver": f"claec-tsp, {threads} thread" if threads else "claec-tsp",
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("instances", nargs="*", help="default: all of 10,000 to 200,000 cities")
    parser.add_argument("--ours", nargs="*", default=["fast", "balanced"], help=our_setting.__doc__)
    parser.add_argument("--linkern", type=Path, help="the program")
    parser.add_argument("--kicks", nargs="+", default=["0", "default"], help="linkern's, a city")
    parser.add_argument("--lkh", type=Path, help="the program")
    parser.add_argument("--lkh-seconds", nargs="+", type=float, default=[120])
    parser.add_argument("--seeds", type=int, default=1, help="for our runs; peers run once")
    parser.add_argument("--save", type=Path, default=OUT / "peers.parquet")
    parser.add_argument("--plot", type=Path, help="gap against time, a panel for each instance")
    args = parser.parse_args()

    names = args.instances or KNOWN.filter(pl.col("cities").is_between(10_000, 200_000))["name"]
    files = {name: instance(name) for name in names}
    peers = {f"linkern {k}": linkern(args.linkern, k) for k in args.kicks if args.linkern}
    peers |= {f"LKH {limit:g}s": lkh(args.lkh, limit) for limit in args.lkh_seconds if args.lkh}
    groups = [({text: our_setting(text) for text in args.ours}, args.seeds), (peers, 1)]
    runs = pl.concat(
        [analytics.run(files, settings, seeds, BEST) for settings, seeds in groups if settings]
    )
    args.save.parent.mkdir(exist_ok=True)
    analytics.save(runs, args.save)

    show(
        runs.group_by("instance", "setting", maintain_order=True)
        .agg(
            (100 * pl.col("gap")).mean().alias("gap %"),
            (100 * pl.col("gap")).max().alias("worst %"),
            pl.col("seconds").mean(),
            (1e6 * pl.col("cpu") / pl.col("cities")).mean().alias("CPU µs a city"),
            (pl.col("bytes") / 1e6).max().alias("peak MB"),
        )
        .sort("instance", maintain_order=True),
        digits=4,
    )
    if args.plot:
        from matplotlib import pyplot

        figure, axes = pyplot.subplots(
            1, len(files), figsize=(4.6 * len(files), 3.8), layout="constrained", squeeze=False
        )
        for name, ax in zip(files, axes[0], strict=True):
            plots.gap_against_time(runs.filter(instance=name), ax)
        figure.savefig(args.plot, dpi=110)


if __name__ == "__main__":
    main()
