"""`Recommender`, the library's entry point."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from recommender.arrays import Bools, Floats, Ints
from recommender.data.corpus import Corpus
from recommender.data.history import History, read_histories, seconds
from recommender.group import Neighbour, group_mix, neighbours, to_give
from recommender.methods import PLAIN_METHODS
from recommender.methods.clusters import Clusters
from recommender.methods.least_skipped import LeastSkipped
from recommender.options import Method, Options
from recommender.picks import Pick
from recommender.pipeline import make_picks
from recommender.query import Query, Task
from recommender.ranking.ranker import Ranker, Ranking
from recommender.ranking.training import train
from recommender.reranking.rerank import Quota
from recommender.skips import SkipModel, SkipOutlook, outlooks
from recommender.sparse import SparseVector
from recommender.taste import OutlierMethod, Standout, oddness, standouts
from recommender.taste.mainstream import Mainstream, mainstream
from recommender.taste.map import TasteMap, taste_map
from recommender.taste.member import daily_songs, kept_plays, play_counts, related_artists, related_lookups
from recommender.taste.unique import UniqueSong, unique_songs
from recommender.world.answering import make_answer
from recommender.world.context import Context
from recommender.world.knowledge import Lookup, World
from recommender.world.plans import next_round, result
from recommender.world.question import Answer, Question
from recommender.world.rounds import Rounds
from recommender.world.sources import Found, found_before, search_world

DEFAULT_OPTIONS = Options()
DEFAULT_OUTLIERS = OutlierMethod.COMPANY
NEW_ARTIST_CANDIDATES = 0.4  # their share of the songs that the server proposes for an answer's discoveries
OVERFETCH = 20  # a plain method ranks this many times the list's length, since reranking drops some


class Recommender:
    """A fitted model. It can be pickled. It is not thread-safe: make one call at a time."""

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
        # The matrices are small, and BLAS threads make a fit many times slower on a busy machine.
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
        visible[visible] = self.corpus.audience(audience).can_see(rows[visible])
        return visible

    def next_songs(self, member: int, at: datetime, n: int, options: Options = DEFAULT_OPTIONS) -> list[Pick]:
        """Songs for this moment, heard before or not."""
        if options.seed_song is not None:
            query = Query(self.corpus, options, Task.PLAYLIST, member, seconds(at), self._known([options.seed_song]))
            return self._recommend(query, n)
        query = Query(self.corpus, options, Task.NEXT_TRACK, member, seconds(at))
        return self._recommend(query, n, None if options.new_share is None else Quota(options.new_share, query.unheard))

    def discover(
        self, member: int, at: datetime, n: int, options: Options = DEFAULT_OPTIONS, *, adventure: float | None = None
    ) -> list[Pick]:
        """Songs that the member has never played. `adventure` is the share by artists whom they have never played."""
        query = Query(self.corpus, options, Task.DISCOVERY, member, seconds(at), adventurous=adventure is not None)
        if adventure is None:
            return self._recommend(query, n)
        if not 0 <= adventure <= 1:
            raise ValueError("Adventure must be between 0 and 1.")
        return self._recommend(query, n, Quota.of_new_artists(query, adventure))

    def continue_playlist(self, songs: Sequence[int], n: int, options: Options = DEFAULT_OPTIONS) -> list[Pick]:
        """Songs that belong with the given ones."""
        return self._recommend(Query(self.corpus, options, Task.PLAYLIST, songs=self._known(songs)), n)

    def for_group(
        self,
        members: Sequence[int],
        at: datetime,
        n: int,
        options: Options = DEFAULT_OPTIONS,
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

    def lookups(self, question: Question, world: World) -> list[Lookup]:
        """What to ask outside services next, the most useful first. Add the replies and ask again until it is empty."""
        return next_round(search_world(Context(self.corpus, question, world)), world)

    def answer(self, question: Question, world: World | None = None) -> Answer:
        """Songs from the world and from the server. The list is short, and says why, rather than padded."""
        return self._choose(result(search_world(Context(self.corpus, question, World() if world is None else world))))

    def answer_after(self, rounds: Rounds, world: World) -> Answer:
        """What `answer` gives for the question of `rounds`, without redoing them."""
        return self._choose(rounds.found(self.corpus, world))

    def answer_again(self, question: Question, earlier: Answer) -> Answer:
        """Pick from the world's songs that an earlier answer found, as when only rests and plays have changed since."""
        context = Context(self.corpus, replace(question, request=earlier.request), World())
        return self._choose(found_before(context, earlier))

    def _choose(self, found: Found) -> Answer:
        question = found.context.question

        def server_mix(n: int) -> list[Pick]:
            return self.for_group(
                question.members, question.at, n, question.options, fresh=question.fresh, begun=question.begun
            )

        def recommend(query: Query, n: int) -> list[Pick]:
            share = query.options.new_share if query.task is Task.NEXT_TRACK else None
            if query.adventurous:
                return self._recommend(query, n, Quota.of_new_artists(query, NEW_ARTIST_CANDIDATES))
            return self._recommend(query, n, None if share is None else Quota(share, query.unheard))

        return make_answer(found, recommend, server_mix)

    def neighbours(
        self, member: int, others: Iterable[int], at: datetime, n: int, options: Options = DEFAULT_OPTIONS
    ) -> list[Neighbour]:
        """Those of `others` who are nearest to the member in taste, and what to borrow from each."""
        histories = self._histories((other for other in others if other != member), at, options)
        own = self.corpus.history(member).until(seconds(at))
        return neighbours(self.corpus, own, histories, n, Query(self.corpus, options).allowed)

    def to_give(self, member: int, friend: int, at: datetime, n: int, options: Options = DEFAULT_OPTIONS) -> list[int]:
        """Songs that the member keeps and the friend has never played, the likeliest to be kept first."""
        giver, taker = (Query(self.corpus, options, Task.DISCOVERY, one, seconds(at)) for one in (member, friend))
        rows = to_give(giver, taker, n, lambda rows: self.skips.risk(self.corpus, friend, rows, seconds(at), True))
        return [int(song) for song in self.corpus.catalog.ids[rows]]

    def _histories(self, members: Iterable[int], at: datetime, options: Options) -> dict[int, History]:
        shown, now = (m for m in members if options.audience is None or m in options.audience), seconds(at)
        return {member: self.corpus.history(member).until(now) for member in shown}

    def skip_risk(self, member: int, songs: Sequence[int], at: datetime, *, ahead: bool = False) -> Floats:
        """The probability that each song is skipped if it starts at `at`. `ahead` ignores the current session."""
        return self.skips.risk(self.corpus, member, self._rows(songs), seconds(at), ahead)

    def skip_outlook(self, member: int, songs: Sequence[int], at: datetime, *, ahead: bool = True) -> list[SkipOutlook]:
        """Each song's risk, whether it deserves a warning, and whether the evidence is too thin for a number."""
        return outlooks(self.skips, self.corpus, member, self._rows(songs), seconds(at), ahead)

    def oddness(
        self,
        songs: Sequence[int],
        *,
        method: OutlierMethod = DEFAULT_OUTLIERS,
        k: int | None = None,
        member: int | None = None,
    ) -> Floats:
        """How far each song stands out from the others. Give `member` when the songs are that member's history."""
        return oddness(self.corpus, self._rows(songs), method, k, member)

    def standouts(
        self,
        songs: Sequence[int],
        *,
        method: OutlierMethod = DEFAULT_OUTLIERS,
        k: int | None = None,
        member: int | None = None,
    ) -> list[Standout]:
        """Each distinct song with its percentile and reasons, the oddest first."""
        return standouts(self.corpus, self._rows(songs), method, k, member)

    def taste_map(self, songs: Sequence[int], weights: Sequence[float] | None = None, k: int | None = None) -> TasteMap:
        """The songs in clusters, laid out in two dimensions."""
        return taste_map(
            self.corpus, SparseVector.accumulate(self._rows(songs), None if weights is None else np.array(weights)), k
        )

    def member_taste(
        self, member: int, k: int | None = None, options: Options = DEFAULT_OPTIONS, world: World | None = None
    ) -> TasteMap:
        """The map of the songs that a member keeps most. `world` holds the replies to `taste_lookups`."""
        songs = play_counts(kept_plays(Query(self.corpus, options, member=member)))
        return taste_map(self.corpus, songs, k, related_artists(world or World()))

    def taste_lookups(self, member: int, options: Options = DEFAULT_OPTIONS) -> list[Lookup]:
        """What outside services can add to the member's map."""
        return related_lookups(Query(self.corpus, options, member=member))

    def daily_songs(
        self, member: int, songs: Sequence[int], at: datetime, n: int, options: Options = DEFAULT_OPTIONS
    ) -> list[Pick]:
        """The day's draw from those of the songs that the member keeps: the familiar part of a daily mix."""
        query = Query(self.corpus, options, Task.NEXT_TRACK, member, seconds(at))
        return daily_songs(query, self.corpus.catalog.known(songs), n)

    def unique_songs(self, member: int, n: int, options: Options = DEFAULT_OPTIONS) -> list[UniqueSong]:
        """Songs that the member really plays and that are unlike the rest, each with what sets it apart."""
        query = Query(self.corpus, options, member=member)
        return unique_songs(self.corpus, play_counts(kept_plays(query)), n, member, query.past)

    def unique_among(self, plays: Mapping[int, int], n: int) -> list[UniqueSong]:
        """The same for any songs with their numbers of plays, such as a whole server's."""
        return unique_songs(self.corpus, SparseVector(self._rows(list(plays)), np.array([*plays.values()], float)), n)

    def mainstream(self, member: int, audience: Collection[int]) -> Mainstream | None:
        """How mainstream the member is beside the others of the audience, if there is enough listening to tell."""
        return mainstream(self.corpus, member, audience)

    def knowing(self, songs: pl.DataFrame) -> Self:
        """A temporary view of the model that also knows these songs, for skip and outlier queries."""
        view = copy(self)
        view.corpus = copy(self.corpus)
        view.corpus.catalog = self.corpus.catalog.with_transient(songs)
        return view

    def _rows(self, songs: Sequence[int]) -> Ints:
        return self.corpus.catalog.ensure_rows(np.array(songs, np.int64))

    def _known(self, songs: Sequence[int]) -> tuple[int, ...]:
        return tuple(self.corpus.catalog.known(songs).tolist())

    def rank(self, query: Query, n: int) -> Ranking:
        """Score songs by the query's method alone. For use inside the library."""
        method = query.options.method
        if method in PLAIN_METHODS:
            return PLAIN_METHODS[method].rank(query, OVERFETCH * n)
        ranker: Ranker = self.rankers.for_query(query)
        if method is Method.CLUSTERS:
            ranker = Clusters(ranker)
        elif method is Method.LEAST_SKIPPED:
            ranker = LeastSkipped(ranker, self.skips)
        return ranker.rank(query, n)

    def _recommend(self, query: Query, n: int, quota: Quota | None = None) -> list[Pick]:
        if n < 1:
            return []
        ranking = self.rank(query, n)
        if query.options.method in PLAIN_METHODS:  # these may find too few songs
            ranking = ranking.followed_by(self.rankers.for_query(query).rank(query, n))
        return make_picks(query, ranking, n, quota)
