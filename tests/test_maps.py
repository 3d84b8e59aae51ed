"""Workbooks, Parquet, maps and routers' answers. Independent libraries write and read them."""

import datetime
import json
import pickle

import claec_tsp as ct
import geopandas
import gpxpy
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow.parquet
import pytest
from truth import brute_force

STOPS = pd.DataFrame(
    {
        "id": [101, 102, 103, 104, 105, 106],
        "name": ["Bakery; Bar", "=SUM(A1)", "Depot", '<b>"Café" & Co</b>', "1,2", "School"],
        "code": ["123", "456", "789", "12", "34", "56"],
        "lat": [52.37, 52.39, 52.0, 52.345, 52.36, 52.41],
        "lon": [4.89, 4.95, 4.0, 4.875, 4.83, 4.86],
    }
)
EXPECTED = ct.solve(STOPS, start=2)
PLACES = geopandas.GeoDataFrame(
    STOPS[["id", "name", "code"]], geometry=geopandas.points_from_xy(STOPS.lon, STOPS.lat), crs=4326
)


def workbook(path, sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    book.save(path)
    return path


ROWS = [list(STOPS.columns), *STOPS.to_numpy().tolist()]


def write_gpx(path):
    file = gpxpy.gpx.GPX()
    file.waypoints = [
        gpxpy.gpx.GPXWaypoint(row.lat, row.lon, name=row.name) for row in STOPS.itertuples()
    ]
    path.write_text(file.to_xml())


WRITERS = {
    "xlsx": lambda path: workbook(
        path, {"Notes": [["Hello"]], "Stops": [["Monday"], [], *([None, *row] for row in ROWS)]}
    ),
    "parquet": lambda path: STOPS.to_parquet(path),
    "geojson": lambda path: PLACES.to_file(path),
    "gpx": write_gpx,
    "geo.parquet": lambda path: PLACES.to_crs(4258).to_parquet(path),
}


def own_fields(path):
    if path.suffix == ".gpx":
        points = gpxpy.parse(path.read_text()).waypoints
        facts = [dict(fact.split(": ") for fact in point.comment.split("; ")) for point in points]
        rows = [{"name": p.name, "lat": p.latitude, "lon": p.longitude} for p in points]
        return pd.DataFrame(rows).join(pd.DataFrame(facts).astype(float))
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pandas()
    points = geopandas.read_file(path).loc[lambda shapes: shapes.geom_type == "Point"]
    return points.assign(lat=points.geometry.y, lon=points.geometry.x)


@pytest.mark.parametrize("out", ["geojson", "gpx", "parquet"])
@pytest.mark.parametrize("source", WRITERS)
def test_any_format_in_and_any_out(tmp_path, command, source, out):
    WRITERS[source](path := tmp_path / f"stops.{source}")
    command("solve", path, "--start", "depot", "-o", f"command.{out}")
    pickle.loads(pickle.dumps(ct.solve(ct.read(path), start="Depot"))).save(
        tmp_path / f"python.{out}"
    )
    for found in own_fields(tmp_path / f"command.{out}"), own_fields(tmp_path / f"python.{out}"):
        for column in ["name", "lat", "lon"] + ["code", "id"] * ("gpx" not in (source, out)):
            assert found[column].tolist() == STOPS[column][EXPECTED.tour].tolist()
        assert found["stop"].tolist() == [1, 2, 3, 4, 5, 6]
        assert found["leg"].tolist() == pytest.approx([0, *EXPECTED.steps[:-1]])
        assert found["total"].tolist() == pytest.approx(found["leg"].cumsum().tolist())


@pytest.mark.parametrize("ending", ["geojson", "gpx", "parquet"])
def test_our_own_exports_are_problems_again(tmp_path, ending):
    EXPECTED.save(path := tmp_path / f"round.{ending}")
    again = ct.solve(ct.read(path))
    assert again.length == pytest.approx(EXPECTED.length)
    again.save(tmp_path / "again.geojson")


def test_a_closed_line_returns_and_points_need_to_be_on_the_globe(tmp_path):
    EXPECTED.save(tmp_path / "round.geojson")
    line = geopandas.read_file(tmp_path / "round.geojson").iloc[-1]
    assert (line.geometry.is_closed, line["length"], line["unit"]) == (True, EXPECTED.length, "km")
    with pytest.raises(ValueError, match="latitudes and longitudes"):
        ct.solve([(0, 0), (1, 1)]).save(tmp_path / "plane.gpx")


def test_parquet_keeps_its_types(tmp_path, command):
    table = pl.from_pandas(STOPS).with_columns(day=datetime.date(2024, 5, 1), tags=pl.lit([1, 2]))
    table.write_parquet(tmp_path / "in.parquet")
    command("solve", "in.parquet", "--start", 103, "-o", "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet")[table.columns].equals(table[EXPECTED.tour])


def test_workbooks_that_are_unclear_say_why(tmp_path):
    path = workbook(tmp_path / "week.xlsx", {"Monday": ROWS, "Tuesday": ROWS[:4]})
    with pytest.raises(ValueError, match=r"Monday.*Tuesday.*sheet"):
        ct.read(path)
    assert len(ct.read(path, sheet="tuesday")) == 3
    with pytest.raises(ValueError, match=r'"Monday": line 9: column "lat"'):
        ct.read(workbook(path, {"Monday": [[], *ROWS, [7, "Lost", "x", None, 4.5]]}))
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(ValueError, match=r"week\.xlsx"):
        ct.read(path)


def test_a_workbook_may_hold_a_matrix_dates_and_decimal_commas(tmp_path):
    matrix = [[None, "a", "b", "c"], ["a", 0, 1.25, 9], ["b", 9, 0, 1], ["c", 1, 9, 0]]
    assert (
        ct.solve(ct.read(workbook(tmp_path / "m.xlsx", {"m": matrix}), kind="matrix")).length
        == 3.25
    )
    rows = [
        ["x", "y", "day"],
        ["1,5", "2,25", datetime.date(2024, 5, 1)],
        [3, 4, datetime.time(8, 30)],
    ]
    problem = ct.read(workbook(tmp_path / "d.xlsx", {"d": rows}))
    assert problem.points.tolist() == [[1.5, 2.25], [3, 4]]
    assert problem.to_frame()["day"].to_list() == ["2024-05-01", "08:30:00"]


@pytest.mark.parametrize(
    ("system", "metric", "scale"),
    [(4326, "haversine", 1), (4258, "haversine", 1), (3035, "euclidean", 1000)],
)
def test_a_geodataframe_follows_its_coordinate_system(tmp_path, system, metric, scale):
    result = ct.solve(PLACES.to_crs(system), start="Depot")
    assert (result.metric, result.tour.tolist()) == (metric, EXPECTED.tour.tolist())
    assert result.length == pytest.approx(scale * EXPECTED.length, rel=0.005)
    pickle.loads(pickle.dumps(result)).save(tmp_path / "round.geojson")
    found = own_fields(tmp_path / "round.geojson")
    assert found[["lat", "lon"]].to_numpy() == pytest.approx(
        STOPS[["lat", "lon"]].to_numpy()[result.tour]
    )


def test_shapes_that_are_no_stops_are_refused(write):
    with pytest.raises(ValueError, match="row 0 is no Point"):
        ct.solve(PLACES.set_geometry(PLACES.to_crs(3035).buffer(5)))
    with pytest.raises(ValueError, match="no coordinate system"):
        ct.solve(PLACES.set_crs(None, allow_override=True))
    with pytest.raises(ValueError, match="feature 0, counted from 0, is no point"):
        ct.read(write(PLACES.set_geometry(PLACES.to_crs(3035).buffer(5)).to_json()))


TIMES = [[0, 5, None, 9], [7, 0, 4, 8], [3, 6, 0, 2.5], [1, None, 8, 0]]
METRES = [[None if time is None else 10 * time for time in row] for row in TIMES]
FOUR = STOPS[:4]
OSRM_PLACES = [{"name": "", "location": [row.lon, row.lat]} for row in FOUR.itertuples()]
VALHALLA_PLACES = FOUR[["lat", "lon"]].to_dict("records")
VERBOSE = [
    [{"time": t, "distance": m} for t, m in zip(*rows, strict=True)]
    for rows in zip(TIMES, METRES, strict=True)
]
ROUTERS = {
    "OSRM": {
        "code": "Ok",
        "durations": TIMES,
        "distances": METRES,
        "sources": OSRM_PLACES,
        "destinations": OSRM_PLACES,
    },
    "Valhalla": {
        "sources_to_targets": VERBOSE,
        "sources": [VALHALLA_PLACES],
        "targets": [VALHALLA_PLACES],
    },
    "concise": {
        "sources_to_targets": {"durations": TIMES, "distances": METRES},
        "sources": VALHALLA_PLACES,
    },
}


@pytest.mark.parametrize("router", ROUTERS)
def test_a_routers_matrix(write, tmp_path, router):
    path, best = (
        write(json.dumps(ROUTERS[router]), "table.json"),
        brute_force(np.nan_to_num(np.array(TIMES, float), nan=np.inf)),
    )
    result = pickle.loads(pickle.dumps(ct.solve(ct.read(path))))
    assert (result.length, result.unit) == (best, "s")
    assert ct.solve(ct.read(path, weight="distance")).length == 10 * best
    result.save(tmp_path / "round.gpx")
    assert own_fields(tmp_path / "round.gpx")["lat"].tolist() == FOUR.lat[result.tour].tolist()


def test_a_routers_matrix_between_two_lists_is_refused(write):
    for change in {"durations": TIMES[:3]}, {"destinations": OSRM_PLACES[::-1]}:
        with pytest.raises(ValueError, match="all pairs of one list"):
            ct.read(write(json.dumps(ROUTERS["OSRM"] | change)))


def test_cities_go_by_index_id_or_name():
    problem = ct.Problem(STOPS)
    assert [problem.city(city) for city in (1, "103", " school", "code=456", "1,2")] == [
        1,
        2,
        5,
        1,
        4,
    ]
    tour = ct.solve(problem, start="Depot", end="101", fixed_edges=[("Depot", 5)]).tour
    assert (tour[0], tour[1], tour[-1]) == (2, 5, 0)
    with pytest.raises(ValueError, match=r'start: no city .* "Zoo"'):
        ct.solve(problem, start="Zoo")
    with pytest.raises(ValueError, match="both city 0 and city 1"):
        ct.solve(STOPS.assign(name="Same"), start="Same")


def test_a_matrix_and_a_graph_take_coordinates_by_name(tmp_path, command):
    names = STOPS.name[[5, 2, 0]].tolist()
    matrix = pd.DataFrame([[0, 1, 9], [9, 0, 1], [1, 9, 0]], names, names)
    edges = pd.DataFrame({"from": [106, 103, 101], "to": [103, 101, 106], "cost": 1})
    STOPS.to_csv(tmp_path / "stops.csv", index=False)
    matrix.to_csv(tmp_path / "matrix.csv")
    edges.to_csv(tmp_path / "edges.csv", index=False)
    for name, flags in ("matrix", ["--matrix"]), ("edges", []):
        command(
            "solve",
            f"{name}.csv",
            *flags,
            "--coordinates",
            "stops.csv",
            "--start",
            "School",
            "-o",
            f"{name}.geojson",
            "--plot",
            "route.png",
        )
    ct.solve_matrix(matrix, coordinates=STOPS).save(tmp_path / "a.geojson")
    ct.solve_graph(edges, coordinates=tmp_path / "stops.csv", start="106").save(
        tmp_path / "b.geojson"
    )
    for name in "matrix", "edges", "a", "b":
        found = own_fields(tmp_path / f"{name}.geojson")
        assert (found["name"].tolist(), found["lat"].tolist()) == (
            names,
            STOPS.lat[[5, 2, 0]].tolist(),
        )
    with pytest.raises(ValueError, match="no row for"):
        ct.solve_matrix(matrix, coordinates=STOPS[1:])
    assert ct.solve_matrix(
        matrix.to_numpy(), coordinates=[(0, 0), (1, 0), (0, 1)]
    ).outline.shape == (4, 2)


def test_coordinates_go_by_the_column_of_ids_or_are_refused():
    edges = pl.DataFrame({"from": [1, 2, 3], "to": [2, 3, 1], "cost": 1})
    places = pl.DataFrame({"rank": [1, 2, 3], "id": [3, 2, 1], "lat": [53, 52, 51], "lon": 4})
    assert ct.solve_graph(edges, coordinates=places).outline[0].tolist() == [4, 51]
    with pytest.raises(ValueError, match=r'"rank" and "node" may name'):
        ct.solve_graph(edges, coordinates=places.rename({"id": "node"}))


def test_a_home_has_the_axes_of_its_frame():
    expected = ct.solve(STOPS, home=(52.2, 4.5)).length
    for home in (4.5, 52.2), geopandas.points_from_xy([4.5], [52.2])[0]:
        assert ct.solve(PLACES.geometry, home=home).length == expected


def test_the_geometry_beats_stale_fields_and_blanks_stay_blank(write, tmp_path):
    stale = PLACES.assign(lat=50.0, floor=pd.array([1, None, 3, 4, 5, 6], "Int64"), note=None)
    result = ct.solve(ct.read(write(stale.to_json(drop_id=True))))
    result.save(tmp_path / "round.csv")
    assert ct.solve(ct.read(tmp_path / "round.csv")).length == pytest.approx(EXPECTED.length)
    result.save(tmp_path / "round.geojson")
    first = json.loads((tmp_path / "round.geojson").read_text())["features"][0]["properties"]
    assert (first["lat_given"], repr(first["floor"]), first["note"]) == (50, "1", None)


def test_a_routers_error_is_passed_on(write):
    with pytest.raises(ValueError, match="Too many table coordinates"):
        ct.read(write('{"code": "TooBig", "message": "Too many table coordinates"}'))


@pytest.mark.parametrize("around", ["// From the router\n{}\n", "```json\n{}\n```\n"])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_among_other_text_is_named(write, around, indent):
    answer = json.dumps({"code": "Ok", "durations": [[0, 1], [2, 0]]}, indent=indent)
    with pytest.raises(ValueError, match="JSON with other text around it"):
        ct.read(write(around.format(answer)))


def test_a_faulty_feature_is_named(write):
    collection = json.loads(PLACES.to_json())
    collection["features"][2]["geometry"]["type"] = "point"
    with pytest.raises(ValueError, match="feature 2, counted from 0, is not GeoJSON"):
        ct.read(write(json.dumps(collection)))
