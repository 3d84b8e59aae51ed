"""Pen-up travel of tspsort beside linesort: python benches/plotters.py DRAWING.svg ..."""

import argparse
import copy
from pathlib import Path

import vpype
import vpype_cli
from common import show, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drawings", nargs="+", type=Path)
    parser.add_argument("--quantization", type=float, default=0.4)
    args, rows = parser.parse_args(), []
    vpype_cli.execute("line 0 0 1 1 tspsort")
    for path in args.drawings:
        drawing = vpype.read_multilayer_svg(str(path), args.quantization)
        for sort in "linesort --two-opt", "tspsort --effort fast", "tspsort":
            given = copy.deepcopy(drawing)
            done, seconds = timed(lambda: vpype_cli.execute(sort, given))  # noqa: B023
            lines = sum(map(len, done.layers.values()))
            row = {"drawing": path.stem, "lines": lines, "sort": sort}
            rows.append({**row, "pen-up travel": done.pen_up_length(), "seconds": seconds})
    show(rows, 2)


if __name__ == "__main__":
    main()
