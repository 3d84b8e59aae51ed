"""Proofs, against dynamic programming and an integer program."""

import claec_tsp as ct
import families
import numpy as np
import pytest
import truth
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse.csgraph import connected_components

# The paper's method leaves poor tours, so the proof must find the optimum itself.
POOR = {"exact": True, "method": "art-lk", "threads": 1}

COSTS = {
    "whole": lambda rng, n: rng.integers(1000, size=(n, n)),
    "floats": lambda rng, n: rng.random((n, n)),
    "ties": lambda rng, n: rng.integers(1, 4, (n, n)),
    "tied floats": lambda rng, n: rng.integers(1, 4, (n, n)) / 7,
    "negative": lambda rng, n: rng.integers(-50, 50, (n, n)),
    "multiples": lambda rng, n: 1000 * rng.integers(30, size=(n, n)),
    "huge base": lambda rng, n: 10**13 + rng.integers(20, size=(n, n)),
    "some huge": lambda rng, n: np.where(
        rng.random((n, n)) < 0.6, 1e14, rng.integers(9, size=(n, n))
    ),
    "vast": lambda rng, n: np.where(rng.random((n, n)) < 0.5, 1e200, rng.random((n, n))),
    "tiny": lambda rng, n: 1e-200 * rng.random((n, n)),
    "scales": lambda rng, n: 10 ** (12 * rng.random((n, n))),
    "missing": lambda rng, n: np.where(
        rng.random((n, n)) < 0.7, np.inf, rng.integers(99, size=(n, n))
    ),
    "zeros": lambda rng, n: rng.random((n, n)) < 0.7,
    "points": lambda rng, n: truth.distances(rng.integers(6, size=(n, 2)), metric="EUC_2D"),
}
ROUTES = [{}, {}, {"closed": False}, {"closed": False, "start": 3}, {"start": 2, "end": 5}]


def check_against_dynamic_programming(kind, seed):
    rng = np.random.default_rng(seed)
    costs = COSTS[kind](rng, rng.integers(12, 14)).astype(float)
    if seed % 2:
        costs = np.triu(costs) + np.triu(costs, 1).T
    route = ROUTES[seed % len(ROUTES)]
    optimum = truth.shortest_by_subsets(costs, **route)
    if optimum == np.inf:
        with pytest.raises(ValueError, match="no finite tour exists"):
            ct.solve_matrix(costs, **route, **POOR)
        return
    result = ct.solve_matrix(costs, **route, **POOR)
    is_whole = (costs == costs.round()).all()
    assert result.optimal
    assert result.gap == 0
    assert result.length == pytest.approx(optimum, rel=0 if is_whole else 1e-9, abs=0)


@pytest.mark.parametrize("kind", COSTS)
def test_small_matrices_of_every_kind(kind):
    for seed in range(150):
        check_against_dynamic_programming(kind, seed)


def shortest_by_highs(costs):
    """The optimum of the directed integer program, with subtours ruled out as they turn up."""
    n = len(costs)
    rows = [*np.kron(np.eye(n), np.ones(n)), *np.kron(np.ones(n), np.eye(n))]
    lower, upper, bounds = [1] * 2 * n, [1] * 2 * n, Bounds(0, 1 - np.eye(n).ravel())
    while True:
        rules = LinearConstraint(np.array(rows), lower, upper)
        found = milp(
            costs.ravel(),
            integrality=1,
            bounds=bounds,
            constraints=rules,
            options={"mip_rel_gap": 0},
        )
        count, labels = connected_components(found.x.reshape(n, n) > 0.5)
        if count == 1:
            return round(found.fun)
        rows += [np.outer(labels == one, labels != one).ravel() for one in range(count)]
        lower, upper = lower + [1] * count, upper + [n] * count


@pytest.mark.parametrize("family", families.MATRICES)
def test_larger_matrices_against_highs(family):
    costs = family(26, 1).astype(float)
    result = ct.solve_matrix(costs, **POOR)
    assert result.optimal
    assert result.length == shortest_by_highs(costs)


@pytest.mark.parametrize("seed", range(12))
def test_a_poor_start_and_a_good_one_prove_the_same_length(seed):
    points = ct.generate("clustered" if seed % 2 else "uniform", 120, seed)
    poor, good = (ct.solve(points, metric="EUC_2D", **how) for how in (POOR, {"exact": True}))
    assert poor.optimal
    assert good.optimal
    assert poor.length == good.length


@pytest.mark.parametrize("seed", range(20))
def test_fixed_edges(seed):
    rng = np.random.default_rng(seed)
    costs = rng.integers(100, size=(15, 15)).astype(float)
    costs = costs + costs.T if seed % 2 else costs
    fixed, favoured = rng.permutation(15)[:4].reshape(2, 2), costs.copy()
    for a, b in [*fixed, *fixed[:, ::-1]] if seed % 2 else fixed:
        favoured[a, b] -= 10**6
    result = ct.solve_matrix(costs, fixed_edges=fixed, **POOR)
    assert result.optimal
    assert result.length == truth.shortest_by_subsets(favoured) + 2 * 10**6


@pytest.mark.parametrize("seed", range(10))
def test_strokes(seed):
    starts, ends = np.random.default_rng(seed).random((2, 13, 2))
    one_way = ct.solve_strokes(starts, ends, reversible=False, **POOR)
    optimum = truth.shortest_by_subsets(truth.distances(ends, starts), closed=False)
    assert one_way.optimal
    assert one_way.length == pytest.approx(optimum, rel=1e-9)
    poor, good = (
        ct.solve_strokes(starts, ends, home=(0, 0), **how) for how in (POOR, {"effort": "max"})
    )
    assert poor.optimal
    assert poor.length == pytest.approx(good.length, rel=1e-9)


def test_a_graph_without_a_tour_is_proven_to_have_none():
    with pytest.raises(ValueError, match="no finite tour exists"):
        ct.solve_matrix(families.petersen(11), exact=True)


def test_the_threads_do_not_change_the_tour():
    points = families.pixels(150)
    tours = [ct.solve(points, **{**POOR, "threads": threads}).tour for threads in (1, 2, 3)]
    assert (tours[0] == tours[1]).all()
    assert (tours[0] == tours[2]).all()


def test_a_stopped_proof_gives_its_bound_and_claims_nothing():
    points, seen = ct.generate("uniform", 1_000, seed=1_000), []

    def stop(progress):
        seen.append(progress.lower_bound)
        return progress.lower_bound is not None

    result = ct.solve(points, metric="EUC_2D", callback=stop, **POOR)
    assert (result.optimal, result.stop_reason) == (False, "callback")
    assert seen[-1] <= result.lower_bound <= 23_360_648  # The published optimum of E1k.0.


def test_a_bound_that_meets_the_length_is_a_proof():
    ring = np.exp(2j * np.pi * np.arange(400) / 400).view(float).reshape(-1, 2)
    assert not ct.solve(ring).optimal
    result = ct.solve(ring, lower_bound=True)
    assert result.optimal
    assert result.gap == 0


def test_too_many_cities_are_refused_at_once():
    with pytest.raises(ValueError, match="at most 20000 cities"):
        ct.solve(ct.generate("uniform", 30_000), exact=True)


def test_a_batch_of_matrices_is_proven_from_its_initial_tours():
    matrices = np.random.default_rng(0).integers(100, size=(6, 13, 13))
    given = np.tile(np.arange(13), (6, 1))
    kept = ct.solve_batch(matrices, initial=ct.solve_batch(matrices), time_limit=0)
    batch = ct.solve_batch(matrices, initial=given, **POOR)
    optima = [truth.shortest_by_subsets(matrix) for matrix in matrices]
    assert batch.optimal.all()
    assert batch.tours.shape == (6, 13)
    assert kept.lower_bounds is None
    for lengths in (
        batch.lengths,
        batch.lower_bounds,
        kept.lengths,
        ct.tour_length(matrices, batch.tours),
    ):
        assert lengths.tolist() == optima
    with pytest.raises(ValueError, match="5 tours for 6 instances"):
        ct.solve_batch(matrices, initial=given[:5])


def test_a_bound_with_time_reaches_the_optimum():
    points = ct.generate("uniform", 80, 3)
    optimum = ct.solve(points, metric="EUC_2D", exact=True).length
    assert ct.lower_bound(points, metric="EUC_2D") < optimum
    assert ct.lower_bound(points, metric="EUC_2D", time_limit=600) == optimum


def test_the_default_effort_proves_what_is_cheap_to_prove():
    batch = ct.solve_batch(np.random.default_rng(0).random((20, 30, 2)))
    assert batch.optimal.all()


def symmetric(costs):
    return np.triu(costs, 1) + np.triu(costs, 1).T


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("scale", "base", "special", "route"),
    [(1 / 7, 1e10, -12e10, {"fixed_edges": [(0, 1)]}), (1, 1e11, -9e14, {}), (5e-324, 0, 0, {})],
)
def test_extreme_costs_give_a_true_proof_or_none(scale, base, special, route, seed):
    plain = symmetric(np.random.default_rng(seed).integers(1, 100, (13, 13)).astype(float))
    costs = scale * plain + base
    costs[0, 1] = costs[1, 0] = special
    plain[0, 1] = plain[1, 0] = -1e6 if special else 0
    steps = iter(range(2))
    result = ct.solve_matrix(
        costs,
        **route,
        **POOR,
        callback=lambda now: now.phase == "proof" and next(steps, None) is None,
    )
    length = plain[result.tour, np.roll(result.tour, -1)].sum()
    assert not result.optimal or length == truth.shortest_by_subsets(plain)
