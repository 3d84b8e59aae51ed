"""The critic that estimates the derivative of the cost-to-go: dual heuristic programming.

Differentiating equation 2 of Wunsch and Mulder (2004) by the state ``x`` gives the error
``λ(t) - [∂u/∂x + discount · (∂x(t+1)/∂x)ᵀ λ(t+1)]``, where ``λ`` estimates ``∂J/∂x`` (Werbos 1990).
Samples do not tell those derivatives, so a model network learns the steps.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._arguments import Floats
from ._critic import Transitions
from ._network import Learner, Network

if TYPE_CHECKING:
    from numpy.typing import NDArray


class DerivativeCritic:
    """Estimates ``∂J/∂x``, and from that how the actions in a state differ in cost-to-go."""

    def __init__(
        self,
        features: int,
        hidden: tuple[int, ...],
        actions: int,
        lag: float,
        rng: np.random.Generator,
    ) -> None:
        self._actions, self._discount = actions, 0.0
        self._slopes = Learner(Network((features, *hidden, features)), lag, rng)
        # For each action: the change of the state, and then the cost.
        self._model = Learner(Network((features, *hidden, actions * (features + 1))), 1.0, rng)

    def derivative(self, states: Floats) -> Floats:
        """``∂J/∂x`` in each state."""
        slopes: Floats = self._slopes.network(self._slopes.weights, states)[0]
        return slopes

    def __call__(self, states: Floats) -> Floats:
        """Each action's Ĵ, but for a constant in each state."""
        outputs = self._model.network(self._model.weights, states)
        outcomes = outputs.reshape(len(states), self._actions, -1)
        moves, costs = outcomes[..., :-1], outcomes[..., -1]
        usual = moves.mean(axis=1)
        # The slope half-way from the usual next state to the action's own: the midpoint rule.
        halfway = states[:, None] + (moves + usual[:, None]) / 2
        slopes = self.derivative(halfway.reshape(-1, states.shape[1])).reshape(moves.shape)
        estimates: Floats = costs + self._discount * (slopes * (moves - usual[:, None])).sum(axis=2)
        return estimates

    def learn(self, steps: Transitions, _next_actions: NDArray[np.int64], rate: float) -> float:
        """One step for the model and one for the critic. Returns the critic's error."""
        count, model, slopes = len(steps.costs), self._model, self._slopes
        self._discount = max(self._discount, float(steps.discounts.max()))

        def of_action_taken(values: Floats) -> Floats:
            spread = np.zeros((count, self._actions, values.shape[1]))
            spread[np.arange(count), steps.actions] = values
            return spread.reshape(1, count, -1)

        outputs, backpropagate = model.network.trace(model.weights, steps.states)
        predicted = outputs.reshape(count, self._actions, -1)[np.arange(count), steps.actions]
        seen = np.column_stack([steps.nexts - steps.states, steps.costs])
        model.step(backpropagate(of_action_taken(predicted - seen) / count), rate)

        later = steps.discounts[:, None] * slopes.network(slopes.trailing, steps.nexts)[0]
        through = of_action_taken(np.column_stack([later, np.ones(count)]))
        targets = later + model.network.input_slope(model.weights, steps.states, through)[0]
        estimates, backpropagate = slopes.network.trace(slopes.weights, steps.states)
        errors = estimates - targets
        slopes.step(backpropagate(errors / count), rate)
        return float(np.mean(errors**2) / 2)
