"""The library's front door."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from recommender.answer import Quota, answer
from recommender.arrays import Bools, Floats, Ints, Scores
from recommender.corpus import Corpus
from recommender.group import Neighbour, group_mix, neighbours
from recommender.guests import with_guests
from recommender.history import History, read_histories, seconds
from recommender.methods import PLAIN_METHODS, least_skipped
from recommender.options import Method, Options
from recommender.outliers import OutlierMethod, Standout, oddness, standouts
from recommender.picks import Pick
from recommender.query import Query
from recommender.ranker.model import Ranker
from recommender.ranker.training import train
from recommender.ranking import Ranking
from recommender.skips import SkipModel, SkipOutlook, outlooks
from recommender.taste import TasteMap, taste_map

PLAIN = Options()
COMPANY = OutlierMethod.COMPANY
SPARE = 20  # how many times the list's length a plain method ranks, to leave the variety rules a choice


class Recommender:
    """A fitted model. It can be pickled, and takes one call at a time."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.rankers = train(corpus)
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
        # The matrices are small, and threads that wait for each other on a busy machine are many times slower.
        with threadpool_limits(1, "blas"):
            return cls(Corpus.read(songs, plays, playlists, related, time_zones))

    def update(
        self, songs: pl.DataFrame | None = None, plays: pl.DataFrame | None = None, related: pl.DataFrame | None = None
    ) -> None:
        """Take in new or refreshed songs, new plays and similar songs. The next answer reflects them."""
        if songs is not None:
            self.corpus.catalog.add(songs)
        if plays is not None:
            for member, later in read_histories(plays, self.corpus.catalog):
                self.corpus.add_plays(member, later)
        if related is not None:
            self.corpus.add_related(related)

    def forget(self, member: int) -> None:
        """Drop a member's plays. To replace a history, follow this with `update`."""
        self.corpus.forget(member)
        self.skips.forget(member)

    def set_time_zone(self, member: int, zone: str) -> None:
        """Set a member's IANA time zone. The default is UTC."""
        self.corpus.time_zones[member] = ZoneInfo(zone)

    def visible(self, songs: Iterable[int], audience: frozenset[int] | None) -> Bools:
        """For each song id, whether it is public, in the audience's histories or playlists, or related to one there."""
        rows = self.corpus.catalog.rows(songs)
        visible = rows >= 0
        visible[visible] = self.corpus.audience(audience).sees(rows[visible])
        return visible

    def next_songs(self, member: int, at: datetime, n: int, options: Options = PLAIN) -> list[Pick]:
        """Songs for this moment, heard before or not."""
        query = Query(self.corpus, options, member, seconds(at))
        if options.seed_song is not None:
            return self._answer(
                query.starting_from(self.corpus.catalog.known([options.seed_song])), self.rankers.playlist, n
            )
        ranker = self.rankers.moment if len(query.for_now().profile) else self.rankers.playlist
        return self._answer(
            query, ranker, n, None if options.new_share is None else Quota(options.new_share, query.unheard)
        )

    def discover(
        self, member: int, at: datetime, n: int, options: Options = PLAIN, *, adventure: float | None = None
    ) -> list[Pick]:
        """Songs that the member has never played. `adventure` is the share by artists whom they have never played."""
        query = Query(self.corpus, options, member, seconds(at)).for_discovery(has_quota=adventure is not None)
        if adventure is None:
            return self._answer(query, self.rankers.discovery, n)
        if not 0 <= adventure <= 1:
            raise ValueError("Adventure must be between 0 and 1.")
        return self._answer(query, self.rankers.discovery, n, Quota.of_new_artists(query, adventure))

    def continue_playlist(self, songs: Sequence[int], n: int, options: Options = PLAIN) -> list[Pick]:
        """Songs that belong with the given ones."""
        query = Query(self.corpus, options).starting_from(self.corpus.catalog.known(songs))
        return self._answer(query, self.rankers.playlist, n)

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
            self.corpus, group, n, options, allowed=Query(self.corpus, options).allowed, fresh=fresh, begun=opening
        )

    def neighbours(
        self, member: int, others: Iterable[int], at: datetime, n: int, options: Options = PLAIN
    ) -> list[Neighbour]:
        """Those of `others` who are nearest to the member in taste, and what to borrow from each."""
        histories = self._histories((other for other in others if other != member), at, options)
        own = self.corpus.history(member).until(seconds(at))
        return neighbours(self.corpus, own, histories, n, Query(self.corpus, options).allowed)

    def _histories(self, members: Iterable[int], at: datetime, options: Options) -> dict[int, History]:
        shown, now = (m for m in members if options.audience is None or m in options.audience), seconds(at)
        return {member: self.corpus.history(member).until(now) for member in shown}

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
        return taste_map(self.corpus, Scores.tally(history.songs[history.kept]), k)

    def knowing(self, songs: pl.DataFrame) -> Self:
        """A throwaway view that also knows these songs, for asking about skips and outliers."""
        view = copy(self)
        view.corpus, view.skips = with_guests(self.corpus, songs), copy(self.skips)
        return view

    def _rows(self, songs: Sequence[int]) -> Ints:
        return self.corpus.catalog.admit(np.array(songs, np.int64))

    def rank(self, query: Query, ranker: Ranker, n: int) -> Ranking:
        """By the query's method. For use inside the library: `ranker` is the one that suits the query."""
        if query.options.method in PLAIN_METHODS:
            return PLAIN_METHODS[query.options.method](query, SPARE * n)
        if query.options.method is Method.LEAST_SKIPPED:
            return least_skipped.rerank(query, ranker.rank(query, n), self.skips, n)
        return ranker.rank(query, n)

    def _answer(self, query: Query, ranker: Ranker, n: int, quota: Quota | None = None) -> list[Pick]:
        if n < 1:
            return []
        ranking = self.rank(query, ranker, n)
        if query.options.method in PLAIN_METHODS:  # which may run short
            ranking = ranking.followed_by(ranker.rank(query, n))
        return answer(query, ranking, n, quota)
