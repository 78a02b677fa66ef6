"""Trains the rankers on past plays and playlists, using only what was known at the time of each example."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from recommender.arrays import Floats, Ints, index_of, top_indices
from recommender.data.baskets import RECENT_PLAYS
from recommender.data.corpus import Corpus
from recommender.query import END_OF_TIME, Query, Task
from recommender.ranking.examples import (
    Example,
    catch_up,
    discovery_examples,
    next_track_examples,
    playlist_examples,
    split_lists,
    time_quantiles,
)
from recommender.ranking.features import discovery, next_track, playlist
from recommender.ranking.learned import LearnedRanker
from recommender.ranking.listwise import Batch, fit_network

CHECKPOINTS = 6
SMALL_CORPUS_PLAYS = 300_000
TRAINING_SHARE = 0.45  # examples come from this latest share of plays; earlier plays serve only as history
PLAYS_PER_EXAMPLE = 20
EXAMPLES_PER_PLAYLIST = 5


@dataclass(frozen=True, slots=True)
class TrainingConfig:
    """How one ranker is trained."""

    min_examples: int
    """With fewer examples, no network is trained and the fixed weights rank alone."""
    max_examples: int
    """The most examples that may be added. It bounds the time that a fit takes."""
    list_length: int
    """The length of list that each example retrieves candidates for."""
    sample_size: int
    """The number of candidates kept from each example."""
    hidden: tuple[int, ...]
    epochs: int
    networks: int = 1
    """The mean of several, from different random starts, ranks a little better than one."""
    weight_by_positives: bool = False
    """Whether each relevant song has equal weight, as in precision. Otherwise examples have about equal weight."""
    discount: float = 1
    """What each of an example's relevant songs is worth beside the one before it."""


NEXT_TRACK = TrainingConfig(
    min_examples=300,
    max_examples=12_000,
    list_length=20,
    sample_size=32,
    hidden=(64, 32),
    epochs=5,
    networks=3,
    discount=0.75,
)
DISCOVERY = TrainingConfig(
    min_examples=100,
    max_examples=600,
    list_length=20,
    sample_size=400,
    hidden=(),
    epochs=5,
    networks=3,
    weight_by_positives=True,
)
PLAYLIST = TrainingConfig(
    min_examples=350, max_examples=8000, list_length=400, sample_size=200, hidden=(64, 32), epochs=6
)


@dataclass(frozen=True, slots=True)
class Rankers:
    """A ranker for each task."""

    next_track: LearnedRanker
    discovery: LearnedRanker
    playlist: LearnedRanker

    def for_query(self, query: Query) -> LearnedRanker:
        """The ranker for the query's task. A member with no plays gets the playlist ranker, which needs none."""
        if query.task is Task.DISCOVERY:
            return self.discovery
        return self.next_track if query.task is Task.NEXT_TRACK and len(query.profile) else self.playlist


def train(corpus: Corpus) -> Rankers:
    """A ranker for each task."""
    rng = np.random.default_rng(0)
    return Rankers(*_train_on_plays(corpus, rng), _train_on_playlists(corpus, rng))


def _train_on_plays(corpus: Corpus, rng: np.random.Generator) -> tuple[LearnedRanker, LearnedRanker]:
    """The next-track and discovery rankers. Examples read the corpus as of a checkpoint, so none sees its future."""
    next_tracks = Trainer(LearnedRanker(next_track.features, next_track.FIXED_WEIGHTS), NEXT_TRACK, rng)
    discoveries = Trainer(LearnedRanker(discovery.features, discovery.FIXED_WEIGHTS), DISCOVERY, rng)
    count = min(NEXT_TRACK.max_examples, sum(map(len, corpus.histories.values())) // PLAYS_PER_EXAMPLE)
    if count >= NEXT_TRACK.min_examples:
        checkpoints = time_quantiles(corpus, np.linspace(1 - TRAINING_SHARE, 1, CHECKPOINTS + 1).tolist())
        per_rebuild = _checkpoints_per_rebuild(corpus)
        for first in range(0, CHECKPOINTS, per_rebuild):
            past = corpus.before(checkpoints[first])
            for start, end in pairwise(checkpoints[first : first + per_rebuild + 1]):
                catch_up(corpus, past, start)
                if len(corpus.histories) * CHECKPOINTS >= DISCOVERY.min_examples:
                    members = DISCOVERY.max_examples // CHECKPOINTS
                    discoveries.add_examples(discovery_examples(corpus, past, start, members, rng))
                next_tracks.add_examples(next_track_examples(corpus, past, end, count // CHECKPOINTS, rng))
            del past  # frees it before the next one is built
    return next_tracks.fit(), discoveries.fit()


def _checkpoints_per_rebuild(corpus: Corpus) -> int:
    """Rebuilding a large corpus is slow, so after the first checkpoint it only takes in new plays, as between fits.

    A small one is rebuilt each time: its old tables may hold one member alone, and teach nothing about the others.
    """
    plays = sum(min(len(history), RECENT_PLAYS) for history in corpus.histories.values())
    return 1 if plays <= SMALL_CORPUS_PLAYS else CHECKPOINTS


def _train_on_playlists(corpus: Corpus, rng: np.random.Generator) -> LearnedRanker:
    """The playlist ranker. Examples come from playlists that are left out of the corpus that they read."""
    playlists = Trainer(LearnedRanker(playlist.features, playlist.FIXED_WEIGHTS), PLAYLIST, rng)
    held_out, others = split_lists(corpus.playlists, 0.2, PLAYLIST.max_examples // EXAMPLES_PER_PLAYLIST, rng)
    if len(held_out) * EXAMPLES_PER_PLAYLIST >= PLAYLIST.min_examples:
        playlists.add_examples(
            playlist_examples(corpus.before(END_OF_TIME, others), held_out * EXAMPLES_PER_PLAYLIST, rng)
        )
    return playlists.fit()


class Trainer:
    """Collects one ranker's examples, then trains its networks on them."""

    def __init__(self, ranker: LearnedRanker, config: TrainingConfig, rng: np.random.Generator) -> None:
        self.ranker, self.config, self.rng = ranker, config, rng
        self._batch: Batch | None = None  # one block for all examples, which the system gets back whole
        self._count = 0

    def add_examples(self, examples: Iterator[Example]) -> None:
        """Keep each example's positive candidates and a sample of the negatives, weighted to represent them all."""
        sample_size = self.config.sample_size
        for query, relevant in examples:
            candidates = self.ranker.features(query, self.config.list_length)
            place = index_of(candidates.rows, relevant)
            is_positive = place >= 0
            if not is_positive.any():
                continue
            scores = candidates.values @ self.ranker.weights(candidates)
            found = is_positive.sum()
            positives = self.rng.permutation(np.flatnonzero(is_positive))[: sample_size // 2]
            negatives, represents = self._sample(np.flatnonzero(~is_positive), scores, sample_size - len(positives))
            kept = np.concatenate([positives, negatives])
            represents = np.concatenate([np.full(len(positives), found / len(positives)), represents])
            targets = self._targets(place[positives], found, len(relevant))

            if self._batch is None:
                self._batch = Batch.blank(self.config.max_examples, sample_size, len(candidates.names))
            self._batch.features[self._count, : len(kept)] = candidates.values[kept]
            self._batch.targets[self._count, : len(positives)] = targets
            self._batch.offsets[self._count, : len(kept)] = scores[kept] + np.log(represents)
            self._count += 1

    def _targets(self, places: Ints, found: int, relevant: int) -> Floats:
        """The weights of the positives with these places among the relevant songs. They represent all those found."""
        worth = self.config.discount ** np.arange(relevant, dtype=float)
        total = worth[places].mean() * found
        weight = total if self.config.weight_by_positives else np.sqrt(total / worth.sum())
        targets: Floats = weight * worth[places] / worth[places].sum()
        return targets

    def _sample(self, negatives: Ints, scores: Floats, n: int) -> tuple[Ints, Floats]:
        """Up to n negatives, and how many each represents. Those that the fixed weights score highly are favoured.

        This is priority sampling (Duffield, Lund and Thorup).
        """
        negatives = negatives[top_indices(scores[negatives], len(negatives))]
        weight = 1 / (np.arange(len(negatives)) + self.config.sample_size / 7)
        priority = weight / (1 - self.rng.random(len(negatives)))
        order = np.argsort(-priority)
        threshold = priority[order[n]] if n < len(negatives) else 0
        return negatives[order[:n]], np.maximum(1, threshold / weight[order[:n]])

    def fit(self) -> LearnedRanker:
        """The ranker with trained networks, or unchanged if there are too few examples."""
        if self._batch is None or self._count < self.config.min_examples:
            return self.ranker
        data, config = self._batch[: self._count], self.config
        networks = tuple(fit_network(data, config.hidden, config.epochs, self.rng) for _ in range(config.networks))
        return replace(self.ranker, networks=networks)
