"""The skip model: a blend of four predictors, trained once for within a session and once for ahead of one."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from recommender.arrays import Floats, Ints
from recommender.data.corpus import Corpus
from recommender.data.history import SESSION_GAP, History
from recommender.skips.community import CommunityResiduals
from recommender.skips.examples import HELD_OUT, SkipExamples, SkipInputs, example_plays
from recommender.skips.learners import Scaler, blend_weights, deviations, fit_network, sigmoid
from recommender.skips.svdpp import Ratings, SvdPlusPlus
from recommender.skips.timeline import RECENT_PLAYS, SkipQueries, SkipTimeline
from recommender.skips.trees import BoostedTrees

MAX_EXAMPLES = 300_000
MIN_EXAMPLES = 2_000  # with fewer, the rule of thumb does better than anything trained
MAX_MEMBERS = 300  # in the training sample
BATCHES = 20  # to bound memory
PARTS = ("SVD++", "network", "trees", "rule of thumb")
PRIOR_WEIGHTS = np.array([0, 0.25, 0.35, 0.4, 0])


class Blend:
    def __init__(self, examples: SkipExamples, in_session: bool) -> None:
        self.scaler = Scaler(examples.features)
        steps = np.concatenate([self.scaler.steps(some) for some in np.array_split(examples.features, BATCHES)])
        self.network = fit_network(steps, examples.answers, *(((64, 32), 8) if in_session else ((96,), 3)))
        self.trees = BoostedTrees(steps, examples.answers)
        batches = np.array_split(np.arange(len(examples.held_answers)), BATCHES)
        parts = np.concatenate([self.parts(examples.held[rows]) for rows in batches])
        self.weights = blend_weights(parts, examples.held_answers, PRIOR_WEIGHTS)

    def parts(self, inputs: SkipInputs) -> Floats:
        """The logits of each of PARTS, in columns."""
        steps = self.scaler.steps(inputs.features)
        learned = self.network.scores(deviations(steps)), self.trees.logits(steps)
        return np.stack([inputs.svd, *learned, inputs.rule_of_thumb], 1)

    def risk(self, inputs: SkipInputs) -> Floats:
        return sigmoid(self.parts(inputs) @ self.weights[:-1] + self.weights[-1])


class SkipModel:
    """It reads a member's own plays at each query. The other members' residuals are fixed at the fit."""

    def __init__(self, corpus: Corpus, histories: Mapping[int, History] | None = None) -> None:
        """Learn from the corpus, or only from the given `histories` of it."""
        histories = corpus.histories if histories is None else histories
        histories = {member: history for member, history in histories.items() if (history.skipped >= 0).any()}
        with threadpool_limits(1):  # more threads gain little, and stall when the machine is busy
            self.blends = _blends(corpus, histories)
        """Keyed by `in_session`. A blend with too few examples is absent."""
        self._community = CommunityResiduals(corpus, histories.items())
        self._svd = SvdPlusPlus(Ratings.of(corpus, histories.items()))

    def forget(self, member: int) -> None:
        self._community.forget(member)
        self._svd.forget(member)

    def risk(self, corpus: Corpus, member: int, rows: Ints, at: int, ahead: bool = False) -> Floats:
        """The probability that each song is skipped if it starts at `at`. `ahead` ignores the current session."""
        if not len(rows):
            return np.zeros(0)
        timeline = SkipTimeline(corpus, member, corpus.history(member).until(at))
        in_session = not ahead and len(timeline) > 0 and at - int(timeline.history.ended[-1]) < SESSION_GAP // 2
        # Training knows only when the last play ended, so the time spent in the present song is left out.
        at = int(timeline.history.ended[-1]) if in_session else at
        queries = SkipQueries(rows, np.full(len(rows), len(timeline)), np.full(len(rows), at))
        return self.blended(self.inputs(timeline, queries, in_session), in_session)

    def inputs(self, timeline: SkipTimeline, queries: SkipQueries, in_session: bool) -> SkipInputs:
        return SkipInputs.of(timeline, queries, in_session, self._community, self._svd)

    def blended(self, inputs: SkipInputs, in_session: bool) -> Floats:
        return self.blends[in_session].risk(inputs) if in_session in self.blends else sigmoid(inputs.rule_of_thumb)


def _blends(corpus: Corpus, histories: Mapping[int, History]) -> dict[bool, Blend]:
    if sum(np.count_nonzero(history.skipped >= 0) for history in histories.values()) < MIN_EXAMPLES:
        return {}

    rng = np.random.default_rng(0)
    members = [member for member in sorted(histories) if len(histories[member]) >= 10]
    sample = [members[place] for place in rng.permutation(len(members))[:MAX_MEMBERS]]
    held = {member: int(len(history) * HELD_OUT) for member, history in histories.items()}
    svd = SvdPlusPlus(Ratings.of(corpus, ((m, history[: len(history) - held[m]]) for m, history in histories.items())))
    midway = int(np.median(np.concatenate([[0], *(histories[member].ended[-RECENT_PLAYS:] for member in sample)])))
    community = CommunityResiduals(
        corpus, ((member, history.until(midway - 1)) for member, history in histories.items()), midway
    )

    def timelines() -> Iterator[SkipTimeline]:
        """One at a time, since a timeline is ten times the size of its history and quick to make."""
        return (SkipTimeline(corpus, member, histories[member]) for member in sample)

    blends = {}
    for in_session in (True, False):
        plays = [example_plays(timeline, in_session) for timeline in timelines()]
        share = _per_member_cap([len(own) for own in plays], MAX_EXAMPLES)
        chosen = [np.sort(rng.permutation(own)[:share]) for own in plays]
        if sum(map(len, chosen)) < MIN_EXAMPLES:
            continue
        examples = SkipExamples.of(timelines(), chosen, in_session, community, svd)
        if len(examples.held_answers) and np.bincount(examples.answers, minlength=2).min() >= 50:
            blends[in_session] = Blend(examples, in_session)
        del examples  # before the next are made
    return blends


def _per_member_cap(sizes: Sequence[int], total: int) -> int:
    """The cap on each member's examples that brings their sum to about `total`."""
    for done, size in enumerate(sorted(sizes)):
        if size * (len(sizes) - done) >= total:
            return total // (len(sizes) - done)
        total -= size
    return max(sizes, default=0)
