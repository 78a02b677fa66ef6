"""A pure state machine from one client's `playing_now` announcements and listens to skips.

A client sends a listen only for a song that was half played, so a skip shows as one announcement soon after another.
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
    listened: bool = False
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
    skip = Skip(before.song, before.first_ms, now_ms) if early and not before.listened else None
    return Announcement(sent.song, token, now_ms, now_ms, skip=skip), skip


def listen(before: Announcement, sent: Listen) -> tuple[Announcement, Skip | None]:
    """The state after a listen, and the skip that it disproves, if any: that song was announced part of the way in."""
    if _describes(sent, before.song, before.first_ms):
        return replace(before, listened=True), None
    skip = before.skip
    if skip and _describes(sent, skip.song, skip.started_ms) and sent.started_ms <= skip.ended_ms:
        return replace(before, skip=None), skip
    return before, None


def was_watched(state: Announcement, sent: Listen) -> bool:
    """Whether the listen is from while the client was announcing songs, so that a skip of it would have shown."""
    reach = max(sent.song.duration_ms or 0, UNKNOWN_LENGTH_MS)
    long_enough = sent.played_ms is None or sent.played_ms >= skip_mark(sent.song.duration_ms)
    return long_enough and state.first_ms - reach <= sent.started_ms <= state.latest_ms + reach


def _describes(sent: Listen, song: SentSong, announced_ms: int) -> bool:
    """Whether the listen is of the play that was announced, and not an older one from an offline queue."""
    return sent.song.is_same(song) and sent.started_ms + (song.duration_ms or UNKNOWN_LENGTH_MS) > announced_ms
