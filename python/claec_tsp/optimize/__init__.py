"""CLA-EC: an optimizer made of learning automata, for bits, integers, categories and reals.

Examples:
    >>> from claec_tsp import optimize
    >>> found = optimize.minimize(lambda x: (x[0] - 1) ** 2 + x[1] ** 2, [(-5, 5), (-5, 5)])
    >>> bool(found.fun < 1e-6)
    True
"""

from ._automata import CellularLearningAutomata, LearningAutomaton
from ._minimize import OptimizeResult, maximize, maximize_bits, minimize, minimize_bits
from ._scipy import cla_ec
from ._search import ClaEc
from ._variables import Bit, Category, Integer, Real

__all__ = [
    "Bit",
    "Category",
    "CellularLearningAutomata",
    "ClaEc",
    "Integer",
    "LearningAutomaton",
    "OptimizeResult",
    "Real",
    "cla_ec",
    "maximize",
    "maximize_bits",
    "minimize",
    "minimize_bits",
]
