"""Each kind of problem and each format at a size and at ten times it, by command and in Python.

python benches/width.py 1e5

The maps include Parquet, so they need the wheel's command: leave CLAEC_TSP_COMMAND unset.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import claec_tsp as ct
import numpy as np
import polars as pl
from common import COMMAND, ROOT, count, generate, process, show, timed

sys.path.append(str(ROOT / "tests"))
import families

Case = tuple[str, list[Any], Callable[[], Any]]
"""A name, the command's arguments if it can do the work, and the same work in Python."""


def solving(name: str, path: Path, values: Any, solve: Callable[..., Any], *flags: Any) -> Case:
    np.save(path, values)
    return name, ["solve", path, "--effort", "fast", *flags], partial(solve, effort="fast")


def kinds(n: int, folder: Path) -> Iterator[Case]:
    """The matrices have 100 n entries, so that they too grow tenfold."""
    rng, path = np.random.default_rng(n), folder / "kind.npy"
    plane, space = rng.random((n, 2)), rng.random((n, 3))
    globe = plane * (160, 360) - (80, 180)
    for name, points, keywords in (
        ("closed tour", plane, {}),
        ("free path", plane, {"closed": False}),
        ("pinned path", plane, {"start": 0, "end": 1}),
        ("manhattan", plane, {"metric": "manhattan"}),
        ("chebyshev", plane, {"metric": "chebyshev"}),
        ("haversine", globe, {"metric": "haversine"}),
        ("3-D", space, {}),
    ):
        flags = ["--open" if key == "closed" else f"--{key}={to}" for key, to in keywords.items()]
        yield solving(name, path, points, partial(ct.solve, points, **keywords), *flags)
    ends = plane + rng.normal(0, 2 / n**0.5, (n, 2))
    for name, flags in (("strokes", []), ("strokes, no flips", ["--no-flip"])):
        solve = partial(ct.solve_strokes, plane, ends, not flags)
        yield solving(name, path, np.hstack([plane, ends]), solve, "--strokes", *flags)
    few = plane[: int((100 * n) ** 0.5)]
    matrix = np.hypot(*(few.T[:, None] - few.T[:, :, None]))
    yield solving("matrix", path, matrix, partial(ct.solve_matrix, matrix))
    matrix = matrix * rng.uniform(1, 1.2, matrix.shape)
    yield solving("asymmetric matrix", path, matrix, partial(ct.solve_matrix, matrix))
    np.save(path, plane)
    yield "lower bound", ["bound", path], partial(ct.lower_bound, plane)


def sources(n: int, folder: Path) -> Iterator[Case]:
    """Costs and routes that are dearer than plain points. They have n / 10 cities."""
    rng, path, n = np.random.default_rng(n), folder / "source.npy", n // 10
    plane = rng.random((n, 2))
    yield solving("plain points", path, plane, partial(ct.solve, plane))
    share = partial(ct.solve_routes, plane, 20)
    yield solving("20 salesmen", path, plane, share, "--salesmen", 20)
    for name, rows, metric in (
        ("64 dimensions", families.embeddings(n, 64, n), "cosine"),
        ("5 dimensions", rng.random((n, 5)), "euclidean"),
        ("64 bits", (families.embeddings(n, 64, n) > 0).astype(np.float32), "hamming"),
    ):
        yield solving(name, path, rows, partial(ct.solve, rows, metric=metric), "--metric", metric)
    graph = families.roads(5 * n, n)[0].tocoo()
    stops = rng.choice(graph.shape[0], n, replace=False)
    edges, listed = folder / "edges.csv", folder / "stops.txt"
    pl.DataFrame({"from": graph.row, "to": graph.col, "seconds": graph.data}).write_csv(edges)
    np.savetxt(listed, stops, "%d")
    driving = ["solve", edges, "--stops", listed, "--effort", "fast"]
    yield "stops on roads", driving, partial(ct.solve_graph, graph, stops, effort="fast")
    ring = np.exp(2j * np.pi * (np.arange(13) % 12) / 12) / n**0.5
    rings = list((plane @ [1, 1j])[:, None] + rng.random((n, 1)) * ring)
    yield "closed contours", [], partial(ct.solve_contours, rings, effort="fast")


def maps(n: int, folder: Path) -> Iterator[Case]:
    """Files of n / 10 named places, and a router's answer with 10 n entries."""
    rng, side, n = np.random.default_rng(n), int((10 * n) ** 0.5), n // 10
    places = pl.DataFrame((rng.random((n, 2)) + np.array([52, 4])).round(6), ["lat", "lon"])
    places = places.with_columns(name=pl.format("stop {}", pl.int_range(n)))
    places.write_csv(source := folder / "source.csv")
    places.to_pandas().to_excel(folder / "map.xlsx", index=False)
    result = ct.solve(places, effort="fast")
    result.save(order := folder / "order.npy")
    for path in (folder / f"map{ending}" for ending in (".geojson", ".gpx", ".parquet")):
        writing = ["solve", source, "--time-limit", 0, "-o", path]
        yield f"write {path.name}", writing, partial(result.save, path)
    for path in sorted(folder.glob("map.*")):
        yield f"read {path.name}", ["check", path, order], partial(ct.read, path)
    durations = (1000 * rng.random((side, side))).round(1).tolist()
    (path := folder / "router.json").write_text(json.dumps({"durations": durations}))
    np.save(order, np.arange(side))
    yield f"read {path.name}", ["check", path, order], partial(ct.read, path)


def formats(n: int, folder: Path) -> Iterator[Case]:
    """Reading is timed in Python alone. The command's `check` also reads and measures a tour."""
    points = np.random.default_rng(n).random((n, 2)) * 1000
    for ending in (".tsp", ".tsp.gz", ".csv", ".npy"):
        generate("uniform", n, folder / f"whole{ending}")
    np.savetxt(folder / "real.csv", points, "%.6f", ",")
    np.savetxt(folder / "real.txt", points)
    named = pl.DataFrame(points.round(6), ["x", "y"]).select(
        pl.format("stop {}", pl.int_range(n)), pl.all()
    )
    named.write_csv(folder / "named.csv", separator=";", decimal_comma=True)
    paths, result = sorted(folder.iterdir()), ct.solve(points, effort="fast")
    result.save(order := folder / "order.npy")
    for path in paths:
        yield f"read {path.name}", ["check", path, order], partial(ct.read, path)
    np.save(source := folder / "points.npy", points)
    for ending in (".tour", ".csv", ".npy", ".cyc", ".edg"):
        path = folder / f"tour{ending}"
        writing = ["solve", source, "--time-limit", 0, "-o", path]
        yield f"write {path.name}", writing, partial(result.save, path)
        yield (
            f"read {path.name}",
            ["check", source, path],
            partial(ct.read_tour, path, result.problem),
        )
    for path in (folder / "tour.png", folder / "tour.svg"):
        yield f"write {path.name}", ["plot", source, order, "-o", path], partial(result.save, path)


def measure(cases: Callable[[int, Path], Iterator[Case]], n: int, repeats: int) -> pl.DataFrame:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments, call in cases(n, Path(folder)):
            row = {"case": name, "Python s": min(timed(call)[1] for _ in range(repeats))}
            if arguments:
                runs = [process(COMMAND, *arguments)[1] for _ in range(repeats)]
                row["command s"] = min(run["seconds"] for run in runs)
                row["MB"] = runs[0]["bytes"] / 1e6
            if (file := Path(folder, name.split()[-1])).exists():
                row["MB/s"] = file.stat().st_size / 1e6 / row["Python s"]
            rows.append(row)
    return pl.DataFrame(rows)


def main() -> None:
    groups = {cases.__name__: cases for cases in (kinds, sources, formats, maps)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cities", type=count)
    parser.add_argument("--only", nargs="+", choices=groups, default=groups)
    parser.add_argument("--repeats", type=int, default=2, help="the quickest counts")
    args = parser.parse_args()
    for name in args.only:
        small, large = (measure(groups[name], args.cities * k, args.repeats) for k in (1, 10))
        growing = ("command s", "Python s", "MB")
        show(large.with_columns((large[c] / small[c]).alias(f"{c}: growth") for c in growing))


if __name__ == "__main__":
    main()
