"""Against published optima, tours and bounds."""

import claec_tsp as ct
import numpy as np
import pytest


def test_every_published_tour_has_its_published_length(datasets, best_known):
    tours = list(datasets.glob("*/*.opt.tour"))
    assert len(tours) >= 36
    for path in tours:
        name = path.name.removesuffix(".opt.tour")
        problem = ct.read(path.with_name(f"{name}.tsp"))
        assert ct.tour_length(problem, ct.read_tour(path, problem)) == int(
            best_known[name]["best_known"]
        ), name


def test_all_of_tsplib_solves_and_is_bounded(datasets, best_known):
    paths = [*datasets.glob("tsplib/*.tsp"), *datasets.glob("atsp/*.atsp")]
    assert len(paths) == 130
    gaps = []
    for path in paths:
        known, problem = best_known[path.stem], ct.read(path)
        optimum, result = int(known["best_known"]), ct.solve(problem, lower_bound=True)
        assert ct.tour_length(problem, result.tour) == result.length
        assert result.lower_bound <= optimum <= result.length <= 1.005 * optimum, path.stem
        # The published bounds are rounded to one decimal.
        assert result.lower_bound <= float(known["held_karp"] or optimum) + 0.05, path.stem
        gaps.append(result.length / optimum - 1)
    assert np.mean(gaps) < 0.0005


@pytest.mark.parametrize(("name", "within"), [("E100k.0", 0.0015), ("C100k.0", 0.015)])
def test_the_bound_is_near_held_karp(datasets, best_known, name, within):
    share = ct.lower_bound(ct.read(datasets / "dimacs" / f"{name}.tsp")) / float(
        best_known[name]["held_karp"]
    )
    assert 1 - within < share <= 1


@pytest.mark.parametrize(("letter", "kind"), [("E", "uniform"), ("C", "clustered")])
@pytest.mark.parametrize(("size", "n"), [("1k", 1_000), ("31k", 31_623), ("100k", 100_000)])
def test_the_generators_match_dimacs(datasets, letter, kind, size, n):
    assert np.array_equal(
        ct.generate(kind, n, seed=n), ct.read(datasets / "dimacs" / f"{letter}{size}.0.tsp").points
    )
