"""The members with the most similar taste, and songs to suggest from each."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from recommender.arrays import Bools, Floats, Ints, index_of, top_indices
from recommender.data.corpus import Corpus
from recommender.data.history import History
from recommender.group.preferences import GroupPreferences
from recommender.sparse import SparseVector

COMPARED_PLAYS = 5_000
SHARED_ARTISTS = 3
BORROWED_SONGS = 3
BORROW_CANDIDATES = 300


class Neighbour(NamedTuple):
    member: int
    likeness: float
    """From 0, for no artist in common, to 1, for the same artists in the same proportions."""
    shared_artists: tuple[str, ...]
    """The artists who add most to the similarity."""
    to_borrow: tuple[int, ...]
    """Songs that the neighbour keeps and the member has never played."""


def neighbours(
    corpus: Corpus, own: History, others: Mapping[int, History], n: int, allowed: Callable[[Ints], Bools]
) -> list[Neighbour]:
    """The n most similar of the others, among those who have kept a song. No song is suggested twice."""
    if not len(_kept_lately(own)):
        return []
    catalog, kept = corpus.catalog, {member: _kept_lately(history) for member, history in others.items()}
    members = [member for member, songs in kept.items() if len(songs)]
    mine = SparseVector.accumulate(catalog.artist[_kept_lately(own)])
    mine = SparseVector(mine.rows, mine.values / mine.values.sum())
    place = index_of(catalog.artist[: len(catalog)], mine.rows) + 1  # by song; 0 where the artist is not the member's

    def overlap(member: int) -> Floats:
        """For each of the member's artists, the geometric mean of the two shares of listening."""
        plays = np.bincount(place.take(kept[member]), minlength=len(mine) + 1)[1:]
        return np.sqrt(mine.values * plays / len(kept[member]))

    likeness = np.array([overlap(member).sum() for member in members])
    unheard, preferences, found = np.ones(len(catalog), bool), GroupPreferences(corpus, [own]), []
    unheard[own.songs] = False
    for nearest in top_indices(likeness, n):
        member = members[nearest]
        shared = SparseVector(mine.rows, overlap(member)).top(SHARED_ARTISTS)
        names = tuple(catalog.artist_names[artist] for artist in shared.rows[shared.values > 0])
        theirs = SparseVector.accumulate(kept[member])
        borrowed = _worth_borrowing(
            preferences, theirs[unheard[theirs.rows] & allowed(theirs.rows)].top(BORROW_CANDIDATES)
        )
        unheard[borrowed] = False
        found.append(Neighbour(member, min(1, float(likeness[nearest])), names, tuple(catalog.ids[borrowed].tolist())))
    return found


def _kept_lately(history: History) -> Ints:
    return history.songs[-COMPARED_PLAYS:].compress(history.skipped[-COMPARED_PLAYS:] < 1)


def _worth_borrowing(borrower: GroupPreferences, plays: SparseVector) -> Ints:
    """The other member's most played songs, weighted by the borrower's probability for the artist. One per artist."""
    probabilities = borrower.probabilities(plays.rows)
    order = top_indices(plays.values * np.sqrt(probabilities.of_artist[probabilities.artist, 0]), len(plays))
    _, firsts = np.unique(probabilities.artist[order], return_index=True)
    return plays.rows[order[np.sort(firsts)[:BORROWED_SONGS]]]
