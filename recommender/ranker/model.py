"""Scores candidates with fixed weights, corrected by a network where there was enough to learn from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import repeat

import numpy as np

from recommender.arrays import Floats, Ints, Scores, places
from recommender.picks import Why
from recommender.query import Query
from recommender.ranker.candidates import Candidates
from recommender.ranker.network import Network
from recommender.ranking import Ranking


@dataclass(slots=True)
class Ranker:
    candidates: Callable[[Query, int], Candidates]
    fixed_weights: Mapping[str, float]
    network: Network | None = None

    def weights(self, candidates: Candidates) -> Floats:
        return np.array(list(map(self.fixed_weights.get, candidates.names, repeat(0))), np.float32)

    def rank(self, query: Query, n: int) -> Ranking:
        candidates = self.candidates(query, n)
        features, weights = candidates.features, self.weights(candidates)
        scores = features @ weights
        layers = [features] if self.network is None else self.network.layers(features)
        if self.network is not None:
            scores += layers[-1][:, 0]

        def lifts(rows: Ints) -> Floats:
            """How far each kind of evidence raised each song over the average candidate, to first order."""
            place = places(rows, candidates.rows)
            own = [features.T.take(place, axis=1).T, *(layer.take(place, axis=0) for layer in layers[1:])]
            slopes = weights if self.network is None else weights + self.network.slopes(own)
            average = np.full(len(features), 1 / len(features), np.float32) @ features
            by_kind: Floats = ((own[0] - average) * slopes) @ _kinds(candidates.names)
            return by_kind

        return Ranking(Scores(candidates.rows, scores), lifts)


@cache
def _kinds(names: tuple[str, ...]) -> Floats:
    """For each feature and kind of `Why`, 1 if it is evidence of that kind."""
    return np.array([[name.partition(".")[0] == kind for kind in Why] for name in names], np.float32)
