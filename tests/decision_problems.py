"""Decision problems, and how well a policy does on them."""

import itertools

import gymnasium
import numpy as np
from claec_tsp import acd


def random_mdp(seed, states=25, actions=4, **ending):
    rng = np.random.default_rng(seed)
    transitions = rng.dirichlet(np.full(states, 0.1), (actions, states))
    return acd.MDP(transitions, rng.random((states, actions)), **(ending or {"discount": 0.9}))


def maze():
    rows = ["...#....", ".#.#.##.", ".#...#..", ".####.#.", "....#...", ".##...#."]
    cells = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "."]
    transitions, costs = np.zeros((4, len(cells), len(cells))), np.ones((len(cells), 4))
    for (state, (r, c)), (action, (dr, dc)) in itertools.product(
        enumerate(cells), enumerate([(0, 1), (1, 0), (0, -1), (-1, 0)])
    ):
        moves = (r + dr, c + dc) in cells and state != len(cells) - 1
        transitions[action, state, cells.index((r + dr, c + dc)) if moves else state] = 1
    costs[-1] = 0
    return acd.MDP(transitions, costs, 0.95)


def share_closed(mdp, policy):
    aimless, best = mdp.evaluate().mean(), mdp.solve()[1].mean()
    return (aimless - mdp.evaluate(policy).mean()) / (aimless - best)


def mean_return(env, policy, episodes):
    total = 0
    for seed in range(episodes):
        observation, over = env.reset(seed=seed)[0], False
        while not over:
            observation, reward, ended, cut_short, _ = env.step(policy(observation))
            total, over = total + reward, ended or cut_short
    return total / episodes


class Regulator(gymnasium.Env):
    """x falls to 0.8 x, plus a push. Each step costs x², and an episode has 20."""

    def __init__(self, pushes):
        self.pushes, self.action_space = pushes, gymnasium.spaces.Discrete(len(pushes))
        self.observation_space = gymnasium.spaces.Box(-9, 9, (1,), np.float64)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.x, self.steps = self.np_random.uniform(-2, 2, 1), 0
        return self.x, {}

    def step(self, action):
        cost = self.x[0] ** 2
        self.x, self.steps = 0.8 * self.x + self.pushes[action], self.steps + 1
        return self.x, -cost, False, self.steps == 20, {}
