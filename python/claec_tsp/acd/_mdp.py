"""Finite Markov decision processes, and their exact solution by dynamic programming."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._arguments import Floats, integer, real_array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class MDP:
    """``transitions[action, state, next]`` and ``costs[state, action]``, to be minimised.

    Give a ``discount`` below 1, a finite ``horizon``, or both. A policy is an array of actions:
    ``policy[state]``, or with a horizon ``policy[time, state]``.
    """

    def __init__(
        self,
        transitions: ArrayLike,
        costs: ArrayLike,
        discount: float = 1.0,
        horizon: int | None = None,
    ) -> None:
        self.transitions = real_array(transitions, "transitions").astype(np.float64)
        self.costs = real_array(costs, "costs").astype(np.float64)
        shape = self.transitions.shape
        if len(shape) != 3 or shape[1] != shape[2] or 0 in shape:
            raise ValueError(f"transitions must have shape (actions, states, states), not {shape}")
        self.actions, self.states = shape[:2]
        if self.costs.shape != (self.states, self.actions):
            raise ValueError(
                f"costs must have shape (states, actions) = {(self.states, self.actions)}, "
                f"not {self.costs.shape}"
            )
        if not np.isfinite(self.costs).all():
            raise ValueError(
                f"costs{np.argwhere(~np.isfinite(self.costs))[0].tolist()} is not finite"
            )
        sums = self.transitions.sum(axis=2)
        wrong = ~(np.abs(sums - 1) <= 1e-6) | (self.transitions < 0).any(axis=2)
        if wrong.any():
            at = np.argwhere(wrong)[0].tolist()
            raise ValueError(
                f"transitions{at} must be probabilities that sum to 1, none negative; "
                f"they sum to {sums[tuple(at)]}"
            )
        self.horizon = None if horizon is None else integer(horizon, "horizon", 1)
        if not 0 <= discount <= 1 or (discount == 1 and horizon is None):
            raise ValueError(
                f"discount must be from 0 to below 1, or 1 with a horizon; got {discount}"
            )
        self.discount = float(discount)

    def _look_ahead(self, values: Floats) -> Floats:
        """Equation 1 for every state and action."""
        expected: Floats = (self.transitions @ values).T
        return self.costs + self.discount * expected

    def evaluate(self, policy: ArrayLike | None = None) -> Floats:
        """The exact expected cost from each state. Without a policy, actions are drawn evenly."""
        chances = np.full(self.costs.shape, 1 / self.actions)
        if policy is not None:
            actions = np.asarray(policy)
            shapes = [(self.states,), (self.horizon or -1, self.states)]
            if actions.shape not in shapes or not np.isin(actions, range(self.actions)).all():
                raise ValueError(
                    f"policy must hold an action from 0 to {self.actions - 1} for each state"
                )
            chances = np.eye(self.actions)[actions.astype(np.int64)]
        if self.horizon is None:
            moves = np.einsum("sa,asn->sn", chances, self.transitions)
            costs = (chances * self.costs).sum(axis=1)
            return np.linalg.solve(np.eye(self.states) - self.discount * moves, costs).astype(
                np.float64
            )
        values: Floats = np.zeros(self.states)
        for now in np.broadcast_to(chances, (self.horizon, *self.costs.shape))[::-1]:
            values = (now * self._look_ahead(values)).sum(axis=1)
        return values

    def solve(self) -> tuple[NDArray[np.int64], Floats]:
        """An optimal policy, and its expected cost from each state."""
        if self.horizon is not None:
            plan, values = np.zeros((self.horizon, self.states), np.int64), np.zeros(self.states)
            for time in reversed(range(self.horizon)):
                ahead = self._look_ahead(values)
                plan[time], values = ahead.argmin(axis=1), ahead.min(axis=1)
            return plan, values
        policy = self.costs.argmin(axis=1)
        while True:
            values = self.evaluate(policy)
            ahead = self._look_ahead(values)
            # Switching for less than rounding error could go round in circles.
            better = ahead.min(axis=1) < values - 1e-11 * np.abs(ahead).max()
            if not better.any():
                return policy, values
            policy = np.where(better, ahead.argmin(axis=1), policy)
