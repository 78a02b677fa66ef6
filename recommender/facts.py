"""Counts the facts behind some picks, from the member's whole past. Each table is made when it is first needed."""

from functools import cached_property

import numpy as np

from recommender import feedback
from recommender.arrays import Bools, Floats, Ints, Lists, distinct, mask, numbered, occurrence, places, spans, within
from recommender.baskets import BASKETS_PER_SONG
from recommender.history import DAY, HOUR
from recommender.lookalikes import Lookalikes
from recommender.picks import Reason, Why
from recommender.profile import same_hour
from recommender.query import WINDOW, Query

MOST_ANCHORS = 50
ABOUT_THIS_HOUR = 0.669  # two hours either way
TIMELY_SHARE = 0.25  # of a song's plays; chance alone would put a sixth in those four hours
LIVING = 0.5  # the faded plays from which a song counts as one of the member's

Found = list[Reason | None]
"""For each pick."""


class Facts:
    """Has a method for each kind of `Why`, from a position among the picks to a true reason or None."""

    def __init__(self, query: Query, rows: Ints) -> None:
        self.query, self.rows = query, rows
        self.corpus, self.catalog = query.corpus, query.corpus.catalog
        given = query.given[~within(query.given, query.disliked)] if query.personal else query.given
        self.anchors = given[::-1][:MOST_ANCHORS]
        """The songs that a pick may be tied to, the most telling first."""

        past, window = query.past, self.anchors[:WINDOW]
        plays = within(past.songs, np.concatenate([rows, window])).nonzero()[0]
        songs = past.songs.take(plays)
        self._window_plays = plays.compress(within(songs, window))
        pick = places(songs, rows)
        kept = ((pick >= 0) & (past.skipped.take(plays) < 1)).nonzero()[0]
        self._plays, self._pick = plays.take(kept), pick.take(kept)  # the kept plays of the picks
        self._keeps = np.bincount(self._pick, minlength=len(rows))
        self.familiar: Bools = (self._keeps > 1) & query.personal
        """Which picks the member has kept again and again. Those speak for themselves."""

    def after(self, pick: int) -> Reason | None:
        return self._after[pick]

    def together(self, pick: int) -> Reason | None:
        return self._together[pick]

    def favourite(self, pick: int) -> Reason | None:
        count = int(self._keeps[pick])
        return Reason(Why.FAVOURITE, None, count, this_week=self._this_week[pick]) if count else None

    def hour(self, pick: int) -> Reason | None:
        return Reason(Why.HOUR, None, count) if (count := self._timely[pick]) > 1 else None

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
        return self._lookalikes.reason(pick)

    def liked(self, pick: int) -> Reason | None:
        likeness, songs = self._liking
        return Reason(Why.LIKED, int(self.catalog.ids[songs[pick]])) if likeness[pick] >= feedback.CLOSE else None

    def popular(self, pick: int) -> Reason:
        return Reason(Why.POPULAR, count=len(self._named(self._players[pick])))

    @cached_property
    def _after(self) -> Found:
        past, window, earlier = self.query.past, self.anchors[:WINDOW], self._window_plays
        first = self._plays.searchsorted(earlier, "right")
        counts = self._plays.searchsorted(earlier + WINDOW, "right") - first
        play, earlier = spans(first, counts), earlier.repeat(counts)
        soon = past.ended.take(self._plays.take(play)) - past.ended.take(earlier) <= HOUR
        pairs = distinct((play * WINDOW + places(past.songs.take(earlier), window)).compress(soon))
        return self._tied(Why.AFTER, window, pairs % WINDOW, self._pick.take(pairs // WINDOW), np.ones(len(window)))

    @cached_property
    def _together(self) -> Found:
        holding, anchors, by_taste = self.corpus.baskets.holding, self.anchors, self.query.discovering
        anchors = distinct(self._adjacent_own() if by_taste else anchors)
        baskets, sizes = holding.gather(anchors, BASKETS_PER_SONG)
        seen = self.query.audience.sees_baskets(baskets)
        baskets, place = numbered(baskets.compress(seen))
        anchors_in = Lists.of(place, np.arange(len(anchors)).repeat(sizes).compress(seen))
        theirs, their_sizes = holding.gather(self.rows, BASKETS_PER_SONG)
        shared = within(theirs, baskets).nonzero()[0]
        anchor, counts = anchors_in.gather(places(theirs.take(shared), baskets))
        pick = np.arange(len(self.rows)).repeat(their_sizes).take(shared).repeat(counts)
        # A familiar song meets many others once, and so does any song when a whole history is searched.
        return self._tied(
            Why.TOGETHER, anchors, anchor, pick, (sizes + 5) ** -0.5, fewest=1 + (self.familiar[:, None] | by_taste)
        )

    def _adjacent_own(self) -> Ints:
        """For each pick, the two songs that the member keeps which stand nearest to it."""
        query = self.query
        near, sizes = self.corpus.adjacent.gather(self.rows[:MOST_ANCHORS], 40)
        own = (query.profile.favourites(3000).at(near) > LIVING) & ~within(near, query.disliked)
        return near[own][occurrence(np.arange(len(sizes)).repeat(sizes)[own]) < 2]

    def _tied(self, kind: Why, songs: Ints, song: Ints, pick: Ints, weights: Floats, fewest: Ints | int = 1) -> Found:
        """Tie each pick to the one of `songs` that it has met most, by weight. Each `song` and `pick` met once."""
        if not len(songs):
            return [None] * len(self.rows)
        counts = np.bincount(pick * len(songs) + song, minlength=len(self.rows) * len(songs)).reshape(-1, len(songs))
        counts *= (counts >= fewest) & (self.rows[:, None] != songs)
        strongest = (counts * weights).argmax(1)
        ties, tie = numbered(counts[np.arange(len(counts)), strongest] * len(songs) + strongest)  # many picks share one
        pairs = zip(self.catalog.ids[songs[ties % len(songs)]].tolist(), (ties // len(songs)).tolist(), strict=True)
        found = [Reason(kind, song, count) if count else None for song, count in pairs]
        return [found[place] for place in tie.tolist()]

    @cached_property
    def _this_week(self) -> list[int]:
        recent = self._plays.searchsorted(len(self.query.past.until(self.query.at - 7 * DAY)))
        counts: list[int] = np.bincount(self._pick[recent:], minlength=len(self.rows)).tolist()
        return counts

    @cached_property
    def _timely(self) -> list[int]:
        timely = same_hour(self.query.at - self.query.past.ended.take(self._plays)) > ABOUT_THIS_HOUR
        counts = np.bincount(self._pick.compress(timely), minlength=len(self.rows))
        often: list[int] = (counts * (counts >= TIMELY_SHARE * self._keeps)).tolist()
        return often

    @cached_property
    def _by_artist(self) -> tuple[list[int], list[int]]:
        """Each pick's artist, and how many other songs of theirs the member has kept or were given."""
        past, artist = self.query.past, self.catalog.artist
        own = mask(past.songs.compress(past.kept) if self.query.personal else self.query.given, len(self.catalog))
        artists = artist.take(self.rows)
        songs = np.bincount(artist.take(own.nonzero()[0]), minlength=len(self.catalog.artist_names))
        counts = songs.take(artists) - own.take(self.rows)
        return artists.tolist(), (counts * (artists > 0)).tolist()

    @cached_property
    def _keepers(self) -> Lists:
        """The other members who keep each pick, the nearest in taste first."""
        pairs = self.corpus.listeners.of(self.rows, self.query.member)
        order = (-self.query.closeness.take(pairs.member)).argsort(kind="stable")
        order = order.compress(pairs.kept.take(order))
        return Lists.of(pairs.song.take(order), pairs.member.take(order))

    @cached_property
    def _players(self) -> Lists:
        pairs = self.corpus.listeners.of(self.rows)
        return Lists.of(pairs.song, pairs.member)

    def _named(self, numbers: Ints) -> tuple[int, ...]:
        """Those of the listeners who may be named."""
        members = map(self.corpus.listeners.members.__getitem__, numbers.tolist())
        return tuple(member for member in members if member in self.query.audience)

    @cached_property
    def _lookalikes(self) -> Lookalikes:
        return Lookalikes(self.corpus, self.rows, np.concatenate([self.anchors, self.query.taste.rows]))

    @cached_property
    def _liking(self) -> tuple[Floats, Ints]:
        return feedback.resemblance(self.corpus, self.rows, self.query.liked)
