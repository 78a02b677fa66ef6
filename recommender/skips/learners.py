"""The two learners and the blend. scikit-learn fits them; plain arrays serve them, which is quicker for a few rows."""

import warnings
from typing import Any, Self

import numpy as np

from recommender.arrays import Floats, Ints

MAX_TREE_EXAMPLES = 120_000  # examples; each costs them several times what it costs the network


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


class BoostedTrees:
    """Gradient-boosted trees, as one table of nodes in which a leaf points to itself."""

    @classmethod
    def fit(cls, features: Floats, skipped: Ints, leaves: int, smallest_leaf: int, step: float) -> Self:
        from sklearn.ensemble import HistGradientBoostingClassifier

        booster = HistGradientBoostingClassifier(
            max_iter=int(np.clip(len(skipped) // 1000, 20, 60)),
            learning_rate=step,
            max_leaf_nodes=leaves,
            max_depth=10,
            min_samples_leaf=smallest_leaf,
            max_features=0.3,
            max_bins=31,
            l2_regularization=10,
            early_stopping=False,
            random_state=0,
        )
        some = np.random.default_rng(0).permutation(len(skipped))[:MAX_TREE_EXAMPLES]
        return cls(booster.fit(features[some], skipped[some]))

    def __init__(self, booster: Any) -> None:
        trees = [predictor.nodes for (predictor,) in booster._predictors]  # it has no public view of its trees
        sizes, nodes = [len(tree) for tree in trees], np.concatenate(trees)
        self._roots = np.cumsum([0, *sizes[:-1]])
        children = np.c_[nodes["left"], nodes["right"]] + np.repeat(self._roots, sizes)[:, None]
        self._children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children).ravel()
        self._feature, self._threshold = nodes["feature_idx"].astype(np.intp), nodes["num_threshold"].copy()
        self._value, self._depth = nodes["value"].copy(), int(nodes["depth"].max())
        self._baseline = float(booster._baseline_prediction.item())

    def logits(self, features: Floats) -> Floats:
        return np.concatenate([self._walk(features[start : start + 256]) for start in range(0, len(features), 256)])

    def _walk(self, features: Floats) -> Floats:
        flat, rows = features.ravel(), np.arange(len(features))[:, None] * features.shape[1]
        node = np.tile(self._roots, (len(features), 1))
        for _ in range(self._depth):
            right = flat.take(rows + self._feature.take(node)) > self._threshold.take(node)
            node = self._children.take(2 * node + right)
        total: Floats = self._value.take(node).sum(1)
        return total + self._baseline


class SkipNetwork:
    """One hidden layer of rectified units."""

    def __init__(self, features: Floats, skipped: Ints) -> None:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        self._centre, self._scale = features.mean(0), features.std(0).clip(0.05)
        network = MLPClassifier((48,), alpha=0.1, batch_size=min(512, len(skipped) // 20), random_state=0)
        scaled = self._scaled(features)
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):  # the few epochs are deliberate
            for epochs, rate in ((3, 0.004), (1, 0.0004)):
                network.set_params(max_iter=epochs, learning_rate_init=rate, warm_start=True).fit(scaled, skipped)
        self._weights, self._biases = network.coefs_, network.intercepts_

    def _scaled(self, features: Floats) -> Floats:
        scaled: Floats = ((features - self._centre) / self._scale).clip(-5, 5)
        return scaled

    def logits(self, features: Floats) -> Floats:
        hidden = np.maximum(self._scaled(features) @ self._weights[0] + self._biases[0], 0)
        logits: Floats = hidden @ self._weights[1][:, 0] + self._biases[1]
        return logits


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
