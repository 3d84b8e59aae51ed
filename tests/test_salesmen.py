"""Several salesmen, against brute force and published routes."""

import itertools
import json
import pickle
import signal

import claec_tsp as ct
import networkx as nx
import numpy as np
import polars as pl
import pytest
from truth import distances, tsplib

POINTS = ct.generate("uniform", 120, seed=5)


def length(matrix, route, closed):
    stops = [*route, route[0]] if closed and len(route) > 1 else route
    return sum(matrix[a, b] for a, b in itertools.pairwise(stops))


def assert_sound(plan, matrix, salesmen, depot=0, closed=True):
    assert [route[0] for route in plan.routes] == [depot] * salesmen
    visited = sorted(city for route in plan.routes for city in route[1:])
    assert visited == [city for city in range(len(matrix)) if city != depot]
    assert plan.lengths == pytest.approx([length(matrix, route, closed) for route in plan.routes])
    assert (plan.longest, plan.total) == pytest.approx((max(plan.lengths), sum(plan.lengths)))


def best_by_brute_force(matrix, salesmen, closed):
    """The least longest route and then the least total, over every way to share and order."""
    cities = range(1, len(matrix))
    shortest = {
        own: min(length(matrix, [0, *order], closed) for order in itertools.permutations(own))
        for size in range(len(matrix))
        for own in itertools.combinations(cities, size)
    }
    plans = (
        [shortest[tuple(c for c in cities if owners[c - 1] == one)] for one in range(salesmen)]
        for owners in itertools.product(range(salesmen), repeat=len(cities))
    )
    return min((max(lengths), sum(lengths)) for lengths in plans)


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("kind", ["points", "one-way", "ties"])
def test_small_plans_are_the_best(kind, closed):
    rng = np.random.default_rng(1)
    for cities, salesmen in itertools.product([1, 2, 3, 5, 8], [1, 2, 3]):
        matrix = {
            "points": np.rint(distances(1000 * rng.random((cities, 2)))),
            "one-way": rng.integers(1, 100, (cities, cities)),
            "ties": rng.integers(1, 3, (cities, cities)),
        }[kind]
        problem = ct.Problem.from_matrix(matrix, symmetric=False)
        plan = ct.solve_routes(problem, salesmen, closed=closed)
        assert_sound(plan, matrix, salesmen, closed=closed)
        assert (plan.longest, plan.total) == best_by_brute_force(matrix, salesmen, closed)


@pytest.mark.parametrize(
    "points",
    [POINTS, np.zeros((50, 2)), POINTS[:6].repeat(20, axis=0), POINTS * 1e-120, POINTS[:4]],
    ids=["uniform", "one point", "heaps", "tiny", "idle salesmen"],
)
@pytest.mark.parametrize("options", [{"effort": "fast"}, {"time_limit": 0}, {"time_limit": 0.1}])
def test_any_points_give_sound_routes(points, options):
    assert_sound(ct.solve_routes(points, 7, 3, **options), distances(points), 7, depot=3)


def test_the_plan_is_the_same_on_any_threads():
    one, three = (ct.solve_routes(POINTS, 4, threads=threads) for threads in (1, 3))
    assert [route.tolist() for route in one.routes] == [route.tolist() for route in three.routes]


def test_arms_of_a_star_go_to_one_salesman_each():
    arms = nx.Graph(
        [((arm, step) if step else "hub", (arm, step + 1)) for arm in "abc" for step in range(9)]
    )
    plan = ct.solve_routes(ct.Problem.from_graph(arms), 3, "hub")
    assert plan.lengths.tolist() == [18, 18, 18]


def test_long_routes_are_even_and_waste_little():
    points = ct.generate("uniform", 60_000, seed=1)
    plan = ct.solve_routes(points, 30, effort="fast")
    assert sorted(np.concatenate(plan.routes)) == [0] * 30 + [*range(1, len(points))]
    assert plan.longest < 1.005 * plan.lengths.mean()
    assert plan.longest < 1.015 * plan.lengths.min()
    # The plain way: one tour, cut into equal stretches.
    stretches = np.array_split(ct.solve(points, effort="fast").tour[1:], 30)
    plain = [ct.tour_length(points[[0, *own]], np.arange(len(own) + 1)) for own in stretches]
    assert plan.longest < 0.99 * np.mean(plain)


def test_a_large_open_plan_keeps_its_depot_and_its_lengths():
    points = ct.generate("uniform", 51_000, seed=2)
    plan = ct.solve_routes(points, 8, 777, closed=False, effort="fast")
    assert [route[0] for route in plan.routes] == [777] * 8
    assert sorted(np.concatenate(plan.routes)) == sorted([777] * 7 + [*range(len(points))])
    walked = [np.hypot(*np.diff(points[route], axis=0).T).sum() for route in plan.routes]
    assert plan.lengths == pytest.approx(walked)
    assert plan.longest < 1.05 * ct.solve(points, effort="fast").length / 8


def test_missing_edges_are_avoided_or_refused():
    matrix = distances(POINTS[:40])
    matrix[np.random.default_rng(0).random(matrix.shape) < 0.5] = np.inf
    assert_sound(ct.solve_routes(ct.Problem.from_matrix(matrix), 3), matrix, 3)
    matrix[:, 7] = np.inf
    with pytest.raises(ValueError, match="missing edge"):
        ct.solve_routes(ct.Problem.from_matrix(matrix), 3)


@pytest.mark.parametrize(
    ("name", "salesmen", "best"), [("kroA200", 10, 6223.22), ("lin318", 3, 15663.54)]
)
def test_published_plans_are_nearly_reached(datasets, name, salesmen, best):
    problem = ct.read(datasets / "tsplib" / f"{name}.tsp", metric="euclidean")
    assert best - 0.01 < ct.solve_routes(problem, salesmen).longest < 1.025 * best


def test_a_file_says_how_many_salesmen_there_are(write, command):
    path = write(tsplib(POINTS).replace("NODE_COORD_S", "SALESMEN: 3\nNODE_COORD_S"), "three.tsp")
    plan = pickle.loads(pickle.dumps(ct.solve_routes(pickle.loads(pickle.dumps(ct.read(path))))))
    with pytest.raises(ValueError, match="solve_routes"):
        ct.solve(ct.read(path))
    for ending in "tour", "npy":
        found = command.json("solve", path, "-o", f"plan.{ending}", "--plot", "plan.svg")
        assert found["lengths"] == plan.lengths.tolist()
        assert command.json("check", path, f"plan.{ending}")["longest"] == plan.longest
    assert (
        command.json("solve", path, "--salesmen", 1)["longest"]
        == ct.solve(POINTS, metric="EUC_2D").length
    )


def test_a_plan_saves_and_draws_like_a_route(samples, tmp_path):
    plan = ct.solve_routes(ct.read(samples / "deliveries.csv"), 3, effort="fast")
    salesmen = [number for number, route in enumerate(plan.routes, 1) for _ in route]
    for ending, load in ("csv", pl.read_csv), ("parquet", pl.read_parquet):
        plan.save(tmp_path / f"plan.{ending}")
        assert load(tmp_path / f"plan.{ending}")["salesman"].to_list() == salesmen
    assert plan.to_frame()["salesman"].to_list() == salesmen
    plan.save(tmp_path / "plan.geojson")
    lines = json.loads((tmp_path / "plan.geojson").read_text())["features"][-3:]
    assert [line["properties"]["length"] for line in lines] == plan.lengths.tolist()
    assert len({tuple(lines.get_edgecolor()[0]) for lines in plan.plot().collections[:3]}) == 3
    assert "longest" in plan._repr_html_()


def test_ctrl_c_gives_the_plan_so_far():
    with pytest.raises(KeyboardInterrupt) as caught:
        ct.solve_routes(
            POINTS, 4, time_limit=60, callback=lambda _: signal.raise_signal(signal.SIGINT)
        )
    assert caught.value.result.stop_reason == "interrupted"
    assert_sound(caught.value.result, distances(POINTS), 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ct.solve_routes(POINTS), "needs salesmen"),
        (lambda: ct.solve_routes(POINTS, 0), "salesmen must be"),
        (lambda: ct.solve_routes(POINTS, 2, 120), "depot must be"),
        (lambda: ct.solve_routes([], 2), "no depot"),
        (lambda: ct.solve_routes(ct.Problem.from_strokes(POINTS, POINTS), 2), "not strokes"),
    ],
)
def test_refusals(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
