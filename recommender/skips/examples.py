"""Turns past plays into training examples for the skip models."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.skips.community import CommunityResiduals
from recommender.skips.features import features, logit
from recommender.skips.svdpp import SvdPlusPlus, items_of
from recommender.skips.timeline import SkipQueries, SkipTimeline

FURTHEST_AHEAD = 50  # songs into a session
HELD_OUT = 15 / 85  # the latest share of each history, on which the blend's weights are fitted


def example_plays(timeline: SkipTimeline, in_session: bool) -> Ints:
    """The positions of the plays with a known outcome that can be examples, within a session or ahead of one."""
    if in_session:
        return np.flatnonzero(timeline.known & ~timeline.opens)
    first_in_session = timeline.previous_hearing < timeline.session_start
    distinct_so_far = np.cumsum(first_in_session)
    soon = distinct_so_far - distinct_so_far[timeline.session_start] < FURTHEST_AHEAD
    return np.flatnonzero(timeline.known & first_in_session & soon)


def queries_at(timeline: SkipTimeline, plays: Ints, in_session: bool) -> SkipQueries:
    """The query for each of those plays. Ahead of a session, it is made at the session's start and sees none of it."""
    cuts = plays if in_session else timeline.session_start[plays]
    return SkipQueries(timeline.history.songs[plays], cuts, timeline.began[cuts])


@dataclass(frozen=True, slots=True)
class SkipInputs:
    """The skip models' inputs, with a row for each query."""

    features: Floats
    """Half precision, because these take most of a small fit's memory."""
    rule_of_thumb: Floats
    svd: Floats
    """`rule_of_thumb` and `svd` are logits."""

    @classmethod
    def of(
        cls,
        timeline: SkipTimeline,
        queries: SkipQueries,
        in_session: bool,
        community: CommunityResiduals,
        svd: SvdPlusPlus,
    ) -> Self:
        columns = features(timeline, queries, community, in_session)
        shares = svd.predict(
            timeline.member, items_of(queries.songs, timeline.local(queries.at)), timeline.usual[queries.cuts]
        )
        matrix = np.stack(list(columns.values()), axis=1, dtype=np.float16)
        return cls(matrix, columns["rule of thumb"], logit(shares))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__slots__))

    def __getitem__(self, rows: Ints) -> "SkipInputs":
        return SkipInputs(self.features[rows], self.rule_of_thumb[rows], self.svd[rows])


@dataclass(frozen=True, slots=True)
class SkipExamples:
    """The predictors learn from `features`, and the blend's weights from the later `held` plays."""

    features: Floats
    answers: Ints
    held: SkipInputs
    held_answers: Ints

    @classmethod
    def of(
        cls,
        timelines: Iterable[SkipTimeline],
        chosen: Sequence[Ints],
        in_session: bool,
        community: CommunityResiduals,
        svd: SvdPlusPlus,
    ) -> Self:
        """`chosen` has each timeline's plays in order, and at least one play in all."""
        matrix, count, answers, held, held_answers = None, 0, [], [], []
        for timeline, plays in zip(timelines, chosen, strict=True):
            if not len(plays):
                continue
            inputs = SkipInputs.of(timeline, queries_at(timeline, plays, in_session), in_session, community, svd)
            early = int(plays.searchsorted(len(timeline) - int(len(timeline) * HELD_OUT)))
            if matrix is None:  # filled in place, since joining parts would hold them twice
                matrix = np.empty((sum(map(len, chosen)), inputs.features.shape[1]), np.float16)
            matrix[count : count + early] = inputs.features[:early]
            count += early
            answers.append(timeline.history.skipped[plays[:early]])
            held.append(inputs[np.arange(early, len(plays))])
            held_answers.append(timeline.history.skipped[plays[early:]])
        assert matrix is not None
        return cls(matrix[:count], np.concatenate(answers), SkipInputs.joined(held), np.concatenate(held_answers))
