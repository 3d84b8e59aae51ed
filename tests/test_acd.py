import itertools
import pickle

import gymnasium
import numpy as np
import pytest
from claec_tsp import acd
from claec_tsp.acd._critic import Critic, Transitions
from decision_problems import Regulator, maze, mean_return, random_mdp, share_closed


@pytest.mark.parametrize(("ending", "shape"), [({"discount": 0.8}, (3,)), ({"horizon": 3}, (3, 3))])
def test_dynamic_programming_matches_every_policy_tried(ending, shape):
    mdp = random_mdp(0, 3, 2, **ending)
    values = [
        mdp.evaluate(np.reshape(policy, shape))
        for policy in itertools.product(range(2), repeat=np.prod(shape))
    ]
    policy, best = mdp.solve()
    assert best == pytest.approx(np.min(values, axis=0))
    assert mdp.evaluate(policy) == pytest.approx(best)


def test_a_constant_cost_sums_to_the_geometric_series():
    assert acd.MDP([[[1]]], [[2]], 0.75).evaluate() == pytest.approx([8])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[[0.5, 0.4], [0, 1]]], [[0], [0]], 0.9), r"transitions\[0, 0\].*sum to 0.9"),
        (([[[1]]], [[0, 0]], 0.9), "costs must have shape"),
        (([[[1]]], [[0]], 1), "discount"),
    ],
)
def test_a_bad_mdp_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        acd.MDP(*arguments)


def numerical_gradient(loss, weights):
    steps = 1e-6 * np.eye(weights.shape[1])
    return np.array([(loss(weights + step) - loss(weights - step)) / 2e-6 for step in steps]).T


def test_gradients_are_right():
    rng, network = np.random.default_rng(0), acd.Network((3, 5, 4, 2))
    states, actions = rng.normal(size=(7, 3)), rng.integers(2, size=7)
    fitness, weights = (
        acd.Fitness(network, states, rng.normal(size=(7, 2))),
        network.initial(2, rng),
    )
    weights += rng.normal(0, 0.3, weights.shape)
    expected = numerical_gradient(lambda w: fitness.training_signal(w)[0], weights)
    assert fitness.training_signal(weights)[1] == pytest.approx(expected, abs=1e-7)

    critic, steps = (
        Critic(network, 1, rng),
        Transitions(states, actions, rng.random(7), states[::-1], np.full(7, 0.9)),
    )

    def error(trial):
        critic.weights = trial
        return critic.error(steps, actions)

    assert error(weights[:1])[1][0] == pytest.approx(
        numerical_gradient(lambda w: error(w)[0], weights[:1]), abs=1e-7
    )


@pytest.mark.parametrize(
    ("mdp", "options"),
    [
        (random_mdp(0), {}),
        (random_mdp(1), {"actors": 1}),
        (random_mdp(2), {"selection": acd.tournament}),
        (random_mdp(3), {"selection": acd.proportional}),
        (random_mdp(4), {"actors": 1, "variation": acd.cla_ec(), "samples": 150_000}),
        (random_mdp(5, 8, horizon=4), {}),
        (maze(), {}),
    ],
)
def test_training_nears_the_optimum_without_the_exact_solver(mdp, options, monkeypatch):
    with monkeypatch.context() as blind:
        for method in ("solve", "evaluate", "_look_ahead"):
            blind.delattr(acd.MDP, method)
        trained = acd.train(mdp, **options)
    assert share_closed(mdp, trained.policy) >= 0.95
    values = mdp.solve()[1]
    assert (trained.critic[0] if mdp.horizon else trained.critic).min(axis=1) == pytest.approx(
        values, abs=0.05 * values.max()
    )


def test_cartpole_is_balanced():
    trained = pickle.loads(pickle.dumps(acd.train("CartPole-v1")))
    assert mean_return(gymnasium.make("CartPole-v1"), trained.policy, 20) >= 475
    assert trained.critic(np.zeros(4)).shape == (2,)


def test_a_lone_parent_is_kept_once_it_has_converged():
    rng, network = np.random.default_rng(0), acd.Network((2, 2))
    fitness = acd.Fitness(network, np.eye(2), estimates=np.array([[0.0, 1.0], [1.0, 0.0]]))
    right, wrong = np.array([[[1.0, 0, 0, 1, 0, 0]], [[0.0, 1, 1, 0, 0, 0]]])
    for parent, kept in ((right, True), (wrong, False)):
        survivor = acd.generation(parent, acd.backpropagation(), acd.truncation, fitness, rng)
        assert np.array_equal(survivor, parent) == kept


def test_the_derivative_critic_finds_the_slope_of_a_geometric_series():
    trained = acd.train(Regulator([0.0]), 1, critic="derivative", discount=0.9, samples=20_000)
    for x in (-1.0, 0.5, 1.0):
        assert trained.critic([x]) == pytest.approx([2 * x / (1 - 0.9 * 0.8**2)], abs=0.5)


def test_the_derivative_critic_teaches_a_regulator():
    env = Regulator([-0.5, 0.0, 0.5])
    trained = acd.train(env, 1, critic="derivative", discount=0.9, samples=20_000)
    nearest_zero = mean_return(env, lambda x: np.abs(0.8 * x + env.pushes).argmin(), 50)
    assert mean_return(env, trained.policy, 50) > 1.1 * nearest_zero
    with pytest.raises(ValueError, match="Box"):
        acd.train(maze(), critic="derivative")


def test_continuous_actions_are_refused():
    with pytest.raises(ValueError, match="Discrete"):
        acd.train("Pendulum-v1")
