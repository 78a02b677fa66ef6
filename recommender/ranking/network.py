"""A small neural network that learns to score the relevant candidates highest."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from recommender.arrays import Floats

BATCH_SIZE = 32
LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.4


@dataclass(frozen=True, slots=True)
class Batch:
    """Training examples, each a list of the same number of candidates."""

    features: Floats
    """By list, candidate and feature. Half precision, because these take most of a fit's memory."""
    targets: Floats
    """By list and candidate. Each list's targets sum to its weight."""
    offsets: Floats
    """By list and candidate: what is added to the network's score."""

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, lists: slice) -> "Batch":
        return Batch(self.features[lists], self.targets[lists], self.offsets[lists])

    @classmethod
    def blank(cls, lists: int, width: int, features: int) -> Self:
        """Lists of padding. Their large negative offsets give unused positions no probability."""
        shape = lists, width
        return cls(np.zeros((*shape, features), "f2"), np.zeros(shape, "f4"), np.full(shape, -1e4, "f4"))


class RankingNetwork:
    """ReLU layers trained under a listwise softmax loss."""

    def __init__(self, data: Batch, hidden: Sequence[int], epochs: int, rng: np.random.Generator) -> None:
        sizes = [data.features.shape[2], *hidden, 1]
        self.weights = [rng.standard_normal((n, m), np.float32) / np.float32(n**0.5) for n, m in pairwise(sizes)]
        self.weights[-1] *= 0
        self.biases = [np.zeros(size, np.float32) for size in sizes[1:]]

        # Train on standardised features, then fold the scaling into the first layer, so queries skip it.
        sample = data.features[:: len(data) // 1000 + 1].reshape(-1, sizes[0]).astype(np.float32)
        centre, scale = sample.mean(0), 1 / np.maximum(sample.std(0), 0.05)
        self._train(data, centre, scale, epochs, rng)
        self.weights[0] *= scale[:, None]
        self.biases[0] -= centre @ self.weights[0]

    def layers(self, features: Floats) -> list[Floats]:
        """The activations of each layer, from the features to a column of scores."""
        layers = [features]
        for weight, bias in zip(self.weights, self.biases, strict=True):
            layer = layers[-1] @ weight
            layer += bias
            layers.append(layer if weight is self.weights[-1] else layer.clip(0, np.inf, out=layer))
        return layers

    def input_gradients(self, layers: Sequence[Floats]) -> Floats:
        """The gradient of each candidate's score with respect to its features, given its activations."""
        slopes: Floats = self._errors(layers, np.ones_like(layers[-1]))[0] @ self.weights[0].T
        return slopes

    def _train(self, data: Batch, centre: Floats, scale: Floats, epochs: int, rng: np.random.Generator) -> None:
        """AdamW, with a learning rate that falls to zero."""
        parameters = self.weights + self.biases
        means, squares = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
        batches = [
            batch
            for _ in range(epochs)
            for batch in np.array_split(rng.permutation(len(data)), len(data) // BATCH_SIZE + 1)
        ]
        for step, batch in enumerate(batches, 1):
            rate = LEARNING_RATE * min(step / 20, 1) * (1 - step / len(batches))
            features = (data.features[batch] - centre) * scale
            gradients = self._gradients(features, data.targets[batch], data.offsets[batch])
            for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                parameter -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6) + WEIGHT_DECAY * parameter)

    def _gradients(self, features: Floats, targets: Floats, offsets: Floats) -> list[Floats]:
        layers = self.layers(features.reshape(-1, features.shape[2]))
        probabilities = softmax(layers[-1].reshape(targets.shape) + offsets)
        errors = self._errors(layers, (probabilities * targets.sum(1, keepdims=True) - targets).reshape(-1, 1))
        ones = np.ones(len(layers[0]), np.float32)
        return [*(layer.T @ error for layer, error in zip(layers, errors, strict=False)), *(ones @ e for e in errors)]

    def _errors(self, layers: Sequence[Floats], error: Floats) -> list[Floats]:
        """Backpropagate an error in the scores to the output of each layer."""
        errors = [error]
        for layer, weight in zip(layers[-2:0:-1], self.weights[:0:-1], strict=True):
            below = np.dot(errors[0], weight.T)
            below *= layer > 0
            errors.insert(0, below)
        return errors


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    probabilities: Floats = odds / odds.sum(-1, keepdims=True)
    return probabilities
