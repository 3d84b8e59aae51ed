"""CLA-EC by ask and tell."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from .. import _core
from .._arguments import Floats, flag, integer, real, real_array
from ._variables import Space

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_PICKLE_FORMAT = 2


class Changes(TypedDict, total=False):
    """The settings of ``ClaEc``."""

    paper: bool
    adaptive: bool | None
    x0: Any
    cells: int | tuple[int, int] | None
    radius: int | None
    select: int | None
    reward: float | None
    penalty: float | None
    margin: float | None
    accept_ties: bool | None
    patience: int | None


def lattice_shape(cells: Any) -> tuple[int, int]:
    """The rows and columns of a ring or a torus."""
    rows, columns = cells if np.ndim(cells) == 1 and len(cells) == 2 else (1, cells)
    return integer(rows, "cells", 1), integer(columns, "cells", 1)


class ClaEc:
    """A search that is asked for candidates and told their values. It minimises, and pickles.

    Args:
        n_bits: The length of a string of bits; or bounds, as ``minimize`` takes them.
        seed: One seed gives one result on any processor.
        paper: Start from the paper's settings, not from the defaults.
        adaptive: Whether to learn which variables act together. By default, unless ``paper``.
        x0: The first candidate, and where the search begins. A real goes to its nearest code.
        cells: A ring of this many cells, or a torus of ``(rows, columns)``.
        radius: How far a neighbourhood reaches. It includes the cell itself.
        select: How many of a neighbourhood's best cells vote: the paper's Se.
        reward: The learning rate after a reward: the paper's a.
        penalty: The learning rate after a penalty: the paper's b.
        margin: Probabilities stay this far from 0 and 1.
        accept_ties: Whether an equally good string replaces a cell's own.
        patience: Restart after this many generations without progress; 0 never restarts.
    """

    def __init__(
        self,
        n_bits: Any,
        *,
        seed: int = 0,
        paper: bool = False,
        adaptive: bool | None = None,
        x0: Any = None,
        cells: int | tuple[int, int] | None = None,
        radius: int | None = None,
        select: int | None = None,
        reward: float | None = None,
        penalty: float | None = None,
        margin: float | None = None,
        accept_ties: bool | None = None,
        patience: int | None = None,
    ) -> None:
        adapts = not flag(paper, "paper") if adaptive is None else flag(adaptive, "adaptive")
        has_bounds = np.iterable(n_bits) or hasattr(n_bits, "lb")
        self._space = Space(n_bits, fine=adapts) if has_bounds else None
        codec = self._space.codec if self._space else None
        self.n_bits = codec.bits if codec else integer(n_bits, "n_bits", 1)
        counts = {"radius": radius, "select": select, "patience": patience}
        rates = {"reward": reward, "penalty": penalty, "margin": margin}
        changes = {
            "paper": flag(paper, "paper"),
            "adaptive": adapts,
            "cells": None if cells is None else lattice_shape(cells),
            "accept_ties": None if accept_ties is None else flag(accept_ties, "accept_ties"),
            **{name: None if n is None else integer(n, name) for name, n in counts.items()},
            **{name: real(rate, name) for name, rate in rates.items()},
        }
        self._seed = integer(seed, "seed")
        self._native = _core.Search(self.n_bits, codec, changes, self._seed)
        if x0 is not None:
            numbers = self._space.numbers(x0) if self._space else x0
            self._native.start_from(real_array(numbers, "x0").astype(float).ravel().tolist())
        self.cells: int = math.prod(self.settings["cells"])
        self.fun = math.nan
        """The least value so far; NaN until there is one."""
        self.nfev = self.nit = 0

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting in force."""
        return self._native.settings()

    def _values(self, rows: NDArray[Any]) -> NDArray[Any]:
        return self._space.values(rows) if self._space else rows

    def ask(self) -> NDArray[Any]:
        """A candidate from each cell, one a row. They stay the same until they are told."""
        return self._values(self._native.ask())

    def tell(self, values: ArrayLike) -> None:
        """Takes one value for each row of the last ``ask``. NaN is worse than any number."""
        told = np.ascontiguousarray(real_array(values, "values"), dtype=np.float64)
        if told.shape != (self.cells,):
            raise ValueError(f"values must have shape ({self.cells},), not {told.shape}")
        self._tell_first(told)

    def _tell_first(self, values: Floats) -> None:
        """Takes the values of the first few candidates, as the end of a budget needs."""
        self.fun = self._native.tell(values)
        self.nfev += len(values)
        self.nit += 1

    @property
    def x(self) -> NDArray[Any]:
        """The candidate that gave ``fun``."""
        best: NDArray[Any] = self._values(self._native.best())[0]
        return best

    @property
    def probabilities(self) -> Floats:
        """Each cell's chance of a 1 for each bit, as of the last ``ask``."""
        return self._native.probabilities().reshape(self.cells, self.n_bits)

    @property
    def converged(self) -> bool:
        """Whether every probability is within 0.01 of 0 or 1, which ends the paper's runs."""
        return self._native.has_converged()

    def __getstate__(self) -> dict[str, Any]:
        return {
            "format": _PICKLE_FORMAT,
            "space": self._space.variables if self._space else self.n_bits,
            "seed": self._seed,
            "settings": self.settings,
            "progress": (self.fun, self.nfev, self.nit),
            "state": self._native.save(),
            "adaptation": self._native.adaptation,
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        if saved["format"] > _PICKLE_FORMAT:
            raise ValueError("this search was pickled by a later version of claec-tsp")
        # Format 1 knew only the plain lattice.
        settings = {"adaptive": False, **saved["settings"]}
        ClaEc.__init__(self, saved["space"], seed=saved["seed"], **settings)
        if settings["adaptive"]:
            self._native.adaptation = saved["adaptation"]
        self._native.restore(saved["state"])
        self.fun, self.nfev, self.nit = saved["progress"]
