"""The kinds of variable, and how a string of bits becomes their values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._arguments import integer

if TYPE_CHECKING:
    from numpy.typing import NDArray


_FINE_BITS = 36


@dataclass(frozen=True)
class Real:
    """One of ``2**bits`` evenly spaced numbers from ``low`` to ``high``, both included."""

    low: float
    high: float
    bits: int = 24
    gray: bool = True


@dataclass(frozen=True)
class Integer:
    """A whole number from ``low`` to ``high``, both included."""

    low: int
    high: int


@dataclass(frozen=True)
class Bit(Integer):
    """0 or 1."""

    low: int = 0
    high: int = 1


@dataclass(frozen=True)
class Category:
    """One of some values of any type."""

    choices: Sequence[Any]


class Space:
    """The variables of one problem. Their values are floats, integers, or if mixed, objects."""

    def __init__(self, bounds: Any, fine: bool) -> None:
        """With ``fine``, a plain pair of bounds gets more bits than a ``Real`` has by default."""
        if hasattr(bounds, "lb"):
            bounds = zip(*np.broadcast_arrays(np.atleast_1d(bounds.lb), bounds.ub), strict=True)
        self.variables = [_variable(bound, at, fine) for at, bound in enumerate(bounds)]
        if not self.variables:
            raise ValueError("bounds must hold at least one variable")
        self.codec = _core.Codec([_described(variable) for variable in self.variables])
        self._all_real = all(isinstance(variable, Real) for variable in self.variables)
        self._all_whole = all(isinstance(variable, Integer) for variable in self.variables)

    def numbers(self, x0: Any) -> list[Any]:
        """A candidate with the index of each category's choice in its place."""
        numbers = list(x0)
        for at, (variable, value) in enumerate(zip(self.variables, numbers, strict=False)):
            if isinstance(variable, Category):
                if value not in variable.choices:
                    raise ValueError(f"x0[{at}] is {value!r}, which is none of its choices")
                numbers[at] = list(variable.choices).index(value)
        return numbers

    def values(self, numbers: NDArray[Any]) -> NDArray[Any]:
        """The rows that the objective sees, from the rows that the codec gave."""
        if self._all_real or self._all_whole:
            return numbers if self._all_real else numbers.astype(np.int64)
        values = numbers.astype(object)
        for column, variable in enumerate(self.variables):
            if not isinstance(variable, Real):
                for row, code in enumerate(numbers[:, column].astype(np.int64).tolist()):
                    values[row, column] = (
                        variable.choices[code] if isinstance(variable, Category) else code
                    )
        return values


def _variable(bound: Any, at: int, fine: bool) -> Real | Integer | Category:
    if isinstance(bound, Category) and len(bound.choices) == 0:
        raise ValueError(f"bounds[{at}]: a category needs at least one choice")
    if isinstance(bound, Real | Integer | Category):
        return bound
    try:
        low, high = bound
        return Real(float(low), float(high), _FINE_BITS if fine else Real.bits)
    except TypeError, ValueError:
        raise TypeError(
            f"bounds[{at}] must be (low, high), Real, Integer, Bit or Category, not {bound!r}"
        ) from None


def _described(variable: Real | Integer | Category) -> tuple[Any, ...]:
    if isinstance(variable, Real):
        return (
            float(variable.low),
            float(variable.high),
            integer(variable.bits, "bits", 0, 2**31),
            bool(variable.gray),
        )
    if isinstance(variable, Integer):
        ends = {"low": variable.low, "high": variable.high}
        return tuple(integer(end, name, -(2**63), 2**63 - 1) for name, end in ends.items())
    return 0, len(variable.choices) - 1
