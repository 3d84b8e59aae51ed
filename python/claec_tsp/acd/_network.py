"""Small networks whose weights are the rows of one array, so that a population runs at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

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

    def _signals(self, weights: Floats, inputs: Floats) -> list[Floats]:
        """What goes into each layer."""
        signals = [inputs[None]]
        for matrix, bias in list(self._layers(weights))[:-1]:
            signals.append(np.maximum(signals[-1] @ matrix + bias, 0))
        return signals

    def input_slope(self, weights: Floats, inputs: Floats, slope: Floats) -> Floats:
        """From a quantity's slope in the outputs to its slope in the inputs."""
        layers, signals = list(self._layers(weights)), self._signals(weights, inputs)
        for depth in reversed(range(len(layers))):
            slope = slope @ layers[depth][0].swapaxes(1, 2)
            slope = slope * (signals[depth] > 0) if depth > 0 else slope
        return slope

    def trace(self, weights: Floats, inputs: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """The outputs, and a function from an error's slope in them to its slope in the weights."""
        layers, signals = list(self._layers(weights)), self._signals(weights, inputs)

        def backpropagate(slope: Floats) -> Floats:
            gradient = np.empty_like(weights)
            for depth, (matrix, bias) in reversed(list(enumerate(self._layers(gradient)))):
                matrix[:] = signals[depth].swapaxes(1, 2) @ slope
                bias[:] = slope.sum(axis=1, keepdims=True)
                if depth > 0:
                    slope = slope @ layers[depth][0].swapaxes(1, 2) * (signals[depth] > 0)
            return gradient

        return signals[-1] @ layers[-1][0] + layers[-1][1], backpropagate


class Learner:
    """One network that learns by Adam (Kingma and Ba 2015), and a copy that trails behind it.

    A critic takes its targets from the copy, or it would chase its own changes.
    """

    def __init__(self, network: Network, lag: float, rng: np.random.Generator) -> None:
        self.network, self.weights = network, network.initial(1, rng)
        self.trailing, self._lag = self.weights.copy(), lag
        self._moments, self._steps = np.zeros((2, *self.weights.shape)), 0

    def step(self, gradient: Floats, rate: float) -> None:
        """Moves the weights against a gradient."""
        mean, square = self._moments
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        self._steps += 1
        unbias = np.sqrt(1 - 0.99**self._steps) / (1 - 0.9**self._steps)
        self.weights -= rate * unbias * mean / (np.sqrt(square) + 1e-10)
        self.trailing += (self.weights - self.trailing) / self._lag


@dataclass(frozen=True)
class Actor:
    """One action network: from states to the action with the highest output in each."""

    network: Network
    weights: Floats

    def __call__(self, states: Floats) -> NDArray[np.int64]:
        actions: NDArray[np.int64] = self.network(self.weights, states)[0].argmax(axis=1)
        return actions
