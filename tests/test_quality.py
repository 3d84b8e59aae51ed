"""Tours of generated DIMACS instances against their published best lengths.

Each limit is about 0.05 points above the mean gap today, so a tenth of a percent would show.
"""

import claec_tsp as ct
import numpy as np
import pytest


@pytest.mark.parametrize(
    ("name", "effort", "seeds", "limit"),
    [
        ("E1k.0", "balanced", 2, 0.02),
        ("E10k.0", "balanced", 3, 0.09),
        ("C10k.0", "balanced", 3, 0.17),
        ("E100k.0", "fast", 4, 0.72),
        ("E100k.0", "balanced", 1, 0.18),
    ],
)
def test_the_gap_in_percent(best_known, name, effort, seeds, limit):
    cities, best = int(best_known[name]["cities"]), float(best_known[name]["best_known"])
    points = ct.generate("uniform" if name[0] == "E" else "clustered", cities, seed=cities)
    runs = [ct.solve(points, metric="EUC_2D", effort=effort, seed=seed) for seed in range(seeds)]
    assert 0 <= 100 * (np.mean([run.length for run in runs]) / best - 1) < limit
