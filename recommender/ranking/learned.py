"""The default ranker: a weighted sum of features, corrected by a network once there is enough data to train one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from recommender.arrays import Floats, Ints, index_of
from recommender.network import Network
from recommender.picks import KINDS
from recommender.query import Query
from recommender.ranking.features.common import FeatureMatrix
from recommender.ranking.ranker import Ranking
from recommender.sparse import SparseVector


@dataclass(frozen=True, slots=True)
class LearnedRanker:
    features: Callable[[Query, int], FeatureMatrix]
    """Retrieves the candidates for a list of n songs, and computes their features."""
    fixed_weights: Mapping[str, float]
    network: Network | None = None

    def weights(self, candidates: FeatureMatrix) -> Floats:
        """The fixed weight of each column, or 0."""
        return np.array([self.fixed_weights.get(name, 0) for name in candidates.names], np.float32)

    def rank(self, query: Query, n: int) -> Ranking:
        candidates = self.features(query, n)
        values, weights = candidates.values, self.weights(candidates)
        scores = values @ weights
        layers = [values] if self.network is None else self.network.layers(values)
        if self.network is not None:
            scores += layers[-1][:, 0]

        def attribute(rows: Ints) -> Floats:
            """Gradient times the difference from the mean candidate, summed by kind of evidence."""
            index = index_of(rows, candidates.rows)
            own = [layer[index] for layer in layers]
            gradients = weights if self.network is None else weights + self.network.input_gradients(own)
            by_kind: Floats = ((own[0] - values.mean(0)) * gradients) @ _kinds(candidates.names)
            return by_kind

        return Ranking(SparseVector(candidates.rows, scores), attribute)


@cache
def _kinds(names: tuple[str, ...]) -> Floats:
    """A row for each feature, with 1 under the kind of `Why` that its name starts with."""
    return np.array([[name.partition(".")[0] == kind for kind in KINDS] for name in names], np.float32)
