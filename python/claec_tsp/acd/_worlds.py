"""What training needs of its source of transitions, and a finite MDP as one."""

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
        samples = max(600_000, 1_500 * self.features * self.actions)
        self.habits = Habits(critic_hidden=(), actor_hidden=(), rate=0.1, lag=1.0, samples=samples)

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

    def export(self, act: Act, critic: Callable[[Floats], Floats]) -> tuple[Any, Any]:
        """The policy and the critic as tables, in the caller's units."""
        mdp, everything = self._mdp, self.encode(np.arange(self.features))
        policy, costs = act(everything), critic(everything) * self._scale
        if mdp.horizon is None:
            return policy, costs + self._mean / (1 - mdp.discount)
        shape = (mdp.horizon, mdp.states)
        steps_left = np.cumsum(mdp.discount ** np.arange(mdp.horizon))[::-1, None, None]
        return policy.reshape(shape), costs.reshape(*shape, -1) + self._mean * steps_left
