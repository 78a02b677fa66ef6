"""Three models and their blend, trained twice: for a session under way, and for one that has not begun."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.corpus import Corpus
from recommender.history import SESSION_GAP, History
from recommender.skips.crowd import Crowd
from recommender.skips.examples import Inputs, askable, moments_of
from recommender.skips.learners import Network, Trees, blend_weights, sigmoid
from recommender.skips.svdpp import Ratings, SvdPlusPlus
from recommender.skips.timeline import Moments, Timeline

HELD_OUT = 15 / 85  # the latest share of each history, which weighs the blend
MOST_EXAMPLES = 300_000
FEWEST_EXAMPLES = 2_000  # with fewer, the rule of thumb does better than anything trained
MOST_MEMBERS = 300  # in the training sample
TIMELINES_KEPT = 8
PARTS = ("SVD++", "network", "trees", "rule of thumb")
FIRST_WEIGHTS = np.array([0, 0.25, 0.35, 0.4, 0])


class Blend:
    def __init__(self, inputs: Inputs, skipped: Ints, held_out: Ints, live: bool) -> None:
        features, answers = np.delete(inputs.features, held_out, axis=0), np.delete(skipped, held_out)
        self.trees = Trees.fit(features, answers, *((40, 100, 0.15) if live else (16, 300, 0.1)))
        self.network = Network(features, answers)
        self.weights = blend_weights(self.parts(inputs[held_out]), skipped[held_out], FIRST_WEIGHTS)

    def parts(self, inputs: Inputs) -> Floats:
        """The logits of each of PARTS, in columns."""
        learned = self.network.logits(inputs.features), self.trees.logits(inputs.features)
        return np.stack([inputs.svd, *learned, inputs.rule_of_thumb], axis=1)

    def risk(self, inputs: Inputs) -> Floats:
        return sigmoid(self.parts(inputs) @ self.weights[:-1] + self.weights[-1])


class SkipModel:
    """A member's own plays are read afresh at each question. What the others think is fixed at the fit."""

    def __init__(self, corpus: Corpus, histories: Mapping[int, History] | None = None) -> None:
        """Learn from the corpus, or only from the given `histories` of it."""
        histories = corpus.histories if histories is None else histories
        histories = {member: history for member, history in histories.items() if (history.skipped >= 0).any()}
        self.blends = _train(corpus, histories)
        """By whether the session is under way. One that lacks examples is absent."""
        self._crowd = Crowd(corpus, histories.items())
        self._svd = SvdPlusPlus(Ratings.of(corpus, histories.items()))
        self._timelines: dict[int, tuple[History, object, Timeline]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_timelines": {}}

    def forget(self, member: int) -> None:
        self._crowd.forget(member)
        self._svd.forget(member)
        self._timelines.pop(member, None)

    def risk(self, corpus: Corpus, member: int, rows: Ints, at: int, ahead: bool = False) -> Floats:
        """The chance that each song is skipped, were it to start at `at`. `ahead` sets aside the current streak."""
        if not len(rows):
            return np.zeros(0)
        line = self.timeline(corpus, member, at)
        live = not ahead and len(line) > 0 and at - int(line.history.ended[-1]) < SESSION_GAP // 2
        # Training knows only when the last play ended, so the time spent in the present song is left out.
        at = int(line.history.ended[-1]) if live else at
        moments = Moments(rows, np.full(len(rows), len(line)), np.full(len(rows), at))
        return self.blended(self.inputs(line, moments, live), live)

    def inputs(self, line: Timeline, moments: Moments, live: bool) -> Inputs:
        return Inputs.of(line, moments, live, self._crowd, self._svd)

    def blended(self, inputs: Inputs, live: bool) -> Floats:
        return self.blends[live].risk(inputs) if live in self.blends else sigmoid(inputs.rule_of_thumb)

    def timeline(self, corpus: Corpus, member: int, at: int) -> Timeline:
        """The member's plays up to a time. The last few asked for are kept, until their history changes."""
        whole = corpus.history(member)
        history = whole.until(at)
        state = len(history), corpus.time_zones.get(member)
        kept = self._timelines.pop(member, None)
        if kept is None or kept[0] is not whole or kept[1] != state:
            kept = whole, state, Timeline(corpus, member, history)
        self._timelines[member] = kept
        if len(self._timelines) > TIMELINES_KEPT:
            del self._timelines[next(iter(self._timelines))]
        return kept[2]


def _train(corpus: Corpus, histories: Mapping[int, History]) -> dict[bool, Blend]:
    if sum(np.count_nonzero(history.skipped >= 0) for history in histories.values()) < FEWEST_EXAMPLES:
        return {}
    from threadpoolctl import threadpool_limits

    rng = np.random.default_rng(0)
    members = [member for member in sorted(histories) if len(histories[member]) >= 10]
    sample = [members[place] for place in rng.permutation(len(members))[:MOST_MEMBERS]]
    lines = [Timeline(corpus, member, histories[member]) for member in sample]
    held = {member: int(len(history) * HELD_OUT) for member, history in histories.items()}
    svd = SvdPlusPlus(Ratings.of(corpus, ((m, history[: len(history) - held[m]]) for m, history in histories.items())))
    midway = int(np.median(np.concatenate([[0], *(line.history.ended for line in lines)])))
    crowd = Crowd(corpus, ((member, history.until(midway - 1)) for member, history in histories.items()), midway)

    blends = {}
    for live in (True, False):
        plays = [askable(line, live) for line in lines]
        share = _fair_share([len(own) for own in plays], MOST_EXAMPLES)
        inputs, skipped, held_out = [], [], []
        for line, own in zip(lines, plays, strict=True):
            if len(chosen := np.sort(rng.permutation(own)[:share])):
                inputs.append(Inputs.of(line, moments_of(line, chosen, live), live, crowd, svd))
                skipped.append(line.history.skipped[chosen])
                held_out.append(chosen >= len(line) - int(len(line) * HELD_OUT))
        if sum(map(len, skipped)) >= FEWEST_EXAMPLES:
            answers, held_rows = np.concatenate(skipped), np.flatnonzero(np.concatenate(held_out))
            if len(held_rows) and np.bincount(np.delete(answers, held_rows), minlength=2).min() >= 50:
                with threadpool_limits(1):  # more threads gain little, and stall when the machine is busy
                    blends[live] = Blend(Inputs.joined(inputs), answers, held_rows, live)
    return blends


def _fair_share(sizes: Sequence[int], total: int) -> int:
    """The most that each member may give, so that all together give about `total`."""
    for done, size in enumerate(sorted(sizes)):
        if size * (len(sizes) - done) >= total:
            return total // (len(sizes) - done)
        total -= size
    return max(sizes, default=0)
