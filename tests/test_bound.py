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
