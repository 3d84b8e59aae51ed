"""Hard matrices, beside LKH: python benches/matrices.py --sizes 100 1000 --lkh PATH

Without LKH, gives the gap to our own bound. Our side is `solve_matrix` at the default effort, over
several seeds. LKH has one run, with `TIME_LIMIT = 15`, and its time includes reading.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import claec_tsp as ct
import numpy as np
from common import ROOT, count, process, show

sys.path.append(str(ROOT / "tests"))
import families


def lkh(program: Path, costs: np.ndarray) -> tuple[int, float]:
    """The length and the seconds of one run."""
    kind = "TSP" if (costs == costs.T).all() else "ATSP"
    header = f"TYPE: {kind}\nDIMENSION: {len(costs)}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
    header += "EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION"
    # LKH multiplies each cost by its precision, in 32 bits.
    precision = next((p for p in (100, 10) if p * costs.max() < 2e8), 1)
    with tempfile.TemporaryDirectory() as folder:
        problem, settings = Path(folder, "problem.tsp"), Path(folder, "run.par")
        np.savetxt(problem, costs, "%d", header=header, footer="EOF", comments="")
        lines = f"PROBLEM_FILE = {problem}\nRUNS = 1\nTIME_LIMIT = 15\nPRECISION = {precision}\n"
        settings.write_text(lines)
        output, used = process(program, settings)
    return int(re.findall(r"Cost.min = (\d+)", output)[-1]), used["seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help="names; default: all")
    parser.add_argument("--sizes", nargs="+", type=count, default=[100, 1_000, 3_000])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--lkh", type=Path)
    args = parser.parse_args()

    for size in args.sizes:
        rows = []
        for family in [getattr(families, name) for name in args.families] or families.MATRICES:
            costs = family(size).astype(float)
            np.fill_diagonal(costs, 0)
            runs = [ct.solve_matrix(costs, seed=seed) for seed in range(args.seeds)]
            length, seconds = np.mean([(run.length, run.seconds) for run in runs], axis=0)
            row = {"family": family.__name__, "cities": size, "seconds": seconds}
            if args.lkh:
                theirs, slow = lkh(args.lkh, costs)
                row |= {"% over LKH": 100 * (length / theirs - 1), "times sooner": slow / seconds}
            else:
                row["% over the bound"] = 100 * (
                    length / ct.lower_bound(ct.Problem.from_matrix(costs)) - 1
                )
            rows.append(row)
        show(rows)


if __name__ == "__main__":
    main()
