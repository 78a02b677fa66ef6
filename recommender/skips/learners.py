"""The skip model's network and blend."""

from collections.abc import Sequence

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.network import Network, shuffled_batches

BATCH_SIZE = 512
WEIGHT_DECAY = 0.1
STEPS_PER_DEVIATION = np.float32(32)


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


class Scaler:
    """Rounds each feature to a signed byte, which spans four standard deviations on either side of its mean."""

    def __init__(self, features: Floats) -> None:
        sample = features[:: len(features) // 10_000 + 1].astype(np.float32)
        self._centre, self._scale = sample.mean(0), STEPS_PER_DEVIATION / sample.std(0).clip(0.05)

    def steps(self, features: Floats) -> Ints:
        steps: Ints = np.rint((features - self._centre) * self._scale).clip(-128, 127).astype(np.int8)
        return steps


def deviations(steps: Ints) -> Floats:
    """The network's inputs, from a `Scaler`'s steps."""
    return steps / STEPS_PER_DEVIATION


def fit_network(steps: Ints, skipped: Ints, hidden: Sequence[int], epochs: int) -> Network:
    """Learn logits under the logistic loss."""
    rng = np.random.default_rng(0)
    network = Network(steps.shape[1], hidden, rng)
    network.train(
        shuffled_batches(len(skipped), min(BATCH_SIZE, len(skipped) // 20), epochs, rng),
        lambda batch: deviations(steps.take(batch, axis=0)),
        lambda batch, logits: sigmoid(logits) - skipped.take(batch),
        WEIGHT_DECAY,
    )
    return network


def blend_weights(logits: Floats, skipped: Ints, start: Floats) -> Floats:
    """A weight for each column and then an intercept, by logistic regression, which also calibrates the result.

    With few plays to go by, the weights stay near `start`.
    """
    inputs, weights, stiffness = np.c_[logits, np.ones(len(logits))], start.copy(), 100
    for _ in range(8):  # Newton's method
        risk = sigmoid(inputs @ weights)
        slope = inputs.T @ (risk - skipped) + stiffness * (weights - start)
        weights -= np.linalg.solve(inputs.T * (risk * (1 - risk)) @ inputs + stiffness * np.eye(len(start)), slope)
    return weights
