"""A Gymnasium environment as a source of transitions."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arguments import Floats
from ._critic import Critic, Transitions
from ._derivative import DerivativeCritic
from ._worlds import Act, Habits

_BATCH = 128
_STEPS = 4
"""New steps for each batch."""
_WARM_UP = 1_000
"""Random steps that tell the scale of the observations and the costs."""
_MEMORY = 100_000
_TRIALS = 10
_LONGEST_TRIAL = 10_000


class GymWorld:
    """Plays episodes, and replays their steps at random. Costs are minus rewards."""

    def __init__(self, env: Any, discount: float, rng: np.random.Generator) -> None:
        from gymnasium import spaces

        if not isinstance(env.action_space, spaces.Discrete):
            raise ValueError(f"the environment's actions must be Discrete, not {env.action_space}")
        self._env, self._discount, self._rng = env, discount, rng
        self._space, self._flatten = env.observation_space, spaces.flatten
        self._first_action = int(env.action_space.start)
        self.features, self.actions = spaces.flatdim(self._space), int(env.action_space.n)
        self.habits = Habits(
            critic_hidden=(64, 64), actor_hidden=(32,), rate=1e-3, lag=25.0, samples=400_000
        )
        # A row is an action, its cost, the discount on what follows, and both states.
        self._memory, self.samples = np.zeros((_MEMORY, 3 + 2 * self.features)), 0
        self._state = self._flatten(self._space, env.reset(seed=int(rng.integers(2**31)))[0])
        for action in rng.integers(self.actions, size=_WARM_UP):
            self._step(int(action))
        costs, states = self._memory[:_WARM_UP, 1], self._memory[:_WARM_UP, -self.features :]
        self._centre, self._spread = states.mean(axis=0), 3.0 * states.std(axis=0)
        self._spread[self._spread == 0] = 1
        # The critic learns only how the cost-to-go differs from the mean cost for ever.
        self._base = costs.mean() / (1 - discount)
        self._scale = 10.0 * float(np.abs(costs).max() or 1)

    def _encode(self, states: Any) -> Floats:
        features: Floats = (np.atleast_2d(states) - self._centre) / self._spread
        return features

    def _step(self, action: int) -> tuple[float, bool]:
        """Acts and remembers. Returns the reward, and whether the episode is over."""
        observation, reward, ended, cut, _ = self._env.step(self._first_action + action)
        following = self._flatten(self._space, observation)
        row = [action, -float(reward), 0.0 if ended else self._discount]
        self._memory[self.samples % _MEMORY] = np.concatenate([row, self._state, following])
        self.samples += 1
        self._state = (
            self._flatten(self._space, self._env.reset()[0]) if ended or cut else following
        )
        return float(reward), ended or cut

    def experience(self, act: Act, done: float) -> Transitions:
        """Takes a few steps, ever fewer of them at random, and returns remembered ones."""
        for _ in range(_STEPS):
            explore = self._rng.random() < max(0.05, 1 - 60 * done)
            self._step(
                int(
                    self._rng.integers(self.actions)
                    if explore
                    else act(self._encode(self._state))[0]
                )
            )
        rows = self._memory[self._rng.integers(min(self.samples, _MEMORY), size=_BATCH)]
        states, nexts = map(self._encode, np.hsplit(rows[:, 3:], 2))
        costs = (rows[:, 1] - (1 - rows[:, 2]) * self._base) / self._scale
        return Transitions(states, rows[:, 0].astype(np.int64), costs, nexts, rows[:, 2])

    def examine(self, act: Act) -> float:
        """The mean return of a few whole episodes. Their steps count as samples."""
        total = 0.0
        for _ in range(_TRIALS):
            self._state = self._flatten(self._space, self._env.reset()[0])
            for _ in range(_LONGEST_TRIAL):
                reward, over = self._step(int(act(self._encode(self._state))[0]))
                total += reward
                if over:
                    break
        return total / _TRIALS

    @property
    def is_continuous(self) -> bool:
        """Whether observations are real numbers, by which a cost can be differentiated."""
        from gymnasium import spaces

        return isinstance(self._space, spaces.Box)

    def export(self, act: Act, critic: Critic | DerivativeCritic) -> tuple[Any, Any]:
        """The policy and the critic as functions of an observation. They pickle."""
        reading = functools.partial(_Reading, self._space, self._centre, self._spread)
        policy = reading(act, 1, self._first_action)
        if isinstance(critic, DerivativeCritic):
            return policy, reading(critic.derivative, self._scale / self._spread, 0.0)
        return policy, reading(critic, self._scale, self._base)


@dataclass(frozen=True, eq=False)
class _Reading:
    """A network's answer for one observation, in the environment's own units."""

    space: Any
    centre: Floats
    spread: Floats
    network: Callable[[Floats], Any]
    scale: Any
    offset: float

    def __call__(self, observation: Any) -> Any:
        from gymnasium.spaces import flatten

        features = (np.asarray(flatten(self.space, observation))[None] - self.centre) / self.spread
        answer = self.network(features)[0] * self.scale + self.offset
        return answer if np.ndim(answer) else int(answer)
