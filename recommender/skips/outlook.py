"""A skip risk, with the evidence for it and whether there is enough to show it."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Bools, Ints
from recommender.data.corpus import Corpus
from recommender.skips.model import SkipModel
from recommender.skips.rolling import PriorPlays

WARNING_RISK = 0.75  # docs/quality.md gives the share of such warnings that are right
LAST_PLAYS = 8
# A risk is shown after this many known outcomes in all, and this many of the song or of its artist.
ENOUGH_IN_ALL, ENOUGH_OF_SONG, ENOUGH_OF_ARTIST = 20, 2, 5


class SkipOutlook(NamedTuple):
    song: int
    risk: float
    warn: bool
    """The risk is high enough for a warning, and the evidence is not thin."""
    thin: bool
    """There is too little evidence to show a number."""
    skips: int
    plays: int
    """The member skipped it `skips` times in their last `plays` plays with a known outcome, eight at most."""
    artist_skips: int
    artist_plays: int
    """The same for all of its artist's songs."""


def records(corpus: Corpus, member: int, rows: Ints, cuts: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """At each cut: the song's recent skips and plays, its artist's, and the number of known outcomes."""
    history, artist = corpus.history(member), corpus.catalog.artist
    known = history.skipped >= 0
    counts: list[Ints] = []
    for play_keys, keys in ((history.songs, rows), (artist[history.songs], np.where(artist[rows], artist[rows], -2))):
        prior = PriorPlays.find(np.where(known, play_keys, -1), history.skipped[None] * 1.0, keys, cuts, LAST_PLAYS)
        counts += [prior.sums()[0].astype(int), prior.count]
    return counts[0], counts[1], counts[2], counts[3], np.flatnonzero(known).searchsorted(cuts)


def too_thin(plays: Ints, artist_plays: Ints, in_all: Ints) -> Bools:
    return (in_all < ENOUGH_IN_ALL) | ((plays < ENOUGH_OF_SONG) & (artist_plays < ENOUGH_OF_ARTIST))


def outlooks(model: SkipModel, corpus: Corpus, member: int, rows: Ints, at: int, ahead: bool) -> list[SkipOutlook]:
    if not len(rows):
        return []
    risk = model.risk(corpus, member, rows, at, ahead)
    cuts = np.full(len(rows), len(corpus.history(member).until(at)))
    skips, plays, artist_skips, artist_plays, in_all = records(corpus, member, rows, cuts)
    thin = too_thin(plays, artist_plays, in_all)
    columns = (
        corpus.catalog.ids[rows],
        risk,
        (risk >= WARNING_RISK) & ~thin,
        thin,
        skips,
        plays,
        artist_skips,
        artist_plays,
    )
    return [SkipOutlook(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
