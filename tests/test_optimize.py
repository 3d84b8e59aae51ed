import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from claec_tsp import optimize
from claec_tsp.optimize import Bit, Category, ClaEc, Integer, Real
from scipy.optimize import Bounds, minimize, rosen


@pytest.mark.parametrize("seed", range(3))
def test_the_defaults_find_a_hidden_string(seed):
    hidden = np.random.default_rng(seed).integers(2, size=400)
    found = optimize.minimize_bits(
        lambda x: (x != hidden).sum(axis=1), 400, vectorized=True, seed=seed
    )
    assert np.array_equal(found.x, hidden)


@pytest.mark.parametrize("seed", range(3))
def test_the_defaults_find_the_bottom_of_a_bowl(seed):
    centre = np.random.default_rng(seed).uniform(-4, 4, 5)
    found = optimize.minimize(lambda x: ((x - centre) ** 2).sum(), [(-5, 5)] * 5, seed=seed)
    assert found.x == pytest.approx(centre, abs=1e-4)


def test_the_budget_is_exact_and_nothing_is_out_of_bounds():
    seen = []
    found = optimize.minimize(
        lambda x: seen.append(x) or -x.sum(), Bounds([0.1, -3], [0.7, -3]), 1_001
    )
    assert len(seen) == found.nfev == 1_001
    assert (np.array(seen) >= [0.1, -3]).all()
    assert (np.array(seen) <= [0.7, -3]).all()
    assert found.history["best"][-1] == found.fun == min(-x.sum() for x in seen)


def test_mixed_variables():
    def merit(x):
        return x[0] + x[1] + len(x[2]) - abs(x[3] - 0.5)

    space = [Bit(), Integer(-2, 9), Category(["a", "ccc", "bb"]), Real(0, 1, bits=8, gray=False)]
    found = optimize.maximize(merit, space, 3_000)
    assert found.x[:3].tolist() == [1, 9, "ccc"]
    assert found.fun == pytest.approx(13, abs=0.01)


def test_nan_never_wins():
    found = optimize.minimize_bits(lambda x: np.nan if x[0] else x.sum(), 4, max_evaluations=500)
    assert (found.x.tolist(), found.fun, found.success) == ([0, 0, 0, 0], 0, True)
    lost = optimize.minimize_bits(lambda _: np.nan, 4, max_evaluations=500)
    assert (lost.success, lost.nfev) == (False, 2**4)


def test_stopping():
    assert optimize.minimize_bits(sum, 30, callback=lambda so_far: so_far.nit == 5).nit == 5
    assert optimize.maximize_bits(sum, 30, target=30).message == "the target was reached"
    assert "converged" in optimize.minimize_bits(sum, 8, paper=True).message
    with pytest.raises(ZeroDivisionError):
        optimize.minimize_bits(lambda _: 1 / 0, 30)

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        optimize.minimize_bits(sum, 30, callback=interrupt)
    assert caught.value.result.fun == sum(caught.value.result.x)


@pytest.mark.parametrize(
    ("bounds", "options", "message"),
    [
        ([(1, 0)], {}, r"bounds\[0\]"),
        ([(0, 1), (0, np.inf)], {}, r"bounds\[1\]"),
        ([], {}, "at least one"),
        ([(0, 1)], {"select": 9}, "select"),
        ([(0, 1)], {"reward": 2}, "reward"),
        ([(0, 1)], {"vectorized": True}, "must return shape"),
    ],
)
def test_bad_arguments_are_named(bounds, options, message):
    with pytest.raises(ValueError, match=message):
        optimize.minimize(np.sum, bounds, **options)


def advance(search, generations):
    for _ in range(generations):
        search.tell(search.ask().sum(axis=1))
    return search


def test_a_pickled_search_goes_on_alike():
    search = advance(ClaEc(700, cells=(3, 4), select=4), 10)
    search.ask()
    copy = pickle.loads(pickle.dumps(search))
    assert np.array_equal(advance(search, 10).probabilities, advance(copy, 10).probabilities)


@pytest.mark.parametrize("space", [40, [(-5, 5)] * 4 + [Integer(0, 9)]], ids=["bits", "mixed"])
def test_an_adaptive_search_goes_on_alike_from_any_turn(space):
    search = ClaEc(space)
    for generations in (0, 101, 102, 103, 107):
        advance(search, generations).ask()
        copy = pickle.loads(pickle.dumps(search))
        assert np.array_equal(advance(search, 21).ask(), advance(copy, 21).ask())


def test_searches_pickled_in_format_2_open():
    stored = (Path(__file__).parent / "stored" / "claec-format-2.pickle").read_bytes()
    for search, asked in pickle.loads(stored):
        assert (search.nit, search.fun) == (301, search.x.sum())
        assert np.array_equal(search.ask(), asked)
        assert advance(search, 300).fun == pytest.approx(0, abs=1e-6)


def traps_of_four(right):
    """Each group scores 4 if all its bits are right, and otherwise more the fewer are."""
    counts = right.reshape(len(right), -1, 4).sum(axis=2)
    return np.where(counts == 4, 4, 3 - counts).sum(axis=1)


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_traps_are_escaped(seed):
    rng = np.random.default_rng(seed)
    order, hidden = rng.permutation(60), rng.random(60) < 0.5

    def traps(rows):
        return traps_of_four((rows == hidden)[:, order])

    options = {"vectorized": True, "target": 60, "seed": seed}
    assert np.array_equal(optimize.maximize_bits(traps, 60, **options).x, hidden)
    assert optimize.maximize_bits(traps, 60, adaptive=False, **options).fun < 60


@pytest.mark.parametrize("seed", range(3))
def test_adjacent_traps_need_few_evaluations(seed):
    hidden = np.random.default_rng(seed).random(160) < 0.5

    def traps(rows):
        return traps_of_four(rows == hidden)

    found = optimize.maximize_bits(traps, 160, 25_000, vectorized=True, target=160, seed=seed)
    assert np.array_equal(found.x, hidden)


@pytest.mark.parametrize("seed", range(3))
def test_a_narrow_turned_valley_is_followed(seed):
    turn = np.linalg.qr(np.random.default_rng(seed).normal(size=(8, 8)))[0]

    def valley(rows):
        return (((rows - 1) @ turn) ** 2 * np.logspace(0, 6, 8)).sum(axis=1)

    assert optimize.minimize(valley, [(-5, 5)] * 8, vectorized=True, seed=seed).fun < 1e-9


@pytest.mark.parametrize(
    "space", [1, 2, 12, [Integer(0, 4)] * 3, [(0, 1)], [Real(0, 1, 9), Bit()]], ids=str
)
@pytest.mark.parametrize("cells", [1, 12])
def test_nothing_is_evaluated_twice_unless_it_is_noisy(space, cells):
    seen = []
    found = optimize.minimize(lambda x: seen.append(tuple(x)) or sum(x), space, 2_000, cells=cells)
    assert len(set(seen)) == len(seen) == found.nfev
    assert found.fun == pytest.approx(0, abs=1e-6)
    assert optimize.minimize(sum, space, 2_000, cells=cells, noisy=True).nfev == 2_000


def test_the_search_begins_at_x0():
    space, seen = [(-5, 5), Integer(-2, 9), Category(["a", "b", "c"])], []
    optimize.minimize(lambda x: seen.append(x) or 0, space, 1, x0=[1.25, 7, "b"])
    assert seen[0].tolist() == [pytest.approx(1.25, abs=1e-9), 7, "b"]
    needle = np.random.default_rng(0).random(100) < 0.5
    near = needle ^ (np.arange(100) < 2)
    found = optimize.minimize_bits(lambda x: min(3, (x != needle).sum()), 100, x0=near, target=0)
    assert found.fun == 0
    for x0 in [9, 7, "b"], [0, 0.5, "b"], [0, 7, "d"], [0]:
        with pytest.raises(ValueError, match="x0"):
            optimize.minimize(sum, space, x0=x0)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_do_not_change_the_result():
    alone = optimize.minimize(rosen, [(-2, 2)] * 3, 400)
    with ThreadPoolExecutor(2) as threads:
        for workers in 2, map, threads:
            found = optimize.minimize(rosen, [(-2, 2)] * 3, 400, workers=workers)
            assert (found.x.tolist(), found.nit) == (alone.x.tolist(), alone.nit)


def test_a_time_limit_replaces_the_budget():
    found = optimize.minimize(rosen, [(-2, 2)] * 3, time_limit=0)
    assert (found.message, found.nit) == ("the time limit was reached", 1)


def test_scipy_takes_it_as_a_method():
    def stop_when_low(intermediate_result):
        if intermediate_result.fun < 1e-3:
            raise StopIteration

    call = {"method": optimize.cla_ec, "bounds": Bounds(-3, 3), "options": {"maxfev": 9_000}}
    assert minimize(rosen, [0, 0, 0], **call).x == pytest.approx(1, abs=1e-4)
    assert minimize(rosen, [0, 0, 0], **call, callback=stop_when_low).nfev < 9_000
    with pytest.raises(ValueError, match="bounds"):
        minimize(rosen, [0, 0], method=optimize.cla_ec)


def test_a_search_pickled_in_format_1_opens():
    search = pickle.loads((Path(__file__).parent / "stored" / "claec-format-1.pickle").read_bytes())
    assert (search.nit, search.cells, search.fun) == (10, 3, search.x.sum())
    assert advance(search, 500).x.tolist() == [0, -2, 1.0]


def test_an_automaton_follows_equations_1_and_2():
    automaton = optimize.LearningAutomaton(4, reward=0.2, penalty=0.3)
    automaton.update(0, rewarded=True)
    assert automaton.probabilities == pytest.approx([0.4, 0.2, 0.2, 0.2])
    automaton.update(1, rewarded=False)
    assert automaton.probabilities == pytest.approx([0.38, 0.14, 0.24, 0.24])


def test_reward_inaction_finds_the_best_arm():
    automaton, rng = optimize.LearningAutomaton(3, penalty=0), np.random.default_rng(0)
    for _ in range(4_000):
        automaton.update(action := automaton.choose(), rng.random() < [0.2, 0.8, 0.4][action])
    assert automaton.probabilities[1] > 0.99


def test_cells_learn_to_differ_from_their_neighbours():
    ring = optimize.CellularLearningAutomata(
        12, 3, lambda own, near: own not in near, reward=0.1, penalty=0.01
    )
    for _ in range(1_000):
        ring.step()
    colours = ring.probabilities.argmax(axis=1)
    assert (colours != np.roll(colours, 1)).all()
