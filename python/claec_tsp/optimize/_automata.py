"""Variable-structure learning automata, alone and on a lattice."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._arguments import Floats, integer
from ._search import lattice_shape

if TYPE_CHECKING:
    from numpy.typing import NDArray


class _Automata:
    """Native automata that pickle."""

    def __init__(
        self, cells: Any, radius: int, actions: int, reward: float, penalty: float | None, seed: int
    ) -> None:
        lattice = (*lattice_shape(cells), integer(radius, "radius"))
        rates = (reward, reward if penalty is None else penalty)
        self._design = (lattice, integer(actions, "actions"), rates)
        self._native = _core.Automata(*self._design, integer(seed, "seed"))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": (self._native.seed(), self._native.probabilities())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        seed, probabilities = state["_native"]
        vars(self).update(state)
        self._native = _core.Automata(*self._design, seed)
        self._native.restore(probabilities.tolist())


class LearningAutomaton(_Automata):
    """Learns which of several actions is rewarded most often.

    ``penalty`` equal to ``reward`` (the default) is the scheme L_RP, 0 is L_RI, and a much smaller
    one is L_RεP.
    """

    def __init__(
        self, actions: int, reward: float = 0.01, penalty: float | None = None, seed: int = 0
    ) -> None:
        super().__init__(1, 0, actions, reward, penalty, seed)

    @property
    def probabilities(self) -> Floats:
        """The chance of each action."""
        return self._native.probabilities()

    def choose(self) -> int:
        """Draws an action."""
        return self._native.choose()[0]

    def update(self, action: int, rewarded: bool) -> None:
        """Learns from the response to an action."""
        self._native.update([integer(action, "action")], [not rewarded])


class CellularLearningAutomata(_Automata):
    """An automaton in each cell of a ring (``cells=n``) or a torus (``cells=(rows, columns)``).

    ``rule(action, neighbours)`` gets a cell's action and a list of its neighbours' actions, and
    returns whether the cell is rewarded. The rates are those of ``LearningAutomaton``.
    """

    def __init__(
        self,
        cells: int | tuple[int, int],
        actions: int,
        rule: Callable[[int, list[int]], Any],
        *,
        radius: int = 1,
        reward: float = 0.01,
        penalty: float | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__(cells, radius, actions, reward, penalty, seed)
        self._shape, self._rule = tuple(np.atleast_1d(cells)), rule

    @property
    def probabilities(self) -> Floats:
        """The chance of each action in each cell; the actions are the last axis."""
        return self._native.probabilities().reshape(*self._shape, -1)

    def step(self) -> NDArray[np.int64]:
        """Lets every cell act and learn, all at once. Returns their actions."""
        return self._native.step(self._rule).astype(np.int64).reshape(self._shape)
