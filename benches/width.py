"""Each shape and kind of problem against the closed tour of uniform points.

python benches/width.py 100000 --effort fast --linkern PATH
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from pathlib import Path
from typing import Any

import claec_tsp as ct
import numpy as np
from common import COMMAND, process, show, timed


def shapes(n: int) -> dict[str, Any]:
    """Ugly point sets, on whole numbers up to 10⁸ so that linkern measures them alike."""
    rng = np.random.default_rng(0)
    along, square = rng.random(n), rng.random((n, 2))

    def polar(radius: Any, turns: Any) -> Any:
        return (
            np.column_stack(
                [radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)]
            )
            / 2
        )

    side = int(n**0.5)
    unit = {
        "uniform": square,
        "clustered": ct.generate("clustered", n) / 1e6,
        "line": np.column_stack([along, 1 - 0.6 * along]),
        "ring": polar(1, along),
        "noisy ring": polar(1 + rng.normal(0, 6 / n, n), along),
        "spiral": polar(along**0.5, 30 * along**0.5),
        "grid": rng.permutation(np.indices((side, side)).reshape(2, -1).T) / 1000,
        "duplicates": square[rng.integers(n // 100, size=n)],
        "core, outliers": np.where(np.arange(n)[:, None] < 100, square, 0.5 + square / 1000),
        "density 1e6": polar(1000.0**-along, square[:, 0]),
    }
    return {name: np.round(points * 1e8) for name, points in unit.items()}


def by_shape(n: int, effort: str, linkern: Path | None, folder: Path) -> None:
    rows = []
    for name, points in shapes(n).items():
        path = folder / "shape.tsp"
        header = (
            f"TYPE : TSP\nDIMENSION : {len(points)}\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION"
        )
        np.savetxt(
            path,
            np.column_stack([np.arange(len(points)) + 1, points]),
            "%d",
            header=header,
            comments="",
        )
        output, used = process(COMMAND, "solve", path, "--effort", effort, "--json")
        row = {
            "shape": name,
            "command s": used["seconds"],
            "Python s": ct.solve(points, effort=effort).seconds,
        }
        if linkern:
            # It hangs or overflows on some of these, so it gets a time limit and may give nothing.
            peer, used = process(
                "sh", "-c", 'timeout 20 "$0" -s 1 -R 0 "$1" 2>&1; true', linkern, path
            )
            found = re.findall(r"Final Cycle: (\d+)", peer)
            row["linkern s"] = used["seconds"]
            row["length over linkern"] = (
                json.loads(output)["length"] / int(found[0]) if found else None
            )
        rows.append(row)
    show(rows, 4)


def by_kind(n: int, effort: str) -> None:
    rng = np.random.default_rng(0)
    points, space = rng.random((n, 2)), rng.random((n, 3))
    ends = points + rng.normal(0, 2 / n**0.5, (n, 2))
    calls = {
        "closed tour": lambda: ct.solve(points, effort=effort),
        "path": lambda: ct.solve(points, effort=effort, closed=False),
        "pinned path": lambda: ct.solve(points, effort=effort, start=0, end=1),
        "manhattan": lambda: ct.solve(points, effort=effort, metric="manhattan"),
        "chebyshev": lambda: ct.solve(points, effort=effort, metric="chebyshev"),
        "haversine": lambda: ct.solve(
            points * (160, 360) - (80, 180), effort=effort, metric="haversine"
        ),
        "3-D": lambda: ct.solve(space, effort=effort),
        "strokes": lambda: ct.solve_strokes(points, ends, effort=effort),
        "strokes, no flips": lambda: ct.solve_strokes(points, ends, False, effort=effort),
        "lower bound": lambda: ct.lower_bound(points),
    }
    seconds = {name: timed(call)[1] for name, call in calls.items()}
    show(
        [
            {"kind": name, "seconds": s, "ratio": s / seconds["closed tour"]}
            for name, s in seconds.items()
        ],
        2,
    )


def by_format(n: int, folder: Path) -> None:
    points, rows = np.random.default_rng(0).random((n, 2)) * 1000, []
    for ending in (".tsp", ".tsp.gz", ".csv", ".npy"):
        process(COMMAND, "generate", "uniform", n, "-o", folder / f"whole{ending}")
    np.savetxt(folder / "real.csv", points, "%.6f", ",")
    np.savetxt(folder / "real.txt", points)
    (folder / "comma.csv").write_text(
        (folder / "real.csv").read_text().replace(",", ";").replace(".", ",")
    )
    for path in sorted({*folder.iterdir()} - {folder / "shape.tsp"}):
        seconds = min(timed(lambda: ct.read(path))[1] for _ in range(3))  # noqa: B023
        rows.append(
            {
                "file": f"read {path.name}",
                "seconds": seconds,
                "MB/s": path.stat().st_size / seconds / 1e6,
            }
        )
    result = ct.solve(points, effort="fast")
    for ending in (".tour", ".csv", ".npy", ".edg", ".png", ".svg"):
        path = folder / f"tour{ending}"
        seconds = timed(lambda: result.save(path))[1]  # noqa: B023
        rows.append(
            {
                "file": f"write {ending}",
                "seconds": seconds,
                "MB/s": path.stat().st_size / seconds / 1e6,
            }
        )
    show(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cities", type=lambda text: int(float(text)))
    parser.add_argument("--effort", default="fast")
    parser.add_argument("--linkern", type=Path)
    parser.add_argument("--only", nargs="+", default=["shapes", "kinds", "formats"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if "shapes" in args.only:
            by_shape(args.cities, args.effort, args.linkern, Path(folder))
        if "kinds" in args.only:
            by_kind(args.cities, args.effort)
        if "formats" in args.only:
            by_format(args.cities, Path(folder))


if __name__ == "__main__":
    main()
