import claec_tsp as ct
import numpy as np
import polars as pl
import pytest
from claec_tsp import analytics, plots
from matplotlib.figure import Figure

SQUARE = [(0, 0), (3, 4), (3, 0), (0, 4)]


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def runs():
    def rival(_, seed):
        return {"length": 14 + 7 * seed, "seconds": 2.0 + seed}

    return analytics.run({"square": SQUARE}, {"ours": {}, "rival": rival}, seeds=2)


def test_runs_are_summarised(runs, tmp_path):
    assert runs["gap"].to_list() == [0, 0, 0, 0.5]
    rival = analytics.summarise(runs).row(1, named=True)
    assert (rival["gap"], rival["gap_worst"], rival["seconds"]) == (0.25, 0.5, 2.5)
    assert analytics.time_to_target(runs, 0.1).row(1) == ("square", "rival", 0.5, 2.0)
    analytics.save(runs, tmp_path / "runs.parquet")
    assert pl.read_parquet(tmp_path / "runs.parquet").equals(runs)


def test_gaps_are_over_the_best_known(samples):
    runs = analytics.run([samples / "board.tsp"], best_known={"board": 5_000})
    assert runs["gap"][0] == pytest.approx(runs["length"][0] / 5_000 - 1)


def test_edge_and_cluster_statistics():
    result = ct.solve(SQUARE)
    assert analytics.edge_statistics(result).select("edges", "mean", "min", "max").row(0) == (
        4,
        3.5,
        3,
        4,
    )
    table = analytics.cluster_statistics(result, np.array([0, 1, 0, 1]))
    assert table.rows() == [(0, 2, 1.5, 0, 7, 1), (1, 2, 1.5, 4, 7, 1)]


def test_clusters_are_compact_and_vigilance_makes_more():
    points = ct.generate("uniform", 20_000)
    labels = analytics.clusters(points, size=1_000)
    assert np.bincount(labels).max() <= 1_450
    assert max(np.ptp(points[labels == label], axis=0).max() for label in set(labels)) < 450_000
    assert (
        analytics.clusters(points, vigilance=0.95).max()
        > 5 * analytics.clusters(points, vigilance=0.8).max()
    )


def test_the_tour_is_drawn(ax):
    assert ct.solve(SQUARE).plot(ax) is ax
    assert ax.collections[0].get_segments()[0].tolist() == [[0, 0], [3, 0], [3, 4], [0, 4], [0, 0]]


def test_zoom_draws_only_its_window(ax):
    plots.tour(ct.solve(ct.generate("uniform", 20_000), effort="fast"), ax, zoom=(0, 1e5, 0, 1e5))
    assert ax.get_xlim() == (0, 1e5)
    assert 150 < len(ax.collections[1].get_offsets()) < 300


def test_the_other_plots_draw_their_data(runs):
    axes = Figure().subplots(3)
    result = ct.solve(ct.generate("clustered", 2_000))
    assert (
        sum(len(line.get_xdata()) for line in plots.clusters(result.problem, axes[0]).lines)
        == 2_000
    )
    assert plots.convergence(result, axes[1]).lines[0].get_ydata()[-1] == result.length
    assert plots.gap_against_time(runs, axes[2]).lines[1].get_xydata().tolist() == [[2.5, 25]]


def test_a_notebook_shows_a_thumbnail(write):
    page = ct.solve(ct.read(write("0,0\n1,1\n", "a&b.csv")))._repr_html_()
    assert "data:image/png;base64,iVBOR" in page
    assert "a&amp;b" in page
