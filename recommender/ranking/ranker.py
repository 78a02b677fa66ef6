"""The interface that every recommendation method implements."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from recommender.arrays import Floats, Ints, isin
from recommender.picks import KINDS, Why
from recommender.query import Query
from recommender.sparse import SparseVector


@dataclass(frozen=True, slots=True)
class Ranking:
    """Scored songs, and a way to attribute each score to kinds of evidence."""

    scores: SparseVector
    """The scores of songs that may be picked, in any order."""
    attribute: Callable[[Ints], Floats]
    """Takes some of those songs, and returns a row for each with how much each kind of `Why` raised its score."""

    @classmethod
    def from_kinds(cls, scores: SparseVector, *kinds: Why) -> Self:
        """A ranking that attributes every score to the same kinds of evidence, the most important first."""
        weights = np.array([1 / (1 + kinds.index(kind)) if kind in kinds else 0 for kind in KINDS])
        return cls(scores, lambda rows: np.tile(weights, (len(rows), 1)))

    def followed_by(self, other: "Ranking") -> "Ranking":
        """This ranking, with the other's remaining songs below it."""
        rest = other.scores[~isin(other.scores.rows, self.scores.rows)]
        below = rest.values - rest.values.max(initial=0) + self.scores.values.min(initial=0) - 1

        def attribute(rows: Ints) -> Floats:
            attributions, own = np.zeros((len(rows), len(KINDS))), isin(rows, self.scores.rows)
            for ranking, which in ((self, own), (other, ~own)):
                if which.any():
                    attributions[which] = ranking.attribute(rows[which])
            return attributions

        return Ranking(self.scores + SparseVector(rest.rows, below), attribute)


class Ranker(Protocol):
    """Anything that can score songs and attribute the scores: an object, or a module with a `rank` function."""

    def rank(self, query: Query, n: int) -> Ranking:
        """Score enough songs for a list of n."""
