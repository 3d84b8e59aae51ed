"""Nothing that a user has is replaced or lost, and running out of memory is an error."""

import os
import pickle
import signal
import stat
import subprocess
import sys
import threading
from pathlib import Path

import claec_tsp as ct
import numpy as np
import polars as pl
import pytest
from claec_tsp import analytics

resource = pytest.importorskip("resource", reason="needs POSIX")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
BOX = "x,y\n0,0\n30,40\n30,0\n0,40\n"
ENDLESS = ("--time-limit", 100_000)


@pytest.mark.parametrize(
    ("name", "read"),
    [("e.csv", pl.read_csv), ("e.parquet", pl.read_parquet), ("e.json", pl.read_json)],
)
def test_the_ending_picks_the_format_of_a_frame_and_the_mode_is_kept(write, name, read):
    path = write("old", name)
    path.chmod(0o600)
    runs = analytics.run({"mine": ct.generate("uniform", 9)})
    analytics.save(runs, path)
    assert read(path)["length"].to_list() == runs["length"].to_list()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_frames_text_stays_text(tmp_path):
    analytics.save(pl.DataFrame({"instance": ["=A1"], "gap": [-0.5]}), tmp_path / "e.csv")
    assert (tmp_path / "e.csv").read_text() == "instance,gap\n'=A1,-0.5\n"


def test_a_pipe_a_device_and_a_dangling_link_are_written_through(write, command, tmp_path):
    path, received = write(BOX), []
    os.mkfifo(pipe := tmp_path / "pipe.cyc")
    reader = threading.Thread(target=lambda: received.append(pipe.read_text()), daemon=True)
    reader.start()
    (tmp_path / "null.cyc").symlink_to(os.devnull)
    (tmp_path / "link.cyc").symlink_to("later.cyc")
    for name in ("pipe.cyc", "null.cyc", "link.cyc"):
        command("solve", path, "-o", name)
    reader.join()
    assert received == [(tmp_path / "later.cyc").read_text()] == ["4\n0\n2\n1\n3\n"]
    assert pipe.is_fifo()
    assert (tmp_path / "null.cyc").is_char_device()
    assert (tmp_path / "link.cyc").is_symlink()


def test_the_problem_is_spared_behind_standard_input_and_a_pickle(write):
    path = write(BOX, "d.csv")
    with path.open() as problem:
        line = [sys.executable, "-m", "claec_tsp", "solve", "-", "-o", path]
        done = subprocess.run(line, stdin=problem, capture_output=True, text=True, check=False)
    assert "replace the problem" in done.stderr
    with pytest.raises(ValueError, match="replace the problem"):
        pickle.loads(pickle.dumps(ct.solve(ct.read(path)))).save(path)
    assert path.read_text() == BOX


def file_size_limit(size):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


def test_a_full_disk_and_a_long_name_are_refused_before_solving(command, tmp_path):
    np.save(tmp_path / "p.npy", ct.generate("uniform", 1_000))
    for size in (0, 1_000):
        command(
            "solve", "p.npy", "-o", "t.tour", *ENDLESS, status=1, preexec_fn=file_size_limit(size)
        )
    command("solve", "p.npy", "-o", "t" * 300 + ".tour", *ENDLESS, status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["p.npy"]


@linux
def test_a_tour_that_cannot_be_written_is_saved_elsewhere(write, command, tmp_path):
    (tmp_path / "t.tour").symlink_to("/dev/full")
    elsewhere = {**os.environ, "TMPDIR": str(tmp_path)}
    error = command("solve", write(BOX), "-o", "t.tour", status=1, env=elsewhere)[1]
    saved = error.split("saved as ")[1].split()[0]
    assert command.json("check", write(BOX), saved)["length"] == 140


def test_short_rounds_write_checkpoints_too(tmp_path):
    path, seen = tmp_path / "c.npy", []
    ct.solve(
        ct.generate("uniform", 60),
        effort="max",
        checkpoint=path,
        checkpoint_interval=0,
        callback=lambda now: seen.append((now.round, path.exists())),
    )
    assert [exists for number, exists in seen if number > 0] == [True] * (len(seen) - 1) != []


def under_limit(megabytes, call):
    """What a call prints with this much more address space than the interpreter has by then."""
    code = f"""
import resource, numpy as np, claec_tsp as ct
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + {megabytes} * 2**20,) * 2)
try:
    {call}
    print("done")
except MemoryError:
    print("MemoryError")
"""
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.strip()


@linux
@pytest.mark.parametrize(
    "call",
    [
        "ct.solve_matrix(np.broadcast_to(1.0, (32_000, 32_000)))",
        "ct.generate('uniform', 200_000_000)",
        "ct.solve(ct.generate('uniform', 200_000), effort='max', threads=4)",
        "ct.solve(ct.generate('uniform', 5_000_000), lower_bound=True)",
    ],
)
def test_a_limit_on_addresses_gives_an_error(call):
    assert under_limit(500, call) == "MemoryError"


@linux
@pytest.mark.parametrize(
    "call",
    [
        "ct.solve(ct.generate('uniform', 300_000), effort='fast', threads=2)",
        "ct.solve_strokes(*np.random.rand(2, 200_000, 2), effort='fast', threads=2)",
        "ct.read({path!r})",
    ],
)
def test_no_limit_gives_an_abort(call, write):
    call = call.format(path=str(write("name,x,y\n" + "somewhere,1,2\n" * 2_000_000)))
    outcomes = [under_limit(megabytes, call) for megabytes in (30, 80, 150, 200, 250, 600)]
    assert (outcomes[0], outcomes[-1]) == ("MemoryError", "done")


@linux
def test_the_command_fails_with_status_1(command):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)

    # A file with holes takes no room on the disk.
    np.lib.format.open_memmap(command.folder / "p.npy", "w+", np.int32, (200_000_000, 2))
    error = command("solve", "p.npy", status=1, preexec_fn=limit)[1]
    assert "GB of memory" in error


@linux
def test_ctrl_c_ends_the_reading_of_an_endless_file(tmp_path):
    os.mkfifo(pipe := Path(tmp_path, "endless.csv"))
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def feed():
        with pipe.open("wb", buffering=0) as out, pytest.raises(BrokenPipeError):  # noqa: PT012
            out.write(b"1,2\n" * 1_000_000)
            os.kill(os.getpid(), signal.SIGINT)
            for _ in range(200_000):
                out.write(b"1,2\n" * 1_000)

    feeder = threading.Thread(target=feed)
    feeder.start()
    with pytest.raises(KeyboardInterrupt):
        ct.read(pipe)
    feeder.join()


def test_letters_of_another_encoding_are_kept_or_refused(write, tmp_path):
    stops = ct.read(write("name,lat,lon\nCafé,52,4\nb,53,4\nc,52,5\n".encode("cp1252")))
    result = ct.solve(stops)
    result.save(tmp_path / "round.csv")
    assert "Café" in (tmp_path / "round.csv").read_text("cp1252")
    for call in (
        result.to_frame,
        lambda: result.save(tmp_path / "round.geojson"),
        lambda: result.save(tmp_path / "round.parquet"),
        lambda: ct.solve(stops, start="Café"),
        lambda: ct.read(write("from,to\nCafé,b\nb,c\n".encode("cp1252"))),
    ):
        with pytest.raises(ValueError, match="is not UTF-8"):
            call()
