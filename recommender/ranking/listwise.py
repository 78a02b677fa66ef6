"""Trains a network under a listwise softmax loss, so that it scores the relevant candidates highest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.network import Network, shuffled_batches

BATCH_SIZE = 32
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


def fit_network(data: Batch, hidden: Sequence[int], epochs: int, rng: np.random.Generator) -> Network:
    width = data.features.shape[2]
    sample = data.features[:: len(data) // 250 + 1].reshape(-1, width).astype(np.float32)
    centre, scale = sample.mean(0), 1 / np.maximum(sample.std(0), 0.05)

    def standardised(lists: Ints) -> Floats:
        features = data.features[lists].reshape(-1, width).astype(np.float32)
        features -= centre
        features *= scale
        return features

    def loss_gradient(lists: Ints, scores: Floats) -> Floats:
        targets = data.targets[lists]
        probabilities = softmax(scores.reshape(targets.shape) + data.offsets[lists])
        errors: Floats = probabilities * targets.sum(1, keepdims=True) - targets
        return errors

    network = Network(width, hidden, rng)
    network.train(shuffled_batches(len(data), BATCH_SIZE, epochs, rng), standardised, loss_gradient, WEIGHT_DECAY)
    # Fold the standardisation into the first layer, so that queries skip it.
    network.weights[0] *= scale[:, None]
    network.biases[0] -= centre @ network.weights[0]
    return network


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    probabilities: Floats = odds / odds.sum(-1, keepdims=True)
    return probabilities
