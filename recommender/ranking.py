"""What every method returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints, Scores, within
from recommender.picks import Why


@dataclass(frozen=True, slots=True)
class Ranking:
    scores: Scores
    """Of songs that may be picked, in any order."""
    lifts: Callable[[Ints], Floats]
    """For some of those songs, how much each kind of `Why` raised each. Only kinds above 0 become reasons."""

    @classmethod
    def because(cls, scores: Scores, *kinds: Why) -> Self:
        """A ranking that rests on the same kinds of evidence throughout, the weightiest first."""
        lifts = np.array([1 / (1 + kinds.index(kind)) if kind in kinds else 0 for kind in Why])
        return cls(scores, lambda rows: np.tile(lifts, (len(rows), 1)))

    def followed_by(self, other: "Ranking") -> "Ranking":
        """This ranking, and below it the other's remaining songs."""
        rest = other.scores[~within(other.scores.rows, self.scores.rows)]
        below = rest.values - rest.values.max(initial=0) + self.scores.values.min(initial=0) - 1

        def lifts(rows: Ints) -> Floats:
            lifts, own = np.zeros((len(rows), len(Why))), within(rows, self.scores.rows)
            for ranking, its in ((self, own), (other, ~own)):
                if its.any():
                    lifts[its] = ranking.lifts(rows[its])
            return lifts

        return Ranking(self.scores + Scores(rest.rows, below), lifts)
