"""What the benchmark scripts share: finding instances, timing a process, printing a table."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

ROOT = Path(__file__).resolve().parent.parent
OUT = ROOT / "out"
COMMAND = os.environ.get("CLAEC_TSP_COMMAND") or str(Path(sys.executable).with_name("claec-tsp"))
KNOWN = pl.read_csv(ROOT / "datasets" / "best-known.csv")
BEST: dict[str, float] = dict(KNOWN.select("name", "best_known").iter_rows())


def instance(name: str) -> Path:
    """The file of a public instance. DIMACS instances that are not at hand are generated."""
    folder = os.environ.get("CLAEC_TSP_DATASETS")
    if folder and (found := list(Path(folder).glob(f"*/{name}.*tsp"))):
        return found[0]
    row = KNOWN.filter(name=name, set="dimacs")
    if row.is_empty():
        sys.exit(f"{name} was not found; set CLAEC_TSP_DATASETS as docs/datasets.md says")
    OUT.mkdir(exist_ok=True)
    path, cities = OUT / f"{name}.tsp", row["cities"][0]
    layout = "uniform" if name[0] == "E" else "clustered"
    return path if path.exists() else generate(layout, cities, path)


def generate(layout: str, cities: int, path: Path, *options: Any) -> Path:
    """Writes random points, seeded as the DIMACS instances are."""
    process(COMMAND, "generate", layout, cities, "--seed", cities, "-o", path, *options)
    return path


def process(*line: Any) -> tuple[str, dict[str, float]]:
    """Runs a program. Returns its output, and its wall seconds, CPU seconds and peak bytes."""
    meter = [sys.executable, "-S", Path(__file__).with_name("meter.py")]
    done = subprocess.run([*meter, *map(str, line)], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"{line} failed")
    output, _, used = done.stdout.rpartition("\0")
    return output, dict(zip(("seconds", "cpu", "bytes"), map(float, used.split()), strict=True))


def ours(*options: Any) -> Callable[[Any, int], dict[str, Any]]:
    """Our command as a solver for ``analytics.run``: the whole process, reading included."""

    def solve(path: Any, seed: int) -> dict[str, Any]:
        output, used = process(COMMAND, "solve", path, "--seed", seed, "--json", *options)
        return {"solver": "claec-tsp", "length": json.loads(output)["length"], **used}

    return solve


def count(text: str) -> int:
    """A size on the command line, such as 1e6."""
    return int(float(text))


def timed[T](work: Callable[[], T]) -> tuple[T, float]:
    """A call's result and its wall seconds."""
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def show(table: pl.DataFrame | list[dict[str, Any]], digits: int = 3) -> None:
    """Prints a table as Markdown."""
    shape = {"tbl_rows": -1, "tbl_cols": -1, "tbl_width_chars": 400, "fmt_str_lengths": 80}
    bare = {"tbl_hide_column_data_types": True, "tbl_hide_dataframe_shape": True}
    with pl.Config(tbl_formatting="MARKDOWN", float_precision=digits, **shape, **bare):
        print(pl.DataFrame(table), end="\n\n", flush=True)
