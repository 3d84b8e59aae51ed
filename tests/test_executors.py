"""Windows on other threads, and on a Dask cluster of processes on loopback."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import claec_tsp as ct
import numpy as np
import pytest
from distributed import Client, LocalCluster
from truth import is_permutation

POINTS = ct.generate("uniform", 150_000)


@pytest.fixture(scope="module")
def local():
    return ct.solve(POINTS, effort="fast").tour


@pytest.fixture
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


class Counting(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(2)
        self.futures, self.most, self.largest = [], 0, 0

    def submit(self, work, job):
        self.futures.append(super().submit(work, job))
        self.most = max(self.most, sum(not future.done() for future in self.futures))
        self.largest = max(self.largest, len(job))
        return self.futures[-1]


def test_tasks_are_small_and_bounded(local):
    executor = Counting()
    assert np.array_equal(
        ct.solve(POINTS, effort="fast", executor=executor, max_in_flight=3).tour, local
    )
    assert executor.most <= 3 < len(executor.futures)
    assert executor.largest < 26 * 40_000  # the largest window, at 26 bytes a node


def test_an_executor_that_is_shut_down_gives_the_best_tour():
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    with pytest.raises(ct.ExecutorError, match="shutdown") as caught:
        ct.solve(POINTS, executor=executor)
    assert is_permutation(caught.value.result.tour, len(POINTS))


def test_an_interrupted_batch_keeps_what_was_solved():
    class Interrupted(Counting):
        def submit(self, work, job):
            if len(self.futures) == 1:
                raise KeyboardInterrupt
            return super().submit(work, job)

    instances = np.random.default_rng(0).random((600, 20, 2))
    with pytest.raises(KeyboardInterrupt) as caught:
        ct.solve_batch(instances, executor=Interrupted(), max_in_flight=1)
    tours = caught.value.result.tours
    assert [is_permutation(tour, 20) for tour in tours] == [True] * 600
    assert np.array_equal(tours[:200], ct.solve_batch(instances[:200]).tours)


def test_dask_gives_the_local_results(client, local, command, tmp_path):
    assert np.array_equal(
        ct.solve(POINTS, effort="fast", executor=client.get_executor()).tour, local
    )
    instances = POINTS[:12_000].reshape(-1, 40, 2)
    remote = ct.solve_batch(instances, effort="fast", executor=client, max_in_flight=2)
    assert np.array_equal(remote.tours, ct.solve_batch(instances, effort="fast").tours)
    np.save(tmp_path / "p.npy", POINTS)
    command(
        "solve", "p.npy", "-o", "t.npy", "--effort", "fast", "--scheduler", client.scheduler.address
    )
    assert np.array_equal(np.load(tmp_path / "t.npy"), local)


def test_a_killed_worker_changes_nothing(client, local):
    victim, executor, jobs = next(iter(client.run(os.getpid).values())), client.get_executor(), []

    class Killing:
        def submit(self, work, job):
            jobs.append(job)
            if len(jobs) == 4:
                os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
            return executor.submit(work, job)

    assert np.array_equal(ct.solve(POINTS, effort="fast", executor=Killing()).tour, local)
    assert len(jobs) > 4


@pytest.mark.parametrize("loss", ["workers", "scheduler"])
def test_losing_the_cluster_keeps_the_best_tour(client, monkeypatch, loss):
    monkeypatch.setattr("claec_tsp._remote.PATIENCE", 1.0)
    steps = [client.cluster.close if loss == "scheduler" else lambda: client.cluster.scale(0)]

    def lose(progress):
        if progress.round >= 2 and steps:
            steps.pop()()

    with pytest.raises(ct.ExecutorError) as caught:
        ct.solve(POINTS, effort="max", executor=client, callback=lose)
    result = caught.value.result
    assert is_permutation(result.tour, len(POINTS))
    assert result.length < 0.9 * result.history["length"][0]


class Tampering(ThreadPoolExecutor):
    def __init__(self, change):
        super().__init__(2)
        self.change = change

    def submit(self, work, job):
        return super().submit(lambda: self.change(work(job)))


@pytest.mark.parametrize(
    "change",
    [lambda _: b"\x02\x00\x01", lambda tour: tour[:-1], lambda tour: tour[:-2] + b"\0\0", str],
)
def test_a_wrong_answer_gives_the_best_tour(change):
    with pytest.raises(ct.ExecutorError) as caught:
        ct.solve(POINTS[:30_000], executor=Tampering(change))
    assert is_permutation(caught.value.result.tour, 30_000)


@pytest.mark.parametrize("change", [lambda tours: tours[:-1], np.zeros_like])
def test_a_wrong_answer_in_a_batch_is_not_passed_on(change):
    executor = Tampering(lambda answer: {**answer, "tours": change(answer["tours"])})
    with pytest.raises(ct.ExecutorError, match="not a tour") as caught:
        ct.solve_batch(POINTS[:200].reshape(10, 20, 2), executor=executor)
    assert all(is_permutation(tour, 20) for tour in caught.value.result.tours)


def test_a_worker_of_another_build_refuses():
    jobs = []

    class Keeping(ThreadPoolExecutor):
        def submit(self, work, job):
            jobs.append((work, job))
            return super().submit(work, job)

    ct.solve(POINTS[:50], executor=Keeping(1))
    (work, job), build = jobs[0], ct._core.JOB_FORMAT.encode()
    assert len(build) > len(ct.__version__)
    with pytest.raises(ValueError, match="install the same build"):
        work(job.replace(build, build[:-8] + b"x" * 8))


def test_a_stop_reaches_a_thread_at_work():
    answers, began = [], threading.Event()

    class Held(ThreadPoolExecutor):
        def submit(self, work, job):
            def held():
                began.set()
                stopped.wait()
                answers.append(work(job))

            return super().submit(held)

    stopped = threading.Event()
    with Held(1) as executor:
        ct.solve(POINTS[:100], executor=executor, callback=lambda _: began.is_set())
        stopped.set()
    # A job that was stopped gives its window back as it came: 100 nodes, in order.
    assert answers == [bytes([100, *range(100)])]


def test_a_stop_reaches_dasks_workers(client):
    def at_work(_):
        return any(client.processing().values())

    result = ct.solve(POINTS, effort="max", executor=client, callback=at_work)
    assert result.stop_reason == "callback"
    assert list(client.run(lambda: len(ct._remote._stopped)).values()) == [1, 1]


def test_capacity_follows_the_cluster(client, monkeypatch):
    monkeypatch.setattr("claec_tsp._remote._LOOK_INTERVAL", 0)
    dispatcher = ct._remote.Dispatcher(client, None)
    assert dispatcher.capacity() == 4
    client.cluster.scale(3)
    client.wait_for_workers(3)
    assert dispatcher.capacity() == 6
