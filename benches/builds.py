"""Compares this build's command with another build's, in turns: length, time and peak memory.

    python benches/builds.py OTHER_COMMAND E100k.0 pla85900 --efforts fast balanced

Times are the least of the repeats, which the machine's noise touches least.
"""

import argparse
import json
from pathlib import Path

import polars as pl
from common import COMMAND, KNOWN, instance, process, show


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("instances", nargs="*", help="names or files; default: 10,000 to 200,000")
    parser.add_argument("--efforts", nargs="+", default=["fast", "balanced"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--options", default="", help="more options for both commands")
    args = parser.parse_args()

    rows = []
    for name in (
        args.instances or KNOWN.filter(pl.col("cities").is_between(10_000, 200_000))["name"]
    ):
        path = Path(name) if Path(name).is_file() else instance(name)
        for effort in args.efforts:
            for build, command in [("ours", COMMAND), ("other", args.other)] * args.repeats:
                line = ("solve", path, "--effort", effort, "--json", *args.options.split())
                output, used = process(command, *line)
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

    def least(column: str, build: str) -> pl.Expr:
        return pl.col(column).filter(build=build).min()

    columns = ("length", "seconds", "cpu", "bytes")
    ratios = {
        f"{column} ratio": least(column, "ours") / least(column, "other") for column in columns
    }
    table = pl.DataFrame(rows).group_by("instance", "effort", maintain_order=True)
    table = table.agg(seconds=least("seconds", "ours"), **ratios)
    show(table, 4)
    show(
        table.group_by("effort", maintain_order=True).agg(pl.col(list(ratios)).log().mean().exp()),
        4,
    )


if __name__ == "__main__":
    main()
