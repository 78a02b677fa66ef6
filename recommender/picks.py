"""What a query returns."""

from enum import StrEnum
from typing import NamedTuple


class Why(StrEnum):
    """The kinds of evidence. Each names the fields of `Reason` that it fills. To keep a song is not to skip it."""

    AFTER = "after"
    """The member has kept it within five plays and an hour after `song`, `count` times."""
    TOGETHER = "together"
    """It shares `count` sessions or playlists with `song`: the member's, the audience's or public ones."""
    FAVOURITE = "favourite"
    """The member has kept it `count` times, of which `this_week` in the last seven days. See `highlight`."""
    HOUR = "hour"
    """The member has kept it `count` times at about this time of day, of `figure` in all."""
    ARTIST = "artist"
    """It is by `artist`, of whom the member has kept, or the given playlist holds, `count` other songs."""
    LISTENERS = "listeners"
    """`members`, `count` in all, keep it. They are in the audience, and closest to the member in taste first."""
    SIMILAR = "similar"
    """It resembles `song`: by `artist` or `genre` if one is set, otherwise by sound or an outside service."""
    LIKED = "liked"
    """The member liked `song`, which is this song, is by the same artist, or often co-occurs with it."""
    POPULAR = "popular"
    """There is no personal evidence. `count` members of the audience have kept it, which may be none."""

    # Only `Recommender.answer` gives the kinds below.
    RELATED = "related"
    """Its artist is related to `artist`, and to `count` of the member's or the given artists in all."""
    PLAYLISTS = "playlists"
    """It is on `count` public playlists: those that feature `artist`, or those with titles such as `playlist`."""
    INDIRECT = "indirect"
    """It resembles `count` songs that go with `song` or `artist`, are on playlists like `playlist`, or have `genre`."""
    GENRE = "genre"
    """It is a well-known song of `genre`."""
    TOP_SONG = "top song"
    """It is by `artist`, whom the request names."""
    SAVED = "saved"
    """It is on the member's playlist titled `playlist`; or they saved `song`, which is this or by the same artist."""
    MATCHES = "matches"
    """It meets the request's conditions, such as `genre`, or it stays from an earlier mix."""


KINDS = list(Why)[: list(Why).index(Why.RELATED)]
"""The kinds of evidence that the rankers' features stand for."""


class Highlight(StrEnum):
    """What is notable about a favourite. Each says what `Reason.figure` is, where it uses that."""

    LAPSED = "lapsed"
    """The member last played or skipped it that many days ago."""
    RECENT_FIND = "recent find"
    """They first kept it only that many days ago."""
    TOP = "top"
    """It is among that many songs that they have kept most."""
    BEST_OF_ARTIST = "best of artist"
    """They have kept it more than any other of that many songs by its artist."""
    NEVER_SKIPPED = "never skipped"
    SURGING = "surging"
    """A third or more of its plays came this week, though it is no recent find."""
    LASTING = "lasting"
    """They first kept it that many days ago, and still play it."""
    SELDOM_OF_ARTIST = "seldom of artist"
    """They have kept it only a few times, among that many plays of its artist."""
    FIRST_PLAYED = "first played"
    """Nothing else is notable. They first kept it that many days ago."""


class Reason(NamedTuple):
    """The evidence for a pick, which the caller puts into words."""

    kind: Why
    song: int | None = None
    count: int = 0  # type: ignore[assignment]  # hides tuple.count, which nobody needs here
    artist: str | None = None
    genre: str | None = None
    members: tuple[int, ...] = ()
    this_week: int = 0
    playlist: str | None = None
    highlight: Highlight | None = None
    figure: int = 0


class Pick(NamedTuple):
    """One suggested song. Scores compare only within one list, whose order the variety rules may change."""

    song: int
    score: float
    reason: Reason
    new: bool = False
    """The member (or everyone in the group) has never played it. False for a playlist's continuation."""
    suits: tuple[int, ...] = ()
    """In a group mix, whom the song is for, best suited first."""
