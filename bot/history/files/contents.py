"""What a file holds once it has been read and checked, whatever its format."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from bot.catalog.columns import descriptions
from bot.history.files.limits import MAX_NAME_LENGTH, UnreadableFile
from bot.history.sources import LONGEST_PLAY_MS, SKIP_MARK_MS, Source
from bot.integrations import spotify_links

if TYPE_CHECKING:
    from bot.history.files.preferences import ExportedPreferences

FIRST_PLAY_MS = 946_684_800_000  # 2000. Services write 1970 for a time that they have lost.
# What players and taggers write where a file has no artist tag.
NO_ARTIST = (
    r"(?i)^(?:[\[<(](?:unknown|untagged|no artist|none|null)[\]>)]|[\[<(]?(?:unknown artist|unbekannter interpret"
    r"|unbekannter künstler|artiste inconnu|(?:artista|intérprete) (?:desconocido|desconhecido|sconosciuto)"
    r"|onbekende artiest|okänd artist|nieznany wykonawca|неизвестный исполнитель|不明なアーティスト|未知艺术家)"
    r"[\]>)]?|-+|n/a|#n/a|#name\?|#value!|)$"
)
GAP = r"[ ]*(?:(?:\x1b\[[\d;]*m|[\s\p{Cc}--[ ]])[ ]*)+| {2,}"
TOPIC = r" - Topic$"  # YouTube's channel of an artist's recordings, which scrobblers pass on as the artist


@dataclass(frozen=True)
class Contents:
    """Rows that describe songs, and an account of the file's other rows.

    Plays also have ended_ms, played_ms and skipped. Songs may have a playlist (a number) with its playlist_name, and
    any column of `bot.catalog.columns.FACTS`. Artists have only artist and genres.
    """

    source: Source
    rows: pl.DataFrame
    left_out: Counter[str] = field(default_factory=Counter)
    duplicates: int = 0
    guessed: bool = False  # a bare table or list, which in an archive may well be something else
    choices: tuple["ExportedPreferences", ...] = ()
    code_page: str | None = None  # of text that was not Unicode, which can only be guessed
    notes: tuple[str, ...] = ()  # sentences for the member about how the file was read

    @property
    def holds_plays(self) -> bool:
        return "ended_ms" in self.rows.columns

    @property
    def holds_artists(self) -> bool:
        return "title" not in self.rows.columns

    @property
    def read(self) -> int:
        return self.rows.height + self.duplicates + self.left_out.total()

    @property
    def repeats(self) -> int:
        """How many of the file's rows say the same as another of its rows."""
        same = [name for name in ("playlist", "artist", "title", "ended_ms", "played_ms") if name in self.rows.columns]
        return self.duplicates + self.rows.height - self.rows.select(same).hash_rows().n_unique()

    def leave_out(self, reason: str, condition: pl.Expr) -> Self:
        kept = self.rows.filter(~condition.fill_null(False))
        return replace(self, rows=kept, left_out=self.left_out + Counter({reason: self.rows.height - kept.height}))

    def without_damaged(self, reason: str = "damaged") -> Self:
        """Leave out the rows whose `fault` column says what is wrong with them. If most have one, refuse the file."""
        faults, sound = self.rows["fault"].drop_nulls(), self.leave_out(reason, pl.col("fault").is_not_null())
        if len(faults) > sound.rows.height:
            raise UnreadableFile(faults[0])
        notes = (f"Left out: {faults[0]}",) if len(faults) else ()
        return replace(sound, rows=sound.rows.drop("fault"), notes=self.notes + notes)

    def without_repeats(self, kept: pl.DataFrame) -> Self:
        return replace(self, rows=kept, duplicates=self.duplicates + self.rows.height - kept.height)

    def with_columns(self, *columns: pl.Expr | pl.Series, **named: Any) -> Self:
        return replace(self, rows=self.rows.with_columns(*columns, **named))

    def with_defaults(self, **dtypes: Any) -> Self:
        """With each of these columns that is absent, as nulls."""
        absent = (pl.lit(None, dtype).alias(name) for name, dtype in dtypes.items() if name not in self.rows.columns)
        return self.with_columns(*absent)

    def select(self, *names: str) -> Self:
        """With only those of these columns that it has."""
        return replace(self, rows=self.rows.select(name for name in names if name in self.rows.columns))


def checked_songs(contents: Contents) -> Contents:
    """Only the rows that name a song, with their names tidied."""
    names = pl.col("artist", "title", "album")
    too_long = pl.any_horizontal(names.str.len_chars() > MAX_NAME_LENGTH)
    named = contents.with_columns(*descriptions(contents.rows)).leave_out("name too long", too_long)
    tidied = for_distinct(
        named.rows.select(names, "spotify_id"),
        tidy(pl.col("artist")).str.replace(TOPIC, ""),
        tidy(pl.col("title", "album")),
        pl.col("spotify_id").str.extract(spotify_links.TRACK),
    )
    return (
        named.with_columns(*tidied, pl.when(pl.col("duration_ms") <= LONGEST_PLAY_MS).then("duration_ms"))
        .leave_out("no title", pl.col("title") == "")
        .leave_out("no artist", pl.col("artist").str.contains(NO_ARTIST))
    )


def for_distinct(rows: pl.DataFrame, *columns: pl.Expr) -> pl.DataFrame:
    """`rows.select(columns)`, worked out once for each distinct row. A history names most songs many times."""
    hashes = rows.hash_rows().alias("hash").to_frame()
    distinct = rows.hstack(hashes).filter(pl.col("hash").is_first_distinct()).select("hash", *columns)
    return hashes.join(distinct, on="hash", maintain_order="left").drop("hash")


def preceding(rows: pl.DataFrame, *alike: str) -> pl.DataFrame:
    """For each row, the last earlier one with the same values in `alike`, or nulls. Quicker than `shift().over()`."""
    row, group = pl.col("row"), pl.col("group")
    grouped = pl.DataFrame({"group": rows.select(alike).hash_rows()}).with_row_index("row")
    linked = grouped.sort(group, maintain_order=True).select(
        row, last=pl.when(group == group.shift()).then(row.shift())
    )
    return rows.select(pl.all().gather(linked.sort(row)["last"]))


def checked_plays(contents: Contents) -> Contents:
    """Only the rows that name a song and a possible time, oldest first."""
    contents = (
        checked_songs(contents.with_defaults(played_ms=pl.Int64, skipped=pl.Boolean))
        .leave_out("no time", pl.col("ended_ms").is_null())
        .leave_out("impossible time", pl.col("ended_ms") < FIRST_PLAY_MS)
        .leave_out("impossible time", ~pl.col("played_ms").is_between(0, LONGEST_PLAY_MS))
    )
    return replace(contents, rows=contents.rows.sort("ended_ms", maintain_order=True))


def tidy(text: pl.Expr) -> pl.Expr:
    """On one line, with single spaces and no control characters or terminal colours."""
    return text.fill_null("").str.replace_all(GAP, " ").str.strip_chars()


def left_early(length_ms: pl.Expr) -> pl.Expr:
    """Whether a play ended before the mark at which moving on stops being a skip."""
    return pl.col("played_ms") < pl.min_horizontal(SKIP_MARK_MS, length_ms // 2)
