"""Files as people save them, and files that are broken."""

import gzip
import io
import pickle
import xml.etree.ElementTree as ET

import claec_tsp as ct
import numpy as np
import pandas as pd
import polars as pl
import pytest
from truth import tsplib

POINTS = [[1.5, 2], [-3, 4.25], [50, 6]]
CLEAN = "x,y\n1.5,2\n-3,4.25\n50,6\n"


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN[4:-1],
        CLEAN.replace("-", "\u2212"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " ").replace(".", ","),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN[:9].encode()) + gzip.compress(CLEAN[9:].encode()),
        "Survey of 2026, part 3\n\n" + CLEAN,
        "My cities\n" + CLEAN[4:],
        "sep=;\n" + CLEAN.replace(",", ";"),
        "# x y\n1.5 2\n# 7 7\n-3 4.25\n50 6\n",
        "3\n1.5 2\n-3 4.25\n50 6\n",
        "1 1.5 2\n2 -3 4.25\n3 50 6\n",
        ",0,1\n0,1.5,2\n1,-3,4.25\n2,50,6\n",
        '"x" "y"\n"1" 1.5 2\n"2" -3 4.25\n"3" 50 6\n',
        'Y (mm),Name,X (mm),weight\n2,"a, b",1.5,9\n4.25,"two\nlines",-3,9\n6,#3,50,9\n',
        "x,y,z_score,zIndex\n1.5,2,1,1\n-3,4.25,0,2\n50,6,2,3\n",
        "name,x,y\nTotal,1.5,2\nb,-3,4.25\nTotal,50,6\n",
        "id,east,north\n17,1.5,2\n4,-3,4.25\n9,50,6\n",
        "name,x,y\nKöln,1.5,2\nb,-3,4.25\nc,50,6\n".encode("cp1252"),
        npy(np.asfortranarray(POINTS)),
        npy(np.array(POINTS, ">f4")),
        tsplib(POINTS).lower().replace(": ", " : ").replace("\n", "\r\n\r\n"),
        "DIMENSION 3\nEDGE_WEIGHT_TYPE EUC_2D\nNODE_COORD_SECTION\n"
        " 003\t5e1 6\n1 1.5 2\n2 -3 4.25\n  EOF",
    ],
    ids=lambda content: ascii(content[:30]),
)
def test_every_way_of_saving_gives_the_same_points(write, content):
    assert ct.read(write(content)).points.tolist() == POINTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (b"PK\x03\x04\x00\x00", "neither text nor"),
        (CLEAN + "7,nan\n", 'line 5: column "y" is "nan"'),
        (CLEAN.replace("\n", "\r\n\r\n") + "7,\n", "line 9"),
        ("1,oops\n3,4\n5,6\n", "line 1"),
        ("x,y\n1,oops\n3,4\n5,6\n", "line 2"),
        ("name,x,y\nSuite 4,5,1,2\nb,3,4\n", "line 2 has 4 cells"),
        ('x,y,name\n1,2,a\n3,4,"b\n5,7,c\n', "line 3: a quote is never closed"),
        ("lat,lon\n52,4\n#N/A,#N/A\n53,5\n", "line 3"),
        ("name,x,y\na,1,2\n#3,oops,4\n", "line 3"),
        ("name,x,y,note\na,1,2,\nMain St, 12,3,4,\nc,5,7,\n", "line 3 has 5 cells"),
        ("name,x,y\na,1,2\nb,3,4\nTotal,4,6\n", "line 4.*totals"),
        ("0,1\n1.5,2.0\n3.5,1.0\n0.5,0.5\n", "line 1 may be a header"),
        ("name,lat,parcels\na,52,3\nb,53,1\n", "--columns"),
        ("szerokość,długość\n52.2,21.1\n", "give the metric"),
        ("flat,salon,px,py\n1,2,3,4\n", "--columns"),
        ("sales_east,sales_north,px,py\n1,2,3,4\n", "--columns"),
        ("x,y\n", "no rows"),
        ("4\n1 2\n3 4\n", "announces 4 rows"),
        ("7,1,2\n3,3,4\n9,5,6\n", "--columns"),
        ("x,y,lat,lon\n1,2,3,4\n", "both x/y and lat/lon"),
        ("pickup_lat,pickup_lon,drop_lat,drop_lon\n1,2,3,4\n", "--columns"),
        ("x\ty\n1,234\t5,678\n", "--decimal"),
        ("x;y\n1.234;5,5\n", "--decimal"),
        ("x;y\n1.200;900\n800;2.100\n", "line 2: the point may mark"),
        ("lat,lon\n1,2\n100,2\n", "line 3.*no latitude"),
        (tsplib(POINTS).replace("N: 3", "N: 4"), "line 9: the file ends after 3"),
        (tsplib(POINTS).replace("N: 3", "N: 2"), "line 8: more nodes"),
        (tsplib(POINTS).replace("N: 3", "N: 1999999999"), "ends after 3"),
        (tsplib(POINTS).replace("N: 3", "N: 99999999999999999999"), "line 3: DIMENSION"),
        (tsplib(POINTS)[:-7], "line 8: expected"),
        (tsplib(POINTS).replace("3 50", "1 50"), "line 8: node 1 stands twice"),
        (tsplib(POINTS).replace("50", "inf"), "line 8"),
        (tsplib(POINTS, "XRAY1"), "XRAY1 is not supported"),
        (tsplib(POINTS).replace(": TSP", ": CVRP"), "CVRP is not supported"),
        ("DIMENSION: 900000\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_SECTION\n1", "at most 32000"),
        (npy(np.zeros((9, 2)))[:-8], "not a whole .npy"),
        (
            npy(np.zeros((9, 2))).replace(b"(9, 2), }" + b" " * 12, b"(9000000000000, 2), }"),
            "GB of memory",
        ),
        (npy(np.zeros((9, 4))), "shape"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_broken_or_ambiguous_file_names_the_cause(write, content, message):
    with pytest.raises(ValueError, match=message):
        ct.read(write(content))


@pytest.mark.parametrize("header", ["GPSLongitude,GPSLatitude", "INTPTLONG,INTPTLAT", "lng,Lat"])
def test_names_of_latitude_and_longitude(write, header):
    problem = ct.read(write(f"{header}\n4.9,52.4\n"))
    assert (problem.metric, problem.points.tolist()) == ("haversine", [[52.4, 4.9]])


@pytest.mark.parametrize(
    "content",
    [
        ",10,20\n10,,5\n20,5,\n",
        "-,10,20\n10,-,5\n20,5,-\n",
        ",b,a,c\na,10,0,20\nb,0,10,5\nc,5,20,0\n",
        ",2,1,3\n1,10,0,20\n2,0,10,5\n3,5,20,0\n",
        "0,1,2\n0,10,20\n10,0,5\n20,5,0\n",
        "0\n10 0\n20 5 0\n",
        ",a,b,c\na,,10,20\nb,,,5\nc,,,\n",
        ",a,b\nb,10,\nc,20,5\n",
        ",b,c\na,10,20\nb,,5\n",
        ",B,A,C\na,10,0,20\nb,0,10,5\nc,5,20,0\n",
        "a 0\nb 10 0\nc 20 5 0\n",
        "a,b,c\n0,10,20\n10,0,5\n20,5,0\n",
    ],
)
def test_symmetric_matrix_tables(write, content):
    assert ct.read(write(content), kind="matrix").distances.tolist() == [
        [0, 10, 20],
        [10, 0, 5],
        [20, 5, 0],
    ]


@pytest.mark.parametrize("padded", [True, False])
def test_a_lower_triangle_beyond_the_sampled_rows(write, padded):
    lower = np.tril(np.random.default_rng(0).integers(1, 99, (250, 250)), -1)
    rows = [
        ",".join(map(str, row[: at + 1])) + "," * (249 - at) * padded
        for at, row in enumerate(lower)
    ]
    read = ct.read(write("\n".join(rows)), kind="matrix")
    assert np.array_equal(read.distances, lower + lower.T)


@pytest.mark.parametrize("content", [",a,b,c\na,0,,\nb,10,0,\nc,20,5,0\n", ",a,b\nb,10,\nc,20,5\n"])
def test_a_frame_of_a_triangle_reads_as_its_file_does(write, content):
    path = write(content)
    for frame in (pd.read_csv(path, index_col=0), pl.read_csv(path)):
        problem = ct.Problem.from_matrix(frame)
        assert problem.distances.tolist() == [[0, 10, 20], [10, 0, 5], [20, 5, 0]]
        assert problem.to_frame()["name"].to_list() == ["a", "b", "c"]


def test_a_misspelt_name_is_refused_only_where_the_orders_differ(write):
    with pytest.raises(ValueError, match='no column is called "Oslo"'):
        ct.read(write(",Olso,b,c\nc,2,3,0\nb,1,0,3\nOslo,0,1,2\n"), kind="matrix")
    assert len(ct.read(write(",Olso,b,c\nOslo,0,1,2\nb,1,0,3\nc,2,3,0\n"), kind="matrix")) == 3


def test_the_tour_of_a_matrix_as_r_writes_it(write):
    path = write('"name","id"\n"b",1\n"a 1 2",0\n"c",2\n')
    assert ct.read_tour(path, ct.Problem.from_matrix(np.ones((3, 3)))).tolist() == [1, 0, 2]


def test_rows_keep_their_names_under_numbered_columns(write):
    problem = ct.read(write(",0,1,2\nA,0,5,7\nB,5,0,9\nC,7,9,0\n"), kind="matrix")
    assert problem.to_frame()["name"].to_list() == ["A", "B", "C"]


@pytest.mark.parametrize("header", ["x,y,z", "pos_x,pos_y,pos_z", "X (mm),Y (mm),Z (mm)"])
def test_names_of_three_axes(write, header):
    assert ct.read(write(f"{header}\n1,2,3\n")).points.tolist() == [[1, 2, 3]]


def test_x_is_never_taken_for_a_latitude(write):
    with pytest.raises(ValueError, match="which is the latitude"):
        ct.solve(ct.read(write(CLEAN)), metric="haversine")


def test_text_survives_a_frame_and_a_pickle(write, tmp_path):
    text = "zip;phone;part;x;y\nE1;+4420;1.10;0;0.5\nE14;+4421;2E5;1;0\n"
    result = pickle.loads(pickle.dumps(ct.solve(ct.read(write(text)))))
    assert result.problem.to_frame().row(1) == ("E14", "+4421", "2E5", 1, 0.0)
    result.save(tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == text


def test_a_guarded_header_reads_back(write, tmp_path):
    problem = ct.read(write(CLEAN.replace("x,y", "@a,@b")), columns=["@a", "@b"])
    ct.solve(problem).save(tmp_path / "t.csv")
    assert ct.read_tour(tmp_path / "t.csv", problem).tolist() == [0, 1, 2]


def test_a_tour_never_replaces_its_problem(write):
    path = write(npy(np.array(POINTS)), "p.npy")
    with pytest.raises(ValueError, match="replace the problem"):
        ct.solve(ct.read(path)).save(path)
    with pytest.raises(ValueError, match="replace the problem"):
        ct.solve(ct.read(path), checkpoint=path)
    assert np.load(path).tolist() == POINTS


def test_a_path_that_ends_at_the_last_city_keeps_its_count_apart(write):
    tour = ct.read_tour(write("4\n1 2 3 4\n"), np.zeros((4, 2)), closed=False)
    assert tour.tolist() == [0, 1, 2, 3]


def test_a_csv_tour_tells_equal_points_apart(tmp_path):
    points = [[0, 0], [5, 0], [0, 0], [0, 5], [5, 5]]
    result = ct.solve(points, start=2)
    result.save(tmp_path / "t.csv")
    assert np.array_equal(ct.read_tour(tmp_path / "t.csv", points), result.tour)


def test_options_settle_what_is_ambiguous(write):
    assert ct.read(write("7,1,2\n3,3,4\n"), columns=[2, 1]).points.tolist() == [[2, 1], [4, 3]]
    assert ct.read(write("x\ty\n1,234\t5,678\n"), decimal=".").points.tolist() == [[1234, 5678]]
    both = ct.read(write("x,y,LNG,Lat\n1,2,3,4\n"), metric="haversine")
    assert both.points.tolist() == [[4, 3]]


@pytest.mark.parametrize(
    "content",
    [
        "0,1,2\n3,0,4\ninf,5,0\n",
        ",a,b,c\na,,1,2\nb,3,,4\nc,inf,5,\n",
        ",0,1,2\n0,0,1,2\n1,3,0,4\n2,inf,5,0\n",
        "Minutes\n\nto;a;b;c\na;0;1;2\nb;3;0;4\nc;Inf;5;0\n",
        ",1,2,3\n1,0,1,2\n2,3,0,4\n3,inf,5,0\n",
    ],
)
def test_matrix_tables(write, content):
    assert ct.read(write(content), kind="matrix").distances.tolist() == [
        [0, 1, 2],
        [3, 0, 4],
        [np.inf, 5, 0],
    ]


@pytest.mark.parametrize(
    ("metric", "points", "distance"),
    [
        ("EUC_3D", [(0, 0, 0), (1, 2, 2.4)], 3),
        ("MAN_2D", [(0, 0), (1.3, 2.3)], 4),
        ("MAN_3D", [(0, 0, 0), (1, 2, 3)], 6),
        ("MAX_2D", [(0, 0), (1, 2.5)], 3),
        ("MAX_3D", [(0, 0, 0), (1, 2, -7)], 7),
        ("CEIL_2D", [(0, 0), (1, 1)], 2),
        ("ATT", [(0, 0), (0, 10)], 4),
        ("GEOM", [(0, 0), (0, 1)], 111_324),
    ],
)
def test_tsplib_metrics(write, metric, points, distance):
    assert ct.solve(ct.read(write(tsplib(points, metric)))).length == 2 * distance


@pytest.mark.parametrize("ending", [".tour", ".csv", ".npy", ".cyc", ".edg", ".TOUR.gz"])
@pytest.mark.parametrize(
    ("name", "kind"), [("board.tsp", None), ("deliveries.csv", None), ("minutes.csv", "matrix")]
)
@pytest.mark.parametrize("closed", [True, False])
def test_every_tour_format_reads_back(samples, tmp_path, name, kind, ending, closed):
    problem = ct.read(samples / name, kind=kind)
    result = ct.solve(problem, closed=closed, effort="fast")
    result.save(tmp_path / f"t{ending}")
    assert np.array_equal(
        ct.read_tour(tmp_path / f"t{ending}", problem, closed=closed), result.tour
    )


@pytest.mark.parametrize(
    "content",
    [
        "4\n0 2 1\n3\n",
        "4 4\n0 2 9\n3 0 9\n1 3 9\n1 2 9\n",
        "1\n3\n2\n4\n",
        "[0, 2, 1, 3]",
        "[\n  0,\n  2,\n  1,\n  3\n]\n",
        'Round 1\n"ID"\n0\n2\n1\n3\n',
        "id\n0\n2\n1\n3\n",
        "0,2,1,3,0",
        "TOUR_SECTION\n1 3\n2 4 -1\n-1\nEOF",
    ],
)
def test_tours_from_other_programs(write, content):
    assert ct.read_tour(write(content), np.zeros((4, 2))).tolist() == [0, 2, 1, 3]


def test_csv_output_keeps_every_column_and_its_text(write, tmp_path):
    rows = ['007;0,0;0;"a;b"', "=1+1;1,0;1;-5", "Köln;1;0;", "d;0;1;@x"]
    ct.solve(ct.read(write("\n".join(["Title", "zip;x;y;note", *rows])))).save(tmp_path / "t.csv")
    expected = ["zip;x;y;note", rows[0], rows[2], "'" + rows[1], "d;0;1;'@x"]
    assert (tmp_path / "t.csv").read_text(encoding="utf-8").splitlines() == expected


def test_a_name_stays_text_in_svg(write, tmp_path):
    name = '</title><script>&"'
    ct.solve(ct.read(write(tsplib(POINTS).replace("NAME: t", f"NAME: {name}")))).save(
        tmp_path / "t.svg"
    )
    assert ET.parse(tmp_path / "t.svg").find("{*}title").text == name


def test_flips_are_never_dropped(samples, tmp_path):
    with pytest.raises(ValueError, match="flipped"):
        ct.solve(ct.read(samples / "strokes.csv")).save(tmp_path / "t.npy")


@pytest.mark.parametrize("name", ["t.csv", "checkpoint.tour"])
def test_flips_come_back_from_a_file(samples, tmp_path, name):
    problem, path = ct.read(samples / "strokes.csv"), tmp_path / name
    result = ct.solve(problem, checkpoint=tmp_path / "checkpoint.tour")
    result.save(tmp_path / "t.csv")
    tour, flipped = ct.read_tour(path, problem), ct.read_flips(path, problem)
    assert ct.tour_length(problem, tour, flipped=flipped) == pytest.approx(result.length)


STROKES = "x1,y1,x2,y2\n0,0,10,0\n0,1,10,1\n0,2,10,2\n"


@pytest.mark.parametrize(
    ("ends", "flips"),
    [
        ([", flipped,pen", ", TRUE,1", ", false,1", ", false,1"], [True, False, False]),
        ([",flipped,", ",0,", ",0,", ",1,"], [False, False, True]),
        (["", "", "", ""], [False, True, False]),
    ],
)
def test_flips_of_an_edited_tour(write, ends, flips):
    problem = ct.Problem(pl.read_csv(write(STROKES)))
    edited = "".join(f"{row}{end}\n" for row, end in zip(STROKES.split(), ends, strict=True))
    assert ct.read_flips(write(edited), problem).tolist() == flips
