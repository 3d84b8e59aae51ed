"""The bound on more points than brute force reaches."""

import claec_tsp as ct
import numpy as np
import pytest


@pytest.mark.parametrize("n", [300, 3_000])
@pytest.mark.parametrize(
    "metric", ["euclidean", "manhattan", "chebyshev", "haversine", "EUC_2D", "ATT", "GEO"]
)
@pytest.mark.parametrize("route", [{}, {"closed": False}, {"start": 1, "end": 2}])
def test_the_bound_is_below_a_good_tour_and_near_it(n, metric, route):
    points = np.random.default_rng(n).uniform(-80, 80, (n, 2))
    result = ct.solve(points, metric=metric, lower_bound=True, effort="fast", **route)
    assert 0 <= result.gap < 0.05
    assert result.gap == pytest.approx(result.length / result.lower_bound - 1)


def test_a_grid_is_bounded_by_its_known_optimum():
    assert 0.999 * 2_500 < ct.lower_bound(np.indices((50, 50)).reshape(2, -1).T) <= 2_500


def test_repeats_of_one_point():
    assert ct.lower_bound(np.ones((50_000, 2))) == 0


def test_the_bound_does_not_depend_on_the_threads():
    points = ct.generate("clustered", 40_000)
    assert ct.lower_bound(points, threads=1) == ct.lower_bound(points, threads=3)


def test_strokes_are_refused_by_name():
    with pytest.raises(ValueError, match="strokes"):
        ct.solve_strokes([(0, 0)], [(1, 1)], lower_bound=True)


def test_a_bound_over_several_tiles():
    """Rows 3 apart, of points 1 apart: between their spanning tree and a comb."""
    rows, columns = 300, 400
    points = np.indices((rows, columns)).reshape(2, -1).T * (3, 1)
    tree = rows * (columns - 1) + 3 * (rows - 1)
    combed = rows * (columns - 2) + 2 + 2 * 3 * (rows - 1)
    assert tree <= ct.lower_bound(points) <= combed


def test_several_tiles_come_near_the_estimate_of_held_karp():
    n = 120_000
    # Johnson, McGeoch and Rothberg (1996).
    estimate = 1e6 * n**0.5 * (0.70805 + 0.52229 / n**0.5)
    assert ct.lower_bound(ct.generate("uniform", n)) == pytest.approx(estimate, rel=0.003)
