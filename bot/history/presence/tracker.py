"""A pure state machine from one player's statuses to plays. All times are in milliseconds."""

from zlib import crc32

from msgspec import Struct, msgpack
from msgspec.structs import replace

from bot.history.sources import SKIP_MARK_MS

SPOTIFY = "Spotify"
CROSSFADE = 15_000  # Spotify overlaps songs by up to 12 s
JITTER = 2_000
OVERDUE = 30_000  # a status up to this far past its end is late, and no sign of a slow clock
SEEK_WHILE_PAUSED = 30 * 60_000  # after a longer pause, another position means another play
REMEMBERED = 4


class Status(Struct, frozen=True, array_like=True, gc=False):
    """The song that a player shows. `start` and `end` are by the member's own clock, which may be wrong."""

    spotify_id: str | None
    artist: str  # empty for a local file
    title: str
    album: str
    start: int
    end: int
    cover: str | None = None  # "spotify:" and the id of the album's picture
    player: str = SPOTIFY
    open_ended: bool = False  # the player gives no length, so `end` is only the latest that a song could end

    @property
    def duration(self) -> int:
        return self.end - self.start

    @property
    def length(self) -> int | None:
        return None if self.open_ended else self.duration

    @property
    def fade(self) -> int:
        return min(CROSSFADE, self.duration // 4)

    @property
    def digest(self) -> int:
        return crc32(msgpack.encode(self))

    def is_same_song(self, other: "Status") -> bool:
        return (self.spotify_id, self.artist, self.title) == (other.spotify_id, other.artist, other.title)


class StatusEvent(Struct, frozen=True, gc=False):
    at: int
    status: Status | None
    after_gap: bool = False  # the bot was not watching just before, so a change may have happened at any time


class Play(Struct, frozen=True, gc=False):
    ref: int  # the same in every report of one play
    status: Status
    ended: int
    played: int
    skipped: bool | None


class CurrentPlay(Struct, frozen=True, array_like=True, gc=False):
    """One play in progress, through all its pauses and seeks."""

    ref: int
    status: Status
    skew: int  # how far the member's clock is behind ours
    seen: int  # when `status` first showed these timestamps
    reached: int  # the furthest position known
    stopped: tuple[int, int] | None = None  # when the status vanished, and at which position
    # Digests of the statuses before it, which a slower server may yet relay. 0.1.0 stored them whole.
    earlier: tuple[int | Status, ...] = ()

    @property
    def started(self) -> int:
        """By our clock, had the song played without a break."""
        return self.status.start + self.skew

    def position(self, at: int) -> int:
        return max(0, min(at - self.started, self.status.duration))


def skip_mark(length: int | None) -> int:
    """Moving to another song before this position is a skip."""
    return SKIP_MARK_MS if length is None else min(SKIP_MARK_MS, length // 2)


def advance(current: CurrentPlay | None, event: StatusEvent, now: int) -> tuple[CurrentPlay | None, Play | None]:
    """The player's next state, and the play to write or rewrite, if any. The event may have waited until `now`."""
    at, status = event.at, event.status
    if current is None:
        if status is None or (event.after_gap and status.end <= at):  # it ran out before recording began
            return None, None
        return CurrentPlay(status.start, status, _skew(status, event, usual=0), seen=at, reached=0), None
    if status and status.digest in current.earlier:
        return current, None
    if at < current.seen:
        if not _clock_was_set_back(current, status, now):
            return current, None  # another process has already handled later events
        current = _set_back(current, event)
    if status is None:
        return _vanish(current, current.seen if event.after_gap else at)
    if status == current.status and not current.stopped:
        return current, None

    skew = _skew(status, event, usual=current.skew)
    earlier = current.earlier if status == current.status else (*current.earlier, current.status.digest)[-REMEMBERED:]
    if _continues(current, status, at, position=at - skew - status.start):
        last_watched = current.seen if current.stopped or event.after_gap else at
        reached = max(current.reached, current.position(last_watched))
        return CurrentPlay(current.ref, status, skew, seen=at, reached=reached, earlier=earlier), None

    play = None
    if not current.stopped:
        if not event.after_gap and _lags_alike(current, status, at):
            skew = at - status.start
            current = replace(current, skew=skew)
        play = _move_on(current, status, event)
    return CurrentPlay(max(status.start, current.ref + 1), status, skew, seen=at, reached=0, earlier=earlier), play


def _clock_was_set_back(current: CurrentPlay, status: Status | None, now: int) -> bool:
    """Whether an event that seems older than `current` is newer: by the member's clock, or as `current` lies ahead."""
    return current.seen > now + JITTER or (status is not None and status.start > current.status.start)


def _set_back(current: CurrentPlay, event: StatusEvent) -> CurrentPlay:
    """The state with its times moved to our corrected clock."""
    skew = _skew(event.status or current.status, event, usual=0)
    shift = skew - current.skew
    stopped = current.stopped and (min(current.stopped[0] + shift, event.at), current.stopped[1])
    return replace(current, skew=skew, seen=min(current.seen + shift, event.at), stopped=stopped)


def _skew(status: Status, event: StatusEvent, usual: int) -> int:
    """The member's usual clock error, unless that would put the position outside the song."""
    lag = event.at - status.start
    if event.after_gap:  # the event itself may be late
        return min(usual, lag)
    for skew in (usual, 0):
        if -JITTER <= lag - skew <= status.duration + OVERDUE:
            return skew
    return lag


def _lags_alike(current: CurrentPlay, status: Status, at: int) -> bool:
    """Two songs in a row that first appear equally far in reveal a slow clock: both had just begun."""
    earlier_lag = current.seen - current.status.start
    return at - current.seen > 2 * JITTER and abs(at - status.start - earlier_lag) <= JITTER


def _continues(current: CurrentPlay, status: Status, at: int, position: int) -> bool:
    """Whether a status is a seek or a resume, and not another song or a repeat."""
    before = current.status
    if not status.is_same_song(before):
        return False
    if status == before:
        return True
    if not current.stopped:
        if before.open_ended:
            return position > status.fade or current.position(at) < SKIP_MARK_MS
        return status.start < before.end - status.fade
    stopped_at, stopped_position = current.stopped
    if abs(position - stopped_position) <= status.fade:
        return True
    heard_out = stopped_position >= before.duration - status.fade
    started_over = position <= status.fade or position < skip_mark(status.length) <= stopped_position
    return not heard_out and not started_over and at - stopped_at < SEEK_WHILE_PAUSED


def _vanish(current: CurrentPlay, at: int) -> tuple[CurrentPlay, Play | None]:
    if current.stopped:
        return current, None
    position = current.position(at)
    current = replace(current, reached=max(current.reached, position), stopped=(at, position))
    return current, _play(current, at, current.reached, moved=False)


def _move_on(current: CurrentPlay, status: Status, event: StatusEvent) -> Play | None:
    before = current.status
    if event.after_gap:
        # Only a song that starts just as this one was due to end shows that it was heard out.
        followed_on = -before.fade <= status.start - before.end <= JITTER
        next_began = max(before.start, status.start) + current.skew
        return _play(current, min(next_began, event.at if followed_on else current.seen), current.reached, moved=False)
    # Both starts are by the member's clock, so however wrong that is, the song played at least this long.
    return _play(current, event.at, max(current.reached, status.start - before.start), moved=True)


def _play(current: CurrentPlay, at: int, reached: int, *, moved: bool) -> Play | None:
    status = current.status
    played = min(max(reached, current.position(at)), status.duration)
    if not status.artist or (status.open_ended and played == status.duration):  # too long for a song
        return None
    early = played < skip_mark(status.length)
    skipped = None if early and not moved else early
    return Play(current.ref, status, min(at, status.end + current.skew), played, skipped)
