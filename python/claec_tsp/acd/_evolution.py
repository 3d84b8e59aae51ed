"""Equation 4, ``Π(i+1) = s(v(Π(i)))``, and some choices of ``v`` and ``s``.

A population is an array with the weights of one action network in each row.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from .._arguments import Floats
from ..optimize import minimize_bits
from ._critic import Fitness

if TYPE_CHECKING:
    from numpy.typing import NDArray

Variation = Callable[[Floats, Fitness, np.random.Generator], Floats]
"""From parents to the candidates for the next generation: at least as many."""
Selection = Callable[[Floats, int, np.random.Generator], "NDArray[np.int64]"]
"""From the candidates' fitness (lower is better) and a count to the indices that survive."""


def generation(
    parents: Floats,
    variation: Variation,
    selection: Selection,
    fitness: Fitness,
    rng: np.random.Generator,
) -> Floats:
    """The next population, fittest first.

    A lone parent that has converged is kept: that is the paper's selection in the classic design.
    """
    if len(parents) == 1 and fitness.has_converged(parents[0]):
        return parents
    candidates = variation(parents, fitness, rng)
    costs = fitness(candidates)
    chosen = np.asarray(selection(costs, len(parents), rng))
    survivors: Floats = candidates[chosen[np.argsort(costs[chosen], kind="stable")]]
    return survivors


def chain(*variations: Variation) -> Variation:
    """Applies variations one after another."""

    def vary(population: Floats, fitness: Fitness, rng: np.random.Generator) -> Floats:
        for variation in variations:
            population = variation(population, fitness, rng)
        return population

    return vary


def backpropagation(step: float = 0.02) -> Variation:
    """Replaces each network by its child: its weights move downhill by ``step``, on average."""

    def vary(population: Floats, fitness: Fitness, _: np.random.Generator) -> Floats:
        gradient = fitness.training_signal(population)[1]
        size = np.sqrt(np.mean(gradient**2, axis=1, keepdims=True))
        children: Floats = population - step * gradient / (size + 1e-300)
        return children

    return vary


def crossover(share: float = 0.25) -> Variation:
    """Adds children, a ``share`` as many as there are networks, that mix two parents' weights."""

    def vary(population: Floats, _: Fitness, rng: np.random.Generator) -> Floats:
        mothers, fathers = population[
            rng.integers(len(population), size=(2, _count(population, share)))
        ]
        return np.concatenate(
            [population, np.where(rng.random(mothers.shape) < 0.5, mothers, fathers)]
        )

    return vary


def mutation(spread: float = 0.02, share: float = 0.25) -> Variation:
    """Adds copies, a ``share`` as many as there are networks, with normal noise on each weight."""

    def vary(population: Floats, _: Fitness, rng: np.random.Generator) -> Floats:
        copies = population[rng.integers(len(population), size=_count(population, share))]
        return np.concatenate([population, rng.normal(copies, spread)])

    return vary


def _count(population: Floats, share: float) -> int:
    return int(np.ceil(share * len(population)))


def cla_ec(step: float = 0.2, groups: int = 64, evaluations: int = 24) -> Variation:
    """Adds one child of the first network, found without gradients.

    The weights fall into random ``groups``. CLA-EC has a bit for each, which moves that group's
    weights by ``step`` along or against a random direction.
    """

    def vary(population: Floats, fitness: Fitness, rng: np.random.Generator) -> Floats:
        parent = population[0]
        group_of = rng.permutation(len(parent)) % groups
        direction = step * rng.choice([-1.0, 1.0], len(parent))

        def children(bits: NDArray[np.bool_]) -> Floats:
            moved: Floats = parent + (2 * bits[:, group_of] - 1) * direction
            return moved

        seed = int(rng.integers(2**63))
        found = minimize_bits(
            lambda bits: fitness(children(bits)),
            groups,
            evaluations,
            seed=seed,
            vectorized=True,
            cells=6,
        )
        return np.concatenate([population, children(found.x[None])])

    return vary


def truncation(costs: Floats, count: int, _: np.random.Generator) -> NDArray[np.int64]:
    """The fittest survive."""
    return np.argsort(costs, kind="stable")[:count]


def tournament(costs: Floats, count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Each place goes to the fitter of two candidates drawn at random."""
    first, second = rng.integers(len(costs), size=(2, count))
    winners: NDArray[np.int64] = np.where(costs[first] <= costs[second], first, second)
    return winners


def proportional(costs: Floats, count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Each place is drawn in proportion to how much fitter than the worst a candidate is."""
    merits = costs.max() - costs
    return rng.choice(len(costs), count, p=merits / merits.sum() if merits.any() else None)
