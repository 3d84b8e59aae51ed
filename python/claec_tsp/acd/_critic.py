"""The critic, and the fitness that it gives to action networks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._arguments import Floats
from ._network import Learner, Network

if TYPE_CHECKING:
    from numpy.typing import NDArray

_RESTRAINT = 0.02
"""The price of large outputs. Without it an actor becomes so sure that it can no longer learn."""


class Transitions(NamedTuple):
    """Steps that were taken."""

    states: Floats
    actions: NDArray[np.int64]
    costs: Floats
    nexts: Floats
    discounts: Floats
    """How much of the next state's cost-to-go counts: 0 at an end."""


class Critic(Learner):
    """Estimates the cost-to-go Ĵ of each action in a state."""

    def __call__(self, states: Floats) -> Floats:
        estimates: Floats = self.network(self.weights, states)[0]
        return estimates

    def error(self, steps: Transitions, next_actions: NDArray[np.int64]) -> tuple[float, Floats]:
        """Half the mean square of equation 2, ``Ĵ(t) - [u(t) + Ĵ(t+1)]``, and its gradient."""
        rows = np.arange(len(steps.costs))
        later = self.network(self.trailing, steps.nexts)[0, rows, next_actions]
        estimates, backpropagate = self.network.trace(self.weights, steps.states)
        errors = estimates[0, rows, steps.actions] - (steps.costs + steps.discounts * later)
        slope = np.zeros_like(estimates)
        slope[0, rows, steps.actions] = errors / len(rows)
        return float(np.mean(errors**2) / 2), backpropagate(slope)

    def learn(self, steps: Transitions, next_actions: NDArray[np.int64], rate: float) -> float:
        """One step against the error, which it returns."""
        error, gradient = self.error(steps, next_actions)
        self.step(gradient, rate)
        return error


@dataclass(frozen=True)
class Fitness:
    """The critic's view of action networks, on one sample of states. Lower is better."""

    actor: Network
    states: Floats
    estimates: Floats
    """The critic's Ĵ for each state and action."""

    def __call__(self, population: Floats) -> Floats:
        """The mean Ĵ that each network expects from its own choice of actions."""
        costs: Floats = (
            (_softmax(self.actor(population, self.states)) * self.estimates)
            .sum(axis=2)
            .mean(axis=1)
        )
        return costs

    def has_converged(self, network: Floats) -> bool:
        """Whether a network chooses the action of least Ĵ in every state, so that Ĵ cannot fall."""
        chosen = self.actor(network[None], self.states)[0].argmax(axis=1)
        return bool(
            (self.estimates[np.arange(len(chosen)), chosen] == self.estimates.min(axis=1)).all()
        )

    def training_signal(self, population: Floats) -> tuple[Floats, Floats]:
        """What backpropagation lowers in each network, and its gradient.

        It is Ĵ, rescaled in each state so that small differences teach as much as large ones.
        """
        regrets = self.estimates - self.estimates.min(axis=1, keepdims=True)
        regrets /= regrets.max(axis=1, keepdims=True) + 1e-300
        outputs, backpropagate = self.actor.trace(population, self.states)
        chances = _softmax(outputs)
        expected = (chances * regrets).sum(axis=2, keepdims=True)
        signal = expected[..., 0] + _RESTRAINT / 2 * (outputs**2).sum(axis=2)
        slope = chances * (regrets - expected) + _RESTRAINT * outputs
        return signal.mean(axis=1), backpropagate(slope / len(self.states))


def _softmax(outputs: Floats) -> Floats:
    powers: Floats = np.exp(outputs - outputs.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers
