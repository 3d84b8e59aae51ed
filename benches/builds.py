"""Compares this build's command with another build's, in turns: length, time and peak memory.

    python benches/builds.py OTHER_COMMAND E100k.0 pla85900 --efforts fast balanced

Each ratio is ours over the other's, of the means over the seeds.
"""

import argparse
import itertools
import json
from pathlib import Path

import polars as pl
from common import COMMAND, KNOWN, instance, process, show


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("instances", nargs="*", help="names or files; default: 10,000 to 200,000")
    parser.add_argument("--efforts", nargs="+", default=["fast", "balanced"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--options", default="", help="more options for both commands")
    args = parser.parse_args()

    rows = []
    for name in (
        args.instances or KNOWN.filter(pl.col("cities").is_between(10_000, 200_000))["name"]
    ):
        path = Path(name) if Path(name).is_file() else instance(name)
        for effort in args.efforts:
            builds = [("ours", COMMAND), ("other", args.other)]
            for seed, (build, command) in itertools.product(range(args.seeds), builds):
                line = ("solve", path, "--effort", effort, "--seed", seed, "--json")
                output, used = process(command, *line, *args.options.split())
                length = float(json.loads(output)["length"])
                rows.append(
                    {
                        "instance": path.stem,
                        "effort": effort,
                        "build": build,
                        "length": length,
                        **used,
                    }
                )

    def mean(column: str, build: str) -> pl.Expr:
        return pl.col(column).filter(build=build).mean()

    columns = ("length", "seconds", "cpu", "bytes")
    ratios = {f"{column} ratio": mean(column, "ours") / mean(column, "other") for column in columns}
    table = pl.DataFrame(rows).group_by("instance", "effort", maintain_order=True)
    table = table.agg(seconds=mean("seconds", "ours"), **ratios)
    show(table, 6)
    show(
        table.group_by("effort", maintain_order=True).agg(pl.col(list(ratios)).log().mean().exp()),
        6,
    )


if __name__ == "__main__":
    main()
