"""How alike two members' tastes are, and what one could borrow from the other."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from recommender.arrays import Bools, Floats, Ints, Scores, best, places
from recommender.corpus import Corpus
from recommender.group.tastes import Tastes
from recommender.history import History

COMPARED_PLAYS = 5_000
SHARED_ARTISTS = 3
BORROWED_SONGS = 3
LENDABLE_SONGS = 300


class Neighbour(NamedTuple):
    member: int
    likeness: float
    """From 0, for no artist in common, to 1, for the same artists in the same proportions."""
    shared_artists: tuple[str, ...]
    """Those that add most to the likeness."""
    to_borrow: tuple[int, ...]
    """Songs that the neighbour keeps and the member has never played."""


def neighbours(
    corpus: Corpus, own: History, others: Mapping[int, History], n: int, allowed: Callable[[Ints], Bools]
) -> list[Neighbour]:
    """The n nearest of the others who have kept a song. No song is offered twice."""
    if not len(_kept_lately(own)):
        return []
    catalog, kept = corpus.catalog, {member: _kept_lately(history) for member, history in others.items()}
    members = [member for member, songs in kept.items() if len(songs)]
    mine = Scores.tally(catalog.artist[_kept_lately(own)])
    mine = Scores(mine.rows, mine.values / mine.values.sum())
    place = places(catalog.artist[: len(catalog)], mine.rows) + 1  # by song; 0 where the artist is not the member's

    def overlap(member: int) -> Floats:
        """For each of the member's artists, the geometric mean of the two shares of listening."""
        plays = np.bincount(place.take(kept[member]), minlength=len(mine) + 1)[1:]
        return np.sqrt(mine.values * plays / len(kept[member]))

    likeness = np.array([overlap(member).sum() for member in members])
    unheard, tastes, found = np.ones(len(catalog), bool), Tastes(corpus, [own]), []
    unheard[own.songs] = False
    for nearest in best(likeness, n):
        member = members[nearest]
        shared = Scores(mine.rows, overlap(member)).top(SHARED_ARTISTS)
        names = tuple(catalog.artist_names[artist] for artist in shared.rows[shared.values > 0])
        theirs = Scores.tally(kept[member])
        borrowed = _worth_borrowing(tastes, theirs[unheard[theirs.rows] & allowed(theirs.rows)].top(LENDABLE_SONGS))
        unheard[borrowed] = False
        found.append(Neighbour(member, min(1, float(likeness[nearest])), names, tuple(catalog.ids[borrowed].tolist())))
    return found


def _kept_lately(history: History) -> Ints:
    return history.songs[-COMPARED_PLAYS:].compress(history.skipped[-COMPARED_PLAYS:] < 1)


def _worth_borrowing(borrower: Tastes, plays: Scores) -> Ints:
    """The songs that the lender plays most and the borrower is likeliest to want, one of an artist."""
    chances = borrower.chances(plays.rows)
    order = best(plays.values * np.sqrt(chances.of_artist[chances.artist, 0]), len(plays))
    _, firsts = np.unique(chances.artist[order], return_index=True)
    return plays.rows[order[np.sort(firsts)[:BORROWED_SONGS]]]
