"""Short tours through points, matrices, graphs, vectors and pen strokes, at any size.

The submodules ``optimize``, ``acd``, ``analytics`` and ``plots`` load on first use.

Examples:
    >>> import claec_tsp as ct
    >>> result = ct.solve([(0, 0), (1, 1), (1, 0), (0, 1)])
    >>> result.tour.tolist(), result.length
    ([0, 2, 1, 3], 4.0)
"""

import importlib
from types import ModuleType

from ._batch import Batch, solve_batch
from ._contours import ContourResult, solve_contours
from ._core import __version__
from ._measure import generate, lower_bound, read_flips, read_tour, tour_length
from ._problem import Problem, read
from ._remote import ExecutorError
from ._result import Progress, Result
from ._salesmen import Plan, solve_routes
from ._solve import solve, solve_graph, solve_matrix, solve_strokes

__all__ = [
    "Batch",
    "ContourResult",
    "ExecutorError",
    "Plan",
    "Problem",
    "Progress",
    "Result",
    "__version__",
    "generate",
    "lower_bound",
    "read",
    "read_flips",
    "read_tour",
    "solve",
    "solve_batch",
    "solve_contours",
    "solve_graph",
    "solve_matrix",
    "solve_routes",
    "solve_strokes",
    "tour_length",
]


def __getattr__(name: str) -> ModuleType:
    if name in ("acd", "analytics", "optimize", "plots"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
