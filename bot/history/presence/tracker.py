"""A pure state machine from sightings of one member's Spotify status to plays. All times are in milliseconds."""

from msgspec import Struct
from msgspec.structs import replace

from bot.history.sql.plays import SKIP_MARK_MS

CROSSFADE = 15_000  # Spotify overlaps songs by up to 12 s
JITTER = 2_000
OVERDUE = 30_000  # a status up to this far past its end is late, and no sign of a slow clock
SEEK_WHILE_PAUSED = 30 * 60_000  # after a longer pause, another position means another listen
REMEMBERED = 4


class Status(Struct, frozen=True, array_like=True):
    """A status as Discord relays it. `start` and `end` are by the member's own clock, which may be wrong."""

    spotify_id: str | None
    artist: str  # empty for a local file
    title: str
    album: str
    start: int
    end: int

    @property
    def duration(self) -> int:
        return self.end - self.start

    @property
    def fade(self) -> int:
        return min(CROSSFADE, self.duration // 4)

    def is_same_song(self, other: "Status") -> bool:
        return (self.spotify_id, self.artist, self.title) == (other.spotify_id, other.artist, other.title)


class StatusEvent(Struct, frozen=True):
    at: int
    track: Status | None
    after_gap: bool = False  # the bot was not watching just before, so a change may have happened at any time


class Play(Struct, frozen=True):
    ref: int  # the same in every report of one listen
    track: Status
    ended: int
    played: int
    skipped: bool | None


class CurrentPlay(Struct, frozen=True, array_like=True):
    """One play in progress, through all its pauses and seeks."""

    ref: int
    track: Status
    skew: int  # how far the member's clock is behind ours
    seen: int  # when `track` first showed these timestamps
    reached: int  # the furthest position known
    stopped: tuple[int, int] | None = None  # when the status vanished, and at which position
    left: tuple[Status, ...] = ()  # earlier statuses, which a slower server may yet relay

    def position(self, at: int) -> int:
        return max(0, min(at - self.skew - self.track.start, self.track.duration))


def advance(listen: CurrentPlay | None, sighting: StatusEvent) -> tuple[CurrentPlay | None, Play | None]:
    """The member's next state, and the play to write or rewrite, if any."""
    at, track = sighting.at, sighting.track
    if listen is None:
        if track is None or (sighting.after_gap and track.end <= at):  # it ran out before recording began
            return None, None
        return _begin(track, at, _skew(track, sighting, usual=0), ref=track.start), None
    if at < listen.seen or track in listen.left:
        return listen, None
    if track is None:
        return _vanish(listen, listen.seen if sighting.after_gap else at)
    if track == listen.track and not listen.stopped:
        return listen, None

    skew = _skew(track, sighting, usual=listen.skew)
    left = listen.left if track == listen.track else (*listen.left, listen.track)[-REMEMBERED:]
    if _continues(listen, track, at, position=at - skew - track.start):
        last_watched = listen.seen if listen.stopped or sighting.after_gap else at
        reached = max(listen.reached, listen.position(last_watched))
        return replace(listen, track=track, skew=skew, seen=at, reached=reached, stopped=None, left=left), None

    play = None
    if not listen.stopped:
        if not sighting.after_gap and _lags_alike(listen, track, at):
            skew = at - track.start
            listen = replace(listen, skew=skew)
        play = _move_on(listen, track, sighting)
    return _begin(track, at, skew, ref=max(track.start, listen.ref + 1), left=left), play


def _begin(track: Status, at: int, skew: int, ref: int, left: tuple[Status, ...] = ()) -> CurrentPlay:
    return CurrentPlay(ref, track, skew, seen=at, reached=0, left=left)


def _skew(track: Status, sighting: StatusEvent, usual: int) -> int:
    """The member's usual clock error, unless that would put the position outside the song."""
    lag = sighting.at - track.start
    if sighting.after_gap:  # the event itself may be late
        return min(usual, lag)
    for skew in (usual, 0):
        if -JITTER <= lag - skew <= track.duration + OVERDUE:
            return skew
    return lag


def _lags_alike(listen: CurrentPlay, track: Status, at: int) -> bool:
    """Two songs in a row that first appear equally far in reveal a slow clock: both had just begun."""
    earlier_lag = listen.seen - listen.track.start
    return at - listen.seen > 2 * JITTER and abs(at - track.start - earlier_lag) <= JITTER


def _continues(listen: CurrentPlay, track: Status, at: int, position: int) -> bool:
    """Whether a status is a seek or a resume, and not another song or a repeat."""
    if not track.is_same_song(listen.track):
        return False
    if track == listen.track:
        return True
    if not listen.stopped:
        return track.start < listen.track.end - track.fade
    stopped_at, stopped_position = listen.stopped
    if abs(position - stopped_position) <= track.fade:
        return True
    return position > track.fade and at - stopped_at < SEEK_WHILE_PAUSED


def _vanish(listen: CurrentPlay, at: int) -> tuple[CurrentPlay, Play | None]:
    if listen.stopped:
        return listen, None
    position = listen.position(at)
    listen = replace(listen, reached=max(listen.reached, position), stopped=(at, position))
    return listen, _play(listen, at, moved=False)


def _move_on(listen: CurrentPlay, track: Status, sighting: StatusEvent) -> Play | None:
    if sighting.after_gap:
        # Only a song that starts just as this one was due to end shows that it was heard out.
        followed_on = -listen.track.fade <= track.start - listen.track.end <= JITTER
        next_began = max(listen.track.start, track.start) + listen.skew
        return _play(listen, min(next_began, sighting.at if followed_on else listen.seen), moved=False)
    # Both starts are by the member's clock, so however wrong that is, the song played at least this long.
    at_least = track.start - listen.track.start
    return _play(replace(listen, reached=max(listen.reached, at_least)), sighting.at, moved=True)


def _play(listen: CurrentPlay, at: int, *, moved: bool) -> Play | None:
    track = listen.track
    if not track.artist:
        return None
    played = min(max(listen.reached, listen.position(at)), track.duration)
    early = played < min(SKIP_MARK_MS, track.duration // 2)
    skipped = None if early and not moved else early
    return Play(listen.ref, track, min(at, track.end + listen.skew), played, skipped)
