"""One request for recommendations, as every stage of the pipeline reads it."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from recommender.arrays import Bools, Floats, Ints, isin, mask, mask_of_any, top_indices
from recommender.data.audience import Audience
from recommender.data.corpus import Corpus
from recommender.data.history import NO_HISTORY, SESSION_GAP, UNKNOWN, History
from recommender.data.profile import MAX_PROFILE_PLAYS, ListeningProfile
from recommender.options import Options
from recommender.sparse import SparseVector

WINDOW = 5  # the number of latest songs that a next-track query continues from
MAX_NEXT_TRACK_PLAYS = 12_000  # older plays say little about the next track
TASTE_SONGS = 300
DISCOVERY_SEEDS = 50
END_OF_TIME = 2**36


class Task(Enum):
    NEXT_TRACK = auto()
    """Continue from the member's latest plays or, outside a session, from their favourites at this time of day."""
    DISCOVERY = auto()
    """Find songs that suit the member's taste and that they have never played."""
    PLAYLIST = auto()
    """Continue from `Query.songs` alone."""


@dataclass(frozen=True, eq=False)
class Query:
    """An immutable query. Derived values are computed on first use; `dataclasses.replace` makes a changed query.

    Stages read the member's listening only from here, so they see neither later plays nor blocked songs.
    """

    corpus: Corpus
    options: Options
    task: Task = Task.PLAYLIST
    member: int | None = None
    at: int = END_OF_TIME
    """Seconds since 1970."""
    songs: tuple[int, ...] = ()
    """The catalog rows that a playlist query continues from."""
    known_plays: History | None = None
    """Replaces the member's history, for a training example set in the past."""
    adventurous: bool = False
    """Whether a discovery list has a quota of new artists."""

    @property
    def personal(self) -> bool:
        """Whether the answer follows the member's taste, and not only the seeds."""
        return self.task is not Task.PLAYLIST

    @property
    def has_quota(self) -> bool:
        """Whether retrieval must add new songs or artists that the ranking alone might leave out."""
        return self.adventurous if self.task is Task.DISCOVERY else bool(self.options.new_share)

    @cached_property
    def audience(self) -> Audience:
        return self.corpus.audience(self.options.audience)

    @cached_property
    def playing(self) -> Ints:
        """The row of the song now playing, or no rows."""
        return self.corpus.catalog.known([] if self.options.playing is None else [self.options.playing])

    @cached_property
    def liked(self) -> Ints:
        return self.unblocked(self.corpus.catalog.known(sorted(self.options.liked)))

    @cached_property
    def disliked(self) -> Ints:
        return self.corpus.catalog.known(sorted(self.options.disliked))

    @cached_property
    def ignored(self) -> SparseVector:
        """For each ignored song, the times after the first."""
        times = np.array([*self.options.ignored.values()], float)
        rows = self.corpus.catalog.rows(self.options.ignored)
        return SparseVector(rows, times - 1)[(rows >= 0) & (times > 1)]

    @cached_property
    def plays(self) -> History:
        """All of the member's plays."""
        if self.known_plays is not None:
            return self.known_plays
        return NO_HISTORY if self.member is None else self.corpus.history(self.member)

    @cached_property
    def past(self) -> History:
        """The member's plays up to `at`, without blocked songs."""
        past = self.plays.until(self.at)
        blocks = self.options.blocked_songs or self.options.blocked_artists
        return past[~self._blocked(past.songs)] if blocks else past

    @cached_property
    def history(self) -> History:
        """The latest part of `past`, which retrieval and ranking read. It leaves room for the song now playing."""
        limit = min(MAX_PROFILE_PLAYS, MAX_NEXT_TRACK_PLAYS) if self.task is Task.NEXT_TRACK else MAX_PROFILE_PLAYS
        return self.past[1 - limit :]

    @cached_property
    def profile(self) -> ListeningProfile:
        """The summary of `history` and the song now playing."""
        history = self.history
        if len(playing := self.unblocked(self.playing)):
            unknown = np.array([UNKNOWN], np.int8)
            history = history.extended(History(playing, np.array([self.at]), unknown, unknown))
        return ListeningProfile(history, self.corpus.catalog)

    @cached_property
    def in_session(self) -> bool:
        """Whether the member's last play ended within the session gap."""
        return len(self.profile) > 0 and bool(self.at - self.profile.history.ended[-1] <= SESSION_GAP)

    @cached_property
    def seeds(self) -> Ints:
        """The songs to continue from, with the latest or most important last."""
        if self.task is Task.DISCOVERY:
            return self.taste.rows[:DISCOVERY_SEEDS][::-1]
        if self.task is Task.NEXT_TRACK and not self.in_session:
            favourites = self.profile.favourites_at(self.at) + SparseVector.accumulate(self.liked) * 0.01
            return self._top_not_disliked(favourites, WINDOW).rows[::-1]
        return self._context

    @cached_property
    def taste(self) -> SparseVector:
        """Weighted songs that represent the member, highest first. For a playlist query, the seeds."""
        if not self.personal:
            return SparseVector.accumulate(self.seeds)
        profile = self.profile
        novelty = profile.decay(1000)[profile.first] * profile.kept[profile.first]
        played = SparseVector(profile.rows, np.sqrt(profile.favourites(3000).values) + 2 * novelty)
        return self._top_not_disliked(played + SparseVector.accumulate(self.liked) * 3, TASTE_SONGS)

    @cached_property
    def member_similarity(self) -> Floats:
        """How similar each of `corpus.listeners.members` is to `taste`, from 0 to 1."""
        return self.corpus.listeners.similarity(self.taste, self.member)

    def nearest_histories(self, n: int) -> list[History]:
        """The histories of the n other members of the audience with the most similar taste."""
        nearest = top_indices(self.member_similarity, 20 * n).tolist()
        members = (self.corpus.listeners.members[number] for number in nearest)
        others = dict.fromkeys(member for member in members if member in self.audience and member != self.member)
        return [self.corpus.history(member).until(self.at) for member in list(others)[:n]]

    def excluded(self, rows: Ints) -> Bools:
        """Which songs are rested, blocked, disliked, playing, just played or given; for discovery, ever played."""
        return self._excluded.take(rows)

    def allowed(self, rows: Ints) -> Bools:
        """Which songs may be picked: not excluded, visible to the audience, and not by a blocked artist."""
        allowed = ~self.excluded(rows) & self.audience.can_see(rows)
        if len(self._blocked_artists):
            allowed &= ~isin(self.corpus.catalog.artist.take(rows), self._blocked_artists)
        return allowed

    def best(self, scores: SparseVector, n: int) -> SparseVector:
        """The n highest-scoring songs that may be picked, highest first."""
        return scores[self.allowed(scores.rows)].top(n)

    def best_rows(self, scores: SparseVector, n: int) -> Ints:
        """The rows of `best`, in any order."""
        return scores[self.allowed(scores.rows)].top_unsorted(n).rows

    def duplicate_versions(self, rows: Ints) -> Bools:
        """Which songs are a version of one just played or given, or an unheard version of one the member has heard."""
        catalog = self.corpus.catalog
        duplicates = catalog.versions(rows, np.concatenate([self.playing, self._context]))
        if self.personal:
            duplicates |= self.unheard(rows) & catalog.versions(rows, self._heard.nonzero()[0])
        return duplicates

    def unheard(self, rows: Ints) -> Bools:
        """Which songs the member has never played."""
        return ~self._heard.take(rows)

    def unheard_by(self, artists: SparseVector, limit: int) -> SparseVector:
        """About `limit` popular unheard songs by each artist, each with its artist's value."""
        played = SparseVector(self.profile.artists, self.profile.by_artist(None)).at(artists.rows)
        songs = self.corpus.songs_by(artists, limit + played.astype(int))
        return songs[self.unheard(songs.rows)]

    @cached_property
    def _context(self) -> Ints:
        """The songs just played or given, which are never picked."""
        if self.task is Task.NEXT_TRACK:
            return self.profile.history.songs[-WINDOW:]
        return self.unblocked(np.array(list(dict.fromkeys(self.songs)), np.int32))

    @cached_property
    def _excluded(self) -> Bools:
        catalog = self.corpus.catalog
        parts = [catalog.known(self.options.rested), self._blocked_songs, self.playing, self.disliked, self._context]
        excluded = mask_of_any(parts, len(catalog))
        return excluded | self._heard if self.task is Task.DISCOVERY else excluded

    @cached_property
    def _heard(self) -> Bools:
        return mask(self.plays.songs, len(self.corpus.catalog))

    @cached_property
    def _blocked_songs(self) -> Ints:
        return self.corpus.catalog.known(self.options.blocked_songs)

    @cached_property
    def _blocked_artists(self) -> Ints:
        return self.corpus.catalog.artist_names.find(self.options.blocked_artists)

    def _blocked(self, rows: Ints) -> Bools:
        return isin(rows, self._blocked_songs) | isin(self.corpus.catalog.artist.take(rows), self._blocked_artists)

    def unblocked(self, rows: Ints) -> Ints:
        return rows[~self._blocked(rows)]

    def _top_not_disliked(self, songs: SparseVector, n: int) -> SparseVector:
        return songs[(songs.values > 0) & ~isin(songs.rows, self.disliked)].top(n)
