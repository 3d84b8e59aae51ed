"""Input with two ordinary meanings gets a message that names both, and the option settles it."""

import gzip
import io

import claec_tsp as ct
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from claec_tsp import optimize
from truth import brute_force, tsplib

ROADS = np.array([[0, 5, 9, 4], [5, 0, 3, 8], [9, 3, 0, 2], [4, 8, 2, 0]])
BOX = [(0, 0), (30, 40), (30, 0), (0, 40)]


def table(matrix):
    return "".join(",".join(map(str, row)) + "\n" for row in matrix)


def explicit(matrix, kind):
    head = f"TYPE: {kind}\nDIMENSION: {len(matrix)}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
    weights = table(matrix).replace(",", " ")
    return f"{head}EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n{weights}"


def test_each_instance_of_a_batch_has_its_own_target():
    instances = np.random.default_rng(0).random((6, 100, 2))
    singles = [ct.solve(points, target=8.5).length for points in instances]
    assert ct.solve_batch(instances, target=8.5).lengths.tolist() == singles
    assert max(singles) <= 8.5


@pytest.mark.parametrize("value", [nx.path_graph(300), iter([1, 2, 3]), {1, 2, 3}, {0: 1}])
def test_what_merely_iterates_is_no_matrix(value):
    with pytest.raises(TypeError, match="must be an array"):
        ct.solve_matrix(value)


def test_a_graph_is_not_its_labels():
    with pytest.raises(TypeError, match="Graph"):
        ct.solve(nx.grid_2d_graph(3, 3))
    assert ct.solve(zip(*zip(*BOX, strict=True), strict=True)).length == 140


def test_bits_pick_columns():
    columns = np.array([[1, -2, 3, -4, -5]])
    found = optimize.minimize_bits(lambda bits: columns[:, bits].sum(), 5, 500)
    assert columns[:, found.x].tolist() == [[-2, -4, -5]]


@pytest.mark.parametrize("triangle", [np.triu(ROADS), np.tril(ROADS)])
def test_a_triangle_of_zeros(triangle, write, command):
    path = write(table(triangle))
    for solve in (
        lambda **given: ct.solve_matrix(triangle, **given),
        lambda **given: ct.solve_matrix(pd.DataFrame(triangle), **given),
        lambda **given: ct.solve(ct.read(path, kind="matrix", **given)),
    ):
        with pytest.raises(ValueError, match=r"symmetric=True.*symmetric=False"):
            solve()
        assert solve(symmetric=True).length == 14
        assert solve(symmetric=False).length == brute_force(triangle) == 4
    assert command.json("solve", path, "--matrix", "--symmetric")["length"] == 14
    assert command.json("solve", path, "--matrix", "--no-symmetric")["length"] == 4
    assert ct.solve(ct.read(write(explicit(triangle, "TSP")))).length == 14
    assert ct.solve(ct.read(write(explicit(triangle, "ATSP")))).length == 4


def test_two_different_triangles_are_not_symmetric():
    with pytest.raises(ValueError, match="both are filled"):
        ct.solve_matrix(ROADS + np.triu(ROADS), symmetric=True)


@pytest.mark.parametrize(("marker", "diagonal"), [(-1, -1), (-1, 0), (-999, 0), (-7, -7)])
def test_a_negative_marker_for_missing_roads(marker, diagonal, write, command):
    roads = np.where(ROADS == 9, marker, ROADS) + diagonal * np.eye(4, dtype=int)
    with pytest.raises(ValueError, match=f"missing={marker} .*missing=inf"):
        ct.solve_matrix(roads)
    assert ct.solve_matrix(roads, missing=marker).length == 14
    assert ct.solve_matrix(roads, missing=np.inf).length == brute_force(roads)
    path = write(table(roads))
    assert "--missing" in command("solve", path, "--matrix", status=1)[1]
    assert command.json("solve", path, "--matrix", "--missing", marker)["length"] == 14


@pytest.mark.parametrize("blank", [np.nan, None, pd.NA])
def test_none_and_na_are_nan(blank):
    rows = [[blank if entry == 9 else entry for entry in row] for row in ROADS.tolist()]
    for given in (rows, pd.DataFrame(rows)):
        with pytest.raises(ValueError, match="missing="):
            ct.solve_matrix(given)
        assert ct.solve_matrix(given, missing=np.nan).length == 14
    diagonal = [[entry or blank for entry in row] for row in ROADS.tolist()]
    assert ct.solve_matrix(diagonal).length == 14


def test_scale_multiplies_distances_before_rounding(write):
    small = tsplib([(x / 250, y / 250) for x, y in BOX]).replace("NODE_", "SCALE: 1000\nNODE_")
    assert ct.solve(ct.read(write(small))).length == 560
    weights = explicit(ROADS / 10, "TSP").replace("EDGE_WEIGHT_S", "SCALE: 10\nEDGE_WEIGHT_S")
    assert ct.solve(ct.read(write(weights))).length == 14


@pytest.mark.parametrize("line", ["VEHICLES: 2.5", "CAPACITY: 9", "GRID_SIZE: 50", "DEPOT_SECTION"])
def test_no_keyword_that_may_change_the_problem_is_ignored(write, line):
    with pytest.raises(ValueError, match=f"line 5: {line.split(':')[0]}"):
        ct.read(write(tsplib(BOX).replace("NODE_", f"{line}\nNODE_")))


def test_three_rows_with_a_zero_diagonal(write, command, tmp_path):
    three = [[0, 1, 2], [1, 0, 3], [2, 3, 0]]
    np.save(tmp_path / "m.npy", three)
    for path in (write(table(three)), write(table(np.divide(three, 1)), "f.csv"), "m.npy"):
        assert "--matrix" in command("solve", path, status=1)[1]
        assert command.json("solve", path, "--matrix")["length"] == 6
    assert command.json("solve", "m.npy", "--points")["metric"] == "euclidean"


def test_a_z_column_is_never_dropped(write):
    with pytest.raises(ValueError, match='line 2: column "z"'):
        ct.read(write("x,y,z\n" + "1,2,\n" * 250 + "3,4,5\n"))
    with pytest.raises(TypeError, match="'z': row 0"):
        ct.solve(pl.DataFrame({"x": [1, 2], "y": [3, 4], "z": ["5", "6"]}))
    with pytest.raises(ValueError, match="row 0"):
        ct.solve(pl.DataFrame({"x": range(250), "y": range(250), "z": [None] * 249 + [1]}))


@pytest.mark.parametrize(
    ("header", "metric", "unit"),
    [("", "euclidean", "coordinate units"), ("lat,lon\n", "haversine", "km")],
)
def test_a_length_names_its_metric_and_unit(write, command, header, metric, unit):
    path = write(f"{header}52.1,4.3\n52.4,4.9\n51.9,4.5\n")
    summary = command.json("solve", path)
    assert (summary["metric"], summary["unit"]) == (metric, unit)
    for shown in (command("solve", path)[0], repr(ct.solve(ct.read(path)))):
        assert metric in shown
        assert unit in shown


@pytest.mark.parametrize("ending", [".npy", ".tsp"])
def test_a_flipped_bit_in_gzip_never_changes_the_points(write, ending):
    points = np.random.default_rng(0).random((50, 2))
    np.save(saved := io.BytesIO(), points)
    packed = gzip.compress(saved.getvalue() if ending == ".npy" else tsplib(points).encode())
    for at in range(12, len(packed) - 12, 7):
        damaged = bytearray(packed)
        damaged[at] ^= 1 << at % 8
        try:
            read = ct.read(write(bytes(damaged))).points
        except ValueError as error:
            read = str(error)
        assert "damaged" in read if isinstance(read, str) else np.array_equal(read, points)


@pytest.mark.parametrize("name", ["t.tour", "t.edg"])
def test_a_path_is_checked_as_a_path(write, command, name):
    path = write(table(BOX))
    assert command.json("solve", path, "--open", "-o", name)["length"] == 100
    checked = command.json("check", path, name)
    assert (checked["length"], checked["route"]) == (100, "path")
    assert command.json("check", path, name, "--closed")["length"] == 140


def test_only_true_stops_a_run():
    points = ct.generate("uniform", 2_000)
    assert ct.solve(points, callback=lambda _: 7).stop_reason == "completed"
    assert ct.solve(points, callback=lambda _: np.True_).stop_reason == "callback"
    assert optimize.minimize_bits(sum, 9, 200, callback=lambda _: 7).nfev == 200


@pytest.mark.parametrize("keyword", ["checkpoint_interval", "max_in_flight"])
def test_a_keyword_without_its_partner_is_refused(keyword):
    with pytest.raises(ValueError, match=f"{keyword} has no effect without"):
        ct.solve(BOX, **{keyword: 1})
