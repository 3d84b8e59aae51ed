"""Small networks whose weights are the rows of one array, so that a population runs at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .._arguments import Floats


@dataclass(frozen=True)
class Network:
    """The shape of a network: its layer sizes, with rectifiers between the layers."""

    sizes: tuple[int, ...]

    def initial(self, count: int, rng: np.random.Generator) -> Floats:
        """Random weights for ``count`` networks, whose outputs start near zero."""
        weights = np.zeros((count, sum((a + 1) * b for a, b in pairwise(self.sizes))))
        layers = list(self._layers(weights))
        for matrix, _ in layers:
            matrix += rng.normal(0, np.sqrt(2 / matrix.shape[1]), matrix.shape)
        layers[-1][0][:] *= 0.1
        return weights

    def _layers(self, weights: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Views of each layer's matrices and biases."""
        start = 0
        for inputs, outputs in pairwise(self.sizes):
            end = start + (inputs + 1) * outputs
            layer = weights[:, start:end].reshape(len(weights), inputs + 1, outputs)
            yield layer[:, :-1], layer[:, -1:]
            start = end

    def __call__(self, weights: Floats, inputs: Floats) -> Floats:
        """The outputs, as (networks, inputs, outputs)."""
        return self.trace(weights, inputs)[0]

    def trace(self, weights: Floats, inputs: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """The outputs, and a function from an error's slope in them to its slope in the weights."""
        layers, signals = list(self._layers(weights)), [inputs[None]]
        for matrix, bias in layers[:-1]:
            signals.append(np.maximum(signals[-1] @ matrix + bias, 0))

        def backpropagate(slope: Floats) -> Floats:
            gradient = np.empty_like(weights)
            for depth, (matrix, bias) in reversed(list(enumerate(self._layers(gradient)))):
                matrix[:] = signals[depth].swapaxes(1, 2) @ slope
                bias[:] = slope.sum(axis=1, keepdims=True)
                if depth > 0:
                    slope = slope @ layers[depth][0].swapaxes(1, 2) * (signals[depth] > 0)
            return gradient

        return signals[-1] @ layers[-1][0] + layers[-1][1], backpropagate
