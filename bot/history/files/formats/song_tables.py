"""Tables of songs or artists: Exportify, TuneMyMusic, audio-feature data sets, and home-made ones."""

from dataclasses import replace

import polars as pl

from bot.catalog.columns import FACTS, RANGES, possible
from bot.history.files import values
from bot.history.files.contents import Contents, checked_songs, tidy
from bot.history.files.formats import labels
from bot.history.files.limits import MAX_NAME_LENGTH
from bot.history.sources import Source

SHARES = [name for name in FACTS if name != "genres" and name not in RANGES]
MOST_GENRES = 30


def songs(table: Contents, name: str) -> Contents:
    """A table of features is a catalog, which a member's import reads as one playlist. Any other is a playlist."""
    rows, has = table.rows, set(table.rows.columns)
    exported = bool(has & {"artist_uris", "label", "playlist_name", "video_id", "artist_1"})
    is_catalog = not exported and "playlist" not in has and bool(has & FACTS.keys())
    if "position" in has:
        rows = rows.sort(values.large_numbers(pl.col("position")), maintain_order=True, nulls_last=True)
    if {"type", "playlist_name"} <= has:
        rows = _with_video_artists(rows)
    numbers = (values.whole_numbers(pl.col(name)).alias(name) for name in has & {"track_number"})
    rows = rows.with_row_index("row").with_columns(*_facts(has), *_playlists(has, name), *numbers, artist=_credit(rows))

    if "cover" in has:
        rows = rows.with_columns(
            cover="spotify:" + pl.col("cover").str.extract(r"^https://i\.scdn\.co/image/(\w{1,64})$")
        )

    source = Source.CATALOG if is_catalog else Source.PLAYLISTS
    contents = replace(table, source=source, rows=rows, guessed=not exported)
    if "spotify_id" in has:
        contents = contents.leave_out("podcast", pl.col("spotify_id").str.starts_with("spotify:episode:"))
    if {"type", "playlist_name"} <= has:  # TuneMyMusic lists saved albums and followed artists among the songs
        contents = contents.leave_out("not a song", pl.col("type").str.to_lowercase().is_in(["album", "artist"]))
    return checked_songs(contents.with_columns(*possible(contents.rows)))


def artists(table: Contents) -> Contents:
    rows = table.rows.select(tidy(pl.col("artist")), _genres())
    contents = replace(table, source=Source.CATALOG, rows=rows, guessed=True)
    return (
        contents.leave_out("no artist", pl.col("artist") == "")
        .leave_out("name too long", pl.col("artist").str.len_chars() > MAX_NAME_LENGTH)
        .leave_out("no genres", pl.col("genres").is_null())
    )


def _playlists(has: set[str], file_name: str) -> list[pl.Expr]:
    given = [pl.col(column) for column in ("playlist", "playlist_name") if column in has]
    if not given:
        return [pl.lit(0, pl.Int64).alias("playlist"), pl.lit(file_name).alias("playlist_name")]
    number = pl.col("row").min().over(given[0])
    return [number.alias("playlist"), given[-1].fill_null(file_name).alias("playlist_name")]


def _with_video_artists(rows: pl.DataFrame) -> pl.DataFrame:
    """For a video, TuneMyMusic gives no artist, and the video's name as the title: "Ivo · Rua - Ebb"."""
    names = pl.col("title").str.extract_groups(rf"^(?<artist>.+?){labels.DASH.pattern}(?<title>.+)$")
    artist, title = names.struct["artist"], names.struct["title"].str.replace_all(labels.VIDEO_NOTE.pattern, "")
    named = pl.col("artist").is_null() & ~title.str.contains(labels.VERSION_NOTE.pattern)
    return rows.with_columns(
        artist=pl.when(named).then(artist.str.replace_all(" · ", "; ")).otherwise("artist"),
        title=pl.when(named).then(title).otherwise("title"),
    )


def _credit(rows: pl.DataFrame) -> pl.Expr:
    """The artists, joined by semicolons. A comma may be part of a name, so only some layouts are cut at one."""
    credit = pl.col("artist")
    if "artist_1" in rows.columns:
        return pl.concat_str(pl.col(r"^artist_\d$"), separator="; ", ignore_nulls=True)
    if "artist_uris" in rows.columns:  # Exportify escapes a name's own commas, and its older versions did not
        names = credit.str.extract_all(r"(?:\\,|[^,])+").list.eval(pl.element().str.strip_chars())
        as_many = names.list.len() == pl.col("artist_uris").str.count_matches(",") + 1
        return pl.when(as_many).then(names.list.join("; ")).otherwise(credit).str.replace_all(r"\\,", ",")
    if "label" in rows.columns and not rows["artist"].str.contains(";").any():  # older exportify.net
        return (
            credit.str.replace_all(r"(\d),(\d{3}\b)", "$1\0$2")
            .str.replace_all(r",(\S)", "; $1")
            .str.replace_all("\0", ",")
        )
    quoted = credit.str.extract_all(r"""'(?:\\.|[^'\\])+'|"[^"]+\"""")
    python_list = quoted.list.eval(pl.element().str.slice(1).str.head(-1).str.replace_all(r"\\'", "'")).list.join("; ")
    return pl.when(credit.str.contains(r"""^\[['"].*['"]\]$""")).then(python_list).otherwise(credit)


def _facts(has: set[str]) -> list[pl.Expr]:
    facts = {name: values.numbers(pl.col(name)) for name in ("loudness", "tempo")}
    for name in SHARES:
        share = values.numbers(pl.col(name))
        # One stray value must not rescale a column, and many songs have an instrumentalness or popularity of 0.
        in_percent = share.filter(share > 0).median() >= 1
        facts[name] = share / pl.when(in_percent).then(100).otherwise(1)
    facts["year"] = values.years(pl.col("year"))
    facts["genres"] = _genres()
    facts["duration_ms"] = values.whole_numbers(pl.col("duration_ms"))
    given = [fact.alias(name) for name, fact in facts.items() if name in has]
    return [*given, _duration()] if "duration" in has and "duration_ms" not in has else given


def _duration() -> pl.Expr:
    """A length without a unit: 3:45, or a number whose usual size tells minutes, seconds or milliseconds."""
    clock = pl.col("duration").str.extract_groups(r"^(\d+):(\d\d)(?::00)?$")
    number = values.large_numbers(pl.col("duration"))
    unit = pl.when(number.median() < 15).then(60_000).when(number.median() < 5_000).then(1_000).otherwise(1)
    typed = (values.numbers(clock.struct[0]) * 60 + values.numbers(clock.struct[1])) * 1_000
    return pl.coalesce(typed, number * unit).round().cast(pl.Int64, strict=False).alias("duration_ms")


def _genres() -> pl.Expr:
    text = tidy(pl.col("genres")).str.to_lowercase().str.replace_all(r"[;|]", ",").str.split(",")
    genre = pl.element().str.strip_chars(" []'\"")
    named = text.list.eval(genre.filter(~genre.is_in(values.MISSING)).str.head(100)).list.head(MOST_GENRES)
    return pl.when(named.list.len() > 0).then(named).alias("genres")
