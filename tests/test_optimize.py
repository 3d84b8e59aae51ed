import pickle
from pathlib import Path

import numpy as np
import pytest
from claec_tsp import optimize
from claec_tsp.optimize import Bit, Category, ClaEc, Integer, Real
from scipy.optimize import Bounds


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
    assert (lost.success, lost.nfev) == (False, 500)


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
