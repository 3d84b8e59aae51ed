"""Contours, the plug-in for vpype, and a home for points."""

import itertools
import xml.etree.ElementTree as ET

import claec_tsp as ct
import numpy as np
import pytest
from truth import brute_force, distances


def circles(count, seed=0, radius=0.2, vertices=40):
    rng, turn = np.random.default_rng(seed), np.exp(2j * np.pi * np.arange(vertices) / vertices)
    rings = (
        rng.random((count, 1))
        + 1j * rng.random((count, 1))
        + radius * rng.random((count, 1)) * turn
    )
    return [np.append(ring, ring[0]) for ring in rings]


def travel(lines, home=None, closed=False):
    ends = [(line[0], line[-1]) for line in lines]
    ends = ends if home is None else [(complex(*home),) * 2, *ends]
    return sum(abs(a[1] - b[0]) for a, b in itertools.pairwise(ends + ends[:1] * closed))


def segments(line):
    return sorted(sorted((z.real, z.imag) for z in pair) for pair in itertools.pairwise(line))


@pytest.mark.parametrize(
    "options", [{}, {"home": (2, 2)}, {"closed": True}, {"reversible": False}, {"time_limit": 0}]
)
def test_contours_keep_their_shapes_and_their_travel_is_as_reported(options):
    lines = [*circles(60), *(ring[:9] for ring in circles(30, seed=1)), np.array([0.5j])]
    found = ct.solve_contours(lines, **options)
    assert [segments(line) for line in found.contours] == [segments(lines[at]) for at in found.tour]
    assert found.length == pytest.approx(
        travel(found.contours, options.get("home"), "closed" in options)
    )
    assert not found.flipped[: 60 if "reversible" not in options else None].any()
    assert not found.entries[60:].any()


@pytest.mark.parametrize("closed", [False, True])
def test_a_few_contours_come_near_the_best_order_and_entries(closed):
    for seed in range(8):
        rings = circles(4, seed, vertices=5)
        choices = (
            itertools.product(*(ring[:-1] for ring in order))
            for order in itertools.permutations(rings)
        )
        routes = np.array([stops + stops[:closed] for stops in itertools.chain(*choices)])
        best = np.abs(np.diff(routes)).sum(axis=1).min()
        assert best - 1e-9 <= ct.solve_contours(rings, closed=closed).length <= 1.01 * best


def test_two_contours_meet_at_the_vertex_that_they_share():
    one = [(0, 8), (11, 9), (8, 6), (1, 7), (0, 8)]
    other = [(2, 11), (8, 6), (0, 10), (9, 0), (0, 3), (2, 11)]
    assert ct.solve_contours([one, other]).length == 0


@pytest.mark.parametrize("home", [(0, 0), (-150, 200)])
def test_nested_contours_are_entered_in_a_row(home):
    rng, turn = np.random.default_rng(0), np.exp(2j * np.pi * np.arange(60) / 60)
    rings = [radius * np.roll(turn, rng.integers(60)) for radius in rng.permutation(200) + 1]
    found = ct.solve_contours([np.append(ring, ring[0]) for ring in rings], home=home)
    # Either home lies next to a ring at one end, and each other ring is 1 further.
    least = 199 + (1 if home == (0, 0) else 50)
    assert least - 1e-9 <= found.length <= 1.01 * least


def test_choosing_entries_beats_fixed_ones():
    rings = circles(200)
    starts = [(ring[0].real, ring[0].imag) for ring in rings]
    assert ct.solve_contours(rings).length < 0.5 * ct.solve(starts, closed=False).length


def test_no_contours_and_bad_ones():
    assert ct.solve_contours([]).contours == []
    assert ct.solve_contours(circles(1)).length == 0
    for lines, message in (
        ([np.empty((0, 2))], "no vertices"),
        ([[(0, np.nan)]], "finite"),
        ([[(0, 0), (1,)]], r"contours\[0\]: row 1"),
    ):
        with pytest.raises(ValueError, match=message):
            ct.solve_contours(lines)


def test_tspsort_keeps_layers_and_beats_linesort():
    vpype_cli = pytest.importorskip("vpype_cli")
    drawing = "random -l 1 -n 150 name sky color red random -l 2 -n 80 circle -l 2 5 5 3"
    sorts = ["", "linesort --two-opt", "tspsort"]
    plain, theirs, ours = (
        vpype_cli.execute(f"{drawing} {sort}", global_opt="--seed 1") for sort in sorts
    )
    for layer, lines in ours.layers.items():
        assert lines.metadata == plain.layers[layer].metadata
        assert sorted(map(segments, lines)) == sorted(map(segments, plain.layers[layer]))
    assert ours.pen_up_length() < theirs.pen_up_length()


@pytest.mark.parametrize("cities", [1, 2, 3, 7])
@pytest.mark.parametrize("closed", [True, False])
def test_a_home_for_points_is_one_more_city(cities, closed):
    points = np.random.default_rng(cities).random((cities + 1, 2))
    best = brute_force(distances(points), closed, start=0)
    for options in {}, {"exact": True}:
        assert ct.solve(
            points[1:], home=points[0], closed=closed, **options
        ).length == pytest.approx(best)


@pytest.mark.parametrize("cities", [60, 3_000, 60_000])
def test_a_home_costs_no_more_than_a_start(cities):
    points = np.r_[[(-1e5, -1e5)], ct.generate("uniform", cities)]
    at_home = ct.solve(points[1:], home=points[0], closed=False, effort="fast")
    assert at_home.length == pytest.approx(
        ct.tour_length(points, [0, *at_home.tour + 1], closed=False)
    )
    assert at_home.length < 1.01 * ct.solve(points, start=0, closed=False, effort="fast").length


def texts(path):
    return [text.text for text in ET.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_pictures_explain_themselves(samples, tmp_path):
    route = ct.solve(ct.read(samples / "deliveries.csv"))
    route.save(tmp_path / "round.svg")
    *numbers, caption, key = texts(tmp_path / "round.svg")
    assert numbers == [str(stop + 1) for stop in range(len(route.tour))]
    assert (caption[-3:], key) == (" km", "start")
    drawing = ct.solve(ct.read(samples / "strokes.csv"))
    drawing.save(tmp_path / "drawing.svg")
    assert texts(tmp_path / "drawing.svg")[1:3] == ["pen down", "pen up"]
    assert {text.get_text() for text in drawing.plot().get_legend().get_texts()} == {
        "pen down",
        "pen up",
    }


def test_a_picture_of_contours_shows_their_lines():
    travel, ink = ct.solve_contours(circles(5)).plot().collections
    assert (travel.get_label(), len(ink.get_paths()[0].vertices) > 5 * 40) == ("pen up", True)
