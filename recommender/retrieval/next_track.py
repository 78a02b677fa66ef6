"""Candidates for what a member plays next."""

import numpy as np

from recommender.arrays import Ints, distinct
from recommender.query import Query
from recommender.retrieval.content import ContentSimilarity
from recommender.retrieval.context import AHEAD, AHEAD_WEIGHTS, ContextMatches
from recommender.sparse import SparseVector

RECENT = 10  # plays
RECENT_WEIGHTS = 1 / (1 + np.arange(RECENT)[::-1] / 3)
HALF_LIVES = (30, 300, 3000)  # in plays
HEARD_CANDIDATES = 90


class NextTrackRetriever:
    """Proposes candidates, and keeps its sums for the ranking features. The member must have at least one play."""

    def __init__(self, query: Query) -> None:
        self.query, self.profile = query, query.profile
        profile, history, n = self.profile, self.profile.history, len(self.profile)
        self.context = ContextMatches(profile, query.in_session)
        self.recent_weights = RECENT_WEIGHTS[-n:] / RECENT_WEIGHTS[-n:].sum()
        """The weights of the latest plays, which sum to 1."""
        if query.in_session:
            weights = self.recent_weights * (0.4 + 0.6 * profile.kept[-RECENT:])
            mood = SparseVector.accumulate(history.songs[-RECENT:], weights)
        else:
            mood = SparseVector.accumulate(query.seeds).normalized()
        self.content = ContentSimilarity(query, mood)

        # These arrays have a value for each song, or each artist, of the profile.
        self.votes = self.context.scores()
        self.keeps = {half_life: profile.favourites(half_life).values for half_life in HALF_LIVES}
        self.decayed_plays = profile.by_song(profile.decay(3000))
        self.keep_rate = (self.keeps[3000] + self.keeps[300] + 0.2) / (self.decayed_plays + self.keeps[300] + 0.4)
        self.artist_keeps = {half_life: profile.by_artist(keeps) for half_life, keeps in self.keeps.items()}
        self.artist_mood = self.content.artists.at(profile.artists)

        self.adjacent = query.corpus.adjacent.weighted_sum(mood, 50)
        latest = SparseVector(history.songs[-2:], np.array([0.3, 1])[-n:] * query.in_session)
        self.follows = query.corpus.baskets.songs_at_offsets(latest, AHEAD[:6], AHEAD_WEIGHTS[:6], query.member)
        """The songs that follow the last two in playlists and in other members' sessions."""

    def candidates(self, n: int) -> Ints:
        """Distinct songs for a list of n."""
        query = self.query
        heard = query.best_rows(self._heard_songs(), HEARD_CANDIDATES + 2 * n)
        found = [heard, query.best_rows(self.follows, 10 + n // 2), query.best_rows(self.adjacent, 10 + n)]
        if query.has_quota or len(heard) < HEARD_CANDIDATES:
            found += self._new_songs(40 + 2 * n)
        return distinct(*found)

    def _heard_songs(self) -> SparseVector:
        """A cheap score for every song in the profile."""
        profile, keeps = self.profile, self.keeps
        by_artist = (3 * self.artist_mood / (self.artist_keeps[3000] + 3)).take(profile.artist) * (keeps[3000] + 0.3)
        by_plays = 0.02 * keeps[30] + 0.01 * keeps[300] + 0.001 * keeps[3000]
        return SparseVector(profile.rows, (sum(self.votes.values()) + by_artist + by_plays) * self.keep_rate)

    def _new_songs(self, n: int) -> list[Ints]:
        """Up to n unheard songs from each of several sources."""
        query, baskets, artists = self.query, self.query.corpus.baskets, self.content.artists
        liked = SparseVector.accumulate(query.corpus.catalog.artist[query.liked[-5:]]) * 0.1
        sessions = baskets.similar_by_artists(artists, query.member, 50).top(20)
        favourites = SparseVector(self.profile.artists, np.sqrt(self.artist_keeps[300])).top_unsorted(60)
        sources = [
            self.follows,
            self.adjacent,
            baskets.songs.weighted_sum(sessions * sessions.values),
            self._hits(artists + liked, 20),
            self._hits(favourites, 5),
        ]
        found = [query.best_rows(source[query.unheard(source.rows)], n) for source in sources]
        return [*found, self.content.candidates(n // 2)]

    def _hits(self, artists: SparseVector, limit: int) -> SparseVector:
        """The artists' unheard songs, weighted by their share of the artist's fans."""
        corpus = self.query.corpus
        hits = self.query.unheard_by(artists, limit)
        artist_fans = corpus.artist_fans(corpus.catalog.artist.take(hits.rows))
        return hits * ((corpus.popularity_score(hits.rows) + 0.5) / (artist_fans + 5))
