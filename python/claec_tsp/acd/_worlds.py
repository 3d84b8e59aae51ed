"""Where training gets its transitions: a finite MDP, or a Gymnasium environment."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._arguments import Floats
from ._critic import Transitions
from ._mdp import MDP

if TYPE_CHECKING:
    from numpy.typing import NDArray

Act = Callable[[Floats], "NDArray[np.int64]"]


class Habits(NamedTuple):
    """The settings that suit a kind of world."""

    critic_hidden: tuple[int, ...]
    actor_hidden: tuple[int, ...]
    rate: float
    lag: float
    samples: int


class FiniteWorld:
    """Draws states and actions evenly, and each next state from the MDP. States are one-hot."""

    BATCH = 256
    MAX_STATES = 5_000

    def __init__(self, mdp: MDP, rng: np.random.Generator) -> None:
        self._mdp, self._rng, self._cumulative = mdp, rng, mdp.transitions.cumsum(axis=2)
        self.features, self.actions, self.samples = mdp.states * (mdp.horizon or 1), mdp.actions, 0
        if self.features > self.MAX_STATES:
            raise ValueError(
                f"states times horizon must be at most {self.MAX_STATES}, not {self.features}"
            )
        # Every policy pays the mean cost equally often, so the critic need not learn it.
        self._mean, self._scale = mdp.costs.mean(), float(np.ptp(mdp.costs)) or 1.0
        self.habits = Habits((), (), 0.1, 1.0, max(600_000, 1_500 * self.features * self.actions))

    def encode(self, states: Any) -> Floats:
        """Features for states; with a horizon, a state is ``time * states + state``."""
        features = np.zeros((np.size(states), self.features))
        features[np.arange(len(features)), np.ravel(states)] = 1
        return features

    def experience(self, _act: Act, _done: float) -> Transitions:
        """Fresh transitions."""
        mdp, rng = self._mdp, self._rng
        times, states = np.divmod(rng.integers(self.features, size=self.BATCH), mdp.states)
        actions = rng.integers(mdp.actions, size=self.BATCH)
        nexts = (self._cumulative[actions, states, :-1] <= rng.random((self.BATCH, 1))).sum(axis=1)
        goes_on = np.full(self.BATCH, True) if mdp.horizon is None else times + 1 < mdp.horizon
        self.samples += self.BATCH
        return Transitions(
            self.encode(times * mdp.states + states),
            actions,
            (mdp.costs[states, actions] - self._mean) / self._scale,
            self.encode((times + 1) % (mdp.horizon or 1) * mdp.states + nexts),
            np.where(goes_on, mdp.discount, 0.0),
        )

    def examine(self, _act: Act) -> float | None:
        """No trial is needed: the critic sees every state."""
        return None

    def export(self, act: Act, critic: Callable[[Floats], Floats]) -> tuple[Any, Any]:
        """The policy and the critic as tables, in the caller's units."""
        mdp, everything = self._mdp, self.encode(np.arange(self.features))
        if mdp.horizon is None:
            return act(everything), critic(everything) * self._scale + self._mean / (
                1 - mdp.discount
            )
        shape = (mdp.horizon, mdp.states)
        steps_left = np.cumsum(mdp.discount ** np.arange(mdp.horizon))[::-1, None, None]
        return act(everything).reshape(shape), critic(everything).reshape(
            *shape, -1
        ) * self._scale + self._mean * steps_left


class GymWorld:
    """Plays episodes, and replays their steps at random. Costs are minus rewards."""

    BATCH = 128
    STEPS = 4
    """New steps for each batch."""
    MEMORY = 100_000
    TRIALS = 10
    LONGEST_TRIAL = 10_000

    def __init__(self, env: Any, discount: float, rng: np.random.Generator) -> None:
        from gymnasium import spaces

        if not isinstance(env.action_space, spaces.Discrete):
            raise ValueError(f"the environment's actions must be Discrete, not {env.action_space}")
        self._env, self._discount, self._rng = env, discount, rng
        self._space, self._flatten = env.observation_space, spaces.flatten
        self._first_action = int(env.action_space.start)
        self.features, self.actions, self.samples = (
            spaces.flatdim(self._space),
            int(env.action_space.n),
            0,
        )
        self.habits = Habits((64, 64), (32,), 2e-3, 25.0, 100_000)
        self._memory = np.zeros((self.MEMORY, 2 * self.features + 3))
        self._state = self.encode(env.reset(seed=int(rng.integers(2**31)))[0])

    def encode(self, observation: Any) -> Floats:
        """One observation as a row of features."""
        return np.asarray(self._flatten(self._space, observation), dtype=np.float64)[None]

    def _step(self, action: int) -> tuple[float, bool]:
        """Acts and remembers. Returns the reward, and whether the episode is over."""
        observation, reward, ended, cut_short, _ = self._env.step(self._first_action + action)
        following = self.encode(observation)
        row = [action, -float(reward), 0.0 if ended else self._discount]
        self._memory[self.samples % self.MEMORY] = np.concatenate(
            [row, self._state[0], following[0]]
        )
        self.samples += 1
        self._state = self.encode(self._env.reset()[0]) if ended or cut_short else following
        return float(reward), ended or cut_short

    def experience(self, act: Act, done: float) -> Transitions:
        """Takes a few steps, ever fewer of them at random, and returns remembered ones."""
        for _ in range(self.STEPS):
            explore = self._rng.random() < max(0.05, 1 - 8 * done)
            self._step(int(self._rng.integers(self.actions) if explore else act(self._state)[0]))
        rows = self._memory[self._rng.integers(min(self.samples, self.MEMORY), size=self.BATCH)]
        states, nexts = np.hsplit(rows[:, 3:], 2)
        return Transitions(states, rows[:, 0].astype(np.int64), rows[:, 1], nexts, rows[:, 2])

    def examine(self, act: Act) -> float | None:
        """The mean return of a few whole episodes. Their steps count as samples."""
        total = 0.0
        for _ in range(self.TRIALS):
            self._state = self.encode(self._env.reset()[0])
            for _ in range(self.LONGEST_TRIAL):
                reward, over = self._step(int(act(self._state)[0]))
                total += reward
                if over:
                    break
        return total / self.TRIALS

    def export(self, act: Act, critic: Callable[[Floats], Floats]) -> tuple[Any, Any]:
        """The policy and the critic as functions of an observation."""
        return (
            lambda observation: self._first_action + int(act(self.encode(observation))[0]),
            lambda observation: critic(self.encode(observation))[0],
        )
