"""Gradient-boosted trees under the logistic loss, grown level by level from histograms of the features.

Importing scikit-learn for its trees would add 80 MB to a small fit, which needs about 150 MB in all.
"""

import numpy as np

from recommender.arrays import Floats, Ints, group_sums
from recommender.skips.learners import sigmoid

TREES = 50
DEPTH = 6
LEAVES = 2**DEPTH
LEARNING_RATE = 0.25
PENALTY = 100  # shrinks the value of a leaf that has few examples
BINS = 32  # for each feature
MAX_EXAMPLES = 130_000  # more make the trees slower to fit, and the blend no better
EXAMPLES_PER_TREE, FEATURES_PER_LEVEL = 16_000, 12  # the random samples from which splits are chosen


class BoostedTrees:
    """Complete binary trees. In each, the root is node 1 and the children of node n are 2n and 2n + 1."""

    def __init__(self, steps: Ints, skipped: Ints) -> None:
        """Learn logits from features that are signed bytes."""
        rng, every = np.random.default_rng(0), len(skipped) // MAX_EXAMPLES + 1
        columns, skipped = _bins(steps[::every].T), skipped[::every]
        logits, trees = np.zeros(len(skipped)), []
        for _ in range(TREES):
            risk = sigmoid(logits)
            error, curvature = skipped - risk, risk * (1 - risk)
            feature, threshold, leaf = _grow(columns, error, curvature, rng)
            value = LEARNING_RATE * group_sums(leaf, error, LEAVES) / (group_sums(leaf, curvature, LEAVES) + PENALTY)
            logits += value.take(leaf)
            trees.append((feature, threshold, value))
        self._feature, self._threshold, self._value = map(np.stack, zip(*trees, strict=True))

    def logits(self, steps: Ints) -> Floats:
        bins, node = _bins(steps), np.ones((len(steps), TREES), np.intp)
        rows, trees = np.arange(len(bins))[:, None] * bins.shape[1], np.arange(TREES) * LEAVES  # where each starts
        for _ in range(DEPTH):
            node = 2 * node + (bins.take(rows + self._feature.take(trees + node)) > self._threshold.take(trees + node))
        total: Floats = self._value.take(trees + node - LEAVES).sum(1)
        return total


def _bins(steps: Ints) -> Ints:
    bins = steps.copy()  # in row order, and the only copy
    bins //= 256 // BINS
    bins += BINS // 2
    return bins


def _grow(columns: Ints, error: Floats, curvature: Floats, rng: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """One tree: the feature and threshold of each node, and the leaf of each example."""
    feature, threshold = np.zeros((2, LEAVES), np.intp)
    examples, node = np.arange(len(error)), np.ones(len(error), np.intp)
    sample = np.flatnonzero(rng.random(len(error)) < EXAMPLES_PER_TREE / len(error))
    error, curvature = error.take(sample), curvature.take(sample)
    for width in (2**depth for depth in range(DEPTH)):
        level, tried = slice(width, 2 * width), rng.permutation(len(columns))[:FEATURES_PER_LEVEL]
        first_cell = (node.take(sample) - width) * BINS
        gains = [_gains(first_cell + columns[each].take(sample), error, curvature, width) for each in tried]
        best, threshold[level] = np.divmod(np.hstack(gains).argmax(1), BINS)
        feature[level] = tried[best]
        node = 2 * node + (columns.take(feature.take(node) * len(examples) + examples) > threshold.take(node))
    return feature, threshold, node - LEAVES


def _gains(cell: Ints, error: Floats, curvature: Floats, nodes: int) -> Floats:
    """By node and bin, how much a split above that bin would lower the loss. A cell is one bin of one node."""
    errors, curvatures = (
        group_sums(cell, values, nodes * BINS).reshape(nodes, BINS).cumsum(1) for values in (error, curvature)
    )
    below = errors**2 / (curvatures + PENALTY)
    above = (errors[:, -1:] - errors) ** 2 / (curvatures[:, -1:] - curvatures + PENALTY)
    gains: Floats = below + above
    return gains
