"""Small problems: python benches/small.py tsplib | batch | strokes --vpype PATH"""

import argparse
import re
import tempfile
from pathlib import Path

import claec_tsp as ct
import numpy as np
import polars as pl
from claec_tsp import analytics
from common import BEST, KNOWN, instance, process, show, timed


def tsplib(seeds: int) -> None:
    """All of TSPLIB at the default effort."""
    known = KNOWN.filter(pl.col("set").is_in(["tsplib", "atsp"]))
    runs = analytics.run(
        {name: instance(name) for name in known["name"]}, seeds=seeds, best_known=BEST
    )
    size = pl.when(pl.col("cities") <= 1100).then(pl.lit("up to 1,100")).otherwise(pl.lit("larger"))
    runs = runs.join(known.select("set", instance="name"), on="instance")
    gap, seconds = 100 * pl.col("gap"), pl.col("seconds")
    show(
        runs.group_by(group=pl.when(set="atsp").then(pl.lit("asymmetric")).otherwise(size)).agg(
            runs=pl.len(),
            at_optimum=(gap == 0).mean(),
            mean_gap=gap.mean(),
            worst_gap=gap.max(),
            slowest=seconds.max(),
            seconds=seconds.sum() / seeds,
        ),
        4,
    )
    show(
        runs.filter(gap > 0)
        .sort("gap", descending=True)
        .head(12)
        .select("instance", "seed", gap.alias("gap %"), seconds)
    )


def batch() -> None:
    """One thread against fast-tsp, which takes a matrix of 16-bit integers."""
    import fast_tsp

    rows = []
    for cities, count, duration in (
        (100, 300, 0.02),
        (500, 12, 0.5),
        (1_000, 6, 1),
        (10_000, 1, 8),
    ):
        instances = np.random.default_rng(cities).random((count, cities, 2))
        found, seconds = timed(lambda: ct.solve_batch(instances, threads=1))  # noqa: B023
        lengths, spent = [], 0.0
        for points in instances:
            matrix = np.round(
                np.hypot(*(points.T[:, None] - points.T[:, :, None])) * 45_000
            ).astype(np.uint16)
            tour, took = timed(lambda: fast_tsp.find_tour(matrix, duration))  # noqa: B023
            lengths.append(ct.tour_length(points, tour))
            spent += took
        excess = 100 * (found.lengths.mean() / np.mean(lengths) - 1)
        rows.append(
            {
                "cities": cities,
                "ours ms": 1e3 * seconds / count,
                "fast-tsp ms": 1e3 * spent / count,
                "our length %": excess,
            }
        )
    show(rows, 4)


def strokes(vpype: Path) -> None:
    """Pen-up travel of 20,000 strokes against vpype's ``linesort --two-opt``."""
    rng, rows = np.random.default_rng(0), []
    for name, spread in (("short", 8), ("long", 300)):
        starts = rng.uniform(0, 1000, (20_000, 2)).round(2)
        ends = np.abs(starts + rng.normal(0, spread, starts.shape)).round(2)
        with tempfile.TemporaryDirectory() as folder:
            drawing = Path(folder, "strokes.svg")
            lines = "".join(
                f'<line x1="{a}" y1="{b}" x2="{c}" y2="{d}"/>'
                for a, b, c, d in np.hstack([starts, ends])
            )
            drawing.write_text(
                '<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="3000">'
                f'<g stroke="black">{lines}</g></svg>'
            )
            reading = process(vpype, "read", drawing, "stat")[1]["seconds"]
            output, used = process(vpype, "read", drawing, "linesort", "--two-opt", "stat")
        travel = float(re.findall(r"Pen-up length: ([\d.]+)", output)[-1])
        rows.append(
            {
                "strokes": name,
                "solver": "vpype, less reading",
                "travel": travel,
                "seconds": used["seconds"] - reading,
            }
        )
        for effort in ("fast", "balanced"):
            result = ct.solve_strokes(starts, ends, effort=effort)
            rows.append(
                {
                    "strokes": name,
                    "solver": effort,
                    "travel": result.length,
                    "seconds": result.seconds,
                }
            )
    show(rows, 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["tsplib", "batch", "strokes"])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--vpype", type=Path, default="vpype")
    args = parser.parse_args()
    {"tsplib": lambda: tsplib(args.seeds), "batch": batch, "strokes": lambda: strokes(args.vpype)}[
        args.what
    ]()
