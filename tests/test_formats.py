"""Dialects of the formats that we read, and formats that we do not."""

import gzip
import pickle

import claec_tsp as ct
import numpy as np
import pandas as pd
import polars as pl
import pytest
from claec_tsp import optimize, plots
from truth import tsplib

BOX = [(0, 0), (30, 40), (30, 0), (0, 40)]
PLAIN = tsplib(BOX)
HEAD = PLAIN[: PLAIN.index("1 0 0")]
PLACES = [(10.0, 20.0), (10.3, 20.4), (10.3, 20.0), (10.0, 20.4)]


@pytest.mark.parametrize(
    "content",
    [
        HEAD + "0 0 0\n1 30 40\n2 30 0\n3 0 40\n",
        HEAD + "1 30 40\n2 30 0\n0 0 0\n3 0 40\n",
        HEAD + "1 0 0 a\n2 30 40 New York\n3 30 0 c 3\n4 0 40 d\n",
        PLAIN.replace("EUC_2D", "EXACT_2D"),
        PLAIN.replace("EOF", "CLUSTER_MEMBERSHIP_SECTION\n1\n1\n"),
        PLAIN.replace("NODE_", "BEST_KNOWN: 140\nSALESMEN: 1\nAUTHOR: someone\nNODE_"),
        gzip.compress(PLAIN.encode()) + bytes(700),
    ],
    ids=lambda content: ascii(content[-30:]),
)
def test_dialects_of_tsplib(write, content):
    problem = ct.read(write(content))
    assert problem.points.tolist() == np.array(BOX).tolist()
    assert ct.solve(problem).length == 140


def test_long_doubles(tmp_path):
    points = np.array([[0, -1.5], [1e-300, 1 / 3], [1e99, 7]])
    np.save(tmp_path / "p.npy", points.astype(np.longdouble))
    assert np.array_equal(ct.read(tmp_path / "p.npy").points, points)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("coordinates", "{0}, {1}"),
        ("location", "({0},{1})"),
        ("lon_lat", "{1}, {0}"),
        ("geometry", "POINT ({1} {0})"),
    ],
)
def test_a_place_in_one_cell(write, tmp_path, name, cell):
    frame = pl.DataFrame({"name": list("ABCD"), name: [cell.format(*at) for at in PLACES]})
    files = [frame.write_csv(), frame.write_csv(separator=";"), frame.select(name).write_csv()]
    for problem in [ct.Problem(frame), *(ct.read(write(text)) for text in files)]:
        assert (problem.metric, problem.points.tolist()) == ("haversine", np.array(PLACES).tolist())
        result = ct.solve(problem)
        assert result.length == pytest.approx(154.28, abs=0.01)
        result.save(tmp_path / "t.csv")
        assert np.array_equal(ct.read_tour(tmp_path / "t.csv", problem), result.tour)


def test_two_columns_of_labels(write):
    rows = ["A,1 First St,0,5,9,4", "B,2 Elm St,5,0,3,8", "C,Quay,9,3,0,2", "D,Mill,4,8,2,0"]
    path = write("\n".join(["miles,,A,B,C,D", *rows]))
    for problem in (ct.read(path, kind="matrix"), ct.Problem.from_matrix(pd.read_csv(path))):
        assert ct.solve(problem).length == 14
        assert problem.to_frame()["name"].to_list() == list("ABCD")


def test_a_tour_in_one_column_under_any_header(write, command):
    cities = write("CityId,X,Y\n0,0,0\n1,30,40\n2,30,0\n3,0,40\n", "cities.csv")
    assert command.json("check", cities, write("Path\n0\n2\n1\n3\n0\n"))["length"] == 140


def test_equal_points_are_told_apart_by_their_other_cells(write, command, tmp_path):
    path = write("name,x,y\n=shop,0,0\nb,5,0\nhome,0,0\nd,0,5\n", "p.csv")
    route = ("--start", 2, "--end", 0)
    solved = command.json("solve", path, *route, "-o", "t.csv")
    assert command.json("check", path, "t.csv", *route)["length"] == solved["length"]
    tour = ct.read_tour(tmp_path / "t.csv", pd.read_csv(path), start=2, end=0)
    assert (tour[0], tour[-1]) == (2, 0)


def test_the_city_that_cannot_be_reached_is_named(write, command):
    path = write("0,5,9,inf\n5,0,3,inf\n9,3,0,inf\ninf,inf,inf,0\n")
    assert "city 3" in command("solve", path, "--matrix", status=1)[1]


def test_a_matrix_is_drawn_by_its_display_data(write, command, tmp_path):
    head = "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n"
    places = PLAIN[len(HEAD) :]
    path = write(f"{head}EDGE_WEIGHT_SECTION\n9 1 1 1 1 9\nDISPLAY_DATA_SECTION\n{places}")
    result = pickle.loads(pickle.dumps(ct.solve(ct.read(path))))
    assert result.outline.tolist() == [[0, 0], [30, 0], [30, 40], [0, 40], [0, 0]]
    command("solve", path, "--plot", "t.svg")
    assert (tmp_path / "t.svg").read_text().count("<circle") >= 4


def test_a_frame_of_intervals_pickles():
    frame = pd.DataFrame(BOX, columns=["x", "y"]).assign(zone=lambda at: pd.cut(at.x, [-1, 9, 99]))
    copy = pickle.loads(pickle.dumps(ct.solve(frame)))
    assert copy.to_frame()["zone"].to_list() == ["(-1, 9]", "(9, 99]", "(9, 99]", "(-1, 9]"]


def test_an_automaton_pickles_with_its_random_numbers():
    automaton = optimize.LearningAutomaton(3, 0.3)
    automaton.update(automaton.choose(), True)
    copy = pickle.loads(pickle.dumps(automaton))
    assert np.array_equal(copy.probabilities, automaton.probabilities)
    assert [copy.choose() for _ in range(30)] == [automaton.choose() for _ in range(30)]


def test_any_spelling_of_a_style_reaches_matplotlib():
    result = ct.solve(BOX)
    lines = plots.tour(result, linewidths=3, colors="red").collections[0]
    assert (lines.get_linewidth()[0], lines.get_color()[0].tolist()) == (3, [1, 0, 0, 1])
    assert plots.convergence(result, c="red").lines[0].get_color() == "red"


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('<?xml version="1.0"?>\n<svg>\n<path d="M 1 2 L 3 4"/>\n</svg>', "SVG"),
        ("; pen 1\nG21\nG0 X1.5 Y2\nG1 X3 Y4 F100\n", "G-code"),
        ("M48\nMETRIC\nT1C0.3\n%\nT1\nX0150Y0200\nM30\n", "drill"),
        ("PROBLEM_FILE = a.tsp\nRUNS = 1\n", "LKH"),
        ("IN;SP1;PU1,2;PD3,4;", "HP-GL"),
        ("%PDF-1.4\n1 0 obj\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "png"),
        ("Dear reader,\nthis is a letter.\n", "no format"),
    ],
)
def test_a_format_that_we_do_not_read_is_named(write, content, name):
    with pytest.raises(ValueError, match=name) as caught:
        ct.read(write(content))
    assert "--columns" not in str(caught.value)


def test_an_instance_on_each_line(write, command, tmp_path):
    line = "0.0 0.0 0.3 0.4 0.3 0.0 0.0 0.4 output 1 3 2 4 1\n"
    assert command.json("solve", write(line))["length"] == pytest.approx(1.4)
    path = write(line + "0 0 3 0 0 4 output 1 2 3 1\n")
    problem = pickle.loads(pickle.dumps(ct.read(path)))
    assert ct.solve_batch(problem).lengths == pytest.approx([1.4, 12])
    with pytest.raises(ValueError, match="2 instances"):
        ct.solve(problem)
    assert command.json("solve", path, "-o", "t.txt")["lengths"] == pytest.approx([1.4, 12])
    assert (tmp_path / "t.txt").read_text().splitlines()[1] == "0 0 3 0 0 4 output 1 2 3 1"


@pytest.mark.parametrize("labels", ["addr,name", "name,addr", "id,name", "name,id"])
def test_the_labels_that_match_the_header_name_the_rows(write, labels):
    cells = {"name": list("ABCD"), "addr": list("wxyz"), "id": [1, 2, 3, 4]}
    costs = {"C": [9, 3, 0, 2], "A": [0, 5, 9, 4], "B": [5, 0, 3, 8], "D": [4, 8, 2, 0]}
    frame = pd.DataFrame({name: cells[name] for name in labels.split(",")} | costs)
    assert ct.solve(ct.read(write(frame.to_csv(index=False)), kind="matrix")).length == 14
    assert ct.solve_matrix(frame).length == 14
    assert ct.solve_matrix(frame.set_index(labels.split(","))).length == 14


def test_text_that_looks_like_a_place_is_not_taken_for_one(write):
    rows = "".join(f'a,{x},{y},"1.5, 2.{x}"\n' for x, y in BOX)
    assert ct.solve(ct.read(write(rows))).length == 140
    with pytest.raises(ValueError, match="give the metric"):
        ct.read(write('id,xy\n1,"1.5, 2"\n2,"3.5, 4"\n'))
    assert ct.read(write('lonlat\n"1.5, 2"\n"3.5, 4"\n')).points.tolist() == [[2, 1.5], [4, 3.5]]


def test_a_tour_by_the_problems_own_ids(write, command):
    cities = write("CityId,X,Y\n10,0,0\n30,30,0\n20,30,40\n40,0,40\n", "cities.csv")
    assert command.json("check", cities, write("CityId\n10\n30\n20\n40\n"))["length"] == 140


def test_a_marker_in_32_bits():
    roads = np.array([[0, 5, -9999.9, 4], [5, 0, 3, 8], [-9999.9, 3, 0, 2], [4, 8, 2, 0]], "f4")
    assert ct.solve_matrix(roads, missing=-9999.9).length == 14
    with pytest.raises(ValueError, match="only negative entry"):
        ct.solve_matrix(roads, missing=-1)
