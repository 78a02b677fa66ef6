"""The default ranker: a weighted sum of features, corrected by networks once there is enough data to train them."""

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
    networks: tuple[Network, ...] = ()
    """The correction is the mean of their scores."""

    def weights(self, candidates: FeatureMatrix) -> Floats:
        """The fixed weight of each column, or 0."""
        return np.array([self.fixed_weights.get(name, 0) for name in candidates.names], np.float32)

    def rank(self, query: Query, n: int) -> Ranking:
        candidates = self.features(query, n)
        values, weights = candidates.values, self.weights(candidates)
        scores = values @ weights
        for network in self.networks:
            scores += network.scores(values) / len(self.networks)

        def attribute(rows: Ints) -> Floats:
            """Gradient times the difference from the mean candidate, summed by kind of evidence."""
            own = values[index_of(rows, candidates.rows)]
            gradients = weights + sum(network.input_gradients(own) / len(self.networks) for network in self.networks)
            by_kind: Floats = ((own - values.mean(0)) * gradients) @ _kinds(candidates.names)
            return by_kind

        return Ranking(SparseVector(candidates.rows, scores), attribute)


@cache
def _kinds(names: tuple[str, ...]) -> Floats:
    """A row for each feature, with 1 under the kind of `Why` that its name starts with."""
    return np.array([[name.partition(".")[0] == kind for kind in KINDS] for name in names], np.float32)
