"""The methods that Auxcord is compared with. Most give a score for each song id, higher being better."""

from collections import Counter
from itertools import chain, zip_longest

import numpy as np
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from bot.recommend.suggestions import ARTIST_CAP

CONTEXT = 5  # the latest songs, which cue the next and are not picked again
REACH = 10  # songs further apart than this are not associated
LATELY = 2_000  # plays


def ranking(scores, without=()):
    """The songs that have a score, best first."""
    songs = np.setdiff1d(np.flatnonzero(scores), without)
    return songs[np.argsort(-scores[songs], kind="stable")]


def capped(songs, artists, n):
    """The first n songs that the bot's artist cap allows."""
    chosen, taken = [], Counter()
    for song in songs:
        taken[artists[song]] += 1
        if taken[artists[song]] <= ARTIST_CAP:
            chosen.append(song)
        if len(chosen) == n:
            break
    return chosen


def act_r(kept):
    """ACT-R's activation of each song in memory: a base level, plus what spreads from the latest songs.

    The base level is the log of the sum of a song's plays, each decaying as a power of its age in plays. Each latest
    song spreads to the songs around its earlier plays, divided by their number. The activation's exponential is
    returned. The constants were tuned on the eight weeks before the test weeks.
    """
    memory, cues = np.arange(len(kept), 0, -1.0) ** -0.5, np.zeros(len(kept))
    for back, song in enumerate(kept[::-1][:CONTEXT]):
        earlier = np.flatnonzero(kept[:-CONTEXT] == song)
        cues[earlier + back] += 0.5**back / (len(earlier) + 1)  # where the last song would have stood
    offset = np.arange(-REACH, REACH + 1)
    closeness = np.where(offset > 0, 1, 0.5) * (1 + np.abs(offset - 1)) ** -0.75
    spread = np.convolve(cues, closeness)[REACH:-REACH]
    return np.bincount(kept, memory) ** 0.1 * (np.bincount(kept, spread * memory) + 0.0001)


def artists_hits(kept, artists, listeners):
    """Same artists, greatest hits: each song's listeners, weighted by the member's recent plays of its artist."""
    return listeners * np.sqrt(np.bincount(artists[kept[-LATELY:]], minlength=artists.max() + 1))[artists]


def taking_turns(histories):
    """A round robin over each member's most played songs, with a play's weight halving every 350 plays."""
    favourites = [ranking(np.bincount(kept, 0.5 ** (np.arange(len(kept))[::-1] / 350))) for kept in histories]
    return [song for song in dict.fromkeys(chain.from_iterable(zip_longest(*favourites))) if song is not None]


def recent_skips(history):
    """The member's share of skips, with an outcome's weight halving at each later one."""
    outcomes = history["skipped"].drop_nulls().tail(20).to_numpy()
    return outcomes @ 0.5 ** np.arange(len(outcomes), 0, -1)


def song_skips(history, songs):
    """The member's share of skips of each song, smoothed with three plays at their share for all songs."""
    history = history.drop_nulls("skipped")
    played, skipped = history["song"].to_numpy(), history["skipped"].to_numpy()
    usual, same = (skipped.sum() + 1) / (len(skipped) + 2), np.equal.outer(songs, played)
    return ((same & skipped).sum(1) + 3 * usual) / (same.sum(1) + 3)


class Als:
    """Implicit-feedback matrix factorisation of playlists by songs, from the `implicit` library."""

    def __init__(self, lists):
        from implicit.als import AlternatingLeastSquares

        with threadpool_limits(1, "blas"):  # as that library asks
            self.model = AlternatingLeastSquares(128, regularization=10, alpha=40, iterations=12, random_state=0)
            self.model.fit(lists, show_progress=False)

    def scores(self, given):
        """For a playlist that was not fitted on, as a matrix of one row."""
        return self.model.item_factors @ self.model.recalculate_user(0, given)


class Cosine:
    """Item-to-item collaborative filtering: songs are alike when they are on the same playlists."""

    def __init__(self, lists):
        self.vectors = normalize(lists.T.tocsr())

    def oddness(self, songs):
        alike = (self.vectors[songs] @ self.vectors[songs].T).toarray()
        np.fill_diagonal(alike, 0)
        return -alike.sum(1)
