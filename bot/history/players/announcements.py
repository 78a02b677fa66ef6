"""A pure state machine from one client's `playing_now` announcements and listens to skips.

A client sends a listen for a song that was half played, so a skip shows as one announcement soon after another.
Some send it sooner, or after a seek, so a listen of a song that was left before the skip mark proves nothing.
"""

from msgspec import Struct
from msgspec.structs import replace

from bot.history.players.submissions import Listen, SentSong
from bot.history.presence.tracker import skip_mark

SHORTEST_SKIP_MS = 1_000  # a quicker change is a client correcting a name
UNKNOWN_LENGTH_MS = 10 * 60_000


class Skip(Struct, frozen=True):
    song: SentSong
    started_ms: int  # also the ref of its report
    ended_ms: int


class Announcement(Struct, frozen=True):
    song: SentSong
    token: str  # which of the member's tokens sent it
    first_ms: int
    latest_ms: int  # clients announce a song again when it resumes, and some do so every minute
    listened_ms: int | None = None  # the time that its listen gave
    skip: Skip | None = None  # of the song before it

    def is_playing(self, now_ms: int) -> bool:
        """No client says when it stops, so a song counts as playing for its length."""
        return self.first_ms <= now_ms < self.latest_ms + (self.song.duration_ms or UNKNOWN_LENGTH_MS)


def announce(before: Announcement | None, sent: Listen, token: str) -> tuple[Announcement, Skip | None]:
    """The state after a `playing_now`, and the skip that it shows, if any."""
    now_ms = sent.started_ms
    if before is None or before.token != token:  # two tokens may be two devices, both playing
        return Announcement(sent.song, token, now_ms, now_ms), None
    if before.song.is_same(sent.song):
        return replace(before, song=sent.song, first_ms=min(before.first_ms, now_ms), latest_ms=now_ms), None
    early = SHORTEST_SKIP_MS <= now_ms - before.first_ms < skip_mark(before.song.duration_ms)
    skip = Skip(before.song, before.first_ms, now_ms) if early and before.listened_ms is None else None
    return Announcement(sent.song, token, now_ms, now_ms, skip=skip), skip


def listen(before: Announcement, sent: Listen) -> tuple[Announcement, Skip | None]:
    """The state after a listen, and the skip that it disproves, if any: that song was announced part of the way in."""
    if _describes(sent, before.song, before.first_ms):
        return replace(before, listened_ms=sent.started_ms), None
    if skip := _disproved(before, sent):
        return replace(before, skip=None), skip
    return before, None


def was_kept(state: Announcement, sent: Listen) -> bool:
    """Whether the listen is no skip: a skip would have shown, and nothing says that the song was left early."""
    played_ms = sent.played_ms
    if played_ms is None and (skip := _disproved(state, sent)):
        played_ms = skip.ended_ms - min(skip.started_ms, sent.started_ms)
    reach = max(sent.song.duration_ms or 0, UNKNOWN_LENGTH_MS)
    long_enough = played_ms is None or played_ms >= skip_mark(sent.song.duration_ms)
    return long_enough and state.first_ms - reach <= sent.started_ms <= state.latest_ms + reach


def early_listen(before: Announcement | None, sent: Listen, token: str) -> int | None:
    """The time of a listen that was sent already, if this `playing_now` ends its song before the skip mark."""
    if before is None or before.listened_ms is None or before.token != token or before.song.is_same(sent.song):
        return None
    played_ms = sent.started_ms - min(before.first_ms, before.listened_ms)
    return before.listened_ms if played_ms < skip_mark(before.song.duration_ms) else None


def _disproved(state: Announcement, sent: Listen) -> Skip | None:
    skip = state.skip
    return skip if skip and _describes(sent, skip.song, skip.started_ms) and sent.started_ms <= skip.ended_ms else None


def _describes(sent: Listen, song: SentSong, announced_ms: int) -> bool:
    """Whether the listen is of the play that was announced, and not an older one from an offline queue."""
    return sent.song.is_same(song) and sent.started_ms + (song.duration_ms or UNKNOWN_LENGTH_MS) > announced_ms
