"""Inputs of the kinds that break other solvers, each with an answer that a reader can work out."""

import claec_tsp as ct
import numpy as np
import pytest
from truth import brute_force, crossings, distances, is_permutation, tsplib

SQUARE = np.array([(0, 0), (0.3, 0.3), (0.3, 0), (0, 0.3)])


@pytest.mark.parametrize(
    ("scale", "offset"), [(1, 0), (1e-9, 0), (1, 1e6), (1e-200, 0), (1e140, 0)]
)
def test_small_or_offset_numbers(scale, offset):
    result = ct.solve(SQUARE * scale + offset)
    assert result.tour.tolist() == [0, 2, 1, 3]
    assert result.length == pytest.approx(1.2 * scale, rel=1e-9, abs=0)


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e-200, 0), (1e140, 0), (1, 1e9)])
def test_the_search_is_as_good_at_any_scale(scale, offset):
    points = ct.generate("uniform", 2_000) / 1e6
    moved = ct.solve(points * scale + offset, effort="fast")
    assert ct.tour_length(points, moved.tour) < 1.015 * ct.solve(points).length


def test_large_numbers(write):
    corners = [(0, 0), (3 * 10**9, 4 * 10**9), (3 * 10**9, 0), (0, 4 * 10**9)]
    for points in (
        np.array(corners, float),
        np.array(corners, np.int64),
        ct.read(write(tsplib(corners))),
    ):
        assert ct.solve(points).length == 14_000_000_000


def test_halves_round_up(write):
    assert ct.solve(ct.read(write(tsplib([(0, 0), (0.5, 0), (4.5, 0)])))).length == 10


@pytest.mark.parametrize(("cities", "length"), [(0, 0), (1, 0), (2, 6), (3, 12)])
def test_tiny(cities, length):
    result = ct.solve([(0, 0), (3, 0), (0, 4)][:cities])
    assert (result.tour.tolist(), result.length) == (list(range(cities)), length)


def test_ten_cities_are_exact():
    points = np.random.default_rng(0).random((10, 2))
    assert ct.solve(points, effort="fast").length == pytest.approx(brute_force(distances(points)))


def test_duplicates():
    assert ct.solve([(0, 0), (3, 0), (0, 0), (0, 4), (3, 0)]).length == 12
    result = ct.solve(np.ones((100_000, 2)))
    assert result.length == 0
    assert is_permutation(result.tour, 100_000)


@pytest.mark.parametrize("n", [40, 60_000])
def test_collinear(n):
    points = np.random.default_rng(0).permutation([(5, i) for i in range(n)])
    assert ct.solve(points).length == 2 * (n - 1)
    assert ct.solve(points, closed=False).length == n - 1


def test_a_ring_is_gone_round_once():
    angles = np.random.default_rng(0).random(60_000) * 2 * np.pi
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    assert ct.solve(ring, effort="fast").length == pytest.approx(2 * np.pi, rel=1e-6)


@pytest.mark.parametrize("effort", ["fast", "balanced"])
def test_grid(effort):
    grid = np.random.default_rng(0).permutation(np.indices((400, 500)).reshape(2, -1).T)
    assert 200_000 <= ct.solve(grid, effort=effort).length <= 200_200


@pytest.mark.parametrize(
    ("route", "length"),
    [
        ({"closed": False}, 5),
        ({"closed": False, "start": 0}, 7),
        ({"end": 3}, 6),
        ({"start": 0, "end": 3}, 9),
        ({}, 10),
    ],
)
def test_path_ends(route, length):
    assert ct.solve([(2, 0), (0, 0), (5, 0), (1, 0)], **route).length == length


def test_bad_index():
    with pytest.raises(ValueError, match="start must be from 0 to 2"):
        ct.solve([(0, 0), (1, 0), (0, 1)], start=3)


def test_geo_reads_degrees_and_minutes(write):
    assert ct.solve(ct.read(write(tsplib([(0, 0), (0, 0.59), (0, 1.00)], "GEO")))).length == 224


def test_latitude_and_longitude():
    result = ct.solve([(0, 0), (0, 0.9), (0, 1.1)], metric="haversine", closed=False, start=0)
    assert result.tour.tolist() == [0, 1, 2]
    assert result.length == pytest.approx(122.314, abs=1e-3)


def test_poles_and_the_date_line_are_ordinary_places():
    degree = 6371 * np.pi / 180
    across = [(0, (170 + step / 2 + 180) % 360 - 180) for step in range(41)]
    assert ct.solve(across, metric="haversine", closed=False).length == pytest.approx(20 * degree)
    over = [(89, 0), (90, 17), (89, 180), (90, -100)]
    assert ct.solve(over, metric="haversine", closed=False).length == pytest.approx(2 * degree)


def test_chebyshev():
    points, route = [(0, 0), (4, 4), (5, 0)], {"closed": False, "start": 0}
    result = ct.solve(points, metric="chebyshev", **route)
    assert (result.tour.tolist(), result.length) == ([0, 1, 2], 8)
    assert ct.solve(points, **route).tour.tolist() == [0, 2, 1]


def test_asymmetric():
    result = ct.solve_matrix([[0, 9, 9, 1], [1, 0, 9, 9], [9, 1, 0, 9], [9, 9, 1, 0]])
    assert (result.tour.tolist(), result.length) == ([0, 3, 2, 1], 4)


def test_not_a_metric():
    assert ct.solve_matrix([[0, 1, 10], [1, 0, 1], [10, 1, 0]]).length == 12
    assert (
        ct.solve_matrix([[0, -5, 1, 2], [-5, 0, 3, 1], [1, 3, 0, -4], [2, 1, -4, 0]]).length == -7
    )


@pytest.mark.parametrize("no_road", [np.inf, 1e9, 1e18, 1e300])
@pytest.mark.parametrize("directed", [False, True])
def test_small_weights_count_beside_missing_edges(no_road, directed):
    rng, n = np.random.default_rng(0), 200
    matrix = np.where(rng.random((n, n)) < 0.04, 0.002, no_road)
    cheap = rng.permutation(n)
    matrix[cheap, np.roll(cheap, -1)] = 0.001
    assert ct.solve_matrix(
        matrix if directed else np.minimum(matrix, matrix.T)
    ).length == pytest.approx(0.2)


@pytest.mark.parametrize("n", [5, 40])
def test_no_finite_tour(n):
    matrix = np.ones((n, n))
    matrix[0, 2:] = matrix[2:, 0] = np.inf
    with pytest.raises(ValueError, match="no finite tour"):
        ct.solve_matrix(matrix)


LAYOUTS = {
    "FULL_MATRIX": "0 1 2 8  1 0 4 16  2 4 0 32  8 16 32 0",
    "UPPER_ROW": "1 2 8 4 16 32",
    "LOWER_ROW": "1 2 4 8 16 32",
    "UPPER_DIAG_ROW": "0 1 2 8 0 4 16 0 32 0",
    "LOWER_DIAG_ROW": "0 1 0 2 4 0 8 16 32 0",
    "UPPER_COL": "1 2 4 8 16 32",
    "LOWER_COL": "1 2 8 4 16 32",
    "UPPER_DIAG_COL": "0 1 0 2 4 0 8 16 32 0",
    "LOWER_DIAG_COL": "0 1 2 8 0 4 16 0 32 0",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_matrix_layouts(write, layout):
    head = f"TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\n"
    problem = ct.read(write(f"{head}EDGE_WEIGHT_SECTION\n{LAYOUTS[layout]}\n"))
    assert problem.distances.tolist() == [
        [0, 1, 2, 8],
        [1, 0, 4, 16],
        [2, 4, 0, 32],
        [8, 16, 32, 0],
    ]


def test_strokes():
    starts, ends = [(0, k) for k in range(3)], [(10, k) for k in range(3)]
    result = ct.solve_strokes(starts, ends, home=(0, 0))
    assert (result.length, result.flipped.tolist()) == (2, [False, True, False])
    fixed = ct.solve_strokes(starts, ends, reversible=False, home=(0, 0))
    assert fixed.length == pytest.approx(20.0998, abs=1e-4)
    assert not fixed.flipped.any()


@pytest.mark.parametrize(
    ("effort", "closed"), [("fast", True), ("fast", False), ("balanced", True)]
)
def test_stippled_art_has_no_crossings(effort, closed):
    rng = np.random.default_rng(0)
    points = rng.random((200_000, 2))
    points = points[
        rng.random(len(points)) < np.sin(9 * points[:, 0] + 20 * points[:, 1] ** 2) ** 40
    ]
    assert crossings(points, np.arange(500)) > 0
    assert crossings(points, ct.solve(points, effort=effort, closed=closed).tour, closed) == 0
