"""What a file holds once it has been read and checked, whatever its format."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Self

import polars as pl

from bot.catalog.sql.songs import descriptions
from bot.history.files.preferences import ExportedPreferences
from bot.history.sources import Source
from bot.history.sql.plays import LONGEST_PLAY_MS, SKIP_MARK_MS
from bot.integrations import spotify_links

MAX_ROWS = 3_000_000
MAX_NAME_LENGTH = 1_000
FIRST_PLAY_MS = 946_684_800_000  # 2000. Services write 1970 for a time that they have lost.
PLACEHOLDERS = ["unknown artist", "[unknown]", "[unknown artist]", "<unknown>"]


class UnreadableFile(Exception):
    """Why a file cannot be imported, worded to follow its name and a colon."""


@dataclass(frozen=True)
class Contents:
    """Rows that describe songs, and an account of the file's other rows.

    Plays also have ended_ms, played_ms and skipped. Songs may have a playlist (a number) with its playlist_name, and
    any column of `bot.catalog.sql.facts.FACTS`. Artists have only artist and genres.
    """

    source: Source
    rows: pl.DataFrame
    left_out: Counter[str] = field(default_factory=Counter)
    duplicates: int = 0
    guessed: bool = False  # a bare table or list, which in an archive may well be something else
    choices: tuple[ExportedPreferences, ...] = ()
    code_page: str | None = None  # of text that was not Unicode, which can only be guessed

    @property
    def holds_plays(self) -> bool:
        return "ended_ms" in self.rows.columns

    @property
    def holds_artists(self) -> bool:
        return "title" not in self.rows.columns

    @property
    def read(self) -> int:
        return self.rows.height + self.duplicates + self.left_out.total()

    def leave_out(self, reason: str, condition: pl.Expr) -> Self:
        kept = self.rows.filter(~condition.fill_null(False))
        return replace(self, rows=kept, left_out=self.left_out + Counter({reason: self.rows.height - kept.height}))

    def without_repeats(self, kept: pl.DataFrame) -> Self:
        return replace(self, rows=kept, duplicates=self.duplicates + self.rows.height - kept.height)

    def with_columns(self, *columns: pl.Expr, **named: Any) -> Self:
        return replace(self, rows=self.rows.with_columns(*columns, **named))


def checked_songs(contents: Contents) -> Contents:
    """Only the rows that name a song, with their names tidied."""
    named = contents.with_columns(*descriptions(contents.rows)).with_columns(tidy(pl.col("artist", "title", "album")))
    too_long = pl.any_horizontal(pl.col("artist", "title", "album").str.len_chars() > MAX_NAME_LENGTH)
    return (
        named.leave_out("no title", pl.col("title") == "")
        .leave_out("no artist", (pl.col("artist") == "") | pl.col("artist").str.to_lowercase().is_in(PLACEHOLDERS))
        .leave_out("name too long", too_long)
        .with_columns(
            pl.when(pl.col("duration_ms") <= LONGEST_PLAY_MS).then("duration_ms"),
            pl.col("spotify_id").str.extract(spotify_links.TRACK),
        )
    )


def checked_plays(contents: Contents) -> Contents:
    """Only the rows that name a song and a possible time, oldest first."""
    absent = {"played_ms": pl.lit(None, pl.Int64), "skipped": pl.lit(None, pl.Boolean)}
    contents = contents.with_columns(**{name: absent[name] for name in absent if name not in contents.rows.columns})
    contents = (
        checked_songs(contents)
        .leave_out("no time", pl.col("ended_ms").is_null())
        .leave_out("impossible time", pl.col("ended_ms") < FIRST_PLAY_MS)
        .leave_out("impossible time", ~pl.col("played_ms").is_between(0, LONGEST_PLAY_MS))
    )
    return replace(contents, rows=contents.rows.sort("ended_ms", maintain_order=True))


def tidy(text: pl.Expr) -> pl.Expr:
    """On one line, with single spaces and no control characters."""
    return text.fill_null("").str.replace_all(r"[\s\p{Cc}]{2,}|[\s\p{Cc}--[ ]]", " ").str.strip_chars()


def left_early(length_ms: pl.Expr) -> pl.Expr:
    """Whether a play ended before the mark at which moving on stops being a skip."""
    return pl.col("played_ms") < pl.min_horizontal(SKIP_MARK_MS, length_ms // 2)


def limit_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise UnreadableFile(f"it has over {MAX_ROWS:,} rows, which is the limit. Split it into smaller files.")
