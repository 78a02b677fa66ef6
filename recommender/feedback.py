"""Carries a like or a dislike over to the songs that resemble it."""

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.corpus import Corpus

CLOSE = 0.8  # the resemblance from which a like can be given as a reason
MOST_SONGS = 500


def resemblance(corpus: Corpus, rows: Ints, judged: Ints) -> tuple[Floats, Ints]:
    """For each song, from 0 to 1 how like the nearest of the judged songs it is, and that song. Needs one or more."""
    judged, artist = judged[-MOST_SONGS:], corpus.catalog.artist
    company = (corpus.vectors.of(rows) @ corpus.vectors.of(judged).T).clip(0, 1) ** 4
    likeness = np.maximum(0.9 * company, 0.9 * ((artist[rows, None] == artist[judged]) & (artist[judged] > 0)))
    likeness[rows[:, None] == judged] = 1
    for column, song in enumerate(judged.tolist()):
        if len(related := corpus.related.of(song)):
            likeness[:, column] = np.maximum(likeness[:, column], 0.7 * related.at(rows))
    return likeness.max(1), judged[likeness.argmax(1)]


def nudges(corpus: Corpus, rows: Ints, liked: Ints, disliked: Ints) -> tuple[Floats, Floats]:
    """How far likes raise, and dislikes lower, each song."""
    up, down = (
        resemblance(corpus, rows, judged)[0] if len(judged) else np.zeros(len(rows)) for judged in (liked, disliked)
    )
    return up, down
