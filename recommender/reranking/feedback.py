"""Extends likes and dislikes to similar songs."""

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.data.corpus import Corpus

MIN_REASON_SIMILARITY = 0.8  # the similarity from which a like can be given as a reason
MAX_SONGS = 500


def max_similarity(corpus: Corpus, rows: Ints, judged: Ints) -> tuple[Floats, Ints]:
    """Each song's highest similarity, from 0 to 1, to any of the `judged`, and that song. `judged` is not empty."""
    judged, artist = judged[-MAX_SONGS:], corpus.catalog.artist
    cosine = (corpus.embeddings.of(rows) @ corpus.embeddings.of(judged).T).clip(0, 1) ** 4
    similarity = np.maximum(0.9 * cosine, 0.9 * ((artist[rows, None] == artist[judged]) & (artist[judged] > 0)))
    similarity[rows[:, None] == judged] = 1
    for column, song in enumerate(judged.tolist()):
        if len(related := corpus.related.of(song)):
            similarity[:, column] = np.maximum(similarity[:, column], 0.7 * related.at(rows))
    return similarity.max(1), judged[similarity.argmax(1)]


def boosts(corpus: Corpus, rows: Ints, liked: Ints, disliked: Ints) -> tuple[Floats, Floats]:
    """How far likes raise, and dislikes lower, each song."""
    up, down = (
        max_similarity(corpus, rows, judged)[0] if len(judged) else np.zeros(len(rows)) for judged in (liked, disliked)
    )
    return up, down
