"""Candidates among the songs that a member has never played."""

import numpy as np

from recommender.arrays import NO_ROWS, Floats, Ints, distinct, group_sums, isin
from recommender.data.history import DAY
from recommender.data.profile import ListeningProfile
from recommender.query import Query
from recommender.retrieval.content import ContentSimilarity
from recommender.sparse import SparseVector

MAX_SEEDS = 1000
NEW_SONG_PLAYS = 2000  # a song first heard within this many plays may be missing from the fit's counts
MIN_ADJACENT = 150  # with fewer adjacent candidates, other sources are added
MIN_VOTE = 0.005


class DiscoveryRetriever:
    """Proposes candidates, and keeps its sums for the ranking features."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self.content = ContentSimilarity(query, query.taste)
        self.artist_keeps = _recent_artist_keeps(query.profile)
        self.artist_finds = _artist_finds(query.profile)
        self.adjacent = _adjacent_unheard(query)
        self.votes = self.adjacent.dense(len(query.corpus.catalog))
        """`adjacent` by catalog row."""

    def candidates(self, n: int) -> Ints:
        """Distinct songs for a list of n."""
        query, adjacent = self.query, self.adjacent
        corpus, artist, profile = query.corpus, query.corpus.catalog.artist, query.profile
        neighbouring = query.best_rows(adjacent, 200 + n)
        found = [query.best_rows(self._hits(), 280 + 2 * n), neighbouring]
        if query.has_quota:
            by_new_artists = adjacent[~isin(artist.take(adjacent.rows), profile.artists)]
            by_favourites = query.unheard_by(profile.favourite_artists(), 10)
            for songs in (by_new_artists * (corpus.fans(by_new_artists.rows) + 3) ** -0.5, by_favourites):
                found.append(query.best_rows(songs, 200 + n))
        too_few = len(neighbouring) < MIN_ADJACENT
        if too_few:  # unlike adjacent songs, similar members' histories include plays since the fit
            theirs = np.concatenate([NO_ROWS, *(other.songs[-500:] for other in query.nearest_histories(12))])
            found.append(query.best_rows(SparseVector.accumulate(theirs), 80 + n))
        if too_few or query.has_quota or len(self.content.related):
            found.append(self.content.candidates(30 + n))
        return distinct(*found)

    def _hits(self) -> SparseVector:
        """Popular unheard songs by the artists whom the member explores, plays lately or has liked."""
        query, corpus, artist = self.query, self.query.corpus, self.query.corpus.catalog.artist
        artists = SparseVector(query.profile.artists, self.artist_finds + np.sqrt(self.artist_keeps) / 3)
        hits = query.unheard_by((artists + SparseVector.accumulate(artist[query.liked])).top_unsorted(80), 25)
        popularity = corpus.popularity_score(hits.rows) + 0.3 + 10 * self.votes.take(hits.rows)
        weights: Floats = popularity * (corpus.artist_fans(artist.take(hits.rows)) + 5) ** -0.3
        return hits * weights


def _adjacent_unheard(query: Query) -> SparseVector:
    """Unheard songs adjacent to the member's. Being adjacent to many songs counts for more than to one favourite."""
    profile, corpus = query.profile, query.corpus
    weights = np.sqrt(np.sqrt(profile.favourites(3000).values)) + profile.decay(1000).take(profile.first) / 2
    # A song that nobody else keeps is adjacent only to songs that the member has heard.
    shared = corpus.fans(profile.rows) + (profile.first >= len(profile) - NEW_SONG_PLAYS) > 1
    seeds = SparseVector(profile.rows, weights)[shared].top_unsorted(MAX_SEEDS)
    votes = corpus.adjacent.weighted_sum(seeds + SparseVector.accumulate(query.liked) * 3)
    return votes[(votes.values > MIN_VOTE) & query.unheard(votes.rows)]


def _recent_artist_keeps(profile: ListeningProfile) -> Floats:
    """Each artist's kept plays in the 20 days up to the last play, with a half-life of three days."""
    ended = profile.history.ended
    lately = slice(ended.searchsorted(ended[-1] - 20 * DAY) if len(ended) else 0, None)
    keeps = np.exp2((ended[lately] - ended[-1:]).astype(np.float32) / (3 * DAY)) * profile.kept[lately]
    return profile.by_artist(group_sums(profile.song[lately], keeps, len(profile.rows)))


def _artist_finds(profile: ListeningProfile) -> Floats:
    """For each artist, the three-day periods in which the member first heard a song of theirs, older ones decayed.

    Ten songs found on ten occasions predict another find better than one album played once.
    """
    ended, artists = profile.history.ended, len(profile.artists)
    period = np.minimum((ended[-1:] - ended.take(profile.first)) // (3 * DAY), 300)
    period, artist = np.divmod(distinct(period * artists + profile.artist), artists)
    return group_sums(artist, np.exp2(-period / 30), artists)
