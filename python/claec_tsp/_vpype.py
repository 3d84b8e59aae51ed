"""The ``tspsort`` command of vpype, which finds it by the package's entry point."""

import click
import vpype
import vpype_cli

from ._contours import solve_contours


@click.command()
@click.option(
    "-e",
    "--effort",
    type=click.Choice(["fast", "balanced", "high", "max"]),
    help="Work to spend on each layer.  [default: balanced]",
)
@click.option("-t", "--time-limit", type=click.FloatRange(0), help="Seconds for each layer.")
@click.option("-nf", "--no-flip", is_flag=True, help="Draw every line in its own direction.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Chooses among equally good runs.")
@vpype_cli.layer_processor
def tspsort(
    lines: vpype.LineCollection,
    effort: str | None,
    time_limit: float | None,
    no_flip: bool,
    seed: int,
) -> vpype.LineCollection:
    """Sort lines for the least pen-up travel, and enter closed ones at their best vertex.

    Each layer is sorted by itself. No line changes its shape.
    """
    found = solve_contours(lines, not no_flip, effort=effort, time_limit=time_limit, seed=seed)
    return lines.clone(found.contours)


vars(tspsort)["help_group"] = "Plugins"
