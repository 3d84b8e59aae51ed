"""Ties, direction and missing edges: a small case of each kind that once gave a poor tour."""

import claec_tsp as ct
import families
import numpy as np
import pytest
import truth
from scipy.optimize import linear_sum_assignment


def assignment_bound(costs):
    costs = costs + np.diag(np.full(len(costs), np.inf))
    return costs[linear_sum_assignment(costs)].sum()


@pytest.mark.parametrize("family", families.MATRICES)
@pytest.mark.parametrize("cities", [11, 14])
def test_a_small_matrix_of_each_family_gets_its_optimum(family, cities):
    costs = family(cities).astype(float)
    assert ct.solve_matrix(costs).length == truth.shortest_by_subsets(costs)


@pytest.mark.parametrize("family", families.MATRICES)
@pytest.mark.parametrize("scale", [1, 0.001 * np.pi])
def test_the_bound_is_never_below_the_assignment(family, scale):
    costs = family(120) * float(scale)
    result = ct.solve_matrix(costs, effort="fast", lower_bound=True)
    assert assignment_bound(costs) * (1 - 1e-7) <= result.lower_bound <= result.length


@pytest.mark.parametrize(
    ("costs", "excess"),
    [
        (families.flow_shop(1_000, machines=3), 0.0005),
        (families.flow_shop(1_000, machines=10), 0.0005),
        (families.random_costs(1_000), 0.003),
        (families.few_costs(500), 0.003),
    ],
)
def test_where_the_assignment_is_tight_the_tour_is_near_it(costs, excess):
    assert ct.solve_matrix(costs).length <= (1 + excess) * assignment_bound(costs)


def test_charges_for_leaving_and_entering_change_no_tour():
    plain = truth.distances(families.square(300)).round()
    leaving, entering = np.random.default_rng(0).integers(10**8, size=(2, 300))
    charged = ct.solve_matrix(plain + leaving[:, None] + entering).length
    assert charged - leaving.sum() - entering.sum() <= 1.0005 * ct.solve_matrix(plain).length


@pytest.mark.parametrize("seed", range(4))
def test_repeated_stops_cost_what_their_places_do(seed):
    costs = families.repeated_stops(12, 25, seed)
    places = truth.shortest_by_subsets(costs[::25, ::25])
    assert ct.solve_matrix(costs, seed=seed).length == pytest.approx(places)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("directed", [False, True])
def test_a_planted_cycle_is_found(directed, seed):
    costs = families.planted_cycle(400, 1.0, directed, seed)
    tour = ct.solve_matrix(costs, seed=seed).tour
    assert np.isfinite(costs[tour, np.roll(tour, -1)]).all()


@pytest.mark.parametrize("seed", range(3))
def test_one_of_the_three_tours_of_a_petersen_graph_is_found(seed):
    assert ct.solve_matrix(families.petersen(), seed=seed).length == 66


def test_without_a_tour_the_error_names_cities():
    costs = families.planted_cycle(60, 3.0, True)
    costs[:, 17] = np.inf
    with pytest.raises(ValueError, match=r"\b17\b"):
        ct.solve_matrix(costs)


@pytest.mark.parametrize("n", [30_000, 101_000])
def test_large_regular_drawings_keep_no_stray_edges(n):
    # Between two hatch lines the pen must travel one unit.
    assert ct.solve_strokes(*families.cross_hatch(n), effort="fast").length < 1.02 * n
    # Stitches form about 2 √n chains, whose ends lie a unit apart.
    assert ct.solve_strokes(*families.stitches(n), effort="fast").length < 2.04 * n**0.5


@pytest.mark.parametrize("reversible", [True, False])
@pytest.mark.parametrize("family", [families.sunburst, families.cross_hatch, families.dashes])
def test_strokes_do_no_worse_than_in_their_simple_order(family, reversible):
    starts, ends = family(2_000)
    key = np.arctan2(*ends.T) if family is families.sunburst else starts[:, 0]
    order = np.arange(2_000) if family is families.cross_hatch else np.argsort(key)
    zigzag = np.zeros(2_000, bool)
    zigzag[order[1::2]] = reversible and family is not families.dashes
    result = ct.solve_strokes(starts, ends, reversible, effort="fast")
    assert result.length <= truth.travel(starts, ends, order, zigzag) * (1 + 1e-9)
