"""Draws the manual's picture of one round: python benches/round.py docs/images/round.png

The windows here are tiny, and are improved one after another through the public calls.
"""

import sys

import claec_tsp as ct
import numpy as np
from matplotlib import pyplot
from matplotlib.collections import LineCollection

COLOURS = np.array(["#1f77b4", "#e8710a", "#2ca02c", "#9467bd"])
SEAM = "#222222"

points = np.random.default_rng(3).random((320, 2))
cluster = (points[:, 0] > 0.5) + 2 * (points[:, 1] > 0.5)


def edges_of(tour):
    return np.column_stack([tour, np.roll(tour, -1)])


def inside(edges, number):
    return (cluster[edges] == number).all(axis=1)


def draw(ax, title, tour, apart):
    """The tour, with its windows pulled ``apart`` and then without its seams."""
    places = points + apart * (points > 0.5)
    edges = edges_of(tour)
    is_seam = cluster[edges[:, 0]] != cluster[edges[:, 1]]
    colours = np.where(is_seam, "none" if apart else SEAM, COLOURS[cluster[edges[:, 0]]])
    ax.add_collection(LineCollection(places[edges], colors=colours, linewidths=1.2))
    ax.scatter(*places.T, c=COLOURS[cluster], s=7, zorder=2)
    ax.set(title=title, aspect="equal")
    ax.axis("off")


# A poor first tour: up and down through eight strips, and back along the top.
strip = (8 * points[:, 0]).astype(int)
on_top = points[:, 1] > 0.94
along = np.where(on_top, -points[:, 0], np.where(strip % 2, 1, -1) * points[:, 1])
before = after = np.lexsort([along, np.where(on_top, 8, strip)])
for number in range(len(COLOURS)):
    edges = edges_of(after)
    after = ct.solve(points, fixed_edges=edges[~inside(edges, number)], initial=after).tour

figure, axes = pyplot.subplots(1, 4, figsize=(12, 3.3), layout="constrained")
draw(axes[0], "1. Cluster the cities", before, 0)
draw(axes[1], "2. Cut the tour into windows", before, 0.12)
draw(axes[2], "3. Improve each window", after, 0.12)
draw(axes[3], "4. Merge; the seams are black", after, 0)
figure.savefig(sys.argv[1], dpi=90)
