"""The command, as the wheel installs it."""

import claec_tsp as ct
import numpy as np
import pytest
from matplotlib.image import imread


@pytest.mark.parametrize("name", ["p.tsp", "p.csv", "p.npy", "p.tsp.gz"])
def test_generate_solve_check(command, tmp_path, name):
    command("generate", "clustered", 500, "--seed", 7, "-o", name)
    problem = ct.read(tmp_path / name)
    assert np.array_equal(problem.points, ct.generate("clustered", 500, seed=7))
    solved = command.json("solve", name, "-o", "t.npy", "--seed", 2, "--lower-bound")
    assert (solved["cities"], solved["stop_reason"]) == (500, "completed")
    assert np.array_equal(np.load(tmp_path / "t.npy"), ct.solve(problem, seed=2).tour)
    assert command.json("check", name, "t.npy")["length"] == solved["length"]
    assert command.json("bound", name)["lower_bound"] == solved["lower_bound"] <= solved["length"]


def test_standard_input_and_route_options(command):
    line = "x,y\n2,0\n0,0\n5,0\n1,0\n"
    assert command.json("solve", "-", "--start", 0, "--end", 3, stdin=line)["length"] == 9
    assert command.json("solve", "-", "--open", "--fixed-edge", "1,2", stdin=line)["length"] == 7
    assert command("solve", "-", "--quiet", stdin=line) == ("", "")


def test_strokes_round_trip(command, samples):
    problem = (samples / "strokes.csv", "--home", "0,0")
    solved = command.json("solve", *problem, "-o", "t.csv", "--plot", "t.svg")
    assert command.json("check", *problem, "t.csv")["length"] == solved["length"]
    assert command.json("solve", *problem, "--no-flip")["length"] > solved["length"]


def test_plot_draws_the_tour(command, write, tmp_path):
    write("0,0\n9,9\n9,0\n0,9\n", "p.csv")
    for tour, crosses_middle in (("0 2 1 3", False), ("0 1 2 3", True)):
        command("plot", "p.csv", write(tour), "-o", "t.png", "--size", 200)
        picture = imread(tmp_path / "t.png")[..., 0]
        assert picture.shape == (200, 200)
        assert (picture[98:102, 98:102].min() < 0.9) == crosses_middle


def test_a_failed_check_says_why(command, write):
    problem, tour = write("0,0\n9,9\n9,0\n", "p.csv"), write("TOUR_SECTION\n1\n2\n2\n-1\n")
    assert "city 2 stands twice" in command.json("check", problem, tour, status=1)["error"]


@pytest.mark.parametrize("output", ["no/such/t.tour", "t.txt", "p.csv"])
def test_a_bad_output_is_refused_before_solving(command, write, tmp_path, output):
    content = "".join(f"{x},{x * x % 97}\n" for x in range(50))
    write(content, "p.csv")
    assert command("solve", "p.csv", "-o", output, "--time-limit", 100_000, status=1)[1].startswith(
        "error: "
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


def test_exit_statuses(command):
    assert "missing.tsp" in command("solve", "missing.tsp", status=1)[1]
    assert "effort" in command("solve", "x", "--effort", "huge", status=2)[1]
    assert ct.__version__ in command("--version")[0]


def test_optimize(command):
    found = command.json("optimize", "onemax", "--bits", 60, "--cells", 8, "--generations", 400)
    assert (found["best"], found["evaluations"]) == (60, 3_200)
    assert command.json("optimize", "f3")["best"] == -30
    assert command.json("optimize", "f5")["best"] == pytest.approx(0.998, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.geojson", []), ("a.gpx", []), ("a.parquet", []), ("a.csv", ["--salesmen", 2])],
)
def test_a_route_that_cannot_be_read_again_says_which_can(name, options, command, samples):
    command("solve", samples / "deliveries.csv", *options, "-o", name)
    answer = command("check", samples / "deliveries.csv", name, *options, status=1)
    assert "read from .tour" in "".join(answer)
