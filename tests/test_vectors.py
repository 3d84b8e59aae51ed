"""Vectors of any dimension, against SciPy's distances."""

import pickle
import weakref

import claec_tsp as ct
import families
import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import cdist
from truth import brute_force, is_permutation

METRICS = ["cosine", "euclidean", "manhattan", "chebyshev", "hamming"]


def matrix(rows, metric):
    costs = cdist(rows, rows, metric.replace("manhattan", "cityblock"))
    return np.rint(costs * rows.shape[1]) if metric == "hamming" else costs


def sample(count, dimensions, metric, seed=0):
    rows = families.embeddings(count, dimensions, seed)
    return rows > 0 if metric == "hamming" else rows


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("dimensions", [1, 2, 3, 4, 37])
def test_a_few_rows_get_the_optimum(metric, dimensions):
    rows = sample(7, dimensions, metric, dimensions)
    result = ct.solve(rows, metric=metric, closed=False)
    assert result.length == pytest.approx(brute_force(matrix(rows, metric), closed=False))
    assert (result.metric, isinstance(result.length, int)) == (metric, metric == "hamming")


@pytest.mark.parametrize("metric", METRICS)
def test_many_rows_are_as_good_as_on_their_matrix(metric):
    rows = sample(2_500, 70, metric)
    result, costs = ct.solve(rows, metric=metric), matrix(rows, metric)
    assert costs[result.tour, np.roll(result.tour, -1)].sum() == pytest.approx(result.length)
    assert result.length < 1.003 * ct.solve_matrix(costs).length


@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e140, 0), (1, 1e7)])
def test_scale_and_offset_do_not_matter(scale, offset):
    rows = families.embeddings(2_000, 8).astype(float)
    plain, moved = (ct.solve(at, effort="fast").length for at in (rows, rows * scale + offset))
    assert moved / scale == pytest.approx(plain, rel=0.003)


def test_tight_clusters_and_repeats_are_each_visited_once():
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(40, 10))
    rows = rng.permutation(centres.repeat(100, axis=0))
    best = ct.solve(centres, exact=True).length
    assert ct.solve(rows).length == pytest.approx(best, rel=1e-3)
    assert ct.solve(rows + 1e-7 * rng.normal(size=rows.shape)).length == pytest.approx(best, 3e-3)


def test_numbers_on_a_line_are_sorted():
    values = np.random.default_rng(0).lognormal(size=(5_000, 1))
    assert ct.solve(values, closed=False).length == pytest.approx(np.ptp(values))


def test_more_rows_than_one_window_holds():
    rows = families.embeddings(70_000, 8)
    results = [ct.solve(rows, effort="fast", start=3, end=4, threads=count) for count in (1, 2)]
    assert np.array_equal(results[0].tour, results[1].tour)
    assert is_permutation(results[0].tour, len(rows))
    assert results[0].length < 0.98 * results[0].history["length"][1]


def test_32_bit_rows_are_kept_and_not_copied():
    rows = families.embeddings(20, 5)
    problem, original = ct.Problem(rows), weakref.ref(rows)
    rows[0, 0] = 7
    del rows
    assert (problem.points.dtype, problem.points[0, 0]) == (np.float32, 7)
    assert ct.solve(pickle.loads(pickle.dumps(problem))).length == ct.solve(problem).length
    del problem
    assert original() is None


def test_proofs_and_bounds():
    rows = families.embeddings(200, 16)
    result = ct.solve(rows, metric="cosine", exact=True)
    assert result.optimal
    assert result.length == pytest.approx(
        ct.solve_matrix(matrix(rows, "cosine"), exact=True).length
    )
    assert 0.97 < ct.lower_bound(rows, metric="cosine") / result.length <= 1
    with pytest.raises(ValueError, match="a lower bound needs the cost of every pair"):
        ct.solve(np.ones((40_000, 4), np.float32), lower_bound=True)


@pytest.mark.parametrize(
    ("rows", "metric", "message"),
    [
        ([[1, 2, 3, 4], [0, 0, 0, 0]], "cosine", "row 1 is zero"),
        ([[1, 2, 3, 4], [1, 2, np.nan, 4]], "manhattan", "row 1, column 2 is NaN"),
        (np.ones((5, 4)), "haversine", "does not take 4 coordinates"),
        (np.arange(15).reshape(3, 5) + 2**60, "hamming", "row 0, column 0"),
        (pl.DataFrame({"a": range(5), "b": [2] * 5}), "cosine", '"a" may label the rows'),
        (pl.DataFrame({"a": [1, 1], "b": ["x", "y"]}), "hamming", '"b" may label the rows'),
        (np.ones((5, 0)), None, "at least one coordinate"),
        (1 - np.eye(5), None, "solve_matrix"),
        (np.ones((2, 50)), None, "transpose"),
    ],
)
def test_bad_rows_are_refused_by_name(rows, metric, message):
    with pytest.raises(ValueError, match=message):
        ct.solve(rows, metric=metric)


def test_files_frames_and_batches(command, tmp_path):
    rows = families.embeddings(30, 6)
    length = pytest.approx(ct.solve(rows, metric="cosine").length)
    frame = pl.DataFrame(rows).with_columns(id=pl.int_range(30) * 7, gene=pl.lit("g"))
    assert ct.solve(frame, metric="cosine").length == length
    assert ct.solve_batch(rows[None].astype(float), metric="cosine").lengths[0] == length
    np.save(tmp_path / "rows.npy", rows)
    frame.write_csv(tmp_path / "rows.csv")
    for name in ("rows.npy", "rows.csv"):
        options = (name, "--metric", "cosine")
        assert command.json("solve", *options, "-o", "tour.csv")["length"] == length
        assert command.json("check", *options, "tour.csv")["length"] == length
    straight = pytest.approx(ct.solve(rows).length)
    assert command.json("solve", "rows.csv", "--vectors")["length"] == straight


def test_boolean_columns_count():
    frame = pl.DataFrame({"a": [1.5, 2, 3], "b": [True, False, True], "c": [False, True, True]})
    assert ct.solve(frame, metric="hamming").length == 7
