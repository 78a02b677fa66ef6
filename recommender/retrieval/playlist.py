"""Candidates for continuing a list of songs."""

import numpy as np

from recommender.arrays import Ints, distinct, factorize, group_sums
from recommender.data.corpus import Corpus
from recommender.data.embeddings import l2_normalize
from recommender.query import Query
from recommender.retrieval.content import ContentSimilarity
from recommender.sparse import SparseVector

MAX_SEEDS = 100  # a longer list is sampled evenly
NEIGHBOURS = 270
MIN_NEIGHBOURS = 100  # with fewer, the baskets of similar artists are added


class PlaylistRetriever:
    """Proposes candidates, and keeps its sums for the ranking features."""

    def __init__(self, query: Query, n: int) -> None:
        corpus = query.corpus
        self.seeds = SparseVector.accumulate(query.seeds[:: len(query.seeds) // MAX_SEEDS + 1])
        self.content = content = ContentSimilarity(query, self.seeds)
        similar = content.candidates(50)
        self.adjacent = corpus.adjacent.weighted_sum(self.seeds)
        self.neighbours = NearestBaskets(corpus, self.seeds, content.artists, similar)
        voted = self.neighbours.votes["blend"].top_unsorted(1000 + 4 * n)
        self.artist_votes = SparseVector.accumulate(corpus.catalog.artist.take(voted.rows), voted.values)
        self.candidates = distinct(
            query.best_rows(voted * (corpus.fans(voted.rows) + 5) ** -0.1, 200 + 3 * n // 2),
            query.best_rows(corpus.songs_by(content.artists, 15 + 150 // max(len(content.artists), 1)), 400),
            query.best_rows(corpus.songs_by(self.artist_votes.top_unsorted(60), 8), 150 + n // 2),
            query.best_rows(self.adjacent, 100),
            similar,
        )
        """Distinct songs for a list of n."""


class NearestBaskets:
    """The baskets most similar to the seeds, and their votes for the songs that they hold."""

    def __init__(self, corpus: Corpus, seeds: SparseVector, artists: SparseVector, similar: Ints) -> None:
        """`artists` are the seeds' artists, and `similar` are songs that resemble the seeds in content."""
        baskets = corpus.baskets
        by_song = _max_scaled(baskets.similar_by_songs(seeds))
        by_artist = _max_scaled(baskets.similar_by_artists(SparseVector(artists.rows, artists.values**0.7)))
        nearest = (by_song + by_artist).top(NEIGHBOURS)
        self.direct_matches = len(nearest)
        if len(nearest) < MIN_NEIGHBOURS:
            cooccurring = baskets.artists.weighted_sum(nearest).top(40).normalized()
            related = cooccurring + SparseVector.accumulate(corpus.catalog.artist[similar]).normalized()
            nearest = (nearest + _max_scaled(baskets.similar_by_artists(related, limit=100)) * 0.5).top(NEIGHBOURS)

        self.seed_centre = corpus.embeddings.of(seeds.rows).sum(0) / max(len(seeds), 1)
        directions = corpus.embeddings.baskets.take(nearest.rows, axis=0).astype(np.float32)
        weights = {
            "songs": by_song.at(nearest.rows) ** 3,
            "by_artists": by_artist.at(nearest.rows) ** 4,
            "blend": np.exp(5 * directions @ l2_normalize(self.seed_centre)) * nearest.values**2,
        }
        weights = {name: weight / (weight.sum() or 1) for name, weight in weights.items()}
        self.direction = l2_normalize(weights["blend"].astype(np.float32) @ directions)
        self.entropy = -np.log((weights["blend"] ** 2).sum() + 1e-3)
        """The log of the effective number of baskets."""

        held, sizes = baskets.songs.gather(nearest.rows)
        rows, index = factorize(held)
        self.counts = group_sums(index, None, len(rows))
        """How many of the baskets hold each song of `votes`."""
        self.votes = {
            name: SparseVector(rows, group_sums(index, weight.repeat(sizes), len(rows)))
            for name, weight in weights.items()
        }
        """For each weighting of the baskets, the share of the weight that holds each song."""


def _max_scaled(scores: SparseVector) -> SparseVector:
    return scores * (1 / float(scores.values.max(initial=1e-9)))
