"""Road networks, beside other ways to solve them: python benches/graphs.py roads helsinki large

Times are those of the Python calls. Making the graph is left out on every side.
"""

import argparse
import os
import resource
import sys
from pathlib import Path
from typing import Any

import claec_tsp as ct
import networkx as nx
import numpy as np
import polars as pl
from common import ROOT, show, timed
from scipy.sparse.csgraph import dijkstra

sys.path.append(str(ROOT / "tests"))
import families

GRAPHS = Path(os.environ.get("CLAEC_TSP_DATASETS", ".")) / "graphs"


def matrix_of(graph: Any, stops: Any) -> Any:
    return np.vstack([dijkstra(graph, indices=few)[:, stops] for few in np.array_split(stops, 20)])


def roads() -> None:
    """2,000 stops on 60,000 nodes, beside SciPy's Dijkstra followed by `solve_matrix`."""
    rows = []
    for seed, towns in [(1, 0), (2, 0), (3, 8), (4, 100)]:
        graph, places = families.roads(60_000, seed)
        stops = np.random.default_rng(seed).choice(len(places), 2_000, replace=False)
        stops = families.stops_in_towns(places, 2_000, towns, seed) if towns else stops
        ours, seconds = timed(lambda g=graph, s=stops: ct.solve_graph(g, s))
        full, theirs = timed(lambda g=graph, s=stops: ct.solve_matrix(matrix_of(g, s)))
        longer = 100 * (ours.length / full.length - 1)
        rows.append({"towns": towns, "seconds": seconds, "matrix": theirs, "longer, %": longer})
    show(rows)


def or_tools(costs: Any, seconds: int) -> float:
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    manager = pywrapcp.RoutingIndexManager(len(costs), 1, 0)
    model, options = pywrapcp.RoutingModel(manager), pywrapcp.DefaultRoutingSearchParameters()
    hundredths = np.rint(100 * costs).astype(int).tolist()
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(hundredths))
    kinds = routing_enums_pb2.LocalSearchMetaheuristic
    options.local_search_metaheuristic = kinds.GUIDED_LOCAL_SEARCH
    options.time_limit.seconds = seconds
    return float(model.SolveWithParameters(options).ObjectiveValue() / 100)


def by_networkx(graph: Any, stops: list[int]) -> float:
    """Its default for directed graphs, Asadpour's, does not finish; so this is its annealing."""

    def anneal(complete: Any, weight: str) -> Any:
        return nx.approximation.simulated_annealing_tsp(complete, "greedy", weight, seed=0)

    walk = nx.approximation.traveling_salesman_problem(graph, nodes=stops, method=anneal)
    return float(nx.path_weight(graph, walk, "weight"))


def helsinki() -> None:
    edges = pl.read_csv(GRAPHS / "helsinki-edges.csv")
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(edges.sort("seconds", descending=True).iter_rows())
    rows = []
    for size in (60, 300):
        places = np.random.default_rng(size).choice(len(graph), size, replace=False)
        stops, costs = (
            np.array(graph)[places].tolist(),
            matrix_of(nx.adjacency_matrix(graph), places),
        )
        for name, solve in {
            "claec-tsp": lambda stops=stops: ct.solve_graph(edges, stops).length,
            "OR-Tools": lambda costs=costs: or_tools(costs, 10),
            "networkx": lambda stops=stops: by_networkx(graph, stops),
        }.items():
            length, seconds = timed(solve)
            rows.append({"stops": size, "solver": name, "length": length, "seconds": seconds})
    show(rows)


def large() -> None:
    """100,000 stops on a million nodes. Run it first, for its peak memory."""
    graph, places = families.roads(1_000_000)
    stops = np.random.default_rng(0).choice(len(places), 100_000, replace=False)
    result, seconds = timed(lambda: ct.solve_graph(graph, stops))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    show([{"length": result.length, "seconds": seconds, "peak MB of this process": peak}])


def hamiltonian() -> None:
    rows = []
    for path in sorted(GRAPHS.glob("*.hcp")):
        result, seconds = timed(lambda path=path: ct.solve(ct.read(path)))
        rows.append({"instance": path.stem, "length": result.length, "seconds": seconds})
    show(rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (large, roads, helsinki, hamiltonian)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    for name in parser.parse_args().parts:
        parts[name]()
