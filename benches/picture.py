"""Draws the README's tour: python benches/picture.py docs/images/tour.png"""

import sys

import claec_tsp as ct
import numpy as np

rng = np.random.default_rng(0)
points = rng.random((60_000, 2)) * (3.6, 1)
waves = np.sin(4 * points[:, 0] + 2 * np.sin(7 * points[:, 1])) ** 8
stipples = points[rng.random(len(points)) < 0.05 + 0.95 * waves][:9_000]
ct.solve(stipples).save(sys.argv[1])
