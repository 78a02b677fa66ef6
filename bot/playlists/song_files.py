"""A list of songs as files that spreadsheets, players and playlist movers read."""

import csv
import io
import re
from collections.abc import Sequence

from bot.catalog.sql.songs import Song

CSV_HEADER = ("Track URI", "Track Name", "Artist Name(s)", "Duration (ms)", "Link")
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def as_csv(songs: Sequence[Song]) -> bytes:
    text = io.StringIO()
    # Every cell is quoted, so that a spreadsheet which splits on semicolons finds no new cell inside a name.
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerow(CSV_HEADER)
    for song in songs:
        uri = song.spotify_id and f"spotify:track:{song.spotify_id}"
        table.writerow([uri, _cell(song.title), _cell(song.artist), song.duration_ms, song.url])
    return text.getvalue().encode("utf-8-sig")  # the mark tells Excel the encoding


def as_m3u(name: str, songs: Sequence[Song]) -> bytes:
    lines = ["#EXTM3U", f"#PLAYLIST:{name}"]
    for song in songs:
        seconds = round(song.duration_ms / 1000) if song.duration_ms else -1
        lines += [f"#EXTINF:{seconds},{song.artist} - {song.title}", song.url]
    return "".join(" ".join(line.split()) + "\n" for line in lines).encode()


def file_stem(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.casefold()))[:60] or "playlist"


def _cell(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text
