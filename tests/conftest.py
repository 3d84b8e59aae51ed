import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
os.environ["MPLBACKEND"] = "Agg"
# Tests run side by side, and idle BLAS threads would spin on the cores that the others need.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def datasets():
    folder = os.environ.get("CLAEC_TSP_DATASETS")
    if not folder:
        pytest.skip("CLAEC_TSP_DATASETS is not set, so the public instances are not at hand")
    return Path(folder)


@pytest.fixture(scope="session")
def best_known():
    with (ROOT / "datasets" / "best-known.csv").open() as table:
        return {row["name"]: row for row in csv.DictReader(table)}


@pytest.fixture
def samples():
    return ROOT / "datasets" / "samples"


@pytest.fixture(autouse=True, scope="session")
def ctrl_c_raises():
    """A background job starts with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def write(tmp_path):
    def write(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


class Command:
    """Runs the installed command in a scratch folder."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, *args, **options):
        line = [sys.executable, "-m", "claec_tsp", *map(str, args)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE}
        return subprocess.Popen(line, cwd=self.folder, text=True, **pipes, **options)

    def __call__(self, *args, status=0, stdin=None, **options):
        process = self.start(*args, **options)
        out, err = process.communicate(stdin)
        assert process.returncode == status, err
        return out, err

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options)[0])


@pytest.fixture
def command(tmp_path):
    return Command(tmp_path)
