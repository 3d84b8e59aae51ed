"""Families of hard input: ties, direction and missing edges. The benchmarks use them too.

Each takes a size and a seed. Matrices have whole entries, so that LKH can read them.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import Delaunay, KDTree
from scipy.spatial.distance import cdist


def square(n, seed=0):
    return np.random.default_rng(seed).random((n, 2)) * 1e6


def random_costs(n, seed=0):
    """Asymmetric, with no structure at all."""
    return np.random.default_rng(seed).integers(0, 10**6, (n, n))


def flow_shop(n, seed=0, machines=5):
    """The delay between the starts of two jobs that may not wait between machines."""
    times = np.random.default_rng(seed).integers(1, 100, (n, machines))
    done = times.cumsum(1)
    delays = np.zeros((n, n), int)
    for machine in range(machines):
        np.maximum(delays, done[:, machine, None] - (done - times)[:, machine], out=delays)
    return delays


def uphill(n, seed=0):
    """Manhattan moves on a tilted table, where going down is free."""
    x, y = square(n, seed).T
    return (abs(x[:, None] - x) + 2 * np.maximum(y - y[:, None], 0)).round()


def product_families(n, seed=0):
    """Set-up times: large between 20 families of products, small within one."""
    rng = np.random.default_rng(seed)
    family, between = rng.integers(0, 20, n), rng.integers(100, 1000, (20, 20))
    np.fill_diagonal(between, 0)
    return between[family][:, family] + rng.integers(1, 10, (n, n))


def tilted_drill(n, seed=0):
    """Both axes move at once, and going up takes twice as long as going down."""
    x, y = square(n, seed).T
    rise = y - y[:, None]
    return np.maximum(2 * abs(x[:, None] - x), np.maximum(4 * rise, -rise)).round()


def stacker_crane(n, seed=0):
    """From where one load is put down to where the next is picked up."""
    pickups = square(n, seed)
    drops = pickups + np.random.default_rng(seed + 1).normal(0, 1e6 / n**0.5, (n, 2))
    return cdist(drops, pickups).round()


def offsets(n, seed=0):
    """Distances under large charges for leaving and for entering, which no tour can avoid."""
    leaving, entering = np.random.default_rng(seed + 1).integers(0, 10**6, (2, n))
    return cdist(*[square(n, seed) / 10] * 2).round() + leaving[:, None] + entering


def few_costs(n, seed=0):
    """Asymmetric, with costs of 1, 2 or 3, and only about two edges of cost 1 from each city."""
    chances = [2 / n, 0.3, 0.7 - 2 / n]
    return np.random.default_rng(seed).choice([1, 2, 3], (n, n), p=chances)


def random_symmetric(n, seed=0):
    """Symmetric, with no structure at all."""
    upper = np.triu(random_costs(n, seed), 1)
    return upper + upper.T


def symmetric_families(n, seed=0):
    """Set-up times that are the same both ways."""
    costs = product_families(n, seed)
    return np.maximum(costs, costs.T)


def one_way_streets(n, seed=0):
    """Shortest paths between junctions, where two streets in five are slow against their way."""
    rng, points = np.random.default_rng(seed), square(n, seed)
    starts, ends = Delaunay(points).vertex_neighbor_vertices
    a, b = np.repeat(np.arange(n), np.diff(starts)), ends
    a, b = a[a < b], b[a < b]
    length, way = np.linalg.norm(points[a] - points[b], axis=1), rng.random(len(a))
    times = np.r_[length * np.where(way < 0.2, 9, 1), length * np.where(way > 0.8, 9, 1)]
    return dijkstra(coo_array((times.round(), (np.r_[a, b], np.r_[b, a])), (n, n)).tocsr())


def far_towns(n, seed=0):
    """A stacker crane that works in twelve small, far-apart yards."""
    rng = np.random.default_rng(seed)
    yards = (rng.random((12, 2)) * 1e6)[rng.integers(12, size=n)]
    return cdist(*(yards + rng.normal(0, 3e3, (2, n, 2)))).round()


MATRICES = [
    random_costs,
    flow_shop,
    uphill,
    product_families,
    tilted_drill,
    stacker_crane,
    offsets,
    few_costs,
    random_symmetric,
    symmetric_families,
    one_way_streets,
    far_towns,
]


def repeated_stops(places, copies, seed=0):
    """Several jobs at each address. The optimum is that of the places alone."""
    points = np.repeat(np.random.default_rng(seed).random((places, 2)) * 1000, copies, axis=0)
    return cdist(points, points)


def planted_cycle(n, extra, directed, seed=0):
    """A hidden tour and `extra` more edges for each city. All other edges are missing."""
    rng = np.random.default_rng(seed)
    order, present = rng.permutation(n), np.zeros((n, n), bool)
    present[order, np.roll(order, -1)] = True
    present[rng.integers(n, size=int(extra * n)), rng.integers(n, size=int(extra * n))] = True
    costs = np.where(present, rng.integers(1, 1000, (n, n)), np.inf)
    return costs if directed else np.minimum(costs, costs.T)


def petersen(k=33):
    """The generalised Petersen graph GP(k, 2). It has no tour if k is 5 modulo 6."""
    costs, i = np.full((2 * k, 2 * k), np.inf), np.arange(k)
    costs[i, (i + 1) % k] = costs[i, k + i] = costs[k + i, k + (i + 2) % k] = 1
    return np.minimum(costs, costs.T)


def random_strokes(n, seed=0):
    """Starts and ends of strokes, anywhere in the unit square."""
    return tuple(np.random.default_rng(seed).random((2, n, 2)))


def hubs(n, seed=0, count=20):
    """Strokes from a few shared points."""
    rng = np.random.default_rng(seed)
    return rng.random((count, 2))[rng.integers(count, size=n)], rng.random((n, 2))


def sunburst(n, seed=0):
    """Strokes from the origin to the unit circle."""
    angles = np.random.default_rng(seed).random(n) * 2 * np.pi
    return np.zeros((n, 2)), np.c_[np.cos(angles), np.sin(angles)]


def cross_hatch(n, seed=0):
    """A square hatched both ways: all rows from left to right, then all columns upwards."""
    lines = n // 2
    at, zero = np.arange(lines, dtype=float), np.zeros(lines)
    starts = np.r_[np.c_[zero, at], np.c_[at, zero]]
    return starts, np.r_[np.c_[zero + lines, at], np.c_[at, zero + lines]]


def dashes(n, seed=0):
    """Short strokes along one line."""
    starts = np.c_[np.random.default_rng(seed).permutation(n), np.zeros(n)]
    return starts, starts + np.array([0.6, 0.0])


def stitches(n, seed=0):
    """Equal strokes on a square lattice, each of which ends where another starts."""
    cells, side = np.random.default_rng(seed).permutation(n), int(n**0.5) + 1
    starts = np.c_[cells % side, cells // side].astype(float)
    return starts, starts + 1


def far_drawings(n, seed=0):
    """Small drawings, a million times their size apart."""
    rng = np.random.default_rng(seed)
    return tuple(rng.random((2, n, 2)) + 1e6 * rng.random((9, 2))[rng.integers(9, size=n)])


STROKES = [random_strokes, hubs, sunburst, cross_hatch, dashes, stitches, far_drawings]


def nested_scales(n, seed=0):
    """Points in squares whose sides run from 1 to a billion."""
    rng = np.random.default_rng(seed)
    return rng.random((n, 2)) * 1000.0 ** rng.integers(4, size=(n, 1))


def pixels(n, seed=0):
    """Half of the points of a square lattice."""
    side = int((2 * n) ** 0.5) + 1
    cells = np.random.default_rng(seed).permutation(side * side)[:n]
    return np.c_[cells % side, cells // side].astype(float)


POINTS = [square, nested_scales, pixels]


def roads(nodes, seed=0, one_way=0.15):
    """A road-like network as a sparse array of seconds, and the places of its nodes.

    Junctions lie on a jittered grid with a quarter of its streets missing. Every tenth line is a
    fast road. Some streets are one-way, and the two ways of the others differ by up to a fifth.
    """
    rng, side = np.random.default_rng(seed), round(nodes**0.5)
    grid = np.arange(side * side).reshape(side, side)
    places = np.indices(grid.shape).reshape(2, -1).T + rng.uniform(-0.4, 0.4, (side * side, 2))
    tails, heads = np.r_[grid[:, :-1].flat, grid[:-1].flat], np.r_[grid[:, 1:].flat, grid[1:].flat]
    is_fast = np.where(heads - tails == 1, tails // side, tails % side) % 10 == 5
    seconds = np.hypot(*(places[tails] - places[heads]).T) * np.where(is_fast, 4, 10)
    fate = np.where(is_fast, 1, rng.random(len(tails)))
    is_cut = (fate > 0.25) & (fate < 0.25 + one_way)
    way = rng.random(len(tails)) < 0.5
    kept = np.r_[(fate > 0.25) & ~(is_cut & way), (fate > 0.25) & ~(is_cut & ~way)]
    back = seconds * (rng.uniform(0.8, 1.2, len(tails)) if one_way else 1)
    ends = np.r_[tails, heads][kept], np.r_[heads, tails][kept]
    graph = coo_array((np.r_[seconds, back][kept], ends), shape=(side * side,) * 2).tocsr()
    parts = connected_components(graph, connection="strong")[1]
    largest = rng.permutation(np.flatnonzero(parts == np.bincount(parts).argmax()))
    return graph[largest][:, largest], places[largest]


def embeddings(count, dimensions, seed=0):
    """32-bit vectors that lie near a space of 12 dimensions, in topics of unequal size."""
    rng = np.random.default_rng(seed)
    topics, basis = 2 * rng.normal(size=(200, 12)), rng.normal(size=(12, dimensions))
    rows = np.empty((count, dimensions), np.float32)
    for block in np.array_split(rows, 1 + count // 10_000):
        chosen = topics[(200 * rng.random(len(block)) ** 2).astype(int)]
        latent = chosen + rng.normal(size=chosen.shape)
        block[:] = np.tanh(latent @ basis / 6) + 0.1 * rng.normal(size=block.shape)
    return rows


def stops_in_towns(places, count, towns, seed=0):
    """Nodes near a few random centres."""
    rng = np.random.default_rng(seed)
    away = KDTree(rng.choice(places, towns)).query(places)[0]
    chances = np.exp(-away * away * towns / count) + 1e-9
    return rng.choice(len(places), count, replace=False, p=chances / chances.sum())
