"""Scored songs from any source, and the ways of scoring and combining them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats
from recommender.picks import Reason
from recommender.world.knowledge import Track

LEADING = 20  # each source is scaled so that this many of its best songs have a mean weight of 1


class Candidate(NamedTuple):
    """A song from the world has a `track`, one from the server has a `row`, and one from both has both."""

    key: str
    artist_key: str
    weight: float
    """In proportion to the chance that it is wanted."""
    reason: Reason
    track: Track | None = None
    row: int | None = None
    about: Track | None = None
    """The song that the reason names, when it comes from the world."""

    def scaled(self, factor: float) -> "Candidate":
        return self._replace(weight=self.weight * factor)


class Votes(defaultdict[str, float]):
    """A sum for each song or artist key."""

    def __init__(self) -> None:
        super().__init__(float)

    def add(self, keys: Iterable[str], vote: float) -> None:
        for key in keys:
            self[key] += vote

    def add_ranked(self, keys: Iterable[str], vote: float, half_at: int) -> None:
        """The vote shrinks down the list, to a half at place `half_at`."""
        for place, key in enumerate(keys, half_at):
            self[key] += vote * half_at / place

    def of(self, keys: Iterable[str]) -> Floats:
        return np.array([self.get(key, 0) for key in keys], float)

    def log(self, keys: Iterable[str], smoothing: float) -> Floats:
        logs: Floats = np.log(self.of(keys) + smoothing)
        return logs


def linear_score(features: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    """The log of each song's weight. A feature that is not given yet counts for nothing."""
    scores: Floats = sum((weights[name] * values for name, values in features.items()), np.zeros(1))
    return scores


def to_weights(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(initial=-np.inf))
    scaled: Floats = weights / (np.sort(weights)[-LEADING:].mean() if len(weights) else 1)
    return scaled


def place_weight(place: int) -> float:
    """A weight by place alone, on the same scale, for rankings whose scores cannot be compared."""
    return LEADING / (10 + place)


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.weight)


def fuse(rankings: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """One ranking, in which a song has the sum of its weights and the reason from the source that gave the most."""
    fused: dict[str, Candidate] = {}
    for new in best_first(candidate for ranking in rankings for candidate in ranking):
        if old := fused.get(new.key):
            row = new.row if old.row is None else old.row
            new = old._replace(weight=old.weight + new.weight, track=old.track or new.track, row=row)
        fused[new.key] = new
    return best_first(fused.values())
