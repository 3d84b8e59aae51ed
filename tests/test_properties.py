"""Each kind of problem against brute force, and the search against dynamic programming."""

import itertools

import claec_tsp as ct
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from truth import brute_force, distances, is_permutation, shortest_by_subsets, travel

METRICS = ["euclidean", "manhattan", "chebyshev", "haversine", "EUC_2D", "CEIL_2D"]
seeds = st.integers(0, 2**32)


def random_route(rng, n):
    start, end = map(int, rng.permutation(n)[:2])
    return [
        {},
        {"start": start},
        {"closed": False},
        {"closed": False, "start": start},
        {"end": end},
        {"start": start, "end": end},
    ][rng.integers(6)]


def random_matrix(rng, n):
    matrix = rng.integers(-5, 30, (n, n)) * rng.choice([1, 0.1, 1e12])
    matrix[rng.random((n, n)) < rng.choice([0, 0.2])] = np.inf
    return np.minimum(matrix, matrix.T) if rng.random() < 0.5 else matrix


def assert_best(problem, matrix, route, best):
    if best == np.inf:
        with pytest.raises(ValueError, match=r"no finite tour|fixed_edges"):
            ct.solve(problem, **route)
        return
    result, scale = ct.solve(problem, **route), np.abs(matrix[np.isfinite(matrix)]).max()
    tour, closed = result.tour, route.get("closed", "end" not in route)
    assert is_permutation(tour, len(matrix))
    assert (tour[0], tour[-1]) == (route.get("start", tour[0]), route.get("end", tour[-1]))
    walked = matrix[tour, np.roll(tour, -1)][: None if closed else -1].sum()
    assert [result.length, walked] == pytest.approx([best, best], abs=1e-9 * scale)
    assert ct.tour_length(problem, tour, **route) == result.length
    assert ct.lower_bound(problem, **route) <= best + 1e-12 * scale


@given(seeds, st.integers(2, 7), st.sampled_from(METRICS), st.integers(0, 3))
def test_few_points(seed, n, metric, fixed):
    rng = np.random.default_rng(seed)
    points = rng.integers(-6, 6, (n, 2 if metric == "haversine" else rng.choice([2, 3]))) * 0.7
    route = {**random_route(rng, n), "fixed_edges": [rng.permutation(n)[:2] for _ in range(fixed)]}
    matrix = distances(points, metric=metric)
    assert_best(ct.Problem(points, metric), matrix, route, brute_force(matrix, **route))


@given(seeds, st.integers(2, 7), st.integers(0, 3))
def test_small_matrices(seed, n, fixed):
    rng = np.random.default_rng(seed)
    matrix = random_matrix(rng, n)
    route = {**random_route(rng, n), "fixed_edges": [rng.permutation(n)[:2] for _ in range(fixed)]}
    assert_best(ct.Problem.from_matrix(matrix), matrix, route, brute_force(matrix, **route))


@given(seeds, st.integers(12, 13), st.sampled_from([*METRICS, "matrix", "matrix", "matrix"]))
def test_the_search_finds_the_optimum_just_past_the_exact_size(seed, n, metric):
    rng = np.random.default_rng(seed)
    points, route = rng.uniform(-80, 80, (n, 2)), random_route(rng, n)
    matrix = random_matrix(rng, n) if metric == "matrix" else distances(points, metric=metric)
    problem = ct.Problem.from_matrix(matrix) if metric == "matrix" else ct.Problem(points, metric)
    assert_best(problem, matrix, route, shortest_by_subsets(matrix, **route))


@given(seeds, st.integers(1, 4), st.booleans(), st.booleans(), st.booleans())
def test_few_strokes(seed, n, reversible, at_home, closed):
    rng = np.random.default_rng(seed)
    (starts, ends), home = rng.integers(0, 6, (2, n, 2)), (2.5, -1) if at_home else None
    result = ct.solve_strokes(starts, ends, reversible, home, closed=closed)
    ways = itertools.product(
        itertools.permutations(range(n)), itertools.product({False, reversible}, repeat=n)
    )
    best = min(
        travel(starts, ends, list(tour), np.array(flips), home, closed) for tour, flips in ways
    )
    assert result.length == pytest.approx(best)
    assert travel(starts, ends, result.tour, result.flipped, home, closed) == pytest.approx(best)


@pytest.mark.parametrize(
    ("reversible", "reach"), [(True, 0.002), (False, 0.002), (True, 0.5), (False, 0.5)]
)
def test_a_chain_of_strokes_is_found_again(reversible, reach):
    rng, n = np.random.default_rng(0), 40_000
    corners = np.cumsum(rng.normal(0, reach, (n + 1, 2)), axis=0) % 1
    order = rng.permutation(n)
    starts, ends = corners[:-1][order], corners[1:][order]
    result = ct.solve_strokes(starts, ends, reversible, effort="fast")
    assert result.length == pytest.approx(travel(starts, ends, result.tour, result.flipped))
    assert result.length < 2  # the hidden order needs 0, and a tour of the corners about 100


@pytest.mark.parametrize("method", ["auto", "art-lk", "chained-lk"])
def test_chains_of_fixed_edges_span_clusters(method):
    rng, n = np.random.default_rng(0), 70_000
    points, chains = ct.generate("clustered", n), rng.permutation(n)[:600].reshape(-1, 4)
    fixed = np.concatenate([chains[:, i : i + 2] for i in range(3)])
    tour = ct.solve(
        points,
        fixed_edges=fixed,
        start=chains[0, 0],
        end=chains[1, 0],
        method=method,
        effort="fast",
    ).tour
    places = np.argsort(tour)
    assert is_permutation(tour, n)
    assert (np.abs(places[fixed[:, 0]] - places[fixed[:, 1]]) == 1).all()
    assert (tour[0], tour[-1]) == (chains[0, 0], chains[1, 0])


@pytest.mark.parametrize("route", [{}, {"start": 5}, {"end": 9}, {"start": 5, "end": 9}])
def test_a_long_path_costs_about_as_much_as_the_tour(route):
    points = ct.generate("uniform", 50_000)
    path, tour = (
        ct.solve(points, effort="fast", **how) for how in ({"closed": False, **route}, {})
    )
    assert path.length < 1.004 * tour.length
