"""Redraws figures 5 to 9 of Rastegar and Meybodi: python benches/paper_figures.py OUT.png"""

import itertools
import sys

import polars as pl
from claec_tsp import _core
from common import show
from matplotlib import pyplot

GENERATIONS = 20_000
"""The cap on a run that does not converge."""


def main() -> None:
    names, algorithms = ["f1", "f2", "f3", "f4", "f5"], ["CLA-EC", "simple GA"]
    rows = [
        (
            name,
            algorithm,
            cells,
            *_core.paper_run(name, algorithm != "CLA-EC", cells, GENERATIONS, seed),
        )
        for name, algorithm, cells, seed in itertools.product(
            names, algorithms, range(3, 50, 2), range(20)
        )
    ]
    runs = pl.DataFrame(
        rows, ["function", "algorithm", "cells", "value", "evaluations", "converged"], orient="row"
    )
    means = runs.group_by("function", "algorithm", "cells", maintain_order=True).mean()
    figure, axes = pyplot.subplots(2, 5, figsize=(15, 5.5), layout="constrained", sharex=True)
    for (column, name), algorithm in itertools.product(enumerate(names), algorithms):
        line = means.filter(function=name, algorithm=algorithm)
        for ax, measure in zip(axes[:, column], ("value", "evaluations"), strict=True):
            ax.plot(line["cells"], line[measure], ".-", label=algorithm)
            ax.set(ylabel=measure, yscale="linear" if (name, measure) == ("f3", "value") else "log")
        axes[0, column].set_title(f"{name.upper()} (figure {column + 5})")
        axes[1, column].set_xlabel("cells")
    axes[0, 0].legend()
    figure.savefig(sys.argv[1], dpi=90)
    both = means.filter(algorithm="CLA-EC").join(
        means.filter(algorithm="simple GA"), on=["function", "cells"]
    )
    ratio = pl.col("evaluations") / pl.col("evaluations_right")
    show(
        both.group_by("function", maintain_order=True).agg(
            better_of_24=(pl.col("value") < pl.col("value_right")).sum(),
            least_ratio=ratio.min(),
            most_ratio=ratio.max(),
            converged=pl.col("converged").mean(),
        ),
        2,
    )


if __name__ == "__main__":
    main()
