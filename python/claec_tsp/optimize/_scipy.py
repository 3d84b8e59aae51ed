"""CLA-EC as a method of ``scipy.optimize.minimize``."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ._evaluation import Objective
from ._minimize import OptimizeResult, minimize


def cla_ec(
    fun: Objective,
    x0: Any,
    args: tuple[Any, ...] = (),
    *,
    bounds: Any = None,
    constraints: Any = (),
    callback: Callable[..., Any] | None = None,
    maxfev: int | None = None,
    maxiter: int | None = None,
    **options: Any,
) -> Any:
    """Give this as ``method`` to ``scipy.optimize.minimize``, with finite ``bounds``.

    Its ``options`` are the keywords of ``minimize``, and SciPy's ``maxfev`` and ``maxiter``.
    Derivatives and ``tol`` play no part.
    """
    from scipy import optimize

    if bounds is None or constraints:
        raise ValueError("CLA-EC needs finite bounds, and takes no other constraints")
    if hasattr(bounds, "lb"):
        bounds = list(zip(*np.broadcast_arrays(bounds.lb, bounds.ub, x0)[:2], strict=True))
    for unused in ("jac", "hess", "hessp", "tol", "disp"):
        options.pop(unused, None)
    if maxfev is not None:
        options["max_evaluations"] = maxfev

    def converted(found: OptimizeResult) -> Any:
        names = ("x", "fun", "nfev", "nit", "success", "message")
        own = {name: getattr(found, name) for name in names}
        return optimize.OptimizeResult(own, status=int(not found.success))

    takes_result = callback and set(inspect.signature(callback).parameters) == {
        "intermediate_result"
    }

    def observe(found: OptimizeResult) -> bool:
        try:
            if callback and takes_result:
                callback(intermediate_result=converted(found))
            elif callback:
                callback(found.x)
        except StopIteration:
            return True
        return maxiter is not None and found.nit >= maxiter

    watched = observe if callback or maxiter is not None else None
    return converted(minimize(fun, bounds, args=args, x0=x0, callback=watched, **options))
