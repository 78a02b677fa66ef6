"""What the other members make of a song and its artist."""

from collections.abc import Iterable

import numpy as np

from recommender.arrays import NO_ROWS, NO_SCORES, Floats, Ints, Scores
from recommender.corpus import Corpus
from recommender.history import History
from recommender.skips.timeline import RECENT_PLAYS, Moments


class _Poll:
    """Each member's vote on some songs or artists: how much more than usual they skip it. A heavy listener has one."""

    def __init__(self, votes: dict[int, Scores]) -> None:
        self._votes = votes
        keys = np.concatenate([NO_ROWS, *(vote.rows for vote in votes.values())])
        values = np.concatenate([np.zeros(0), *(vote.values for vote in votes.values())])
        size = keys.max(initial=0) + 2  # the last entry stays 0, for keys beyond the others
        self._voters, self._sums = np.bincount(keys, minlength=size), np.bincount(keys, values, size).astype(float)

    def forget(self, member: int) -> None:
        vote = self._votes.pop(member, NO_SCORES)
        self._voters[vote.rows] -= 1
        self._sums[vote.rows] -= vote.values

    def without(self, member: int, keys: Ints) -> tuple[Floats, Floats]:
        """How many others voted on each key, and their mean vote, drawn towards 0."""
        own = self._votes.get(member, NO_SCORES)
        place = own.rows.searchsorted(keys)
        voted = np.append(own.rows, np.int32(-1))[place] == keys
        voters = self._voters.take(keys, mode="clip") - voted
        sums = self._sums.take(keys, mode="clip") - voted * np.append(own.values, np.float32(0))[place]
        return np.log1p(voters), sums / (voters + 2)


class Crowd:
    """Everyone's votes as they stood at one time. Moments before `since` are told nothing, as it is their future."""

    def __init__(self, corpus: Corpus, histories: Iterable[tuple[int, History]], since: int | None = None) -> None:
        self._since = since
        songs, artists = {}, {}
        for member, history in histories:
            recent = history[-RECENT_PLAYS:]
            known = recent[recent.skipped >= 0]
            if len(known):
                excess = known.skipped - known.skipped.mean()
                songs[member] = _vote(known.songs, excess)
                by_artist = _vote(corpus.catalog.artist[known.songs], excess)
                artists[member] = by_artist[by_artist.rows > 0]
        self._songs, self._artists = _Poll(songs), _Poll(artists)

    def forget(self, member: int) -> None:
        self._songs.forget(member)
        self._artists.forget(member)

    def opinions(self, member: int, moments: Moments, artists: Ints) -> dict[str, Floats]:
        told = True if self._since is None else moments.at >= self._since
        columns: dict[str, Floats] = {}
        for name, poll, keys in (("song", self._songs, moments.songs), ("artist", self._artists, artists)):
            voters, vote = poll.without(member, keys)
            columns |= {f"others who know {name}": voters * told, f"others on {name}": vote * told}
        return columns


def _vote(keys: Ints, excess: Floats) -> Scores:
    rows, place, plays = np.unique(keys, return_inverse=True, return_counts=True)
    return Scores(rows, (np.bincount(place, excess) / (plays + 2)).astype(np.float32))
