"""Stops on graphs, against SciPy's shortest paths and brute force."""

import itertools
import pickle
import subprocess
import sys

import claec_tsp as ct
import families
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import dijkstra
from truth import brute_force, is_permutation

PAIRS = (
    "from\tto\tmetres\tseconds\nA\tB\t5\t50\nA\tC\t9\t90\nA\tD\t4\t40\nB\tC\t3\t30\nC\tD\t2\t20\n"
)
RING = "from,to,cost\na,b,1\nb,c,2\nc,d,3\nd,a,4\nb,a,9\n"


def check_walk(result, graph, stops, closed=True):
    """The walk uses the graph's edges, passes the stops in order, and is as long as stated."""
    walk, visited = np.array(result.walk), np.asarray(stops)[result.tour].tolist()
    costs = graph[walk[:-1], walk[1:]] if len(walk) > 1 else np.zeros(0)
    assert (costs > 0).all()
    assert costs.sum() == pytest.approx(result.length, rel=1e-12)
    assert (walk[0], walk[-1]) == (visited[0], visited[0 if closed else -1])
    passed = iter(result.walk)
    assert all(stop in passed for stop, _ in itertools.groupby(visited))


@pytest.mark.parametrize("seed", range(24))
def test_a_few_stops_get_the_optimum(seed):
    graph, _ = families.roads(100, seed, one_way=0.3 * (seed % 2))
    stops = np.random.default_rng(seed).choice(graph.shape[0], 1 + seed % 7)
    route = [{}, {"closed": False}, {"start": 0, "end": len(stops) - 1}][seed % 3]
    result = ct.solve_graph(graph, stops, **route)
    costs = dijkstra(graph, indices=stops)[:, stops]
    assert result.length == pytest.approx(brute_force(costs, **{"closed": not route, **route}))
    assert result.optimal
    check_walk(result, graph, stops, closed=not route)


@pytest.mark.parametrize(("one_way", "towns"), [(0, 0), (0, 25), (0.15, 0), (0.15, 25)])
def test_many_stops_are_as_good_as_on_their_matrix(one_way, towns):
    graph, places = families.roads(14_000, 1, one_way)
    stops = np.random.default_rng(0).choice(len(places), 1_600)
    stops = families.stops_in_towns(places, 1_600, towns) if towns else stops
    result = ct.solve_graph(graph, stops)
    check_walk(result, graph, stops)
    assert result.length < 1.004 * ct.solve_matrix(dijkstra(graph, indices=stops)[:, stops]).length


def test_one_way_streets_are_near_their_bound_even_at_fast():
    graph, _ = families.roads(6_000, one_way=0.15)
    result = ct.solve_graph(graph, range(600), effort="fast", lower_bound=True)
    assert result.length < 1.03 * result.lower_bound


@pytest.mark.parametrize("route", [{"closed": False}, {"start": 5, "end": 7}])
def test_more_stops_than_one_window_holds(route):
    graph, _ = families.roads(36_000)
    results = [ct.solve_graph(graph, effort="fast", threads=count, **route) for count in (1, 2)]
    assert np.array_equal(results[0].tour, results[1].tour)
    check_walk(results[0], graph, range(graph.shape[0]), closed=not route)
    assert results[0].length < 0.93 * results[0].history["length"][1]


def test_proofs_and_bounds():
    graph, _ = families.roads(900, 3)
    stops = range(0, 800, 4)
    result, costs = ct.solve_graph(graph, stops, exact=True), dijkstra(graph)[:800:4, :800:4]
    assert result.optimal
    assert result.length == pytest.approx(ct.solve_matrix(costs, exact=True).length, rel=1e-9)
    assert 0.95 < ct.lower_bound(ct.Problem.from_graph(graph, stops)) / result.length <= 1


@pytest.mark.parametrize("options", [{}, {"exact": True}, {"lower_bound": True}])
def test_no_time_still_gives_a_route(options):
    graph, _ = families.roads(3_000)
    result = ct.solve_graph(graph, time_limit=0, **options)
    assert (result.stop_reason, result.optimal) == ("time_limit", False)
    check_walk(result, graph, range(graph.shape[0]))


def test_every_form_of_a_graph_gives_the_same_walk(write):
    frame = pl.read_csv(RING.encode())
    multi = nx.MultiDiGraph()
    multi.add_weighted_edges_from([*frame.rows(), ("a", "b", 50), ("c", "c", 1)], "length")
    results = [
        ct.solve_graph(frame, ["c", "a"]),
        ct.solve_graph(frame.lazy().rename({"from": "u", "to": "v"}), np.array(["c", "a"])),
        ct.solve_graph(pd.DataFrame(frame.to_dict(as_series=False)).iloc[:, ::-1], ("c", "a")),
        ct.solve_graph(multi, ["c", "a"], weight="length"),
        ct.solve_graph(ct.read(write(RING), stops=["c", "a"])),
    ]
    for result in [*results, *pickle.loads(pickle.dumps(results))]:
        assert (result.walk, result.length, result.metric) == (list("cdabc"), 10, "one-way graph")
        assert result.to_frame()["name"].to_list() == result.problem.stops == ["c", "a"]


def test_a_path_where_there_is_no_way_back():
    rng = np.random.default_rng(0)
    nodes, graph = rng.permutation(300).tolist(), nx.DiGraph()
    graph.add_nodes_from(range(300))
    for step in (1, 3, 7):
        graph.add_edges_from(zip(nodes, nodes[step:], strict=False))
    assert ct.solve_graph(graph, closed=False, effort="fast").walk == nodes


def test_labels_may_be_tuples_and_edges_cost_one_by_default():
    result = ct.solve_graph(nx.grid_2d_graph(4, 4), [(0, 0), (3, 3)])
    assert (result.length, result.walk[6], result.metric) == (12, (3, 3), "two-way graph")


def test_edges_listed_once_lead_both_ways_if_they_must():
    line = coo_array(([2, 0], ([0, 1], [1, 2])), shape=(3, 3))
    assert ct.solve_graph(line).walk == [0, 1, 2, 1, 0]
    assert ct.solve_graph(line, start=2, closed=False).length == 2
    assert ct.solve_graph(line, directed=True, closed=False).walk == [0, 1, 2]
    with pytest.raises(ValueError, match="stop 0 cannot be reached from stop 1"):
        ct.solve_graph(line, directed=True)


@pytest.mark.parametrize(("yes", "no"), [("True", "False"), ("yes", ""), ("1", "0")])
def test_a_column_says_which_roads_are_one_way(yes, no, write):
    text = f"from,to,minutes,oneway\na,b,1,{yes}\nb,c,20,{no}\nc,a,3,{yes}\nb,d,4,{no}\n"
    for read in (
        lambda text, **how: ct.read(write(text), **how),
        lambda text, **how: ct.Problem.from_graph(pl.read_csv(text.encode()), **how),
    ):
        assert ct.solve(read(text)).walk == list("abdbca")
        # A way back that has a row of its own keeps its cost.
        assert ct.solve(read(f"{text}d,b,6,{no}\n")).length == 34
        assert ct.solve(read(text, directed=False)).length == 16
        with pytest.raises(ValueError, match='holds "-1", not yes or no'):
            read(f"{text}d,c,1,-1\n")


def test_a_number_that_labels_another_node_is_refused(command, write):
    line = nx.path_graph([1, 2, 3, 4])
    with pytest.raises(ValueError, match=r"start: 1 is both a node's label"):
        ct.solve_graph(line, start=1, closed=False)
    for start, first in ("id=1", 1), ("1", 1), (0, 1), (4, 4):
        assert ct.solve_graph(line, start=start, closed=False).walk[0] == first
    assert ct.solve_graph(line, [4, 3, 1], start=1, closed=False).walk[0] == 3
    plan = ct.solve_routes(ct.Problem.from_graph(line), 2, depot="2")
    assert [route[0] for route in plan.routes] == [1, 1]
    roads = write("from,to,km\n1,2,5\n2,3,5\n3,4,5\n")
    assert "id=1" in command("solve", roads, "--start", 1, status=1)[1]
    assert command.json("solve", roads, "--start", "id=1", "--open")["length"] == 15


@pytest.mark.parametrize(("size", "directed"), list(itertools.product([9, 2_000], [False, True])))
def test_without_revisits_only_edges_are_used(size, directed):
    rng = np.random.default_rng(size)
    cycle, costs = rng.permutation(size), np.zeros((size, size))
    costs[np.arange(size), rng.integers(size, size=(2, size))] = rng.integers(1, 50, (2, size))
    costs[cycle, np.roll(cycle, 1)] = rng.integers(1, 50, size)
    costs = costs if directed else np.maximum(costs, costs.T)
    result = ct.solve_graph(csr_array(costs), revisit=False)
    assert is_permutation(result.walk[:-1], size)
    check_walk(result, csr_array(costs), range(size))
    assert result.length <= 1.02 * ct.solve_matrix(costs, missing=0).length


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (nx.Graph([("a", "b"), ("c", "d")]), {}, "stop 'c' cannot be reached from stop 'a'"),
        (nx.Graph([("a", "b"), ("c", "d")]), {"closed": False}, "'c' cannot be reached"),
        (nx.Graph([(1, 2, {"weight": -3})]), {}, "edge from 1 to 2 costs -3"),
        (nx.Graph([(1, 2, {"weight": np.nan})]), {}, "edge from 1 to 2 costs NaN"),
        (nx.Graph([(1, 2, {"length": 3})]), {}, r"give weight as one of \['length'\]"),
        (nx.path_graph(3), {"stops": ["1"]}, "stop '1' is no node"),
        (nx.path_graph("abc"), {"revisit": False}, "too few edges at stop 'a', stop 'c'"),
        (nx.cycle_graph(3), {"stops": [0, 1, 1], "revisit": False}, "stop 1 stands twice"),
        (nx.petersen_graph(), {"revisit": False, "exact": True}, "no finite tour exists"),
        (pl.read_csv(PAIRS.encode(), separator="\t"), {}, '"metres", "seconds" could each'),
        (pl.DataFrame({"from": [1, 2], "to": [2, None]}), {}, "row 1 has no 'to'"),
        (csr_array((2, 3)), {}, "must be square"),
    ],
)
def test_bad_graphs_are_refused_by_name(graph, options, message):
    with pytest.raises(ValueError, match=message):
        ct.solve_graph(graph, **options)


def test_the_command_reads_a_table_of_edges(command, write, tmp_path):
    pairs, stops = write(PAIRS, "pairs.tsv"), write("stop\nC\nA\n", "stops.txt")
    assert "--weight" in command("solve", pairs, status=1)[1]
    assert command.json("solve", pairs, "--weight", "metres", "--no-revisit")["length"] == 14
    options = (pairs, "--weight", "Seconds", "--stops", stops)
    command("solve", *options, "-o", "tour.csv", "--walk", "walk.csv")
    assert (tmp_path / "walk.csv").read_text().split() == ["name", *"CDADC"]
    assert command.json("check", *options, "tour.csv")["length"] == 120


@pytest.mark.parametrize(
    "text",
    [
        "Roads from north to south\n\nSource;Target;Cost\nOld Town;b;1,5\n\nb;c;2\n# end\n",
        "# from to km\na b 1.5\nb c 2\n",
        "Old Town,b,1.5\r\nb,c,2\r\n",
        "von,nach,km\n10,2,1.5\n2,3,2\n",
        ",to,from,weight,lanes\n0,a,b,1.5,1\n1,b,c,2,2\n",
    ],
)
def test_tables_of_edges_as_people_save_them(text, write):
    assert ct.solve(ct.read(write(text), kind="graph")).length == 7


@pytest.mark.parametrize(
    ("head", "section", "length"),
    [
        ("TYPE: HCP\nEDGE_DATA_FORMAT: EDGE_LIST", "1 3\n3 2\n2 4\n4 1\n-1", 4),
        ("TYPE: HCP\nEDGE_DATA_FORMAT: ADJ_LIST", "1 3 4 -1\n2 3 4 -1\n-1", 4),
        (
            "TYPE: TSP\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_WEIGHT_TYPE: EUC_2D\n"
            "NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 3 4\n4 0 4",
            "1 3 4 -1\n2 3 4 -1\n-1",
            18,
        ),
    ],
)
def test_tsplib_lists_of_edges(head, section, length, write):
    result = ct.solve(ct.read(write(f"DIMENSION: 4\n{head}\nEDGE_DATA_SECTION\n{section}\nEOF\n")))
    assert (result.walk, result.length) == (list("13241"), length)


def test_public_hamiltonian_cycles(datasets):
    paths = list((datasets / "graphs").glob("*.hcp"))
    assert paths
    for path in paths:
        lines = map(str.split, path.read_text().splitlines())
        edges, result = {frozenset(line) for line in lines}, ct.solve(ct.read(path))
        assert all(frozenset(step) in edges for step in itertools.pairwise(result.walk))
        assert (result.length, result.optimal) == (len(set(result.walk)), True)


def test_importing_loads_no_graph_library():
    code = "import sys, claec_tsp; sys.exit('scipy' in sys.modules or 'networkx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
