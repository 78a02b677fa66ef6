"""Features for continuing a list of songs."""

import numpy as np

from recommender.arrays import index_of, take_or_zero
from recommender.data.corpus import Corpus
from recommender.data.embeddings import l2_normalize
from recommender.query import Query
from recommender.ranking.features.common import FeatureColumns, FeatureMatrix, content_features, log_scaled
from recommender.retrieval.playlist import PlaylistRetriever

FIXED_WEIGHTS = {
    "together.songs": 0.2,
    "together.blend": 0.3,
    "together.lift": 0.5,
    "together.adjacent": 0.3,
    "together.vector": 0.7,
    "together.artist": 0.8,
    "together.artists": 0.2,
    "artist.seeds": 0.8,
    "similar.related": 0.6,
    "similar.genre": 0.5,
    "similar.genres": 0.5,
    "similar.sound": 0.3,
    "popular.fans": 0.3,
    "popular.catalog": 0.3,
    "share_of_artist": 0.3,
}


def features(query: Query, n: int) -> FeatureMatrix:
    """The candidates for a list of n, with their features."""
    corpus, retriever = query.corpus, PlaylistRetriever(query, n)
    rows, seeds, content = retriever.candidates, retriever.seeds, retriever.content
    artist = corpus.catalog.artist.take(rows)
    artist_share = content.artists.at(artist)
    columns: FeatureColumns = {
        "together.artists": log_scaled(retriever.artist_votes.at(artist), 0.005),
        "together.adjacent": log_scaled(retriever.adjacent.at(rows), 0.005),
        "artist.seeds": log_scaled(artist_share * len(seeds), 1),
        "artist.share": artist_share,
        "artist_baskets": log_scaled(corpus.baskets.by_artist.sizes(artist), 1),
        "seeds": np.log1p(len(seeds)),
        "seed_artists": len(content.artists) / max(len(seeds), 1),
        "seed_fans": np.log1p(corpus.fans(seeds.rows)) @ content.songs.values,
        "seed_artist_fans": np.log1p(corpus.artist_fans(content.artists.rows)) @ content.artists.values,
    }
    return FeatureMatrix(
        rows, lambda: columns | _neighbour_features(corpus, retriever) | content_features(content, rows)
    )


def _neighbour_features(corpus: Corpus, retriever: PlaylistRetriever) -> FeatureColumns:
    """The nearest baskets' votes, and each candidate's cosine with the seeds and with those baskets."""
    rows, nearest, embeddings = retriever.candidates, retriever.neighbours, corpus.embeddings
    index = index_of(rows, nearest.votes["blend"].rows)
    votes = {name: take_or_zero(votes.values, index) for name, votes in nearest.votes.items()}
    seed_songs = l2_normalize(embeddings.of_songs(retriever.seeds.rows).sum(0))
    targets = np.array([nearest.seed_centre, seed_songs, nearest.direction], np.float32)
    cosines = (embeddings.of_songs(rows) @ targets.T).T
    return {
        **{f"together.{name}": log_scaled(values, 0.003) for name, values in votes.items()},
        **dict(zip(("together.vector", "together.own_vector", "together.direction"), cosines, strict=True)),
        "together.artist_direction": embeddings.of_artists(corpus.catalog.artist.take(rows)) @ nearest.direction,
        "together.lift": take_or_zero(nearest.counts, index) / (corpus.baskets.by_song.sizes(rows) + 1),
        "seed_coherence": np.sqrt(nearest.seed_centre @ nearest.seed_centre),
        "neighbours": nearest.entropy,
        "direct_neighbours": np.log1p(nearest.direct_matches),
    }
