"""The library's front door."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from recommender.arrays import NO_ROWS, Bools, Floats, Ints, Scores, distinct
from recommender.baskets import read_playlists
from recommender.catalog import Catalog
from recommender.corpus import Corpus
from recommender.group import Neighbour, group_mix, neighbours
from recommender.guests import with_guests
from recommender.history import History, read_histories, seconds
from recommender.options import Options
from recommender.outliers import OutlierMethod, Standout, oddness, standouts
from recommender.picks import Pick, Reason, Why
from recommender.skips import SkipModel, SkipOutlook, outlooks
from recommender.taste import TasteMap, taste_map

PLAIN = Options()
COMPANY = OutlierMethod.COMPANY


class Recommender:
    """A fitted model. It can be pickled, and takes one call at a time."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.skips = SkipModel(corpus)

    @classmethod
    def fit(
        cls,
        songs: pl.DataFrame,
        plays: pl.DataFrame | None = None,
        playlists: pl.DataFrame | None = None,
        related: pl.DataFrame | None = None,
        time_zones: Mapping[int, str] | None = None,
    ) -> Self:
        """Learn from the frames that docs/library.md describes. Any of them may be empty."""
        catalog = Catalog(songs)
        histories = {} if plays is None else dict(read_histories(plays, catalog))
        zones = {member: ZoneInfo(zone) for member, zone in (time_zones or {}).items()}
        return cls(Corpus(catalog, histories, [] if playlists is None else read_playlists(playlists, catalog), zones))

    def update(
        self, songs: pl.DataFrame | None = None, plays: pl.DataFrame | None = None, related: pl.DataFrame | None = None
    ) -> None:
        """Take in new or refreshed songs, new plays and similar songs. The next answer reflects them."""
        if songs is not None:
            self.corpus.catalog.add(songs)
        if plays is not None:
            for member, later in read_histories(plays, self.corpus.catalog):
                self.corpus.histories[member] = self.corpus.history(member).extended(later)

    def forget(self, member: int) -> None:
        """Drop a member's plays. To replace a history, follow this with `update`."""
        self.corpus.histories.pop(member, None)
        self.skips.forget(member)

    def set_time_zone(self, member: int, zone: str) -> None:
        """Set a member's IANA time zone. The default is UTC."""
        self.corpus.time_zones[member] = ZoneInfo(zone)

    def visible(self, songs: Iterable[int], audience: frozenset[int] | None) -> Bools:
        """For each song id, whether it is public or in a history or playlist of the audience."""
        rows = self.corpus.catalog.rows(songs)
        return (rows >= 0) & np.isin(rows, self._visible_rows(audience))

    def next_songs(self, member: int, at: datetime, n: int, options: Options = PLAIN) -> list[Pick]:
        """Songs for this moment, heard before or not."""
        history = self.corpus.history(member).until(seconds(at))
        return self._near(history.songs[-5:], history.songs[-5:], history.songs, n, options)

    def discover(
        self, member: int, at: datetime, n: int, options: Options = PLAIN, *, adventure: float | None = None
    ) -> list[Pick]:
        """Songs that the member has never played: from known artists at `adventure` 0, from new ones at 1."""
        heard = self.corpus.history(member).songs
        return self._near(heard[-100:], heard, heard, n, options)

    def continue_playlist(self, songs: Sequence[int], n: int, options: Options = PLAIN) -> list[Pick]:
        """Songs that belong with the given ones."""
        rows = self.corpus.catalog.known(songs)
        return [pick._replace(new=False) for pick in self._near(rows, rows, NO_ROWS, n, options)]

    def for_group(
        self,
        members: Sequence[int],
        at: datetime,
        n: int,
        options: Options = PLAIN,
        *,
        fresh: bool = False,
        begun: Sequence[int] = (),
    ) -> list[Pick]:
        """A mix in which every prefix is fair to the worst-served member. `fresh` keeps to songs new to all.

        To refill a mix, give the songs that stay as `begun` and those taken out as `options.rested`.
        """
        group, opening = self._histories(members, at, options), self.corpus.catalog.known(dict.fromkeys(begun))
        return group_mix(
            self.corpus, group, n, options, allowed=self._allowed(options).take, fresh=fresh, begun=opening
        )

    def neighbours(
        self, member: int, others: Iterable[int], at: datetime, n: int, options: Options = PLAIN
    ) -> list[Neighbour]:
        """Those of `others` who are nearest to the member in taste, and what to borrow from each."""
        histories = self._histories((other for other in others if other != member), at, options)
        own = self.corpus.history(member).until(seconds(at))
        return neighbours(self.corpus, own, histories, n, self._allowed(options).take)

    def _histories(self, members: Iterable[int], at: datetime, options: Options) -> dict[int, History]:
        shown, now = (m for m in members if options.audience is None or m in options.audience), seconds(at)
        return {member: self.corpus.history(member).until(now) for member in shown}

    def _allowed(self, options: Options) -> Bools:
        catalog = self.corpus.catalog
        allowed = np.zeros(len(catalog), bool)
        allowed[self._visible_rows(options.audience)] = True
        allowed[catalog.known(options.rested | options.blocked_songs | options.disliked)] = False
        return allowed & ~np.isin(catalog.artist[: len(catalog)], catalog.artist_names.find(options.blocked_artists))

    def skip_risk(self, member: int, songs: Sequence[int], at: datetime, *, ahead: bool = False) -> Floats:
        """The chance that each song is skipped, were it to start at `at`. `ahead` sets the current streak aside."""
        return self.skips.risk(self.corpus, member, self._rows(songs), seconds(at), ahead)

    def skip_outlook(self, member: int, songs: Sequence[int], at: datetime, *, ahead: bool = True) -> list[SkipOutlook]:
        """Each song's risk, whether it deserves a warning, and whether the evidence is too thin for a number."""
        return outlooks(self.skips, self.corpus, member, self._rows(songs), seconds(at), ahead)

    def oddness(
        self, songs: Sequence[int], *, method: OutlierMethod = COMPANY, k: int | None = None, member: int | None = None
    ) -> Floats:
        """How far each song stands out from the others. Give `member` when the songs are that member's history."""
        return oddness(self.corpus, self._rows(songs), method, k, member)

    def standouts(
        self, songs: Sequence[int], *, method: OutlierMethod = COMPANY, k: int | None = None, member: int | None = None
    ) -> list[Standout]:
        """Each distinct song with its percentile and reasons, the oddest first."""
        return standouts(self.corpus, self._rows(songs), method, k, member)

    def taste_map(self, songs: Sequence[int], weights: Sequence[float] | None = None, k: int | None = None) -> TasteMap:
        """The songs in clusters, laid out in two dimensions."""
        return taste_map(
            self.corpus, Scores.tally(self._rows(songs), None if weights is None else np.array(weights)), k
        )

    def member_taste(self, member: int, k: int | None = None) -> TasteMap:
        """The map of the songs that a member keeps most."""
        history = self.corpus.history(member)
        return taste_map(self.corpus, Scores.tally(history.songs[history.kept]), k, member)

    def knowing(self, songs: pl.DataFrame) -> Self:
        """A throwaway view that also knows these songs, for asking about skips and outliers."""
        view = copy(self)
        view.corpus, view.skips = with_guests(self.corpus, songs), copy(self.skips)
        return view

    def _rows(self, songs: Sequence[int]) -> Ints:
        return self.corpus.catalog.admit(np.array(songs, np.int64))

    def _visible_rows(self, audience: frozenset[int] | None) -> Ints:
        corpus = self.corpus
        if audience is None:
            return np.arange(len(corpus.catalog))
        lists = [playlist.songs for playlist in corpus.playlists if playlist.owner in {None, *audience}]
        return distinct(np.flatnonzero(corpus.catalog.public), *lists, *(corpus.history(m).songs for m in audience))

    def _near(self, given: Ints, without: Ints, heard: Ints, n: int, options: Options) -> list[Pick]:
        catalog, baskets = self.corpus.catalog, self.corpus.baskets
        barred = catalog.known(options.rested | options.blocked_songs | options.disliked)
        rows = np.setdiff1d(self._visible_rows(options.audience), distinct(without, barred))
        rows = rows[~np.isin(catalog.artist[rows], catalog.artist_names.find(options.blocked_artists))]
        ranked = Scores(rows, baskets.songs.spread(baskets.overlap(Scores.tally(given))).at(rows)).top(20 * n)
        picks, by_artist = [], Counter[int]()
        for row, score in zip(ranked.rows, ranked.values, strict=True):
            by_artist[catalog.artist[row]] += 1
            if by_artist[catalog.artist[row]] <= (options.artist_cap or n):
                picks.append(Pick(int(catalog.ids[row]), float(score), Reason(Why.POPULAR), row not in heard))
        return picks[:n]
