"""The Python interface: inputs, options and results."""

import pickle

import claec_tsp as ct
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.spatial.distance import pdist, squareform
from truth import is_permutation

POINTS = ct.generate("uniform", 300) // 10_000


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda p: p.astype(np.uint8),
        lambda p: p.astype(np.float16),
        lambda p: p.astype(">f8"),
        lambda p: p.astype(object),
        lambda p: np.repeat(p, 2, axis=1)[:, ::2],
        lambda p: pl.DataFrame(p, orient="row"),
        lambda p: pl.DataFrame({"id": range(len(p)), "Y": p[:, 1], "X": p[:, 0]}),
        lambda p: pl.LazyFrame({"x": p[:, 0], "y": p[:, 1], "name": "a"}),
        pd.DataFrame,
    ],
)
def test_any_type_and_layout_gives_the_same_tour(convert):
    assert np.array_equal(
        ct.solve(convert(POINTS), effort="fast").tour, ct.solve(POINTS, effort="fast").tour
    )


@pytest.mark.parametrize(
    ("points", "options", "error", "message"),
    [
        ([(0, 0), (1, np.nan)], {}, ValueError, "points: row 1"),
        ([(0, 0), (1, 1), (np.inf, 0)], {}, ValueError, "points: row 2"),
        (np.ma.masked_equal([(0, 0), (1, 7)], 7), {}, ValueError, "points: row 1"),
        ([(0, 0), (1,)], {}, ValueError, "points: row 1"),
        ([(0, 0), (1, "a")], {}, TypeError, "points: row 1"),
        ([(0, 1j)], {}, TypeError, "points: row 0"),
        (None, {}, TypeError, "points must be an array"),
        ("cities.tsp", {}, TypeError, "claec_tsp.read"),
        (np.zeros((5, 5)), {}, ValueError, "solve_matrix"),
        (pl.DataFrame({"x": [1, None], "y": [1, 2]}), {}, ValueError, "row 1"),
        (pl.DataFrame({"a": [5, 1], "b": [1, 2], "c": [3, 3]}), {}, ValueError, "columns"),
        ([(91, 0)], {"metric": "haversine"}, ValueError, "row 0.*latitude"),
        (POINTS, {"metric": "cosin"}, ValueError, "metric must be"),
        (POINTS, {"effort": "huge"}, ValueError, "effort must be"),
        (POINTS, {"time_limit": -1}, ValueError, "time_limit"),
        (POINTS, {"time_limit": "1"}, TypeError, "time_limit"),
        (POINTS, {"threads": 0}, ValueError, "threads"),
        (POINTS, {"seed": -1}, ValueError, "seed"),
        (POINTS, {"vigilance": 0.9}, ValueError, "art-lk"),
        (POINTS, {"start": 1, "end": 1}, ValueError, "same city"),
        (POINTS, {"closed": True, "end": 1}, ValueError, "closed"),
        (POINTS, {"initial": [0] * 300}, ValueError, "initial: city 0 stands twice"),
        (POINTS, {"initial": [range(300), range(299)]}, ValueError, "initial"),
        (POINTS, {"initial": range(300), "fixed_edges": [(0, 5)]}, ValueError, "lacks the fixed"),
        (POINTS, {"fixed_edges": [(0, 1), (0, 2), (0, 3)]}, ValueError, "city 0 has more"),
        (POINTS, {"fixed_edges": [(0, 1), (1, 2), (2, 0)]}, ValueError, "cycle"),
        (POINTS, {"fixed_edges": [(0, 300)]}, ValueError, "fixed_edges: row 0"),
    ],
)
def test_bad_input_is_named(points, options, error, message):
    with pytest.raises(error, match=message):
        ct.solve(points, **options)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.full((20, 20), 1e308), "overflows"),
        (np.zeros((2, 3)), "square"),
        (np.zeros(4), "condensed"),
        ([[0, np.nan], [1, 0]], "row 0, column 1"),
        (np.broadcast_to(0, (40_000, 40_000)), "at most"),
    ],
)
def test_bad_matrices_are_named(matrix, message):
    with pytest.raises(ValueError, match=message):
        ct.solve_matrix(matrix)


def test_condensed_and_square_matrices_agree():
    condensed = pdist(POINTS)
    assert np.array_equal(
        ct.solve_matrix(condensed).tour, ct.solve_matrix(squareform(condensed)).tour
    )


def test_latitude_and_longitude_are_never_a_plane_unasked():
    frame = pl.DataFrame({"Longitude": [0.0, 1.0], "Latitude": [60.0, 60.0]})
    assert ct.solve(frame).length == pytest.approx(111.19, abs=0.01)
    assert ct.solve(frame, metric="euclidean").length == 2


@pytest.mark.parametrize(
    ("n", "options"),
    [(3_000, {}), (80_000, {"effort": "fast"}), (12_000, {"method": "chained-lk"})],
)
def test_the_tour_does_not_depend_on_the_threads(n, options):
    points = ct.generate("clustered", n)
    one, three = (ct.solve(points, threads=threads, **options).tour for threads in (1, 3))
    assert np.array_equal(one, three)


def test_the_seed_matters():
    points = ct.generate("uniform", 5_000)
    assert ct.solve(points, effort="fast").length != ct.solve(points, effort="fast", seed=1).length


def test_more_effort_gives_a_shorter_tour():
    points = ct.generate("uniform", 6_000)
    methods = [{"method": "art-lk"}, {"effort": "fast"}, {}, {"effort": "high"}]
    paper, fast, balanced, high = (ct.solve(points, **options).length for options in methods)
    assert paper > fast > balanced > high


def test_the_direction_is_the_documented_one():
    tour = ct.solve(POINTS, start=7).tour
    assert tour[0] == 7
    assert tour[1] < tour[-1]
    path = ct.solve(POINTS, closed=False).tour
    assert path[0] < path[-1]


def test_a_target_stops_the_run():
    points = ct.generate("uniform", 20_000)
    goal = 1.01 * ct.solve(points, effort="fast").length
    result = ct.solve(points, effort="max", target=goal)
    assert result.stop_reason == "target"
    assert result.length <= goal


def test_an_initial_tour_is_never_made_longer():
    points = ct.generate("clustered", 3_000)
    good = ct.solve(points)
    for options in ({"effort": "fast"}, {"method": "art-lk"}, {"time_limit": 0}):
        assert ct.solve(points, initial=good.tour[::-1], **options).length <= good.length


@pytest.mark.parametrize(
    "route", [{}, {"closed": True}, {"home": (0, 0)}, {"home": (0, 0), "closed": True}]
)
def test_an_initial_order_of_strokes_gets_its_flips_back(route):
    starts, ends = np.random.default_rng(0).random((2, 100, 2))
    good = ct.solve_strokes(starts, ends, **route)
    assert ct.solve_strokes(
        starts, ends, initial=good.tour, time_limit=0, **route
    ).length <= good.length * (1 + 1e-12)


def test_a_labelled_matrix_is_read_by_its_labels():
    frame = pd.DataFrame([[1, 0, 3], [0, 1, 2], [2, 3, 0]], index=list("bac"), columns=list("abc"))
    problem = ct.Problem.from_matrix(frame)
    assert problem.distances.tolist() == [[0, 1, 3], [1, 0, 2], [3, 2, 0]]
    assert ct.solve(problem).to_frame()["name"].to_list() == ["b", "a", "c"]


def test_several_initial_tours_are_recombined():
    points = ct.generate("uniform", 25_000)
    parents = [ct.solve(points, seed=seed) for seed in range(4)]
    assert ct.solve(points, initial=parents, effort="fast").length < min(p.length for p in parents)


def test_history_falls_to_the_result():
    points, reported = ct.generate("uniform", 20_000), {}
    result = ct.solve(
        points,
        effort="fast",
        metric="EUC_2D",
        callback=lambda now: reported.update({now.round: now.length}),
    )
    assert result.history.columns == ["round", "phase", "length", "seconds"]
    assert result.history["length"].is_sorted(descending=True)
    edges = np.linalg.norm(points[result.tour] - points[np.roll(result.tour, 1)], axis=1)
    last = result.history.row(-1, named=True)
    assert last["length"] == reported[last["round"]] == np.floor(edges + 0.5).sum()


def test_a_column_of_totals_is_not_taken_for_distances():
    frame = pl.DataFrame({"a": [0, 5, 7], "b": [5, 0, 9], "c": [7, 9, 0], "total": [12, 14, 16]})
    with pytest.raises(ValueError, match="square"):
        ct.solve_matrix(frame)


def test_a_frame_keeps_its_columns(tmp_path):
    frame = pd.DataFrame({"city": ["a", "=b", "c", "d"], "x": [0, 1, 1, 0], "y": [0, 1, 0, 1]})
    result = ct.solve(frame)
    frame.loc[0, "city"] = "changed later"
    table = result.to_frame()
    assert table["city"].to_list() == ["a", "c", "=b", "d"]
    assert (table["_city"].to_list(), table["step"].sum()) == ([0, 2, 1, 3], 4)
    result.save(tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "city,x,y\na,0,0\nc,1,0\n'=b,1,1\nd,0,1\n"


def test_results_pickle(samples):
    result = ct.solve(ct.read(samples / "deliveries.csv"), closed=False)
    copy = pickle.loads(pickle.dumps(result))
    assert copy.to_frame().equals(result.to_frame())
    assert copy.problem.name == "deliveries"


def test_a_batch_equals_single_solves():
    instances = np.random.default_rng(0).random((6, 40, 2))
    mixed = [
        instances[0][:0],
        instances[1][:5].tolist(),
        instances[2].astype(np.float32),
        ct.Problem.from_matrix(pdist(instances[3])),
    ]
    for given, options in ((instances, {"seed": 3}), (mixed, {"closed": False})):
        batch, singles = (
            ct.solve_batch(given, **options),
            [ct.solve(one, **options) for one in given],
        )
        assert [tour.tolist() for tour in batch.tours] == [one.tour.tolist() for one in singles]
        assert batch.lengths.tolist() == [one.length for one in singles]
    assert ct.solve_batch(instances).tours.shape == (6, 40)
    assert len(ct.solve_batch([])) == 0


def test_a_batch_names_its_bad_instance():
    instances = np.zeros((3, 4, 2))
    instances[2, 1] = np.nan
    with pytest.raises(ValueError, match=r"instances\[2\]: row 1"):
        ct.solve_batch(instances)


def test_three_dimensions_scale_as_the_theory_says():
    n = 60_000
    result = ct.solve(np.random.default_rng(0).random((n, 3)), effort="fast")
    assert is_permutation(result.tour, n)
    # Percus and Martin (1996) give 0.698 n^(2/3) on a torus; a cube's faces add about 1%.
    assert 0.698 < result.length / n ** (2 / 3) < 0.72
