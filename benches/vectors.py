"""Vectors, beside a full matrix and faiss: python benches/vectors.py matrix faiss --file E.npy

The file holds 50,000 embeddings of length 1. Without it, and for `million`, they are generated.
"""

import argparse
import resource
import sys
from typing import Any

import claec_tsp as ct
import numpy as np
from common import ROOT, show, timed

sys.path.append(str(ROOT / "tests"))
import families


def by_matrix(rows: Any) -> float:
    costs = rows @ rows.T
    return ct.solve_matrix(np.subtract(1, costs, out=costs)).length


def by_faiss(rows: Any) -> float:
    """Greedy matching on each row's 10 nearest, repeated among the ends of the paths."""
    import faiss

    links: list[list[int]] = [[] for _ in rows]
    far_ends, paths = list(range(len(rows))), len(rows)
    while paths > 1:
        ends = np.flatnonzero([len(own) < 2 for own in links])
        scores, near = faiss.knn(rows[ends], rows[ends], min(11, len(ends)))
        order = np.argsort(scores, axis=None)
        for a, b in np.c_[ends[order // near.shape[1]], ends[near.flat[order]]].tolist():
            if len(links[a]) < 2 and len(links[b]) < 2 and b not in (a, far_ends[a]):
                links[a].append(b)
                links[b].append(a)
                one, other = far_ends[a], far_ends[b]
                far_ends[one], far_ends[other], paths = other, one, paths - 1
    edges = [(a, b) for a, own in enumerate(links) for b in own if a < b]
    edges.append(tuple(a for a, own in enumerate(links) if len(own) < 2))
    return sum(1 - float(rows[a] @ rows[b]) for a, b in edges)


def beside(peer: Any, rows: Any, effort: str) -> None:
    ours, seconds = timed(lambda: ct.solve(rows, metric="cosine", effort=effort).length)
    theirs, their_seconds = timed(lambda: peer(rows))
    row = {"rows": len(rows), "effort": effort, "seconds": seconds, peer.__name__: their_seconds}
    show([{**row, "longer, %": 100 * (ours / theirs - 1)}])


def million() -> None:
    """Run it alone, for its peak memory."""
    rows = families.embeddings(1_000_000, 128)
    result, seconds = timed(lambda: ct.solve(rows, metric="cosine", effort="fast"))
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / rows.nbytes
    print(result.history)
    show([{"seconds": seconds, "peak of this process over the input": peak}])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["matrix", "faiss", "million"])
    parser.add_argument("--file")
    args = parser.parse_args()
    if "million" in args.parts:
        million()
    if {"matrix", "faiss"} & set(args.parts):
        given = np.load(args.file) if args.file else families.embeddings(50_000, 384)
        given /= np.linalg.norm(given, axis=1, keepdims=True)
        if "matrix" in args.parts:
            beside(by_matrix, given[:20_000], "balanced")
        if "faiss" in args.parts:
            beside(by_faiss, given, "fast")
