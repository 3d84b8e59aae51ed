"""Adaptive critic designs as evolutionary algorithms, after Wunsch and Mulder (2004).

A critic network learns the cost-to-go. A population of action networks evolves with the critic's
estimate as its fitness. One parent and backpropagation is the classic design.

Examples:
    >>> from claec_tsp import acd
    >>> stay, move = [[1, 0], [0, 1]], [[0, 1], [1, 0]]
    >>> mdp = acd.MDP([stay, move], costs=[[5, 1], [0, 1]], discount=0.9)
    >>> acd.train(mdp, actors=8, seed=0).policy.tolist()
    [1, 0]
"""

from ._critic import Fitness
from ._evolution import (
    Selection,
    Variation,
    backpropagation,
    chain,
    cla_ec,
    crossover,
    generation,
    mutation,
    proportional,
    tournament,
    truncation,
)
from ._mdp import MDP
from ._network import Network
from ._train import Trained, train

__all__ = [
    "MDP",
    "Fitness",
    "Network",
    "Selection",
    "Trained",
    "Variation",
    "backpropagation",
    "chain",
    "cla_ec",
    "crossover",
    "generation",
    "mutation",
    "proportional",
    "tournament",
    "train",
    "truncation",
]
