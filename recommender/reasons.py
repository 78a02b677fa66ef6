"""Finds the facts behind each pick. A reason is the weightiest kind of evidence for which there is a true one."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from recommender import feedback
from recommender.arrays import NO_ROWS, Bools, Floats, Ints, Lists, Scores, distinct, places
from recommender.baskets import BASKETS_PER_SONG
from recommender.picks import Reason, Why
from recommender.profile import same_hour
from recommender.query import WINDOW, Query
from recommender.ranker.likeness import SOUND_SPREAD

KINDS = list(Why)
LAST_RESORTS = (Why.FAVOURITE, Why.ARTIST, Why.SIMILAR, Why.LISTENERS)
MOST_ANCHORS = 50
ABOUT_THIS_HOUR = 0.65  # two hours either way
SIMILAR_SOUND = 0.6  # in standard deviations

Finder = Callable[[int], Reason | None]


def reasons(query: Query, rows: Ints, lifts: Floats) -> list[Reason]:
    """One for each row, given how much each kind of evidence lifted it."""
    facts = Facts(query, rows)
    finders: list[Finder] = [getattr(facts, kind.value) for kind in KINDS]
    # Being popular is always true and says little, so it comes last whatever it weighed.
    lifts = np.where([kind is Why.POPULAR for kind in KINDS], 0, lifts)
    last_resorts = [KINDS.index(kind) for kind in (*LAST_RESORTS, Why.POPULAR)]
    found = []
    for pick, (order, lifting) in enumerate(zip(np.argsort(-lifts).tolist(), (lifts > 0).sum(1).tolist(), strict=True)):
        for kind in order[:lifting] + last_resorts:
            if reason := finders[kind](pick):
                found.append(reason)
                break
    return found


class Facts:
    """Has a method for each kind of `Why`, from a pick's position to a true reason or None.

    Each kind's figures are worked out for all the picks at once, when first needed.
    """

    def __init__(self, query: Query, rows: Ints) -> None:
        self.query, self.rows = query, rows
        self.corpus, self.catalog = query.corpus, query.corpus.catalog

    def after(self, pick: int) -> Reason | None:
        song, count = self._after[pick]
        return Reason(Why.AFTER, song, count) if count else None

    def together(self, pick: int) -> Reason | None:
        song, count = self._together[pick]
        return Reason(Why.TOGETHER, song, count) if count else None

    def favourite(self, pick: int) -> Reason | None:
        count = self._keeps[pick]
        return Reason(Why.FAVOURITE, count=count) if count else None

    def hour(self, pick: int) -> Reason | None:
        count = self._keeps_at_this_hour[pick]
        return Reason(Why.HOUR, count=count) if count > 1 else None

    def artist(self, pick: int) -> Reason | None:
        artist, count = self._by_artist[pick]
        if not artist or not count or self._keeps[pick] > 1:  # a song kept again and again speaks for itself
            return None
        return Reason(Why.ARTIST, None, count, self.catalog.artist_names[artist])

    def listeners(self, pick: int) -> Reason | None:
        members = self.query.circle.keepers(self.rows[pick]) if self.query.member is not None else ()
        return Reason(Why.LISTENERS, count=len(members), members=members) if members else None

    def similar(self, pick: int) -> Reason | None:
        catalog, row, own = self.catalog, self.rows[pick], self._own_songs
        if (song := self._related[pick]) >= 0:
            return Reason(Why.SIMILAR, int(catalog.ids[song]))
        own = own[own != row]
        shared = np.isin(catalog.genres[own], catalog.genres[row]) & (catalog.genres[own] > 0)
        if shared.any():
            nearest = shared.sum(1).argmax()
            genre = catalog.genre_names[catalog.genres[own[nearest]][shared[nearest]][0]]
            return Reason(Why.SIMILAR, int(catalog.ids[own[nearest]]), genre=genre)
        apart = np.sqrt((((catalog.sound[own] - catalog.sound[row]) / SOUND_SPREAD) ** 2).mean(1))
        return (
            Reason(Why.SIMILAR, int(catalog.ids[own[np.nanargmin(apart)]])) if (apart < SIMILAR_SOUND).any() else None
        )

    def liked(self, pick: int) -> Reason | None:
        likeness, songs = self._liked
        return Reason(Why.LIKED, int(self.catalog.ids[songs[pick]])) if likeness[pick] >= feedback.CLOSE else None

    def popular(self, pick: int) -> Reason:
        baskets = self.corpus.baskets
        holding = baskets.holding[self.rows[pick]]
        sessions = holding[self.query.audience.sees_baskets(holding) & (baskets.ended[holding] > 0)]
        return Reason(Why.POPULAR, count=len(distinct(baskets.owner[sessions])))

    @cached_property
    def _pick_of_play(self) -> Ints:
        """For each of the member's plays, the position of its song among the picks, or -1."""
        return places(self.query.history.songs, self.rows)

    def _count(self, plays: Ints | Bools) -> Ints:
        return np.bincount(self._pick_of_play[plays] + 1, minlength=len(self.rows) + 1)[1:]

    @cached_property
    def _keeps(self) -> list[int]:
        return list(self._count(self.query.history.kept).tolist())

    @cached_property
    def _keeps_at_this_hour(self) -> list[int]:
        history = self.query.history
        plays = np.flatnonzero(history.kept & (self._pick_of_play >= 0))
        return list(self._count(plays[same_hour(self.query.at - history.ended[plays]) > ABOUT_THIS_HOUR]).tolist())

    @cached_property
    def _after(self) -> list[tuple[int, int]]:
        """The song of the window that each pick has followed most often in a session, and how often."""
        history, window = self.query.history, self.query.given[-WINDOW:][::-1]
        counts = np.zeros((max(len(window), 1), len(self.rows)), int)
        session = np.cumsum(history.opens_session())
        for count, song in zip(counts, window, strict=False):
            plays = np.flatnonzero(history.songs == song)[:, None]
            later = (plays + np.arange(1, WINDOW + 1)).clip(max=len(history) - 1)
            count[:] = self._count(np.unique(later[(later > plays) & (session[later] == session[plays])]))
        return self._strongest(window, counts, counts)

    @cached_property
    def _together(self) -> list[tuple[int, int]]:
        """The given song that each pick shares the most telling number of baskets with, and that number."""
        baskets, anchors = self.corpus.baskets, distinct(self.query.given[-MOST_ANCHORS:])
        holding, sizes = baskets.holding.gather(anchors, BASKETS_PER_SONG)
        seen = self.query.audience.sees_baskets(holding)
        anchors_of = Lists.of(holding[seen], np.repeat(np.arange(len(anchors)), sizes)[seen])
        theirs, their_sizes = baskets.holding.gather(self.rows, BASKETS_PER_SONG)
        anchor, shared = anchors_of.gather(theirs)
        pairs = anchor * len(self.rows) + np.repeat(np.repeat(np.arange(len(self.rows)), their_sizes), shared)
        counts = np.bincount(pairs, minlength=max(len(anchors), 1) * len(self.rows)).reshape(-1, len(self.rows))
        return self._strongest(anchors, counts, counts / np.sqrt(sizes + 5)[:, None] if len(anchors) else counts)

    def _strongest(self, songs: Ints, counts: Ints, strengths: Floats | Ints) -> list[tuple[int, int]]:
        if not len(songs):
            return [(0, 0)] * len(self.rows)
        other = songs[:, None] != self.rows
        strongest, counts = (strengths * other).argmax(0), counts * other
        ids, count = self.catalog.ids[songs[strongest]], counts[strongest, np.arange(len(self.rows))]
        return list(zip(ids.tolist(), count.tolist(), strict=True))

    @cached_property
    def _by_artist(self) -> list[tuple[int, int]]:
        """Each pick's artist, and how many of their other songs the member has kept or the list holds."""
        history, artists = self.query.history, self.catalog.artist[self.rows]
        own = distinct(self.query.given if self.query.member is None else history.songs[history.kept])
        counts = Scores.tally(self.catalog.artist[own]).at(artists) - (places(self.rows, own) >= 0)
        return list(zip(artists.tolist(), counts.astype(int).tolist(), strict=True))

    @cached_property
    def _own_songs(self) -> Ints:
        """What a pick may be said to resemble, the most telling first."""
        return np.concatenate([self.query.given[::-1], self.query.taste.rows])

    @cached_property
    def _related(self) -> Ints:
        """The first of those that an outside service links to each pick, or -1."""
        links = [self.corpus.related.of(song).rows for song in self._own_songs[::-1].tolist()]
        sources = np.append(np.repeat(self._own_songs[::-1], list(map(len, links))), -1)
        return sources[places(self.rows, np.concatenate([NO_ROWS, *links]))]

    @cached_property
    def _liked(self) -> tuple[Floats, Ints]:
        return feedback.resemblance(self.corpus, self.rows, self.query.liked)
