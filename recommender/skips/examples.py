"""Past plays turned into questions with known answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.skips.crowd import Crowd
from recommender.skips.features import features, logit
from recommender.skips.svdpp import SvdPlusPlus, items_of
from recommender.skips.timeline import Moments, Timeline

FURTHEST_AHEAD = 50  # songs into a session


def askable(line: Timeline, live: bool) -> Ints:
    """The plays with a known outcome that make a question: in a session under way, or ahead of one."""
    if live:
        return np.flatnonzero(line.known & ~line.opens)
    first_in_session = line.previous_hearing < line.session_start
    distinct_so_far = np.cumsum(first_in_session)
    soon = distinct_so_far - distinct_so_far[line.session_start] < FURTHEST_AHEAD
    return np.flatnonzero(line.known & first_in_session & soon)


def moments_of(line: Timeline, plays: Ints, live: bool) -> Moments:
    """Ahead of a session, all of it is hidden, and the time is its start."""
    cuts = plays if live else line.session_start[plays]
    return Moments(line.history.songs[plays], cuts, line.began[cuts])


@dataclass(frozen=True, slots=True)
class Inputs:
    """What the models are given, with a row for each moment."""

    features: Floats
    rule_of_thumb: Floats
    svd: Floats
    """Both as logits."""

    @classmethod
    def of(cls, line: Timeline, moments: Moments, live: bool, crowd: Crowd, svd: SvdPlusPlus) -> Self:
        columns = features(line, moments, crowd, live)
        shares = svd.predict(line.member, items_of(moments.songs, line.local(moments.at)), line.usual[moments.cuts])
        matrix = np.ascontiguousarray(np.array(list(columns.values()), np.float32).T)
        return cls(matrix, columns["rule of thumb"], logit(shares))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__slots__))

    def __getitem__(self, rows: Ints) -> "Inputs":
        return Inputs(self.features[rows], self.rule_of_thumb[rows], self.svd[rows])
