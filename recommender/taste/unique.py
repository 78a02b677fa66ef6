"""Unique songs: those that someone really plays, and that are unlike the rest of what they play."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from recommender.data.corpus import Corpus
from recommender.data.history import NO_HISTORY, History
from recommender.sparse import SparseVector
from recommender.taste.artists import real_artists
from recommender.taste.contrasts import Apart, Contrast, Contrasts
from recommender.taste.outliers import OutlierMethod, Standout, standouts

MOST_COMPARED = 3_000  # the most played
REALLY_PLAYED = (5, 3, 2, 1)  # the fewest plays: the first of these that ENOUGH_SONGS, or a quarter of the songs, reach
ENOUGH_SONGS = 50
LOOKED_AT = 400
# For each contrast: what it adds to a song's score, and the lowest percentile of oddness at which it is enough.
WORTH = {
    Apart.GENRE: (1, 50),
    Apart.YEAR: (0.9, 30),
    Apart.SOUND: (0.5, 60),
    Apart.EPISODE: (0.6, 50),
    Apart.OBSCURE: (0.5, 40),
    Apart.REPEAT: (0.3, 50),
    Apart.OPENER: (0.3, 50),
    Apart.QUIET_HOURS: (0.3, 50),
    Apart.ONLY_OF_ARTIST: (0.1, 75),
    Apart.SELDOM_TOGETHER: (0, 75),
}
PLAYS_WEIGHT = 0.2  # of the log of the plays, beside 1 for the whole range of percentiles
FEWEST_OF_A_KIND = 2  # entries that stay even if they are the whole list
REPEATED_KIND = 0.2  # taken from a score for each earlier entry with the same kind of contrast


class UniqueSong(NamedTuple):
    """One entry of the list. It stands for all of `contrast.songs`, led by `standout.song`."""

    standout: Standout
    contrast: Contrast


def unique_songs(
    corpus: Corpus, songs: SparseVector, n: int, member: int | None = None, history: History = NO_HISTORY
) -> list[UniqueSong]:
    """Up to n entries, one for an artist. `songs` has each song's plays, and `history` the member's, with skips."""
    songs = songs[np.argsort(-songs.values, kind="stable")]
    if not len(songs):
        return []
    offset = corpus.utc_offset(member, int(history.ended[-1])) if member is not None and len(history) else 0
    contrasts = Contrasts(corpus.catalog, songs, history, offset)
    places = {song: place for place, song in enumerate(corpus.catalog.ids[songs.rows].tolist())}
    wanted = min(ENOUGH_SONGS, len(songs) / 4)
    fewest = next((plays for plays in REALLY_PLAYED if (songs.values >= plays).sum() >= wanted), 1)
    ranked = standouts(corpus, songs.rows[:MOST_COMPARED], OutlierMethod.COMPANY, None, member)
    by_song = {each.song: each for each in ranked if not each.broken}
    played = [each for each in by_song.values() if songs.values[places[each.song]] >= fewest][:LOOKED_AT]
    seldom = [each for each in by_song.values() if songs.values[places[each.song]] < fewest][:LOOKED_AT]

    scored = []
    for standout in (*played, *seldom):  # a song that is seldom played may be part of an episode that is not
        for contrast in contrasts.of(place := places[standout.song], standout):
            worth, lowest = WORTH[contrast.kind]
            enough = contrast.plays >= fewest if contrast.kind is Apart.EPISODE else songs.values[place] >= fewest
            if enough and standout.percentile >= lowest and contrast.songs[0] in by_song:
                score = worth + standout.percentile / 100 + PLAYS_WEIGHT * np.log(contrast.plays)
                scored.append((score, UniqueSong(by_song[contrast.songs[0]], contrast)))
    artists = dict(zip(places, real_artists(corpus.catalog, songs.rows).tolist(), strict=True))
    return _varied(scored, artists, n)


def _kind(entry: UniqueSong) -> Apart:
    """The two contrasts that say least count as one, so that they cannot fill a list between them."""
    return Apart.ONLY_OF_ARTIST if entry.contrast.kind is Apart.SELDOM_TOGETHER else entry.contrast.kind


def _varied(scored: list[tuple[float, UniqueSong]], artists: dict[int, int], n: int) -> list[UniqueSong]:
    """The best entries that share no artist, with no kind of contrast in over half of them."""
    chosen, kinds = list[UniqueSong](), Counter[Apart]()
    while scored and len(chosen) < n:
        _, best = max(scored, key=lambda each: each[0] - REPEATED_KIND * kinds[_kind(each[1])])
        chosen.append(best)
        kinds[_kind(best)] += 1
        taken = {artists[song] or -song for song in best.contrast.songs}
        scored = [
            (score, entry)
            for score, entry in scored
            if kinds[_kind(entry)] < max(n // 2, 1)
            and taken.isdisjoint(artists[song] or -song for song in entry.contrast.songs)
        ]
    for kind, _ in kinds.most_common(1):  # a list that falls short of n keeps to the same rule
        while kinds[kind] > max(len(chosen) / 2, FEWEST_OF_A_KIND):
            chosen.remove([entry for entry in chosen if _kind(entry) is kind][-1])
            kinds[kind] -= 1
    return chosen
