"""Looks for cliffs: python benches/cliffs.py [FAMILIES] [--effort fast] [--most 40000]

Each family is solved on both sides of each size at which the code changes its ways. The smaller
problem is the larger one less a few cities, so the two should take about the same time and end
about as far from their bounds. Rows where they do not are marked.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import claec_tsp as ct
import numpy as np
from common import ROOT, count, show, timed

sys.path.append(str(ROOT / "tests"))
import families

# In nodes: the exact solver, extra passes, large instances, the dense bound, a graph or vectors as
# a matrix, a second first tour, the population's budget, one window, renumbering for salesmen, one
# window without positions, and the count of greedy tours. A stroke or a directed city is two nodes.
THRESHOLDS = [10, 32, 150, 300, 1000, 1200, 1500, 5000, 13_600, 37_700, 50_000, 65_250, 333_334]
MOST_IN_A_MATRIX = 3_000
TIME_JUMP, GAP_JUMP = 2.5, 1.0

Run = Callable[..., tuple[float, float, float]]


def bounded(solve: Callable[..., ct.Result], *args: Any, **options: Any) -> tuple[float, ...]:
    """The length, a lower bound, and the seconds without the bound."""
    result, seconds = timed(partial(solve, *args, **options))
    bound = solve(*args, **{**options, "effort": "fast"}, lower_bound=True).lower_bound
    return result.length, bound, seconds


def repeated(solve: Callable[..., ct.Result], *args: Any, **options: Any) -> tuple[float, ...]:
    """Where there is no quick bound, a second run from the first one's tour stands in for it."""
    result, seconds = timed(partial(solve, *args, **options))
    return result.length, solve(*args, initial=result, seed=1, **options).length, seconds


def shared(points: np.ndarray, salesmen: int, **options: Any) -> tuple[float, ...]:
    """An even share of one tour stands in for a bound on the longest route."""
    plan, seconds = timed(partial(ct.solve_routes, points, salesmen, **options))
    return plan.longest, ct.solve(points, **options).length / salesmen, seconds


def without_positions(size: int) -> Iterator[tuple[str, Run]]:
    judged = bounded if size <= MOST_IN_A_MATRIX else repeated
    rows = families.embeddings(size, 64)
    for metric, values in (("cosine", rows), ("hamming", rows > 0)):
        yield (
            f"vectors, {metric}",
            lambda n, v=values, m=metric, **o: judged(ct.solve, v[:n], metric=m, **o),
        )
    for name, one_way in (("roads", 0), ("roads, one-way", 0.15)):
        graph = families.roads(max(10 * size, 1_000), one_way=one_way)[0]
        yield name, lambda n, g=graph, **o: judged(ct.solve_graph, g, range(n), **o)


def kinds(size: int) -> Iterator[tuple[str, Run]]:
    """Each family at a size, as a function that solves its first `n` cities."""
    for family in families.POINTS:
        xy, name = family(size), family.__name__
        yield name, lambda n, xy=xy, **o: bounded(ct.solve, xy[:n], **o)
        yield f"{name}, path", lambda n, xy=xy, **o: bounded(ct.solve, xy[:n], closed=False, **o)
    xy = families.square(size)
    xy[1::2] = xy[: size - 1 : 2] + 1e6 / size**0.5
    for share in (0.002, 0.5):
        fixed = np.arange(2 * int(share * size / 2)).reshape(-1, 2)
        yield (
            f"{share:.1%} in fixed edges",
            lambda n, fixed=fixed, **o: bounded(ct.solve, xy[:n], fixed_edges=fixed, **o),
        )
    for family in families.STROKES:
        for flip in (True, False):
            a, b = family(size)
            yield (
                family.__name__ + ("" if flip else ", no flips"),
                lambda n, a=a, b=b, flip=flip, **o: repeated(
                    ct.solve_strokes, a[:n], b[:n], reversible=flip, **o
                ),
            )
    for family in families.MATRICES if size <= MOST_IN_A_MATRIX else []:
        costs = family(size)
        yield family.__name__, lambda n, c=costs, **o: bounded(ct.solve_matrix, c[:n, :n], **o)
    yield "5 salesmen", lambda n, **o: shared(families.square(size)[:n], 5, **o)
    yield from without_positions(size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help="parts of names; default: all")
    parser.add_argument("--effort", default="balanced")
    parser.add_argument("--least", type=count, default=0)
    parser.add_argument("--most", type=count, default=40_000)
    parser.add_argument("--all", action="store_true", help="show unmarked rows too")
    args = parser.parse_args()

    rows = []
    for size in sorted({nodes // per_city for nodes in THRESHOLDS for per_city in (1, 2)}):
        below, above = size - 2, size + 2
        for name, run in kinds(above) if args.least <= size <= args.most else []:
            if args.families and not any(part in name for part in args.families):
                continue
            (short, low, quick), (long, high, slow) = (
                run(n, effort=args.effort) for n in (below, above)
            )
            gaps = [100 * (a - b) / (a or 1) for a, b in ((short, low), (long, high))]
            # Among a few dozen cities, one more can move the bound far, and times are too short.
            jumps = {
                "gap": size >= 150 and abs(gaps[1] - gaps[0]) > GAP_JUMP,
                "time": max(slow, quick) > max(0.02, TIME_JUMP * min(slow, quick)),
            }
            row = {"family": name, "cities": size, "gap below": gaps[0], "gap above": gaps[1]}
            marks = " ".join(mark for mark, found in jumps.items() if found)
            rows.append({**row, "s below": quick, "s above": slow, "jump": marks})
            print(*rows[-1].values(), file=sys.stderr)
    show([row for row in rows if args.all or row["jump"]])
    print(f"{sum(bool(row['jump']) for row in rows)} of {len(rows)} rows jump")


if __name__ == "__main__":
    main()
