"""Experiments: many runs as one frame, and summaries of it."""

import io
import itertools
import os
import pathlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import polars as pl

from .. import _core, _tables
from .._problem import Path, as_problem, read
from .._result import Result
from .._solve import solve

Solver = Callable[[Any, int], Mapping[str, Any]]
"""Another solver: from an instance as it was given, and a seed, to at least ``length``,
``seconds`` and ``solver``. Further keys become columns."""


def run(
    instances: Mapping[str, Any] | Iterable[Path],
    settings: Mapping[str, Mapping[str, Any] | Solver] | None = None,
    seeds: int | Iterable[int] = 1,
    best_known: Mapping[str, float] | None = None,
) -> pl.DataFrame:
    """Solves every instance under every setting with every seed, one after another.

    Args:
        instances: Files, or a mapping from names to files, arrays, frames or problems.
        settings: A mapping from names to keywords of ``solve``, or to a ``Solver``.
        seeds: The seeds, or how many.
        best_known: Lengths by name. An instance without one is held against its best run.

    Returns:
        A row a run: instance, setting, seed, solver, cities, length, seconds, stop_reason,
        history, reference and gap.
    """
    if isinstance(instances, str | os.PathLike):
        instances = [instances]
    if not isinstance(instances, Mapping):
        paths = list(instances)
        if not all(isinstance(path, str | os.PathLike) for path in paths):
            raise TypeError("instances must be files, or a mapping from names to instances")
        instances = {pathlib.Path(path).stem: path for path in paths}
        if len(instances) < len(paths):
            raise ValueError("two files of instances have one name; name them in a mapping")
    if best_known and not best_known.keys() & instances.keys():
        raise ValueError(f"best_known has none of the instances' names: {list(instances)}")
    if not all(callable(how) or isinstance(how, Mapping) for how in (settings or {}).values()):
        raise TypeError("settings must map names to keywords, as in {'fast': {'effort': 'fast'}}")
    seeds = list(seeds if isinstance(seeds, Iterable) else range(seeds))
    rows = []
    for name, given in instances.items():
        problem = read(given) if isinstance(given, str | os.PathLike) else as_problem(given)
        for (label, setting), seed in itertools.product(
            (settings or {"default": {}}).items(), seeds
        ):
            outcome = (
                setting(given, seed)
                if callable(setting)
                else _outcome(solve(problem, seed=seed, **setting))
            )
            final = [{"seconds": float(outcome["seconds"]), "length": float(outcome["length"])}]
            row = {
                "instance": name,
                "setting": label,
                "seed": seed,
                "solver": label,
                "cities": len(problem),
            }
            rows.append(
                {
                    **row,
                    "history": final,
                    **outcome,
                    **final[0],
                    "reference": (best_known or {}).get(name),
                }
            )
    if not rows:
        raise ValueError("there is nothing to run: instances and seeds must not be empty")
    return with_gaps(
        pl.DataFrame(rows, infer_schema_length=None, schema_overrides={"reference": pl.Float64})
    )


def _outcome(result: Result) -> dict[str, Any]:
    history = result.history.select("seconds", "length").to_dicts()
    return {
        "solver": "claec-tsp",
        "length": result.length,
        "seconds": result.seconds,
        "stop_reason": result.stop_reason,
        "history": history,
    }


def _gap(length: pl.Expr) -> pl.Expr:
    reference = pl.col("reference")
    return pl.when(length == reference).then(0.0).otherwise((length - reference) / reference.abs())


def with_gaps(runs: pl.DataFrame) -> pl.DataFrame:
    """Fills each missing reference with the instance's best length, and works out the gaps."""
    filled = runs.with_columns(
        pl.col("reference").fill_null(pl.col("length").min().over("instance"))
    )
    return filled.with_columns(gap=_gap(pl.col("length")))


def summarise(runs: pl.DataFrame, by: Iterable[str] = ("instance", "setting")) -> pl.DataFrame:
    """The mean, best, worst and spread of the gap, and the mean and spread of the time."""
    gap, seconds = pl.col("gap"), pl.col("seconds")
    return runs.group_by([by] if isinstance(by, str) else list(by), maintain_order=True).agg(
        runs=pl.len(),
        gap=gap.mean(),
        gap_best=gap.min(),
        gap_worst=gap.max(),
        gap_std=gap.std(),
        seconds=seconds.mean(),
        seconds_std=seconds.std(),
    )


def time_to_target(runs: pl.DataFrame, gap: float) -> pl.DataFrame:
    """By instance and setting: the share of runs that reached a gap, and their median time."""
    steps = (
        runs.select("instance", "setting", "seed", "reference", "history")
        .explode("history")
        .unnest("history")
    )
    first = pl.col("seconds").filter(_gap(pl.col("length")) <= gap).min()
    each = steps.group_by("instance", "setting", "seed", maintain_order=True).agg(seconds=first)
    return each.group_by("instance", "setting", maintain_order=True).agg(
        reached=pl.col("seconds").is_not_null().mean(), seconds=pl.col("seconds").median()
    )


def save(runs: pl.DataFrame, path: Path) -> None:
    """Writes a frame, whole or not at all, in the format that the name's ending picks.

    ``.parquet``, ``.arrow``, ``.json`` and ``.ndjson`` keep every column as it is. ``.csv`` holds
    ``history`` as text.
    """
    writers: dict[str, Callable[[io.BytesIO], Any]] = {
        **dict.fromkeys((".parquet", ".pq"), runs.write_parquet),
        **dict.fromkeys((".arrow", ".feather", ".ipc"), runs.write_ipc),
        **dict.fromkeys((".ndjson", ".jsonl"), runs.write_ndjson),
        ".json": runs.write_json,
    }
    output, content = _core.Output(path, [*writers, ".csv"]), io.BytesIO()
    if output.ending == ".csv":
        output.write_csv(_tables.to_csv(runs))
    else:
        writers[output.ending](content)
        output.write(content.getvalue())
