"""What sets a song apart from the rest of someone's listening. Every contrast is counted from the whole of it."""

from collections.abc import Iterator
from datetime import date
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from recommender.arrays import Bools, Ints, factorize, index_of
from recommender.data.catalog import Catalog
from recommender.data.history import DAY, HOUR, History
from recommender.sparse import SparseVector
from recommender.taste.artists import real_artists
from recommender.taste.genres import FAMILIES, GenreTable, is_well_known
from recommender.taste.outliers import Standout
from recommender.taste.traits import MIN_KNOWN, Trait

FEW_SONGS = 6  # of a genre, for it to be rare
RARE_SHARE = 0.06  # of the plays, for a genre or its family to be rare
YEARS_APART = 15
MOST = 0.8  # the share of the known years that "most" stands for
OBSCURE, OBSCURE_SHARE = 0.25, 0.05  # the highest popularity, and the share of the songs that may be as little known
EPISODE_SONGS, EPISODE_PLAYS, EPISODE_HISTORY = 3, 8, 4  # the last is in months
HABIT_PLAYS = 5
HABIT_DAYS = 4  # on which a song opened a session, or was played at a quiet hour
OPENER_SHARE, USUAL_OPENERS = 1 / 3, 3  # of its plays, and as a multiple of that share among all the plays
QUIET_SHARE = 0.1  # of the plays, in the member's quietest hours of the day together
AUDIBLE_FROM = {"speechiness": 0.66, "instrumentalness": 0.9}  # many sung songs score up to these
FEW_BY_ARTIST = 3  # songs; an artist with more is part of the taste, whatever the sessions say
SHORT_HISTORY = 100  # songs; a longer one has many artists of one song


class Apart(StrEnum):
    """The kinds of contrast, the most telling first."""

    GENRE = "genre"
    """`songs` are all the songs of `genre`."""
    YEAR = "year"
    """`traits[0].value` is its year. Four in five of the known years are `typical` or further from it."""
    SOUND = "sound"
    """Its `traits` are far from the rest."""
    EPISODE = "episode"
    """Every play of `songs` was in `month`. They are all the songs of `genre` if that is set, or else of an artist."""
    OBSCURE = "obscure"
    """Few people anywhere play it, unlike most of the others."""
    REPEAT = "repeat"
    """`times` of its plays, over half, came straight after itself."""
    OPENER = "opener"
    """`times` of its plays, far more than is usual, opened a session."""
    QUIET_HOURS = "quiet hours"
    """`times` of its plays, half or more, came at hours of the day when the member seldom listens."""
    ONLY_OF_ARTIST = "only of artist"
    SELDOM_TOGETHER = "seldom together"
    """It rarely shares sessions or playlists with the others."""


class Contrast(NamedTuple):
    kind: Apart
    songs: tuple[int, ...]
    """The songs that it is about, the most played first."""
    plays: int
    """Of all of them."""
    genre: str | None = None
    traits: tuple[Trait, ...] = ()
    month: date | None = None
    times: int = 0


class Contrasts:
    def __init__(self, catalog: Catalog, songs: SparseVector, history: History, utc_offset: int = 0) -> None:
        """`songs` has each song's plays, the most played first. `history` has those and any skips, or is empty."""
        self._ids, self._plays = catalog.ids[songs.rows], songs.values.astype(int)
        self._artist, self._genres = real_artists(catalog, songs.rows), GenreTable(catalog, songs.rows)
        self._tags = (catalog.genres[songs.rows] > 0).sum(1)
        self._genre_songs = self._genres.has.sum(0)
        self._genre_shares = songs.normalized().values @ self._genres.has
        self._described = self._genres.known.sum() >= max(MIN_KNOWN, len(songs) / 2)
        self._year, self._popularity = catalog.year[songs.rows], catalog.popularity[songs.rows]
        self._years, self._popularities = (np.sort(each[~np.isnan(each)]) for each in (self._year, self._popularity))
        artist = factorize(self._artist)[1]
        self._artist_songs = np.bincount(artist)[artist]

        self._opens, history = history.opens_session()[history.kept], history[history.kept]
        song = index_of(history.songs, songs.rows)
        months = (history.ended + utc_offset).astype("datetime64[s]").astype("datetime64[M]").astype(int)
        self._first, self._last = np.full(len(songs), 2**31), np.full(len(songs), -1)
        np.minimum.at(self._first, song, months)
        np.maximum.at(self._last, song, months)
        self._has_episodes = len(np.unique(months)) >= EPISODE_HISTORY
        self._this_month = months.max(initial=0)
        self._repeats = np.bincount(song[1:][song[1:] == song[:-1]], minlength=len(songs))
        self._song, self._day = song, (history.ended + utc_offset) // DAY
        self._quiet = _at_quiet_hours(history.ended + utc_offset)

    def of(self, place: int, standout: Standout) -> Iterator[Contrast]:
        """The contrasts of the song at that position in `songs`."""
        alone = Contrast(Apart.SOUND, (int(self._ids[place]),), int(self._plays[place]))
        if (genre := self._rare_genre(place)) is not None:
            having, name = self._genres.has[:, genre], self._genres.names[genre]
            if having.sum() >= EPISODE_SONGS and (month := self._month(having)):
                yield self._about(Apart.EPISODE, having)._replace(genre=name, month=month)
            elif having.sum() <= FEW_SONGS or set(self._artist[having].tolist()) == {self._artist[place]} - {0}:
                yield self._about(Apart.GENRE, having)._replace(genre=name)
        if year := self._far_year(place):
            yield alone._replace(kind=Apart.YEAR, traits=(year,))
        if traits := _audible(standout.traits):
            yield alone._replace(traits=traits[:2])
        if self._artist[place] and (month := self._month(theirs := self._artist == self._artist[place])):
            yield self._about(Apart.EPISODE, theirs)._replace(month=month)
        if self._is_obscure(place):
            yield alone._replace(kind=Apart.OBSCURE)
        if alone.plays >= HABIT_PLAYS and self._repeats[place] > alone.plays / 2:
            yield alone._replace(kind=Apart.REPEAT, times=int(self._repeats[place]))
        if (times := self._habit(place, self._opens)) and times / alone.plays >= max(
            OPENER_SHARE, USUAL_OPENERS * self._opens.mean()
        ):
            yield alone._replace(kind=Apart.OPENER, times=times)
        if (times := self._habit(place, self._quiet)) >= alone.plays / 2:
            yield alone._replace(kind=Apart.QUIET_HOURS, times=times)
        only = self._artist[place] > 0 and self._artist_songs[place] == 1
        if only and (standout.only_of_artist if len(self._ids) <= SHORT_HISTORY else alone.plays >= HABIT_PLAYS):
            yield alone._replace(kind=Apart.ONLY_OF_ARTIST)
        if standout.apart and self._artist_songs[place] <= FEW_BY_ARTIST:
            yield alone._replace(kind=Apart.SELDOM_TOGETHER)

    def _about(self, kind: Apart, which: Bools) -> Contrast:
        return Contrast(kind, tuple(self._ids[which].tolist()), int(self._plays[which].sum()))

    def _habit(self, place: int, plays: Bools) -> int:
        """How many of those plays are the song's, or 0 if they fall on too few days to be a habit."""
        days = self._day[plays & (self._song == place)]
        return len(days) if len(set(days.tolist())) >= HABIT_DAYS else 0

    def _rare_genre(self, place: int) -> int | None:
        """The song's main well-known genre, if none of its genres or families is common."""
        genres: Ints = np.flatnonzero(self._genres.has[place])
        common = (self._genre_shares[genres] > RARE_SHARE) & (self._genre_songs[genres] > 1)
        if not self._described or common.any():
            return None
        names, votes = self._genres.names, self._genres.votes[place]
        named = [genre for genre in genres.tolist() if is_well_known(names[genre])]
        if 2 * votes[named].max(initial=0) < self._tags[place]:  # a minority of its tags may be a namesake's
            return None
        main = [genre for genre in named if 2 * votes[genre] >= votes.max() and self._genre_songs[genre] <= FEW_SONGS]
        return max(main or named, key=lambda genre: (votes[genre], names[genre] not in FAMILIES), default=None)

    def _far_year(self, place: int) -> Trait | None:
        years, year = self._years, float(self._year[place])
        if len(years) < 4 * MIN_KNOWN or np.isnan(year):
            return None
        spare, few = int((1 - MOST) * len(years)), max(3, 0.02 * len(years))
        if years[spare] - year >= YEARS_APART and (years <= year + 2).sum() <= few:
            return Trait("year", year, float(years[spare]))
        if year - years[-1 - spare] >= YEARS_APART and (years >= year - 2).sum() <= few:
            return Trait("year", year, float(years[-1 - spare]))
        return None

    def _is_obscure(self, place: int) -> bool:
        """A popularity of 0 is often a service's way to say that it does not know the song."""
        known, popularity = self._popularities, self._popularity[place]
        return bool(0 < popularity <= OBSCURE and (known[known > 0] < popularity).mean() <= OBSCURE_SHARE) and bool(
            len(known) >= 4 * MIN_KNOWN and np.median(known) >= popularity + OBSCURE
        )

    def _month(self, which: Bools) -> date | None:
        """The past month that holds every play of these songs, if there is one."""
        month = self._first[which].min()
        if self._has_episodes and month == self._last[which].max() < self._this_month:
            enough = self._plays[which].sum() >= max(EPISODE_PLAYS, 1.5 * which.sum())
            return date(1970 + month // 12, month % 12 + 1, 1) if enough else None
        return None


def _at_quiet_hours(times: Ints) -> Bools:
    """Which of the times fall in the hours of the day that have the fewest of them."""
    hour = times % DAY // HOUR
    counts = np.bincount(hour, minlength=24)
    as_quiet = (counts <= counts[:, None]) @ counts
    quiet: Bools = (as_quiet <= QUIET_SHARE * len(times))[hour]
    return quiet


def _audible(traits: tuple[Trait, ...]) -> tuple[Trait, ...]:
    """The traits that a listener would agree with.

    A measured tempo is often half or double the real one, and loudness follows the mastering, so each needs the energy
    to point the same way.
    """
    energy = [trait.high for trait in traits if trait.feature == "energy"]

    def holds(trait: Trait) -> bool:
        if trait.feature in ("tempo", "loudness"):
            return energy == [trait.high]
        return trait.feature != "year" and trait.value >= AUDIBLE_FROM.get(trait.feature, 0)

    return tuple(filter(holds, traits))
