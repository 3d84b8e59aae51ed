"""Time limits, callbacks, signals, checkpoints, forks and side effects. No test reads a clock."""

import os
import signal
import subprocess
import sys
import textwrap

import claec_tsp as ct
import numpy as np
import pytest
from truth import is_permutation

POINTS = ct.generate("uniform", 200_000)
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def python(code, folder):
    line = [sys.executable, "-B", "-c", textwrap.dedent(code)]
    return subprocess.run(line, cwd=folder, capture_output=True, check=True, timeout=300)


@pytest.mark.parametrize("limit", [1, 0])
def test_a_time_limit_gives_a_valid_tour(limit):
    result = ct.solve(POINTS, time_limit=limit)
    assert result.stop_reason == "time_limit"
    assert is_permutation(result.tour, len(POINTS))


def test_a_callback_stops_the_run():
    seen = []
    result = ct.solve(POINTS, effort="max", callback=lambda now: seen.append(now) or now.round >= 1)
    assert result.stop_reason == "callback"
    assert result.length <= seen[0].length * (1 + 1e-12)


def test_a_callbacks_exception_comes_through():
    with pytest.raises(ZeroDivisionError):
        ct.solve(POINTS, callback=lambda _: 1 / 0)


def test_an_interrupt_keeps_the_tour_and_the_next_call_works():
    with pytest.raises(KeyboardInterrupt) as caught:
        ct.solve(
            POINTS,
            effort="max",
            callback=lambda now: now.round >= 2 and signal.raise_signal(signal.SIGINT),
        )
    result = caught.value.result
    assert result.stop_reason == "interrupted"
    assert is_permutation(result.tour, len(POINTS))
    assert result.length < 0.9 * result.history["length"][0]
    assert ct.solve(POINTS[:100]).stop_reason == "completed"


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_makes_the_command_write_its_best_tour(command, tmp_path, number):
    np.save(tmp_path / "p.npy", POINTS)
    process = command.start("solve", "p.npy", "-o", "t.tour", "--effort", "max", "--progress")
    process.stderr.readline()
    process.send_signal(number)
    assert "interrupted" in process.communicate()[0]
    assert process.returncode == 130
    assert command.json("check", "p.npy", "t.tour")["valid"]


@posix
def test_a_signal_while_reading_writes_nothing(command, tmp_path):
    process = command.start("solve", "-", "-o", "t.tour")
    process.stdin.write("1,2\n" * 1_000_000)  # more than a pipe holds, so reading has begun
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert list(tmp_path.iterdir()) == []


def test_a_killed_run_goes_on_from_its_checkpoint(command, tmp_path):
    np.save(tmp_path / "p.npy", POINTS)
    saving = ("--checkpoint", "c.tour", "--checkpoint-interval", 0)
    process = command.start("solve", "p.npy", "--effort", "max", "--progress", *saving)
    while process.stderr.readline() and not (tmp_path / "c.tour").exists():
        pass
    process.kill()
    process.communicate()
    saved = command.json("check", "p.npy", "c.tour")["length"]
    assert (
        command.json("solve", "p.npy", "--initial", "c.tour", "--effort", "fast")["length"] <= saved
    )


def test_checkpoints_do_not_change_the_result(tmp_path):
    result = ct.solve(POINTS, effort="fast", checkpoint=tmp_path / "c.npy", checkpoint_interval=0)
    assert np.array_equal(result.tour, ct.solve(POINTS, effort="fast").tour)
    assert np.array_equal(np.load(tmp_path / "c.npy"), result.tour)


@posix
def test_a_full_disk_leaves_the_last_checkpoint_whole(command, tmp_path):
    import resource

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, 1_000))

    np.save(tmp_path / "p.npy", POINTS[:5_000])
    command("solve", "p.npy", "--effort", "fast", "--checkpoint", "c.tour")
    before = (tmp_path / "c.tour").read_bytes()
    _, err = command("solve", "p.npy", "--checkpoint", "c.tour", preexec_fn=fill_disk)
    assert "no checkpoint was saved" in err
    assert (tmp_path / "c.tour").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.tour", "p.npy"]


def test_two_solves_at_once_leave_no_trace(tmp_path):
    tmp_path.chmod(0o555)
    done = python(
        """
        from concurrent.futures import ThreadPoolExecutor
        import claec_tsp as ct
        a, b = ThreadPoolExecutor(2).map(ct.solve, [ct.generate("uniform", 3000)] * 2)
        assert a.length == b.length
        """,
        tmp_path,
    )
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == (b"", b"", [])


@posix
def test_a_forked_child_finds_the_same_tour(tmp_path):
    done = python(
        """
        import os, claec_tsp as ct
        points = ct.generate("uniform", 100_000)
        def work():
            tour = ct.solve(points, effort="fast", threads=2).tour
            return hash(tour.tobytes()), ct.tour_length(points, tour)
        parent = work()
        if os.fork() == 0:
            os._exit(work() != parent)
        print(os.wait()[1])
        """,
        tmp_path,
    )
    assert done.stdout.strip() == b"0"


def test_the_import_is_light(tmp_path):
    loaded = python("import sys, claec_tsp; print(*sys.modules)", tmp_path).stdout.decode().split()
    assert not {"polars", "matplotlib", "claec_tsp.acd", "distributed"} & set(loaded)
