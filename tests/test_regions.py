"""Huge instances in small: regions of a few thousand cities, and arrays that are mapped."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import claec_tsp as ct
import numpy as np
import pytest
from truth import crossings, is_permutation

POINTS = ct.generate("uniform", 24_000, seed=3)
SMALL = {"effort": "fast", "region_size": 3_000}
rng = np.random.default_rng(0)


def measured(points, tour, closed=True):
    corners = np.asarray(points, float)[np.append(tour, tour[0]) if closed else tour]
    return np.linalg.norm(np.diff(corners, axis=0), axis=1).sum()


SHAPES = {
    "uniform": POINTS,
    "clustered": ct.generate("clustered", 24_000),
    "space": rng.random((24_000, 3)),
    "lattice": np.indices((150, 160)).reshape(2, -1).T,
    "line": np.c_[rng.random(24_000), np.zeros(24_000)],
    "heaps": rng.random((40, 2)).repeat(600, axis=0),
    "one heap and a few": np.r_[np.zeros((24_000, 2)), rng.random((3, 2))],
    "one point": np.ones((24_000, 2)),
    "tiny": POINTS * 1e-170,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_regions_cost_little_on_any_shape(shape):
    points = SHAPES[shape]
    result, whole = ct.solve(points, **SMALL), ct.solve(points, effort="fast")
    assert is_permutation(result.tour, len(points))
    assert result.tour[0] == 0
    assert result.tour[1] < result.tour[-1]
    assert result.length == ct.tour_length(points, result.tour)
    assert result.length <= 1.012 * whole.length


@pytest.mark.parametrize(
    "route",
    [
        {"closed": False},
        {"start": 77},
        {"start": 5, "end": 9},
        {"end": 9},
        {"fixed_edges": [(3, 4), (4, 20_000), (8, 1)]},
        {"start": 3, "closed": False, "fixed_edges": [(3, 4), (8, 1)]},
        {"metric": "manhattan"},
    ],
    ids=str,
)
@pytest.mark.parametrize("limit", [None, 0])
def test_every_route_is_kept_even_without_time(route, limit):
    result = ct.solve(POINTS, **SMALL, **route, time_limit=limit)
    assert result.length == ct.tour_length(POINTS, result.tour, **route)
    assert result.tour[0] == route.get("start", result.tour[0])
    whole = ct.solve(POINTS, effort="fast", **route)
    assert result.length < (1.012 if limit is None else 1.6) * whole.length


def test_regions_on_the_globe():
    places = np.c_[
        np.degrees(np.arcsin(rng.uniform(-1, 1, 24_000))), rng.uniform(-180, 180, 24_000)
    ]
    result, whole = (
        ct.solve(places, metric="haversine", **how) for how in (SMALL, {"effort": "fast"})
    )
    assert result.length < 1.012 * whole.length


def test_progress_tells_true_lengths_and_no_edges_cross():
    seen, points = [], POINTS[:4_000]
    result = ct.solve(points, effort="fast", region_size=1_000, callback=seen.append)
    assert crossings(points, result.tour) == 0
    lengths = [row.length for row in seen if not np.isnan(row.length)]
    assert lengths == sorted(lengths, reverse=True)
    assert lengths[-1] == pytest.approx(result.length, rel=1e-3)
    assert result.history["phase"].to_list()[:3] == ["start", "regions", "join"]
    first = ct.solve(points, region_size=1_000, callback=lambda row: row.round == 0 < row.length)
    assert first.length == pytest.approx(lengths[0], rel=1e-12)


class Recording(ThreadPoolExecutor):
    """Keeps each job's size, and fails from some job on."""

    def __init__(self, most=None):
        super().__init__(1)
        self.sizes, self.most = [], most

    def submit(self, work, job):
        if len(self.sizes) == self.most:
            raise ConnectionError("the cluster is gone")
        self.sizes.append(len(job))
        return super().submit(work, job)


def test_the_tour_is_the_same_anywhere_and_single_floats_travel_as_such():
    local, executor = ct.solve(POINTS, **SMALL, threads=1).tour, Recording()
    assert np.array_equal(ct.solve(POINTS, **SMALL, threads=3).tour, local)
    remote = ct.solve(POINTS.astype(np.float32), **SMALL, executor=executor)
    assert np.array_equal(remote.tour, local)
    assert 8 * len(POINTS) < sum(executor.sizes[:8]) < 8.1 * len(POINTS)


@pytest.mark.parametrize("route", [{}, {"start": 5, "end": 9}], ids=str)
def test_a_resumed_run_keeps_its_finished_regions(tmp_path, route):
    saved, options = tmp_path / "best.npy", {"region_size": 3_000, **route}
    with pytest.raises(ct.ExecutorError) as caught:
        ct.solve(POINTS, **options, executor=Recording(7), max_in_flight=1, checkpoint=saved)
    assert np.array_equal(np.load(saved), caught.value.result.tour)

    def stop_before_mending(row):
        return row.phase == "regions" and row.done >= 0.92

    # With another seed, any region that was solved again would change.
    resumed = ct.solve(POINTS, **options, seed=1, initial=saved, callback=stop_before_mending)
    before, after = (
        {frozenset(edge) for edge in itertools.pairwise(tour)}
        for tour in (np.load(saved), resumed.tour)
    )
    assert len(before - after) < len(POINTS) / 8 * 0.6
    assert len(before - after) > len(POINTS) / 8 * 0.2
    again = ct.solve(POINTS, **options, initial=saved, effort="fast", seed=2)
    assert again.length < 0.997 * ct.solve(POINTS, **SMALL, **route).length


def test_any_other_initial_tour_is_improved_everywhere():
    start = ct.solve(POINTS, effort="fast")
    assert ct.solve(POINTS, region_size=3_000, initial=start).length < 0.998 * start.length


def test_a_large_array_is_mapped_and_a_small_one_copied(tmp_path, command):
    command("generate", "uniform", 8_400_000, "--dtype", "float32", "-o", "large.npy")
    large = np.load(tmp_path / "large.npy", mmap_mode="r+")
    assert np.array_equal(large[:1000], ct.generate("uniform", 1000))
    np.save(tmp_path / "small.npy", large[:1000])
    small = np.load(tmp_path / "small.npy", mmap_mode="r+")
    for array, is_mapped in (large, True), (small, False):
        problems, tour = [ct.Problem(array), ct.read(array.filename)], np.arange(len(array))
        before = measured(array, tour)
        array[5] = 1e8
        expected = measured(array, tour) if is_mapped else before
        assert [ct.tour_length(one, tour) for one in problems] == pytest.approx(
            [expected] * 2, 1e-12
        )


def test_a_crowd_is_drawn_in_colour_with_an_inset(tmp_path):
    from matplotlib.image import imread

    result = ct.solve(ct.generate("uniform", 400_000), time_limit=0)
    result.save(tmp_path / "crowd.png")
    pixels = imread(tmp_path / "crowd.png")[::20, ::20, :3].reshape(-1, 3)
    assert len(np.unique(pixels[np.ptp(pixels, axis=1) > 0.3].argmax(axis=1))) == 3
    assert len(result.plot().child_axes) == 1
