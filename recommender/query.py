"""One question, in the library's own terms."""

from functools import cached_property

import numpy as np

from recommender.arrays import NO_ROWS, Bools, Floats, Ints, Scores, best, distinct, places
from recommender.corpus import Corpus
from recommender.history import NO_HISTORY, SESSION_GAP, UNKNOWN, History
from recommender.options import Options
from recommender.profile import REMEMBERED_PLAYS, Profile

WINDOW = 5  # the songs that make a mood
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
        self._barred = distinct(self._blocked_songs, self.playing, self.disliked, catalog.known(options.rested))
        self._barred_works: Ints = NO_ROWS
        self.liked = self.unblocked(catalog.known(sorted(options.liked)))
        self.given: Ints = NO_ROWS
        """The songs to go on from, the latest last."""
        self.personal = member is not None
        """Whether the answer goes by the member's taste, or only by the given songs."""

    @cached_property
    def history(self) -> History:
        """The member's recent plays up to now, less blocked songs."""
        history = self.heard.until(self.at)[1 - REMEMBERED_PLAYS :]
        blocks = self.options.blocked_songs or self.options.blocked_artists
        return history[~self.blocked(history.songs)] if blocks else history

    @cached_property
    def profile(self) -> Profile:
        """Of `history` and the song now playing."""
        history = self.history
        if len(playing := self.unblocked(self.playing)):
            unknown = np.array([UNKNOWN], np.int8)
            history = history.extended(History(playing, np.array([self.at]), unknown, unknown))
        return Profile(history, self.corpus.catalog)

    @property
    def live(self) -> bool:
        """Whether the member is in the middle of a session."""
        return len(self.profile) > 0 and bool(self.at - self.profile.history.ended[-1] <= SESSION_GAP)

    @cached_property
    def taste(self) -> Scores:
        """The songs that stand for the member, weightiest first; unless `personal`, the given ones."""
        if not self.personal:
            return Scores.tally(self.given)
        profile = self.profile
        favourites = profile.favourites(2000)
        novelty = profile.fading(1000)[profile.first] * profile.kept[profile.first]
        taste = Scores(profile.rows, np.sqrt(favourites.values) + 2 * novelty) + Scores.tally(self.liked) * 3
        return self._leading(taste, TASTE_SONGS)

    @cached_property
    def closeness(self) -> Floats:
        """How near in taste each of `corpus.listeners.members` is."""
        return self.corpus.listeners.closeness(self.taste, self.member)

    def _leading(self, songs: Scores, n: int) -> Scores:
        return songs[(songs.values > 0) & (places(songs.rows, self.disliked) < 0)].top(n)

    def nearest_histories(self, n: int) -> list[History]:
        """Of the n other members of the audience who are nearest in taste."""
        members = (self.corpus.listeners.members[number] for number in best(self.closeness, 20 * n).tolist())
        others = dict.fromkeys(member for member in members if member in self.audience and member != self.member)
        return [self.corpus.history(member).until(self.at) for member in list(others)[:n]]

    def for_now(self) -> "Query":
        """Go on from the last few songs or, after a quiet half hour, from the habits of this hour."""
        self.given = self.profile.history.songs[-WINDOW:]
        self.bar(self.given)
        if not self.live:
            habits = self.profile.habits(self.at) + Scores.tally(self.liked) * 0.01
            self.given = self._leading(habits, WINDOW).rows[::-1]
        return self

    def for_discovery(self) -> "Query":
        """Go on from the member's taste, to songs never played."""
        self.given = self.taste.rows[:50][::-1]
        self.bar(self.heard.songs)
        return self

    def starting_from(self, songs: Ints) -> "Query":
        """Go on from these songs alone."""
        self.given, self.personal = self.unblocked(np.array(list(dict.fromkeys(songs.tolist())), np.int32)), False
        self.bar(self.given)
        return self

    def bar(self, rows: Ints) -> None:
        """Keep these songs out of the picks, and under `one_version` their other versions too."""
        self._barred = distinct(self._barred, rows)
        if self.options.one_version:
            self._barred_works = np.sort(np.concatenate([self._barred_works, self.corpus.catalog.work[distinct(rows)]]))

    def blocked(self, rows: Ints) -> Bools:
        artists = self.corpus.catalog.artist.take(rows)
        return (places(rows, self._blocked_songs) >= 0) | (places(artists, self._blocked_artists) >= 0)

    def unblocked(self, rows: Ints) -> Ints:
        return rows[~self.blocked(rows)]

    def not_barred(self, rows: Ints) -> Bools:
        return places(rows, self._barred) < 0

    def allowed(self, rows: Ints) -> Bools:
        """Which songs may be picked."""
        catalog = self.corpus.catalog
        allowed = self.not_barred(rows) & self.audience.sees(rows)
        if len(self._blocked_artists):
            allowed &= places(catalog.artist.take(rows), self._blocked_artists) < 0
        if len(self._barred_works):
            works = catalog.work.take(rows)
            allowed &= self._barred_works.take(np.searchsorted(self._barred_works, works), mode="clip") != works
        return allowed

    def best(self, scores: Scores, n: int) -> Scores:
        """The n highest of the songs that may be picked."""
        return scores[self.allowed(scores.rows)].top(n)

    def some_of(self, scores: Scores, n: int) -> Ints:
        """The rows of `best`, without the cost of sorting them."""
        scores = scores[self.allowed(scores.rows)]
        return scores.rows if n >= len(scores) else scores.rows[np.argpartition(-scores.values, n)[:n]]

    def unheard_by(self, artists: Scores, limit: int) -> Scores:
        """About `limit` songs of each artist beyond those that the member has played, with the artist's value."""
        played = Scores(self.profile.artists, self.profile.by_artist(None)).at(artists.rows)
        songs = self.corpus.songs_by(artists, limit + played.astype(int))
        return songs[places(songs.rows, self.profile.rows) < 0]

    def unheard(self, rows: Ints) -> Bools:
        return places(rows, self.heard.songs) < 0
