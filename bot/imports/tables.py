"""CSV and Parquet files as frames of text, with their columns named by meaning."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import clevercsv
import polars as pl

from bot.imports.contents import Unreadable, limit_rows
from bot.imports.parts import Part
from bot.store.tables.music import AUDIO_FEATURES

SEPARATORS = [",", ";", "\t", "|"]
HEADER_WITHIN = 30  # rows
SAMPLE_LENGTH = 30_000
ROWS_AT_ONCE = 20_000

# Headers in lower case, letters and digits only. Where a file has several for one meaning, the earliest wins.
HEADERS = {
    "artist": "artistname artist trackartist artistnames artists artistsname containerartistname performer band",
    "title": "trackname songname contentname tracktitle songtitle title track song name",
    "album": "albumname trackalbumname album albumtitle releasename",
    "spotify_id": "trackuri spotifyid spotifyuri spotifytrackuri spotifytrackid trackid spotifyurl uri id",
    "artist_uris": "artisturis artisturi",
    "duration_ms": "durationms trackdurationms mediadurationinmilliseconds",
    "duration": "duration dur length",
    "year": "year releaseyear releasedyear albumreleasedate trackalbumreleasedate releasedate",
    "popularity": "popularity trackpopularity pop",
    "genres": "genres artistgenres genre trackgenre topgenre artistgenre playlistsubgenre playlistgenre",
    "danceability": "danceability dnce",
    "energy": "energy nrgy",
    "loudness": "loudness loudnessdb db",
    "speechiness": "speechiness spch",
    "acousticness": "acousticness acous",
    "instrumentalness": "instrumentalness",
    "liveness": "liveness live",
    "valence": "valence val",
    "tempo": "tempo bpm beatsperminute",
    "label": "recordlabel",
    "playlist": "playlistid pid playlist",
    "playlist_name": "playlistname",
    "position": "position pos",
    "type": "type",
    "time": "uts eventendtimestamp endedat endtime playedat listenedat scrobbledat timestamp ts utctime datetime time",
    "date": "date",
    "played_ms": "playdurationmilliseconds msplayed playedms",
    "event": "eventtype",
    "end_reason": "endreasontype",
    "media_type": "mediatype",
    "start_position": "startpositioninmilliseconds",
}

# Exportify translates its headers and keeps their order. Its optional columns come after these.
EXPORTIFY = {"spotify_id": 0, "title": 1, "artist_uris": 2, "artist": 3, "album": 5, "year": 8, "duration_ms": 12}
EXPORTIFY_WIDTH = 19
EXPORTIFY_POPULARITY = 15
EXPORTIFY_FEATURES = ("danceability", "energy", "key", "loudness", "mode", *AUDIO_FEATURES[3:])
LASTFM_WITHOUT_HEADER = {"artist": 0, "album": 1, "title": 2, "time": 3}
LOOKS_LIKE_TIME = re.compile(r"\s*(?:\d.*\d:\d\d|\d{5}[.,]\d+\s*$|\d{10}\s*$)")


def from_parquet(part: Part) -> pl.DataFrame | None:
    try:
        stored = pl.scan_parquet(io.BytesIO(part.data))
        schema = stored.collect_schema()
        if not (places := _places(schema.names())):
            return None
        limit_rows(stored.select(pl.len()).collect().item())
        wanted = {meaning: schema.names()[place] for meaning, place in places.items()}
        return stored.select(**{meaning: _as_text(name, schema[name]) for meaning, name in wanted.items()}).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise Unreadable("the Parquet file is damaged or cut short.") from None


def from_text(part: Part) -> pl.DataFrame | None:
    """The table, or None if no row near the top is a header that names songs or artists."""
    sample = "".join(islice(filter(str.strip, part.lines()), HEADER_WITHIN))[:SAMPLE_LENGTH]
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS)
    if dialect is None or not dialect.delimiter:
        return None
    top = csv.reader(io.StringIO(sample, newline=""), delimiter=dialect.delimiter, skipinitialspace=True)
    if not (layout := _layout([row for row in top if any(map(str.strip, row))])):
        return None
    places, first_row, width = layout
    return _frame(islice(_rows(part.lines(), dialect.delimiter), first_row, None), places, width)


def _as_text(name: str, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.List):
        return pl.col(name).cast(pl.List(pl.String)).list.join(";")
    return pl.col(name).cast(pl.String)


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The rows that are not empty."""
    reader = csv.reader(chain(lines, ["\n", "\n"]), delimiter=separator, skipinitialspace=True)
    row: list[str] = []
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield row
    except csv.Error as error:
        raise Unreadable(f"line {reader.line_num:,} is damaged ({error}).") from None
    if row:  # the empty lines added above went into a cell
        raise Unreadable("it ends inside a quoted cell, so it is cut short or a quotation mark is not closed.")


def _places(header: list[str]) -> dict[str, int] | None:
    keys = [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).lower()) for cell in header]
    places = {}
    for meaning, spellings in HEADERS.items():
        if found := [keys.index(key) for key in spellings.split() if key in keys]:
            places[meaning] = found[0]
    if "artist" not in places and "genres" in places and "name" in keys and "followers" in keys:
        places["artist"] = places.pop("title")  # a table of artists calls them just "name"
    describes_songs = "title" in places and ("artist" in places or "end_reason" in places)
    return places if describes_songs or {"artist", "genres"} <= places.keys() else None


def _layout(top: list[list[str]]) -> tuple[dict[str, int], int, int] | None:
    """The place of each known column, the number of the first row of data, and the table's width."""
    for number, row in enumerate(top):
        if places := _places(row):
            return places, number + 1, len(row)
    for number, row in enumerate(top):
        if len(row) >= EXPORTIFY_WIDTH and row[0].startswith(("spotify:track:", "spotify:local:", "spotify:episode:")):
            return _exportify_places(len(row)), number, len(row)
    timed = [len(row) > 3 and not any(row[4:]) and bool(LOOKS_LIKE_TIME.match(row[3])) for row in top]
    if timed and sum(timed) >= len(timed) / 2:
        first = next(number for number, row in enumerate(top) if len(row) > 3 and row[0] and row[2])
        return LASTFM_WITHOUT_HEADER, first, 4
    return None


def _exportify_places(width: int) -> dict[str, int]:
    """After the fixed columns come any of: artist genres (1 column), audio features (12), album details (3)."""
    places = {**EXPORTIFY, "popularity": EXPORTIFY_POPULARITY}
    optional = width - EXPORTIFY_WIDTH
    if has_genres := optional % 3 == 1:
        places["genres"] = EXPORTIFY_WIDTH
    if optional >= 12:
        features = enumerate(EXPORTIFY_FEATURES, EXPORTIFY_WIDTH + has_genres)
        places |= {feature: place for place, feature in features if feature in AUDIO_FEATURES}
    return places


def _frame(rows: Iterator[list[str]], places: dict[str, int], width: int) -> pl.DataFrame:
    schema = dict.fromkeys(places, pl.String)
    parts = [pl.DataFrame(schema=schema)]
    count = 0
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        count += len(batch)
        limit_rows(count)
        for row in batch:
            if len(row) != width:
                _fit(row, width)
        parts.append(pl.DataFrame({name: [row[place] for row in batch] for name, place in places.items()}, schema))
    # An apostrophe before = + - or @ is there only to keep a spreadsheet from seeing a formula.
    return pl.concat(parts).with_columns(pl.all().str.strip_chars().str.replace("^'([-=+@])", "$1").replace("", None))


def _fit(row: list[str], width: int) -> None:
    if any(map(str.strip, row[width:])):
        start = ", ".join(row)[:60]
        raise Unreadable(f"the row “{start}” has more cells than the header. Put names with a separator in quotes.")
    row += [""] * (width - len(row))
