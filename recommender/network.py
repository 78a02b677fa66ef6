"""A small neural network that scores rows of features. The rankers and the skip model train it under their own losses.

scikit-learn's has no listwise loss, and takes five times as long to learn skips as well.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from recommender.arrays import Floats, Ints

LEARNING_RATE = 0.01
WARM_UP_STEPS = 20


def shuffled_batches(examples: int, size: int, epochs: int, rng: np.random.Generator) -> list[Ints]:
    """The examples of each training step."""
    return [batch for _ in range(epochs) for batch in np.array_split(rng.permutation(examples), examples // size + 1)]


class Network:
    """ReLU layers and a linear output. Untrained, it scores every row 0."""

    def __init__(self, features: int, hidden: Sequence[int], rng: np.random.Generator) -> None:
        sizes = [features, *hidden, 1]
        self.weights = [rng.standard_normal((n, m), np.float32) / np.float32(n**0.5) for n, m in pairwise(sizes)]
        self.weights[-1] *= 0
        self.biases = [np.zeros(size, np.float32) for size in sizes[1:]]

    def scores(self, features: Floats) -> Floats:
        return self._layers(features)[-1][:, 0]

    def input_gradients(self, features: Floats) -> Floats:
        """The gradient of each row's score with respect to its features."""
        layers = self._layers(features)
        slopes: Floats = self._errors(layers, np.ones_like(layers[-1]))[0] @ self.weights[0].T
        return slopes

    def train(
        self,
        batches: Sequence[Ints],
        features_of: Callable[[Ints], Floats],
        loss_gradient: Callable[[Ints, Floats], Floats],
        weight_decay: float,
    ) -> None:
        """AdamW, with a learning rate that falls to zero.

        `features_of` gives a batch's rows. `loss_gradient` takes the batch and those rows' scores.
        """
        parameters = self.weights + self.biases
        means, squares = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
        for step, batch in enumerate(batches, 1):
            rate = LEARNING_RATE * min(step / WARM_UP_STEPS, 1) * (1 - step / len(batches))
            layers = self._layers(features_of(batch))
            gradients = self._gradients(layers, loss_gradient(batch, layers[-1][:, 0]))
            for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                parameter -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6) + weight_decay * parameter)

    def _layers(self, features: Floats) -> list[Floats]:
        """The activations of each layer, from the features to a column of scores."""
        layers = [features]
        for weight, bias in zip(self.weights, self.biases, strict=True):
            layer = layers[-1] @ weight
            layer += bias
            layers.append(layer if weight is self.weights[-1] else layer.clip(0, np.inf, out=layer))
        return layers

    def _gradients(self, layers: Sequence[Floats], error: Floats) -> list[Floats]:
        """The gradients of the weights, then of the biases."""
        errors, ones = self._errors(layers, error.reshape(-1, 1)), np.ones(error.size, np.float32)
        return [*(layer.T @ error for layer, error in zip(layers, errors, strict=False)), *(ones @ e for e in errors)]

    def _errors(self, layers: Sequence[Floats], error: Floats) -> list[Floats]:
        """Backpropagate an error in the scores to the output of each layer."""
        errors = [error]
        for layer, weight in zip(layers[-2:0:-1], self.weights[:0:-1], strict=True):
            below = np.dot(errors[0], weight.T)
            below *= layer > 0
            errors.insert(0, below)
        return errors
