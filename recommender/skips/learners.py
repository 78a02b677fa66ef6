"""The skip model's trees, network and blend.

scikit-learn fits the trees, and their public arrays are copied out. A saved estimator would import
scikit-learn on loading, which adds 1.5 s to a command that otherwise takes about 1 s.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.network import Network, shuffled_batches

BATCH_SIZE = 512
WEIGHT_DECAY = 0.1
TREES = 30
MAX_TREE_EXAMPLES = 45_000  # more make the trees slower to fit, and the blend no better
STEPS_PER_DEVIATION = 4  # the trees learn from features rounded to these steps, which sort much faster


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


class Scaler:
    """Puts features in standard deviations from their mean, up to 5."""

    def __init__(self, features: Floats) -> None:
        sample = features[:: len(features) // 10_000 + 1]
        self._centre, self._scale = sample.mean(0), sample.std(0).clip(0.05)

    def scale_in_place(self, features: Floats) -> Floats:
        features -= self._centre
        features /= self._scale
        return features.clip(-5, 5, out=features)


@dataclass(frozen=True, slots=True)
class TreeExamples:
    """A sample of the examples, with each feature as a byte that counts steps."""

    steps: Ints
    skipped: Ints

    @classmethod
    def of(cls, features: Floats, skipped: Ints) -> Self:
        """From scaled features, which this overwrites."""
        every = len(skipped) // MAX_TREE_EXAMPLES + 1
        sample = features[::every]
        sample *= STEPS_PER_DEVIATION
        return cls(sample.round(out=sample).astype(np.int8), skipped[::every])


class BoostedTrees:
    """Gradient-boosted trees, stored as one table of nodes in which a leaf points to itself."""

    @classmethod
    def fit(cls, examples: TreeExamples, leaves: int, smallest_leaf: int, step: float) -> Self:
        from sklearn.ensemble import GradientBoostingClassifier

        features, skipped = examples.steps / np.float32(STEPS_PER_DEVIATION), examples.skipped
        # HistGradientBoostingClassifier has no public view of its trees.
        booster = GradientBoostingClassifier(
            n_estimators=TREES,
            learning_rate=step * np.clip(len(skipped) / 60_000, 1 / 3, 1),
            subsample=0.3,
            max_features=0.1,
            max_leaf_nodes=leaves,
            max_depth=10,
            min_samples_leaf=smallest_leaf,
            random_state=0,
        )
        return cls(booster.fit(features, skipped))

    def __init__(self, booster: Any) -> None:
        """Copy the trees of a fitted binary GradientBoostingClassifier."""
        trees = [estimator.tree_ for (estimator,) in booster.estimators_]
        sizes = [tree.node_count for tree in trees]
        children = np.concatenate([np.c_[tree.children_left, tree.children_right] for tree in trees])
        self._roots = np.cumsum([0, *sizes[:-1]])
        itself = np.arange(len(children))[:, None]
        self._children = np.where(children < 0, itself, children + np.repeat(self._roots, sizes)[:, None])
        self._feature = np.concatenate([tree.feature for tree in trees]).clip(0)
        self._threshold = np.concatenate([tree.threshold for tree in trees])
        self._value = booster.learning_rate * np.concatenate([tree.value.ravel() for tree in trees])
        self._depth = max(tree.max_depth for tree in trees)
        keep_rate, skip_rate = booster.init_.class_prior_
        self._baseline = float(np.log(skip_rate / keep_rate))

    def logits(self, features: Floats) -> Floats:
        """The same as the classifier's `decision_function`."""
        row_starts = np.arange(0, features.size, features.shape[1])[:, None]
        node = np.tile(self._roots, (len(features), 1))
        for _ in range(self._depth):
            right = features.take(row_starts + self._feature.take(node)) > self._threshold.take(node)
            node = self._children.take(2 * node + right)
        total: Floats = self._value[node].sum(1)
        return total + self._baseline


def fit_network(features: Floats, skipped: Ints, hidden: Sequence[int], epochs: int) -> Network:
    """Learn logits from scaled features, under the logistic loss."""
    rng = np.random.default_rng(0)
    network = Network(features.shape[1], hidden, rng)
    network.train(
        shuffled_batches(len(skipped), min(BATCH_SIZE, len(skipped) // 20), epochs, rng),
        lambda batch: features.take(batch, axis=0),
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
