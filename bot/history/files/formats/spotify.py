"""Spotify's two histories: the extended one, and the last year's in the account data."""

from dataclasses import replace

import msgspec
import polars as pl

from bot.clock import MINUTE_MS
from bot.history.files import documents, values
from bot.history.files.contents import FIRST_PLAY_MS, Contents, checked_plays, left_early, preceding, tidy
from bot.history.files.documents import Document, Whole
from bot.history.sources import Source

ECHO_MS = 60_000
UPLOADED_LATE_MS = 20_000
UPLOADED_LATE = pl.col("logged_ms") != pl.col("ended_ms")
MOVED_WITHIN_MS = 5 * 60_000  # generous, because a pause in the next song makes its start look later
PODCAST_FROM_MS = 30 * 60_000
PAUSES_MS = (20_000, 24 * 3_600_000)
LEADS_ON = ["trackdone", "fwdbtn", "backbtn", "endplay"]
MAYBE_MOVED = ["endplay", "backbtn", "clickrow", "clickside", "playbtn", "popup", "uriopen"]
SHARED = {"time": pl.String, "played_ms": pl.Int64, "artist": pl.String, "title": pl.String, "episode": pl.String}
EXTENDED = {
    **SHARED,
    **dict.fromkeys(["album", "spotify_id", "audiobook", "reason"], pl.String),
    **dict.fromkeys(["private", "offline"], pl.Boolean),
    "offline_start": pl.Int64,
}
STORED: tuple[str, ...] = ("artist", "title", "album", "spotify_id", "duration_ms", "played_ms", "skipped")
STORED += ("started_ms", "ended_ms", "logged_ms")


class Stream(msgspec.Struct, gc=False):
    time: str | None = msgspec.field(name="ts")
    played_ms: Whole | None = msgspec.field(name="ms_played")
    artist: str | None = msgspec.field(name="master_metadata_album_artist_name", default=None)
    title: str | None = msgspec.field(name="master_metadata_track_name", default=None)
    album: str | None = msgspec.field(name="master_metadata_album_album_name", default=None)
    spotify_id: str | None = msgspec.field(name="spotify_track_uri", default=None)
    episode: str | None = msgspec.field(name="episode_name", default=None)
    audiobook: str | None = msgspec.field(name="audiobook_title", default=None)
    reason: str | None = msgspec.field(name="reason_end", default=None)
    private: bool | None = msgspec.field(name="incognito_mode", default=None)
    offline: bool | None = None
    offline_start: Whole | None = msgspec.field(name="offline_timestamp", default=None)


class ShortStream(msgspec.Struct, gc=False):
    time: str | None = msgspec.field(name="endTime")
    played_ms: Whole | None = msgspec.field(name="msPlayed")
    artist: str | None = msgspec.field(name="artistName", default=None)
    title: str | None = msgspec.field(name="trackName", default=None)
    episode: str | None = msgspec.field(name="episodeName", default=None)


def extended(document: Document, name: str) -> Contents:
    """One file of an extended history, for `finish_extended`."""
    contents = _when_played(documents.records(Source.SPOTIFY_EXTENDED, document.entries(), Stream, EXTENDED))
    # Nothing but its name tells the file of videos apart.
    return contents.leave_out("video", pl.repeat("streaming_history_video" in name.lower(), pl.len()))


def extended_table(table: Contents) -> Contents:
    """An extended history that was made into a table, where a spreadsheet may have cut its times to the minute."""
    table = table.with_defaults(**dict.fromkeys(EXTENDED, pl.String)).select(*EXTENDED)
    flags = values.flags(pl.col("private", "offline"))
    start = pl.when(~pl.col("offline_start").str.contains(values.ROUNDED)).then("offline_start")
    numbers = {"played_ms": values.whole_numbers(pl.col("played_ms")), "offline_start": values.whole_numbers(start)}
    return finish_extended(_when_played(table.with_columns(flags, **numbers)))


def finish_extended(contents: Contents) -> Contents:
    """Takes all the files together, because the row after a play may be in any of them."""
    in_order = contents.without_repeats(contents.rows.sort("ended_ms", maintain_order=True))
    next_start = (pl.col("ended_ms") - pl.col("played_ms")).shift(-1)
    followed = next_start - pl.col("ended_ms") <= MOVED_WITHIN_MS
    by_another = pl.col("title").ne_missing(pl.col("title").shift(-1))
    times = pl.col("ended_ms", "played_ms")
    logged_again = ~by_another & pl.all_horizontal(times.diff(-1).eq_missing(0))
    # What follows a row that was logged twice is what follows its last copy.
    led_on = pl.when(~logged_again).then((followed & by_another).fill_null(False)).backward_fill()
    moved = (pl.col("reason") == "fwdbtn") | (pl.col("reason").is_in(MAYBE_MOVED) & led_on)
    songs = _only_songs(in_order.with_columns(moved=moved, started_ms=_start_before_pause()))
    songs = songs.leave_out("private session", pl.col("private"))
    songs = checked_plays(songs.leave_out("audiobook", pl.col("audiobook").is_not_null()))

    songs = songs.with_columns(song=pl.struct("artist", "title").hash())
    ran_out = pl.col("reason").eq_missing("trackdone")
    songs = songs.with_columns(length=_length(ran_out))
    skipped = pl.when(ran_out | ~left_early(pl.col("length"))).then(False).when("moved").then(True)
    songs = songs.with_columns(skipped=skipped, logged_ms=pl.when(UPLOADED_LATE).then("logged_ms"))
    # Spotify logs some plays twice, closer together than they could have been played.
    twin = preceding(songs.rows.select("song", "played_ms", "ended_ms"), "song", "played_ms")
    echo = pl.col("ended_ms") - twin["ended_ms"] < pl.min_horizontal("played_ms", ECHO_MS)
    return songs.without_repeats(songs.rows.filter(~echo.fill_null(False))).select(*STORED)


def account(document: Document) -> Contents:
    contents = _only_songs(
        values.timed(documents.records(Source.SPOTIFY_ACCOUNT, document.entries(), ShortStream, SHARED))
    )
    # Older files mix podcasts in unmarked.
    contents = checked_plays(contents).leave_out("probably a podcast", pl.col("played_ms") > PODCAST_FROM_MS)
    return contents.with_columns(skipped=left_early(pl.lit(None, pl.Int64)))


def account_beside_extended(year: Contents, extended: Contents) -> Contents:
    """The last year's history without the rows that the extended one shows to be private, or late uploads."""

    def listed(condition: pl.Expr) -> pl.Expr:
        minute = pl.col("logged_ms") // MINUTE_MS
        rows = extended.rows.filter(condition).select(tidy(pl.col("title")), minute=pl.concat_list(minute, minute + 1))
        known = rows.explode("minute").select(pl.format("{} {}", "minute", "title")).to_series()
        return pl.format("{} {}", pl.col("ended_ms") // MINUTE_MS, "title").is_in(known.implode())

    year = year.leave_out("private session", listed(pl.col("private")))
    return year.without_repeats(year.rows.filter(~listed(UPLOADED_LATE)))


def _when_played(contents: Contents) -> Contents:
    """With `logged_ms`, the row's own time, and `ended_ms`, which is earlier for a play that was made offline.

    Such a play is logged when the device is next online. Its start is given in seconds or milliseconds, and is
    sometimes 0, 1 or later than the row's time.
    """
    given, logged = pl.col("offline_start"), pl.col("ended_ms")
    start = pl.when(given < 10**11).then(given.clip(0) * 1000).otherwise(given)
    end = start + pl.col("played_ms")
    late = pl.col("offline") & (start >= FIRST_PLAY_MS) & (logged - end > UPLOADED_LATE_MS)
    timed = values.timed(contents).with_columns(
        logged_ms=logged, ended_ms=pl.when(late).then(end // 1000 * 1000).otherwise(logged)
    )
    return replace(timed, rows=timed.rows.drop("offline", "offline_start"))


def _only_songs(contents: Contents) -> Contents:
    return contents.leave_out("podcast", pl.col("episode").is_not_null() & pl.col("title").is_null())


def _start_before_pause() -> pl.Expr:
    """A song that followed straight on began when the last one ended. Any time unaccounted for since was a pause."""
    last_end = pl.col("ended_ms").shift()
    pause = pl.col("ended_ms") - pl.col("played_ms") - last_end
    return pl.when(pl.col("reason").shift().is_in(LEADS_ON) & pause.is_between(*PAUSES_MS)).then(last_end)


def _length(ran_out: pl.Expr) -> pl.Expr:
    """The file gives no lengths. A song's longest full play is one, if another agrees: seeking shortens a play."""
    full = pl.when(ran_out).then("played_ms")
    return pl.when((full.max() - full <= 2_000).sum() >= 2).then(full.max()).over("song")
