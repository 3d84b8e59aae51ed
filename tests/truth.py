"""Plain reference versions, sharing no code with the product."""

import itertools

import numpy as np


def distances(a, b=None, metric="euclidean"):
    a = np.asarray(a, dtype=float)
    b = a if b is None else np.asarray(b, dtype=float)
    gap = np.abs(a[:, None] - b[None])
    if metric == "haversine":
        half = np.sin(np.radians(gap) / 2) ** 2
        spread = np.cos(np.radians(a[:, None, 0])) * np.cos(np.radians(b[None, :, 0]))
        return 2 * 6371 * np.arcsin(np.sqrt(np.minimum(1, half[..., 0] + spread * half[..., 1])))
    straight = np.sqrt((gap**2).sum(axis=2))
    return {
        "euclidean": straight,
        "manhattan": gap.sum(axis=2),
        "chebyshev": gap.max(axis=2),
        "EUC_2D": np.floor(straight + 0.5),
        "CEIL_2D": np.ceil(straight),
    }[metric]


def brute_force(matrix, closed=True, start=None, end=None, fixed_edges=()):
    """The least length over every permutation; inf if none is allowed."""
    matrix, n = np.asarray(matrix, dtype=float), len(matrix)
    closed = closed and end is None
    if closed:
        tours = np.array([(0, *rest, 0) for rest in itertools.permutations(range(1, n))])
    else:
        tours = np.array(list(itertools.permutations(range(n))))
        tours = tours if start is None else tours[tours[:, 0] == start]
        tours = tours if end is None else tours[tours[:, -1] == end]
    for a, b in fixed_edges:
        has = (tours[:, :-1] == a) & (tours[:, 1:] == b)
        if np.array_equal(matrix, matrix.T):
            has |= (tours[:, :-1] == b) & (tours[:, 1:] == a)
        tours = tours[has.any(axis=1)]
    return matrix[tours[:, :-1], tours[:, 1:]].sum(axis=1).min(initial=np.inf)


def shortest_by_subsets(matrix, closed=True, start=None, end=None):
    """The optimum by dynamic programming, for up to some 16 cities."""
    matrix, n = np.asarray(matrix, dtype=float), len(matrix)
    closed = closed and end is None
    best = np.full((1 << n, n), np.inf)
    for first in [0] if closed else range(n) if start is None else [start]:
        best[1 << first, first] = 0
    sets = np.arange(1 << n)
    sizes = sum(sets >> city & 1 for city in range(n))
    for size, last in itertools.product(range(2, n + 1), range(n)):
        these = sets[(sizes == size) & (sets >> last & 1 == 1)]
        best[these, last] = (best[these ^ 1 << last] + matrix[:, last]).min(axis=1)
    if closed:
        return (best[-1, 1:] + matrix[1:, 0]).min()
    return best[-1].min() if end is None else best[-1, end]


def travel(starts, ends, tour, flipped, home=None, closed=False):
    """Pen-up travel."""
    down = np.where(flipped[:, None], ends, starts)[tour]
    up = np.where(flipped[:, None], starts, ends)[tour]
    if home is not None:
        down, up = np.vstack([home, down]), np.vstack([home, up])
    return np.linalg.norm(np.roll(down, -1, axis=0) - up, axis=1)[: None if closed else -1].sum()


def crossings(points, tour, closed=True):
    """The number of pairs of edges that properly cross."""
    corners = np.asarray(points, dtype=float)[tour]
    a, b = (corners, np.roll(corners, -1, axis=0)) if closed else (corners[:-1], corners[1:])
    order = np.argsort(np.minimum(a[:, 0], b[:, 0]))
    a, b = a[order], b[order]
    reach = np.searchsorted(np.minimum(a[:, 0], b[:, 0]), np.maximum(a[:, 0], b[:, 0]), "right")

    def side(p, q, r):
        u, v = q - p, r - p
        return np.sign(u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0])

    count = 0
    for i, stop in enumerate(reach):
        c, d = a[i + 1 : stop], b[i + 1 : stop]
        count += np.sum(
            (side(a[i], b[i], c) * side(a[i], b[i], d) < 0)
            & (side(c, d, a[i]) * side(c, d, b[i]) < 0)
        )
    return count


def is_permutation(tour, n):
    return np.array_equal(np.sort(tour), np.arange(n))


def tsplib(points, metric="EUC_2D"):
    rows = "".join(f"{i} {' '.join(map(str, point))}\n" for i, point in enumerate(points, 1))
    head = f"NAME: t\nTYPE: TSP\nDIMENSION: {len(points)}\nEDGE_WEIGHT_TYPE: {metric}\n"
    return f"{head}NODE_COORD_SECTION\n{rows}EOF\n"
