"""Several salesmen against the best known longest routes: python benches/salesmen.py published

`published` runs the default effort, or with --share that share of each published time.
`million` shares a million uniform cities among 100 salesmen.
"""

import argparse

import claec_tsp as ct
import numpy as np
import polars as pl
from common import ROOT, instance, show, timed


def published(args: argparse.Namespace) -> None:
    rows, known = [], pl.read_csv(ROOT / "datasets" / "salesmen-best-known.csv")
    for name, salesmen, best, seconds in known.iter_rows():
        if args.names and name not in args.names:
            continue
        problem = ct.read(instance(name), metric="euclidean")
        limit = args.share and args.share * seconds
        plan = ct.solve_routes(problem, salesmen, time_limit=limit, seed=args.seed)
        # Measured again without the solver, so that a record can be trusted.
        rounds = (problem.points[np.append(route, 0)] for route in plan.routes)
        longest = max(np.linalg.norm(np.diff(corners, axis=0), axis=1).sum() for corners in rounds)
        assert sorted(np.concatenate([route[1:] for route in plan.routes])) == [
            *range(1, len(problem))
        ]
        row = {"instance": name, "salesmen": salesmen, "gap %": 100 * (longest / best - 1)}
        rows.append(
            {**row, "seconds": plan.seconds, "tours": plan.seconds / ct.solve(problem).seconds}
        )
    show(rows, 2)
    show(pl.DataFrame(rows).select(pl.col("gap %", "seconds", "tours").mean()), 2)


def million(args: argparse.Namespace) -> None:
    points, rows = ct.Problem(ct.generate("uniform", 1_000_000, args.seed)), []
    for effort in "fast", "balanced":
        tour = ct.solve(points, effort=effort)
        plan, seconds = timed(lambda: ct.solve_routes(points, 100, effort=effort))  # noqa: B023
        rows.append(
            {
                "effort": effort,
                "seconds": seconds,
                "tours": seconds / tour.seconds,
                "spread %": 100 * (plan.longest / plan.lengths.min() - 1),
                "longest over a share of one tour": plan.longest / (tour.length / 100),
            }
        )
    show(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["published", "million"])
    parser.add_argument("names", nargs="*", help="instances; default: all")
    parser.add_argument("--share", type=float)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    globals()[arguments.part](arguments)
