"""Finds the last five songs' mood in the histories of similar members, and suggests what came next there."""

from itertools import combinations

import numpy as np

from recommender.arrays import Floats, Ints, factorize, isin, top_indices
from recommender.data.catalog import SOUND, Catalog
from recommender.options import MoodWeights
from recommender.picks import Why
from recommender.query import WINDOW, Query
from recommender.ranking.ranker import Ranking
from recommender.sparse import EMPTY_VECTOR, SparseVector

SHORTLIST = 50
SIMILAR_MEMBERS = 10
RECENT_PLAYS = 3000  # of each of them
SPANS = {"loudness": 60, "tempo": 250}


def rank(query: Query, n: int) -> Ranking:
    corpus, weights, mood = query.corpus, query.options.mood_weights, query.seeds[-WINDOW:]
    streams = [stream for stream in _streams(query) if len(stream) > len(mood)]
    if not len(mood) or not streams:
        return Ranking.from_kinds(EMPTY_VECTOR)
    rows, song = factorize(np.concatenate(streams))
    match = best_assignment(similarity(corpus.catalog, mood, rows, weights)[:, song[:-1]])
    within_stream = np.concatenate([np.arange(len(stream)) >= len(mood) for stream in streams])[len(mood) :]
    best_match = np.full(len(rows), -np.inf, np.float32)
    np.maximum.at(best_match, song[len(mood) :][within_stream], match[within_stream])
    popularity = corpus.popularity_score(rows) / corpus.popularity_score(rows).max(initial=1)
    follows = np.isfinite(best_match)
    scores = (1 - weights.popularity) * best_match[follows] + weights.popularity * popularity[follows]
    found = query.best(SparseVector(rows[follows], scores), n)
    return Ranking.from_kinds(found, Why.AFTER, Why.TOGETHER, Why.LISTENERS, Why.FAVOURITE)


def similarity(catalog: Catalog, mood: Ints, rows: Ints, weights: MoodWeights) -> Floats:
    """From 0 to 1, for each song of the mood and each row. An unknown loudness or tempo is taken as the mean."""
    mood_tags, tags = _tags(catalog, mood), _tags(catalog, rows)
    shared = np.array([isin(tags, own[own > 0]).sum(1) for own in mood_tags])
    total = weights.genre * shared / np.sqrt(np.outer((mood_tags > 0).sum(1), (tags > 0).sum(1)).clip(1))
    for name, weight in (("loudness", weights.loudness), ("tempo", weights.tempo)):
        values = catalog.sound[np.concatenate([mood, rows]), SOUND.index(name)]
        known = values[~np.isnan(values)]
        values = np.nan_to_num(values, nan=known.mean() if len(known) else 0)
        total += weight * (1 - abs(values[: len(mood), None] - values[len(mood) :]) / SPANS[name]).clip(0)
    scaled: Floats = (total / (weights.genre + weights.loudness + weights.tempo)).astype(np.float32)
    return scaled


def best_assignment(similarity: Floats) -> Floats:
    """For each window of columns, the mean similarity under the best pairing of rows with its columns.

    Dynamic programming over the sets of rows already paired, for all windows at once.
    """
    size = len(similarity)
    windows = similarity.shape[1] - size + 1
    totals = {frozenset[int](): np.zeros(windows, np.float32)}
    for column in range(size):
        totals = {
            paired: np.max(
                [totals[paired - {row}] + similarity[row, column : column + windows] for row in paired], axis=0
            )
            for paired in map(frozenset, combinations(range(size), column + 1))
        }
    return totals[frozenset(range(size))] / size


def _streams(query: Query) -> list[Ints]:
    """The kept songs of the member and of the most similar members, then the playlists that hold the mood."""
    corpus = query.corpus
    own = query.history.songs[query.history.kept]
    others = [history[-RECENT_PLAYS:] for history in query.nearest_histories(SHORTLIST)]
    others_kept = [history.songs[history.kept] for history in others]
    taste = _genre_counts(corpus.catalog, own if len(own) else query.seeds)
    cosines = np.array([taste.values @ _genre_counts(corpus.catalog, songs).at(taste.rows) for songs in others_kept])
    lists = corpus.baskets.similar_by_songs(SparseVector.accumulate(query.seeds))
    lists = lists[corpus.baskets.ended[lists.rows] == 0].top(SIMILAR_MEMBERS)
    return [
        own,
        *(others_kept[i] for i in top_indices(cosines, SIMILAR_MEMBERS)),
        *(corpus.baskets.songs[i] for i in lists.rows),
    ]


def _tags(catalog: Catalog, rows: Ints) -> Ints:
    """Each song's genres, padded with 0. A song without any has its artist as its only genre."""
    tags = catalog.genres[rows]
    bare = (tags[:, 0] == 0) & (catalog.artist[rows] > 0)
    tags[bare, 0] = len(catalog.genre_names) + catalog.artist[rows[bare]]
    return tags


def _genre_counts(catalog: Catalog, rows: Ints) -> SparseVector:
    """The songs' genre counts, as a unit vector."""
    tags = _tags(catalog, rows)
    counts = SparseVector.accumulate(tags[tags > 0])
    return counts * (1 / (float(np.linalg.norm(counts.values)) or 1))
