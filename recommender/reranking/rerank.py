"""Chooses the final list from a ranking: applies feedback, a quota and the diversity rules, and fills a short list."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import Bools, Ints, distinct, isin
from recommender.methods import popular
from recommender.query import Query
from recommender.reranking import feedback
from recommender.reranking.diversity import apply_caps, boost, interleave
from recommender.sparse import EMPTY_VECTOR, SparseVector

POPULARITY_PENALTY = 1.2  # for adventurous discovery, since the ranking itself favours hits
IGNORED_PENALTY = 0.6  # the first song falls to about 7th if ignored twice, and 19th if three times
MIN_FANS = 3  # a song with fewer fans gets no further advantage from the penalty


@dataclass(frozen=True, slots=True)
class Quota:
    """The share of the list that one sort of song should have."""

    share: float
    matches: Callable[[Ints], Bools]
    """Which songs count towards the share."""
    demoted: Callable[[Ints], Bools] | None = None
    """Which songs to use only after all the others."""

    @classmethod
    def of_new_artists(cls, query: Query, share: float) -> Self:
        """A share of artists never played. The rest of the list prefers the member's favourite artists."""
        artist = query.corpus.catalog.artist
        played = distinct(artist[query.plays.songs])
        not_favourite = played[~isin(played, query.profile.favourite_artists().rows)]
        return cls(share, lambda rows: ~isin(artist[rows], played), lambda rows: isin(artist[rows], not_favourite))

    def is_unmet(self, rows: Ints) -> bool:
        return bool(self.matches(rows).sum() < int(self.share * len(rows)))


def rerank(query: Query, scores: SparseVector, n: int, quota: Quota | None) -> tuple[SparseVector, SparseVector]:
    """Up to n songs in their final order, and how far the member's likes raised each ranked song."""
    ranked, like_boosts = scores.top(len(scores)), EMPTY_VECTOR
    if query.adventurous:
        ranked = boost(ranked, -POPULARITY_PENALTY * np.log(query.corpus.fans(ranked.rows).clip(MIN_FANS)))
    if query.options.liked or query.options.disliked:
        up, down = feedback.boosts(query.corpus, ranked.rows, query.liked, query.disliked)
        ranked, like_boosts = boost(ranked, up - down), SparseVector(ranked.rows, up)
    if query.options.ignored:
        ranked = boost(ranked, -IGNORED_PENALTY * query.ignored.at(ranked.rows))
    return _fill(query, ranked, n, quota), like_boosts


def _fill(query: Query, ranked: SparseVector, n: int, quota: Quota | None) -> SparseVector:
    """The first n songs under the diversity rules, with popular songs added while the list is short."""
    chosen, wanted = _diversify(query, ranked, quota)[:n], 4 * n
    while len(chosen) < n or _needs_new_artists(query, quota, chosen.rows):
        fallback, most_popular = query.corpus.popular_fallback, popular.rank(query, wanted).scores.rows
        fallback = fallback[query.allowed(fallback) & (query.corpus.catalog.artist[fallback] > 0)]
        extra = np.concatenate([fallback, most_popular[~isin(most_popular, fallback)]])
        extra = extra[~isin(extra, ranked.rows)]
        scores = np.concatenate([ranked.values, np.full(len(extra), ranked.values.min(initial=0))])
        chosen = _diversify(query, SparseVector(np.concatenate([ranked.rows, extra]), scores), quota)[:n]
        if len(most_popular) < wanted:
            break
        wanted *= 8
    return chosen


def _needs_new_artists(query: Query, quota: Quota | None, rows: Ints) -> bool:
    """Whether to add popular songs to meet the quota. Any quota but an adventure of 0.5 or more may fall short."""
    return quota is not None and query.adventurous and quota.share >= 0.5 and quota.is_unmet(rows)


def _diversify(query: Query, ranked: SparseVector, quota: Quota | None) -> SparseVector:
    if query.options.one_version:
        ranked = ranked[~query.duplicate_versions(ranked.rows)]
    if quota is None:
        return ranked[apply_caps(query.corpus.catalog, ranked.rows, query.options)]
    if quota.demoted is not None:
        ranked = ranked[np.argsort(quota.demoted(ranked.rows), kind="stable")]
    # Interleave before the caps, so that both sorts of song compete for each artist, and after, to restore the share.
    ranked = ranked[interleave(quota.matches(ranked.rows), quota.share)]
    ranked = ranked[apply_caps(query.corpus.catalog, ranked.rows, query.options)]
    return ranked[interleave(quota.matches(ranked.rows), quota.share)]
