"""Ugly point sets against uniform ones, and against linkern's first tour.

python benches/shapes.py 1e5 --linkern PATH
"""

import argparse
import re
import tempfile
from pathlib import Path
from typing import Any

import claec_tsp as ct
import numpy as np
from common import count, ours, process, show


def shapes(n: int) -> dict[str, Any]:
    """The points, on whole numbers up to 10⁸ so that linkern measures them alike."""
    rng = np.random.default_rng(0)
    along, square = rng.random(n), rng.random((n, 2))

    def polar(radius: Any, turns: Any) -> Any:
        angle = 2 * np.pi * turns
        return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]) / 2

    side = int(n**0.5)
    grid = rng.permutation(np.indices((side, side)).reshape(2, -1).T)
    unit = {
        "uniform": square,
        "clustered": ct.generate("clustered", n) / 1e6,
        "line": np.column_stack([along, 1 - 0.6 * along]),
        "ring": polar(1, along),
        "noisy ring": polar(1 + rng.normal(0, 6 / n, n), along),
        "spiral": polar(along**0.5, 30 * along**0.5),
        "grid": grid / 1000,
        "pixels": grid / 1e8,
        "triangular grid": (grid * (1, 0.75**0.5) + grid[:, 1:] % 2 * (0.5, 0)) / 1e5,
        "duplicates": square[rng.integers(n // 100, size=n)],
        "tight heaps": square[rng.integers(n // 20, size=n)] + rng.normal(0, 1e-6, (n, 2)),
        "core, outliers": np.where(np.arange(n)[:, None] < 100, square, 0.5 + square / 1000),
        "density 1e6": polar(1000.0**-along, square[:, 0]),
    }
    return {name: np.round(points * 1e8) for name, points in unit.items()}


def write_tsplib(path: Path, points: Any) -> None:
    header = f"TYPE : TSP\nDIMENSION : {len(points)}\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION"
    rows = np.column_stack([np.arange(len(points)) + 1, points])
    np.savetxt(path, rows, "%d", header=header, comments="")


def linkern_length(program: Path, path: Path, seconds: int) -> int | None:
    """It takes very long on some of these, so it gets a time limit and may give nothing."""
    output, _ = process("sh", "-c", f'timeout {seconds} "$0" -s 1 -R 0 "$1"; true', program, path)
    return next(map(int, re.findall(r"Final Cycle: (\d+)", output)), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cities", type=count)
    parser.add_argument("--efforts", nargs="+", default=["fast", "balanced"])
    parser.add_argument("--linkern", type=Path)
    parser.add_argument("--linkern-seconds", type=int, default=60)
    args = parser.parse_args()
    rows, uniform = [], {}
    for name, points in shapes(args.cities).items():
        row: dict[str, Any] = {"shape": name}
        with tempfile.TemporaryDirectory() as folder:
            write_tsplib(path := Path(folder, "shape.tsp"), points)
            peer = args.linkern and linkern_length(args.linkern, path, args.linkern_seconds)
            for effort in args.efforts:
                run = ours("--effort", effort)(path, 0)
                row[f"{effort}: time"] = run["seconds"] / uniform.setdefault(effort, run["seconds"])
                row[f"{effort}: length"] = run["length"] / peer if peer else None
        seconds = ct.solve(points, effort=args.efforts[0]).seconds
        rows.append({**row, "time in Python": seconds / uniform.setdefault("Python", seconds)})
    print(f"Time over that of uniform points, in seconds {uniform}; length over linkern -R 0's.")
    show(rows, 6)


if __name__ == "__main__":
    main()
