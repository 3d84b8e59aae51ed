"""The Python calls, from tiny to large: pytest benches"""

import subprocess
import sys

import claec_tsp as ct
import numpy as np
import pytest
from common import COMMAND
from scipy.spatial.distance import pdist, squareform


@pytest.mark.parametrize("cities", [10, 100, 1_000, 10_000])
@pytest.mark.parametrize("effort", ["fast", "balanced"])
def test_solve(benchmark, cities, effort):
    assert len(benchmark(ct.solve, ct.generate("clustered", cities), effort=effort).tour) == cities


@pytest.mark.parametrize("cities", [100, 2_000])
def test_solve_matrix(benchmark, cities):
    assert (
        len(benchmark(ct.solve_matrix, squareform(pdist(ct.generate("uniform", cities)))).tour)
        == cities
    )


def test_solve_batch(benchmark):
    assert len(benchmark(ct.solve_batch, np.random.default_rng(0).random((200, 50, 2)))) == 200


def test_tour_length(benchmark):
    assert benchmark(ct.tour_length, ct.generate("uniform", 10**6), np.arange(10**6)) > 0


@pytest.mark.parametrize("module", ["numpy", "claec_tsp"])
def test_import(benchmark, module):
    assert benchmark(subprocess.call, [sys.executable, "-c", f"import {module}"]) == 0


def test_command_start(benchmark):
    assert benchmark(subprocess.check_output, [COMMAND, "--version"]).startswith(b"claec-tsp")
