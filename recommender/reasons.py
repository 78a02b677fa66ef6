"""Finds the facts behind each pick. A reason is the weightiest kind of evidence for which there is a true one."""

from functools import cached_property

import numpy as np

from recommender import feedback
from recommender.arrays import NO_ROWS, Bools, Floats, Ints, Lists, Scores, distinct, places
from recommender.baskets import BASKETS_PER_SONG
from recommender.listeners import Pairs
from recommender.options import Method
from recommender.picks import Reason, Why
from recommender.profile import same_hour
from recommender.query import WINDOW, Query
from recommender.ranker.likeness import SOUND_SPREAD

KINDS = list(Why)
PERSONAL = {Why.AFTER, Why.FAVOURITE, Why.HOUR, Why.LISTENERS}
SECOND_HAND = {Why.ARTIST, Why.SIMILAR, Why.LISTENERS}
LAST_RESORTS = (Why.FAVOURITE, Why.ARTIST, Why.TOGETHER, Why.SIMILAR, Why.LISTENERS, Why.POPULAR)
# How much a kind says, where that is not 1.
TELLING = {Why.AFTER: 2, Why.HOUR: 3, Why.FAVOURITE: 0.5, Why.LISTENERS: 0.6, Why.POPULAR: 0}
MOST_ANCHORS = 50
ABOUT_THIS_HOUR = 0.65  # two hours either way
TIMELY_SHARE = 0.25  # of a song's plays; chance alone would put a sixth in those four hours
SIMILAR_SOUND = 0.6  # in standard deviations

Found = list[Reason | None]


def reasons(query: Query, rows: Ints, lifts: Floats) -> list[Reason]:
    """One for each row, given how much each kind of evidence lifted it."""
    facts = Facts(query, rows)
    if query.options.method is Method.POPULAR:
        return facts.popular(np.arange(len(rows)))
    lifts = lifts * [TELLING.get(kind, 1) for kind in KINDS]
    if query.personal and not query.live:  # a habit of this hour says more than a habit
        hour, favourite = KINDS.index(Why.HOUR), KINDS.index(Why.FAVOURITE)
        lifts[:, hour] = lifts[:, hour].clip(0) + 2 * lifts[:, favourite].clip(0)
    last_resorts = np.array([-LAST_RESORTS.index(kind) if kind in LAST_RESORTS else -np.inf for kind in KINDS])
    preference = np.where(lifts > 0, lifts, last_resorts)
    preference[np.outer(facts.familiar, [kind in SECOND_HAND for kind in KINDS])] = -np.inf
    if not query.personal:
        preference[:, [kind in PERSONAL for kind in KINDS]] = -np.inf
    found: dict[int, Reason] = {}
    pending = np.arange(len(rows))
    while len(pending):
        kind = int(np.bincount(preference[pending].argmax(1)).argmax())
        picks = pending[preference[pending].argmax(1) == kind]
        given: Found = getattr(facts, KINDS[kind].value)(picks)
        found |= {pick: reason for pick, reason in zip(picks.tolist(), given, strict=True) if reason}
        preference[picks, kind] = -np.inf
        pending = np.array([pick for pick in pending.tolist() if pick not in found], int)
    return [found[pick] for pick in range(len(rows))]


class Facts:
    """Has a method for each kind of `Why`, from positions among the picks to a true reason or None for each."""

    def __init__(self, query: Query, rows: Ints) -> None:
        self.query, self.rows = query, rows
        self.corpus, self.catalog = query.corpus, query.corpus.catalog
        welcome = places(query.given, query.disliked) < 0 if query.personal else slice(None)
        self.anchors = query.given[welcome][::-1][:MOST_ANCHORS]
        """The songs that a pick may be tied to, the most telling first."""

    def after(self, picks: Ints) -> Found:
        history, window = self.query.history, self.anchors[:WINDOW]
        plays, pick = self._plays
        earlier = plays[:, None] - np.arange(1, WINDOW + 1)
        session = np.cumsum(history.opens_session())
        same_session = (earlier >= 0) & (session.take(earlier, mode="clip") == session[plays, None])
        before = np.where(same_session, history.songs.take(earlier, mode="clip"), -1)
        counts = [np.bincount(pick[(before == song).any(1)], minlength=len(self.rows))[picks] for song in window]
        return self._tied(Why.AFTER, picks, window, np.array(counts), np.ones(len(window)))

    def together(self, picks: Ints) -> Found:
        baskets, anchors = self.corpus.baskets, distinct(self.anchors)
        holding, sizes = baskets.holding.gather(anchors, BASKETS_PER_SONG)
        seen = self.query.audience.sees_baskets(holding)
        anchors_in = Lists.of(holding[seen], np.repeat(np.arange(len(anchors)), sizes)[seen])
        theirs, their_sizes = baskets.holding.gather(self.rows[picks], BASKETS_PER_SONG)
        anchor, shared = anchors_in.gather(theirs)
        pairs = anchor * len(picks) + np.repeat(np.repeat(np.arange(len(picks)), their_sizes), shared)
        counts = np.bincount(pairs, minlength=len(anchors) * len(picks)).reshape(-1, len(picks))
        counts *= counts > self.familiar[picks]  # a familiar song meets many others once
        return self._tied(Why.TOGETHER, picks, anchors, counts, 1 / np.sqrt(sizes + 5))

    def favourite(self, picks: Ints) -> Found:
        return [Reason(Why.FAVOURITE, count=count) if count else None for count in self._keeps[picks].tolist()]

    def hour(self, picks: Ints) -> Found:
        history, (plays, pick) = self.query.history, self._plays
        timely = same_hour(self.query.at - history.ended[plays]) > ABOUT_THIS_HOUR
        counts = np.bincount(pick[timely], minlength=len(self.rows))[picks]
        counts *= counts >= TIMELY_SHARE * self._keeps[picks]
        return [Reason(Why.HOUR, count=count) if count > 1 else None for count in counts.tolist()]

    def artist(self, picks: Ints) -> Found:
        query, names, artists = self.query, self.catalog.artist_names, self.catalog.artist[self.rows[picks]]
        own, by_artist = self._own_artists
        counts = (by_artist.at(artists) - (places(self.rows[picks], own) >= 0)).astype(int) * (artists > 0)
        pairs = zip(artists.tolist(), counts.tolist(), strict=True)
        if (seed := query.options.seed_song) is not None and not query.personal:
            return [Reason(Why.SIMILAR, seed, artist=names[artist]) if count else None for artist, count in pairs]
        return [Reason(Why.ARTIST, None, count, names[artist]) if count else None for artist, count in pairs]

    def listeners(self, picks: Ints) -> Found:
        query = self.query
        pairs = self.corpus.listeners.of(self.rows[picks], query.member)
        order = np.argsort(-query.closeness[pairs.member], kind="stable")
        keepers = self._in_audience(pairs, order[pairs.kept[order]], len(picks))
        return [Reason(Why.LISTENERS, count=len(some), members=tuple(some)) if some else None for some in keepers]

    def similar(self, picks: Ints) -> Found:
        """By an outside service's word, or else by the rarest shared genre, or else by sound."""
        catalog, rows = self.catalog, self.rows[picks]
        own = np.concatenate([self.anchors, self.query.taste.rows])[::-1]  # `places` finds the last
        own = own[places(own, self.rows) < 0]
        if not len(own):
            return [None] * len(picks)
        links = [self.corpus.related.of(song).rows for song in own.tolist()]
        linked = np.append(np.repeat(own, list(map(len, links))), -1)[places(rows, np.concatenate([NO_ROWS, *links]))]

        genres = catalog.genres[rows]
        holder = places(genres.ravel(), catalog.genres[own].ravel()).reshape(genres.shape) // genres.shape[1]
        breadth = np.where((genres > 0) & (holder >= 0), self.corpus.by_genre.sizes(genres), np.inf)
        rarest = np.arange(len(rows)), breadth.argmin(1)
        genre = genres[rarest] * (np.isfinite(breadth[rarest]) & (linked < 0))
        song = np.where(genre > 0, own[holder[rarest]], linked)

        rest, own = np.flatnonzero(song < 0), own[-MOST_ANCHORS:]
        apart = (((catalog.sound[rows[rest], None] - catalog.sound[own]) / SOUND_SPREAD) ** 2).mean(2)
        apart = np.where(apart < SIMILAR_SOUND**2, apart, np.inf)
        song[rest] = np.where(np.isfinite(apart.min(1)), own[apart.argmin(1)], -1)
        return [
            Reason(Why.SIMILAR, song_id, genre=catalog.genre_names[number] or None) if row >= 0 else None
            for row, song_id, number in zip(song.tolist(), catalog.ids[song].tolist(), genre.tolist(), strict=True)
        ]

    def liked(self, picks: Ints) -> Found:
        likeness, songs = feedback.resemblance(self.corpus, self.rows[picks], self.query.liked)
        pairs = zip(self.catalog.ids[songs].tolist(), likeness >= feedback.CLOSE, strict=True)
        return [Reason(Why.LIKED, song) if close else None for song, close in pairs]

    def popular(self, picks: Ints) -> list[Reason]:
        pairs = self.corpus.listeners.of(self.rows[picks])
        players = self._in_audience(pairs, np.arange(len(pairs.song)), len(picks))
        return [Reason(Why.POPULAR, count=len(some)) for some in players]

    def _in_audience(self, pairs: Pairs, which: Ints, songs: int) -> list[list[int]]:
        """For each song, the members of those pairs who may be named."""
        named: list[list[int]] = [[] for _ in range(songs)]
        for song, number in zip(pairs.song[which].tolist(), pairs.member[which].tolist(), strict=True):
            if (member := self.corpus.listeners.members[number]) in self.query.audience:
                named[song].append(member)
        return named

    def _tied(self, kind: Why, picks: Ints, songs: Ints, counts: Ints, weights: Floats) -> Found:
        """Tie each pick to the other song with the highest weighted count. `counts` is by song and pick."""
        if not len(songs):
            return [None] * len(picks)
        counts = counts * (songs[:, None] != self.rows[picks])
        strongest = (counts * weights[:, None]).argmax(0)
        ids, totals = self.catalog.ids[songs[strongest]].tolist(), counts[strongest, np.arange(len(picks))].tolist()
        return [Reason(kind, song, count) if count else None for song, count in zip(ids, totals, strict=True)]

    @cached_property
    def _plays(self) -> tuple[Ints, Ints]:
        """The member's kept plays of the picks, and the position of each one's pick."""
        history = self.query.history
        pick = places(history.songs, self.rows)
        plays = np.flatnonzero((pick >= 0) & history.kept)
        return plays, pick[plays]

    @cached_property
    def _keeps(self) -> Ints:
        return np.bincount(self._plays[1], minlength=len(self.rows))

    @cached_property
    def familiar(self) -> Bools:
        """Which picks the member has kept again and again. Those speak for themselves."""
        return (self._keeps > 1) & self.query.personal

    @cached_property
    def _own_artists(self) -> tuple[Ints, Scores]:
        """The songs that the member has kept or that were given, and their number by artist."""
        history = self.query.history
        own = distinct(history.songs.compress(history.kept) if self.query.personal else self.query.given)
        return own, Scores.tally(self.catalog.artist[own])
