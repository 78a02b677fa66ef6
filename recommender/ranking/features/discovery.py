"""Features for songs that a member has never played."""

import numpy as np

from recommender.arrays import Ints, group_sums, index_of, take_or_zero
from recommender.data.history import DAY
from recommender.query import Query
from recommender.ranking.features.common import FeatureColumns, FeatureMatrix, content_features, log_scaled
from recommender.retrieval.discovery import DiscoveryRetriever

FIXED_WEIGHTS = {
    "artist.lately": 0.1,
    "artist.explored": 0.4,
    "artist_keep_rate": 0.3,
    "artist_covered": 0.4,
    "artist_fans": -0.2,
    "listeners.close": 0.3,
    "listeners.lately": 0.2,
    "together.adjacent": 0.5,
    "together.artist": 0.7,
    "similar.related": 0.8,
    "similar.genres": 0.1,
    "similar.sound": 0.2,
    "popular.fans": 0.1,
    "popular.catalog": 0.3,
    "version": -0.5,
    "newest_year": 0.5,
}


def features(query: Query, n: int) -> FeatureMatrix:
    """The candidates for a list of n, with their features."""
    corpus, catalog, profile = query.corpus, query.corpus.catalog, query.profile
    retriever = DiscoveryRetriever(query)
    rows = retriever.candidates(n)
    artists, listeners = catalog.artist.take(rows), corpus.listeners.of(rows, query.member)
    artist = index_of(artists, profile.artists)
    keep_rate = profile.by_artist(profile.by_song(profile.kept)) / profile.by_artist(profile.plays)
    similarity = query.member_similarity.take(listeners.member)
    recency = np.exp2(np.minimum(listeners.since - query.at, 0).astype(np.float32) / (21 * DAY))
    fans_of_heard = take_or_zero(profile.by_artist(corpus.fans(profile.rows)), artist)
    columns: FeatureColumns = {
        "artist.lately": log_scaled(take_or_zero(retriever.artist_keeps, artist), 0.3),
        "artist.explored": log_scaled(take_or_zero(retriever.artist_finds, artist), 0.3),
        "artist_keep_rate": log_scaled(take_or_zero(keep_rate, artist), 0.3),
        "listeners.close": log_scaled(group_sums(listeners.song, similarity, len(rows)), 0.2),
        "listeners.lately": log_scaled(group_sums(listeners.song, recency, len(rows)), 0.5),
        "together.adjacent": log_scaled(retriever.votes.take(rows), 0.03),
        "artist_covered": fans_of_heard / (corpus.artist_fans(artists) + 1),
        "version": catalog.versions(rows, profile.rows),
    }
    return FeatureMatrix(
        rows, lambda: columns | content_features(retriever.content, rows) | _year_features(query, rows)
    )


def _year_features(query: Query, rows: Ints) -> FeatureColumns:
    """Whether each song is as new as the newest that the member plays, or newer."""
    year = query.corpus.catalog.year
    own = np.sort(year.take(query.profile.rows))
    own = own[: own.searchsorted(np.inf)]  # drops NaN, which sorts last
    newest = own[len(own) * 49 // 50] if len(own) else np.inf  # the 98th percentile, as the maximum may be a wrong date
    return {"newest_year": year.take(rows) == newest, "later_year": year.take(rows) > newest}
