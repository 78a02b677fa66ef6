"""Counts the facts that reasons state, from the member's whole history. Each table is computed on first use."""

from functools import cached_property

import numpy as np

from recommender.arrays import Bools, Floats, Ints, concat_ranges, cumcount, distinct, factorize, index_of, isin, mask
from recommender.data.baskets import BASKETS_PER_SONG
from recommender.data.history import HOUR
from recommender.data.profile import time_of_day_similarity
from recommender.explain.highlights import Highlights
from recommender.explain.similar import SimilarSongFinder
from recommender.picks import Reason, Why
from recommender.query import WINDOW, Query, Task
from recommender.reranking import feedback
from recommender.sparse import CsrMatrix

MAX_ANCHORS = 50
ABOUT_THIS_HOUR = 0.669  # the time-of-day similarity at two hours apart
TIMELY_PLAYS = 3
TIMELY_SHARE = 0.5  # of a song's plays; chance alone would put a sixth in those four hours
MIN_DECAYED_PLAYS = 0.5  # the decayed kept plays from which a song counts as one of the member's

Reasons = list[Reason | None]
"""A reason, or None, for each pick."""


class Explainer:
    """Has a method named for each kind of `Why`. It takes a pick's position and returns a true reason, or None."""

    def __init__(self, query: Query, rows: Ints) -> None:
        self.query, self.rows = query, rows
        self.corpus, self.catalog = query.corpus, query.corpus.catalog
        seeds = query.seeds[~isin(query.seeds, query.disliked)] if query.personal else query.seeds
        self.anchors = seeds[::-1][:MAX_ANCHORS]
        """The songs that a reason may refer to, the most relevant first."""

        past, window = query.past, self.anchors[:WINDOW]
        plays = isin(past.songs, np.concatenate([rows, window])).nonzero()[0]
        songs = past.songs.take(plays)
        self._window_plays = plays.compress(isin(songs, window))
        pick = index_of(songs, rows)
        kept = ((pick >= 0) & (past.skipped.take(plays) < 1)).nonzero()[0]
        self._plays, self._pick = plays.take(kept), pick.take(kept)  # the kept plays of the picks
        self._keeps = np.bincount(self._pick, minlength=len(rows))
        self.familiar: Bools = (self._keeps > 1) & query.personal
        """Which picks the member has kept more than once. Those get no indirect reason, such as a similar song."""

    def after(self, pick: int) -> Reason | None:
        return self._after[pick]

    def together(self, pick: int) -> Reason | None:
        return self._together[pick]

    def favourite(self, pick: int) -> Reason | None:
        return self._highlights.reason(pick) if self._keeps[pick] else None

    def hour(self, pick: int) -> Reason | None:
        count = self._timely[pick]
        return Reason(Why.HOUR, None, count, figure=int(self._keeps[pick])) if count >= TIMELY_PLAYS else None

    def artist(self, pick: int) -> Reason | None:
        artists, counts = self._by_artist
        if not counts[pick]:
            return None
        name, seed = self.catalog.artist_names[artists[pick]], self.query.options.seed_song
        if seed is not None and self.query.member is not None and not self.query.personal:
            return Reason(Why.SIMILAR, seed, artist=name)
        return Reason(Why.ARTIST, None, counts[pick], name)

    def listeners(self, pick: int) -> Reason | None:
        members = self._named(self._keepers[pick])
        return Reason(Why.LISTENERS, count=len(members), members=members) if members else None

    def similar(self, pick: int) -> Reason | None:
        return self._similar_songs.reason(pick)

    def liked(self, pick: int) -> Reason | None:
        similarity, songs = self._liking
        return (
            Reason(Why.LIKED, int(self.catalog.ids[songs[pick]]))
            if similarity[pick] >= feedback.MIN_REASON_SIMILARITY
            else None
        )

    def popular(self, pick: int) -> Reason:
        return Reason(Why.POPULAR, count=len(self._named(self._players[pick])))

    @cached_property
    def _after(self) -> Reasons:
        past, window, earlier = self.query.past, self.anchors[:WINDOW], self._window_plays
        first = self._plays.searchsorted(earlier, "right")
        counts = self._plays.searchsorted(earlier + WINDOW, "right") - first
        play, earlier = concat_ranges(first, counts), earlier.repeat(counts)
        soon = past.ended.take(self._plays.take(play)) - past.ended.take(earlier) <= HOUR
        pairs = distinct((play * WINDOW + index_of(past.songs.take(earlier), window)).compress(soon))
        return self._strongest_links(
            Why.AFTER, window, pairs % WINDOW, self._pick.take(pairs // WINDOW), np.ones(len(window))
        )

    @cached_property
    def _together(self) -> Reasons:
        by_song, anchors, by_taste = self.corpus.baskets.by_song, self.anchors, self.query.task is Task.DISCOVERY
        anchors = distinct(self._adjacent_own() if by_taste else anchors)
        baskets, sizes = by_song.gather(anchors, BASKETS_PER_SONG)
        seen = self.query.audience.can_see_baskets(baskets)
        baskets, place = factorize(baskets.compress(seen))
        anchors_in = CsrMatrix.of(place, np.arange(len(anchors)).repeat(sizes).compress(seen))
        theirs, their_sizes = by_song.gather(self.rows, BASKETS_PER_SONG)
        shared = isin(theirs, baskets).nonzero()[0]
        anchor, counts = anchors_in.gather(index_of(theirs.take(shared), baskets))
        pick = np.arange(len(self.rows)).repeat(their_sizes).take(shared).repeat(counts)
        # One co-occurrence is weak evidence for a familiar song, or when the whole history is searched.
        return self._strongest_links(
            Why.TOGETHER, anchors, anchor, pick, (sizes + 5) ** -0.5, min_count=1 + (self.familiar[:, None] | by_taste)
        )

    def _adjacent_own(self) -> Ints:
        """For each pick, the two most adjacent songs among those that the member keeps."""
        query = self.query
        near, sizes = self.corpus.adjacent.gather(self.rows[:MAX_ANCHORS], 40)
        own = (query.profile.favourites(3000).at(near) > MIN_DECAYED_PLAYS) & ~isin(near, query.disliked)
        return near[own][cumcount(np.arange(len(sizes)).repeat(sizes)[own]) < 2]

    def _strongest_links(
        self, kind: Why, songs: Ints, song: Ints, pick: Ints, weights: Floats, min_count: Ints | int = 1
    ) -> Reasons:
        """For each pick, a reason naming the one of `songs` with the highest weighted count of co-occurrences.

        `song` and `pick` are parallel arrays of indices, with an entry for each co-occurrence.
        """
        if not len(songs):
            return [None] * len(self.rows)
        counts = np.bincount(pick * len(songs) + song, minlength=len(self.rows) * len(songs)).reshape(-1, len(songs))
        counts *= (counts >= min_count) & (self.rows[:, None] != songs)
        strongest = (counts * weights).argmax(1)
        links = zip(
            self.catalog.ids[songs[strongest]].tolist(), counts[np.arange(len(counts)), strongest].tolist(), strict=True
        )
        return [Reason(kind, song, count) if count else None for song, count in links]

    @cached_property
    def _highlights(self) -> Highlights:
        return Highlights(self.query, self.rows)

    @cached_property
    def _timely(self) -> list[int]:
        timely = time_of_day_similarity(self.query.at - self.query.past.ended.take(self._plays)) > ABOUT_THIS_HOUR
        counts = np.bincount(self._pick.compress(timely), minlength=len(self.rows))
        often: list[int] = (counts * (counts >= TIMELY_SHARE * self._keeps)).tolist()
        return often

    @cached_property
    def _by_artist(self) -> tuple[list[int], list[int]]:
        """Each pick's artist, and how many other songs of theirs the member has kept or were given."""
        past, artist = self.query.past, self.catalog.artist
        own = mask(past.songs.compress(past.kept) if self.query.personal else self.query.seeds, len(self.catalog))
        artists = artist.take(self.rows)
        songs = np.bincount(artist.take(own.nonzero()[0]), minlength=len(self.catalog.artist_names))
        counts = songs.take(artists) - own.take(self.rows)
        return artists.tolist(), (counts * (artists > 0)).tolist()

    @cached_property
    def _keepers(self) -> CsrMatrix:
        """The other members who keep each pick, the nearest in taste first."""
        pairs = self.corpus.listeners.of(self.rows, self.query.member)
        order = (-self.query.member_similarity.take(pairs.member)).argsort(kind="stable")
        order = order.compress(pairs.kept.take(order))
        return CsrMatrix.of(pairs.song.take(order), pairs.member.take(order))

    @cached_property
    def _players(self) -> CsrMatrix:
        pairs = self.corpus.listeners.of(self.rows)
        return CsrMatrix.of(pairs.song[pairs.kept], pairs.member[pairs.kept])

    def _named(self, numbers: Ints) -> tuple[int, ...]:
        """The member ids of those listeners who are in the audience."""
        members = map(self.corpus.listeners.members.__getitem__, numbers.tolist())
        return tuple(member for member in members if member in self.query.audience)

    @cached_property
    def _similar_songs(self) -> SimilarSongFinder:
        return SimilarSongFinder(self.corpus, self.rows, np.concatenate([self.anchors, self.query.taste.rows]))

    @cached_property
    def _liking(self) -> tuple[Floats, Ints]:
        return feedback.max_similarity(self.corpus, self.rows, self.query.liked)
