"""Trains a critic and evolves action networks under it."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._arguments import integer
from ._critic import Critic, Fitness
from ._derivative import DerivativeCritic
from ._environment import GymWorld
from ._evolution import (
    Selection,
    Variation,
    backpropagation,
    chain,
    crossover,
    generation,
    mutation,
    truncation,
)
from ._mdp import MDP
from ._network import Actor, Network
from ._worlds import Act, FiniteWorld

if TYPE_CHECKING:
    import polars as pl

_REPORT_EVERY = 250
"""Generations between two rows of the history, and between two trials in an environment."""
_CONFIRMATIONS = 12
"""Further trials that must all reach the target before training stops."""


@dataclass(eq=False)
class Trained:
    """What training gives."""

    policy: Any
    """For an MDP, ``policy[state]``, or with a horizon ``policy[time, state]``.
    For an environment, ``policy(observation)``."""
    critic: Any
    """The estimated cost-to-go of each action, indexed or called as the policy is. From a
    derivative critic: the slope of the cost-to-go along each number of the observation."""
    history: pl.DataFrame
    """generation, samples, critic_error, fitness, and for an environment mean_return."""


def train(
    problem: Any,
    actors: int = 8,
    *,
    critic: str = "value",
    samples: int | None = None,
    variation: Variation | None = None,
    selection: Selection = truncation,
    discount: float | None = None,
    target: float | None = None,
    seed: int = 0,
) -> Trained:
    """Learns a policy from sampled transitions.

    Args:
        problem: An ``MDP``, or a Gymnasium environment with discrete actions, or its name.
        actors: The number of parents. One, with backpropagation alone, is the classic design.
        critic: ``"value"`` estimates the cost-to-go, and ``"derivative"`` its derivative by the
            state. That needs an environment whose observations are real numbers.
        samples: About how many transitions to draw.
        variation: By default backpropagation, and for several parents crossover and mutation.
        selection: ``truncation``, ``tournament``, ``proportional``, or a function like them.
        discount: For an environment; 0.99 by default. An MDP has its own.
        target: For an environment: stop once trials reach this mean return. By default, the
            environment's own ``reward_threshold``.
        seed: The same seed gives the same policy.
    """
    import polars as pl

    rng, actors = np.random.default_rng(integer(seed, "seed")), integer(actors, "actors", 1)
    world, target = _world(problem, discount, target, rng)
    habits = world.habits
    budget = habits.samples if samples is None else integer(samples, "samples", 1)
    if variation is None:
        variation = (
            backpropagation() if actors == 1 else chain(backpropagation(), crossover(), mutation())
        )
    actor = Network((world.features, *habits.actor_hidden, world.actions))
    judge = _critic(critic, world, rng)
    population = actor.initial(actors, rng)

    acting = functools.partial(Actor, actor)
    rows: list[dict[str, Any]] = []
    best, best_return, number = population[:1], -np.inf, 0
    while world.samples < budget or not rows:
        done, leader, number = world.samples / budget, acting(population[:1]), number + 1
        steps = world.experience(leader, done)
        error = judge.learn(steps, leader(steps.nexts), habits.rate * max(0, 1 - done) ** 2)
        fitness = Fitness(actor, steps.states, judge(steps.states))
        population = generation(population, variation, selection, fitness, rng)
        if number % _REPORT_EVERY and world.samples < budget:
            continue
        row = {
            "generation": number,
            "samples": world.samples,
            "critic_error": error,
            "fitness": fitness(population[:1])[0],
        }
        rows.append(row)
        if isinstance(world, FiniteWorld):
            best = population[:1]
            continue
        # Learning in an environment is not monotone, so the policy that did best in trials is kept.
        row["mean_return"], confirmed = _trials(world, acting(population[:1]), target)
        if confirmed >= best_return:
            best, best_return = population[:1], confirmed
        if target is not None and best_return >= target:
            break
    return Trained(*world.export(acting(best), judge), pl.DataFrame(rows))


def _critic(
    kind: str, world: FiniteWorld | GymWorld, rng: np.random.Generator
) -> Critic | DerivativeCritic:
    hidden, lag = world.habits.critic_hidden, world.habits.lag
    if kind == "value":
        return Critic(Network((world.features, *hidden, world.actions)), lag, rng)
    if kind != "derivative":
        raise ValueError(f"critic must be value or derivative; got {kind!r}")
    if not (isinstance(world, GymWorld) and world.is_continuous):
        raise ValueError("a derivative critic needs an environment with Box observations")
    return DerivativeCritic(world.features, hidden, world.actions, lag, rng)


def _trials(world: GymWorld, act: Act, target: float | None) -> tuple[float, float]:
    """The return of one trial, and the worst of several: reaching the target once may be luck."""
    first = worst = world.examine(act)
    for _ in range(_CONFIRMATIONS):
        if target is not None and worst >= target:
            worst = min(worst, world.examine(act))
    return first, worst


def _world(
    problem: Any, discount: float | None, target: float | None, rng: np.random.Generator
) -> tuple[FiniteWorld | GymWorld, float | None]:
    if isinstance(problem, MDP):
        if discount is not None or target is not None:
            raise ValueError("discount and target apply to an environment, not to an MDP")
        return FiniteWorld(problem, rng), None
    if isinstance(problem, str):
        import gymnasium

        problem = gymnasium.make(problem)
    if not hasattr(problem, "action_space"):
        raise TypeError(f"problem must be an MDP or a Gymnasium environment, not {problem!r}")
    if discount is not None and not 0 <= discount < 1:
        raise ValueError(f"discount must be from 0 to below 1; got {discount}")
    if target is None:
        target = getattr(problem.spec, "reward_threshold", None)
    return GymWorld(problem, 0.99 if discount is None else discount, rng), target
