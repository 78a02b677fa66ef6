"""One question, in the library's own terms."""

from functools import cached_property

import numpy as np

from recommender.arrays import NO_ROWS, Bools, Floats, Ints, Scores, best, mask, within
from recommender.corpus import Corpus
from recommender.history import NO_HISTORY, SESSION_GAP, UNKNOWN, History
from recommender.options import Options
from recommender.profile import REMEMBERED_PLAYS, Profile

WINDOW = 5  # the songs that make a mood
PLAYS_FOR_NOW = 12_000  # older ones say too little about the moment to be worth their time
TASTE_SONGS = 300
END_OF_TIME = 2**36


class Query:
    """Methods read a member's listening only from here, so that they see neither the future nor blocked songs."""

    def __init__(
        self,
        corpus: Corpus,
        options: Options,
        member: int | None = None,
        at: int = END_OF_TIME,
        plays: History | None = None,
    ) -> None:
        """`plays` stands in for the member's history, when learning from a past moment."""
        catalog = corpus.catalog
        self.corpus, self.options, self.member, self.at = corpus, options, member, at
        self.audience = corpus.audience(options.audience)
        self.heard = plays if plays is not None else NO_HISTORY if member is None else corpus.history(member)
        """Every play of the member's."""
        self.playing = catalog.known([] if options.playing is None else [options.playing])
        self._blocked_songs = catalog.known(options.blocked_songs)
        self._blocked_artists = catalog.artist_names.find(options.blocked_artists)
        self.disliked = catalog.known(sorted(options.disliked))
        self._barred = mask(catalog.known(options.rested), len(catalog))
        self._barred[np.concatenate([self._blocked_songs, self.playing, self.disliked])] = True
        self._remembered = REMEMBERED_PLAYS
        self._in_hand = self.playing  # the songs given or just played
        self.liked = self.unblocked(catalog.known(sorted(options.liked)))
        self.given: Ints = NO_ROWS
        """The songs to go on from, the latest last."""
        self.personal = member is not None
        """Whether the answer goes by the member's taste, or only by the given songs."""
        self.discovering = False
        self.has_quota = bool(options.new_share)
        """Whether the list must hold sorts of song that the ranking alone might pass over."""

    @cached_property
    def past(self) -> History:
        """The member's plays up to now, less blocked songs."""
        past = self.heard.until(self.at)
        blocks = self.options.blocked_songs or self.options.blocked_artists
        return past[~self.blocked(past.songs)] if blocks else past

    @cached_property
    def history(self) -> History:
        """The recent part of `past`."""
        return self.past[1 - self._remembered :]

    @cached_property
    def profile(self) -> Profile:
        """Of `history` and the song now playing."""
        history = self.history
        if len(playing := self.unblocked(self.playing)):
            unknown = np.array([UNKNOWN], np.int8)
            history = history.extended(History(playing, np.array([self.at]), unknown, unknown))
        return Profile(history, self.corpus.catalog)

    @cached_property
    def live(self) -> bool:
        """Whether the member is in the middle of a session."""
        return len(self.profile) > 0 and bool(self.at - self.profile.history.ended[-1] <= SESSION_GAP)

    @cached_property
    def taste(self) -> Scores:
        """The songs that stand for the member, weightiest first; unless `personal`, the given ones."""
        if not self.personal:
            return Scores.tally(self.given)
        profile = self.profile
        favourites = profile.favourites(3000)
        novelty = profile.fading(1000)[profile.first] * profile.kept[profile.first]
        taste = Scores(profile.rows, np.sqrt(favourites.values) + 2 * novelty) + Scores.tally(self.liked) * 3
        return self._leading(taste, TASTE_SONGS)

    @cached_property
    def closeness(self) -> Floats:
        """How near in taste each of `corpus.listeners.members` is."""
        return self.corpus.listeners.closeness(self.taste, self.member)

    def _leading(self, songs: Scores, n: int) -> Scores:
        return songs[(songs.values > 0) & ~within(songs.rows, self.disliked)].top(n)

    def nearest_histories(self, n: int) -> list[History]:
        """Of the n other members of the audience who are nearest in taste."""
        members = (self.corpus.listeners.members[number] for number in best(self.closeness, 20 * n).tolist())
        others = dict.fromkeys(member for member in members if member in self.audience and member != self.member)
        return [self.corpus.history(member).until(self.at) for member in list(others)[:n]]

    def for_now(self) -> "Query":
        """Go on from the last few songs or, after a quiet half hour, from the habits of this hour."""
        self._remembered = min(REMEMBERED_PLAYS, PLAYS_FOR_NOW)
        self.given = self.profile.history.songs[-WINDOW:]
        self._go_on_from(self.given)
        if not self.live:
            habits = self.profile.habits(self.at) + Scores.tally(self.liked) * 0.01
            self.given = self._leading(habits, WINDOW).rows[::-1]
        return self

    def for_discovery(self, *, has_quota: bool = False) -> "Query":
        """Go on from the member's taste, to songs never played."""
        self.given = self.taste.rows[:50][::-1]
        self._barred |= self._heard
        self.discovering, self.has_quota = True, has_quota
        return self

    def starting_from(self, songs: Ints) -> "Query":
        """Go on from these songs alone."""
        self.given, self.personal = self.unblocked(np.array(list(dict.fromkeys(songs.tolist())), np.int32)), False
        self._go_on_from(self.given)
        return self

    def _go_on_from(self, rows: Ints) -> None:
        self._barred[rows] = True
        self._in_hand = np.concatenate([self._in_hand, rows])

    def blocked(self, rows: Ints) -> Bools:
        return within(rows, self._blocked_songs) | within(self.corpus.catalog.artist.take(rows), self._blocked_artists)

    def unblocked(self, rows: Ints) -> Ints:
        return rows[~self.blocked(rows)] if len(rows) else rows

    def not_barred(self, rows: Ints) -> Bools:
        return ~self._barred.take(rows)

    def allowed(self, rows: Ints) -> Bools:
        """Which songs may be picked."""
        allowed = self.not_barred(rows)
        if self.audience.members is not None:
            allowed &= self.audience.sees(rows)
        if len(self._blocked_artists):
            allowed &= ~within(self.corpus.catalog.artist.take(rows), self._blocked_artists)
        return allowed

    def retreads(self, rows: Ints) -> Bools:
        """Which songs are versions of one given or just played, or are new only in being another version."""
        catalog = self.corpus.catalog
        retreads = catalog.versions(rows, self._in_hand)
        if self.personal:
            retreads |= self.unheard(rows) & catalog.versions(rows, self._heard.nonzero()[0])
        return retreads

    def best(self, scores: Scores, n: int) -> Scores:
        """The n highest of the songs that may be picked."""
        return scores[self.allowed(scores.rows)].top(n)

    def some_of(self, scores: Scores, n: int) -> Ints:
        """The rows of `best`, in any order."""
        return scores[self.allowed(scores.rows)].some(n).rows

    def unheard_by(self, artists: Scores, limit: int) -> Scores:
        """About `limit` songs of each artist beyond those that the member has played, with the artist's value."""
        played = Scores(self.profile.artists, self.profile.by_artist(None)).at(artists.rows)
        songs = self.corpus.songs_by(artists, limit + played.astype(int))
        return songs[self.unheard(songs.rows)]

    def unheard(self, rows: Ints) -> Bools:
        return ~self._heard.take(rows)

    @cached_property
    def _heard(self) -> Bools:
        return mask(self.heard.songs, len(self.corpus.catalog))
