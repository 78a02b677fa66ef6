"""YouTube Music's history from Google Takeout, as JSON or HTML. A row is a video that was started, and its channel."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

import msgspec
import polars as pl

from bot.history.files import documents, values, zones
from bot.history.files.contents import Contents, checked_plays, tidy
from bot.history.files.documents import Document
from bot.history.files.formats.labels import DASH, VERSION_NOTE, VIDEO_NOTE, squashed
from bot.history.files.limits import UnreadableFile, limit_rows
from bot.history.files.parts import Part
from bot.history.sources import Source

ROW = dict.fromkeys(["header", "link", "title", "channel", "time"], pl.String)
CHUNK_LENGTH = 2**20
CELL_START = '<div class="outer-cell'
# The JSON puts each title in a sentence of the account's language.
SENTENCES = (
    *("(?:Watched|Listened to) (.+)", "Vous avez (?:regardé|écouté) (.+)", "(.+) angesehen", "Has visto (.+)"),
    *("Hai guardato (.+)", "(.+?) ?を視聴しました", "(.+) adlı videoyu izlediniz", "Đã xem (.+)", "Pinanood ang (.+)"),
)
ENOUGH_TITLES = 10  # for what they all begin and end with to be the sentence
TOPIC = re.compile(r"(.+) [-–] (?:Topic|Thema|Tema|Sujet|Onderwerp|temat|тема|トピック|주제)", re.IGNORECASE)
CHANNEL_ENDING = re.compile(r"(?<=.)(?:vevo|official|oficial|music|tv|channel)+$")
NO_ARTIST = "Release"  # the channel of recordings whose artist has none


class Channel(msgspec.Struct, gc=False):
    name: str | None = None


class Activity(msgspec.Struct, gc=False):
    header: str
    time: str | None
    title: str | None = None
    link: str | None = msgspec.field(name="titleUrl", default=None)
    subtitles: list[Channel] | None = None
    details: list[Channel] | None = None

    @property
    def channel(self) -> str | None:
        """None for an advert, whose details say "From Google Ads" in the account's language."""
        is_advert = any("Google" in (detail.name or "") for detail in self.details or ())
        return self.subtitles[0].name if self.subtitles and not is_advert else None


def from_json(document: Document) -> list[Contents]:
    if not (music := _only_music(documents.records(Source.YOUTUBE_MUSIC, document.entries(), Activity, ROW))):
        return []
    named = music.with_columns(pl.col("title").str.extract(f"^{_sentence(music.rows['title'])}$"))
    return [_plays(values.timed(named))]


def from_html(part: Part, timezone: str) -> list[Contents]:
    rows = pl.concat([pl.DataFrame(schema=ROW), *_html_frames(part)])
    if not (music := _only_music(Contents(Source.YOUTUBE_MUSIC, rows))):
        return []
    if b"<html" in part.data[:1_000] and b"</html>" not in part.data[-1_000:]:
        raise UnreadableFile("it is cut short. Download it again.")
    try:
        return [_plays(zones.timed(music, timezone))]
    except UnreadableFile as fault:
        cause = str(fault).partition(" Write ")[0]
        raise UnreadableFile(
            f"{cause} You can also order the history as JSON, under Takeout's “Multiple formats”."
        ) from None


def _only_music(contents: Contents) -> Contents | None:
    """None for a file with no video in it, such as the history of searches."""
    link = pl.col("link")
    if not contents.rows.select(link.str.contains(r"youtube\.com/watch").any() | link.is_null().all()).item():
        return None
    is_music = pl.col("header").str.contains(r"YouTube\sMusic") | link.str.contains(r"//music\.youtube\.")
    music = contents.leave_out("not a play", ~link.str.contains("/watch")).leave_out(
        "video", ~is_music.fill_null(False)
    )
    music = music.with_columns(tidy(pl.col("title", "channel", "time")))
    return music.leave_out("no artist", pl.col("channel") == "") if music.read else None  # removed since, or an ad


def _sentence(titles: pl.Series) -> str:
    """The pattern that takes a title out of its sentence: a known one, or else what all the titles share."""
    distinct = titles.drop_nulls().unique()
    fitting = {sentence: distinct.str.contains(f"^{sentence}$").sum() for sentence in SENTENCES}
    best = max(fitting, key=fitting.__getitem__)
    if 2 * fitting[best] >= len(distinct):
        return best
    start = _shared_start(distinct.to_list())
    end = _shared_start([title[::-1] for title in distinct])[::-1]
    if len(distinct) < ENOUGH_TITLES or not (start or end):
        raise UnreadableFile(
            f"the title cannot be told from the words around it in “{distinct.sort()[0][:60]}”. "
            "Set your Google account's language to English, and order the export again."
        )
    return f"{pl.escape_regex(start)}(.+){pl.escape_regex(end)}"


def _shared_start(texts: list[str]) -> str:
    pairs = zip(min(texts), max(texts), strict=False)
    return "".join(first for first, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _plays(contents: Contents) -> Contents:
    videos = contents.rows.select("title", "channel").drop_nulls().unique()
    artists = {squashed(topic[1]) for channel in videos["channel"].unique() if (topic := TOPIC.fullmatch(channel))}
    named = [(title, channel, *_names(title, channel, artists)) for title, channel in videos.iter_rows()]
    songs = pl.DataFrame(named, dict.fromkeys(["title", "channel", "artist", "song"], pl.String), orient="row")
    rows = contents.rows.join(songs, on=["title", "channel"], how="left", maintain_order="left")
    # To the second, as in the HTML.
    rows = rows.select("artist", title="song", ended_ms=pl.col("ended_ms") // 1000 * 1000)
    return checked_plays(replace(contents, rows=rows.reverse()))


def _names(title: str, channel: str, artists: set[str]) -> tuple[str | None, str]:
    """A video's artist and title. Anyone may upload a song, so a channel is its artist only on evidence.

    `artists` are the names, squashed, that have a Topic channel in this history.
    """
    if topic := TOPIC.fullmatch(channel):
        return None if topic[1] == NO_ARTIST else topic[1], title
    bare, uploader = VIDEO_NOTE.sub("", title), CHANNEL_ENDING.sub("", squashed(channel))
    official = re.search("(?i)of+ici[ae]l", title[len(bare) :])  # fans' lyric videos have the names in either order
    match DASH.split(bare, maxsplit=1):
        case [left, right] if uploader and squashed(left).startswith(uploader):
            return left, right
        case [left, right] if uploader and squashed(right) == uploader:
            return right, left
        case [left, right] if squashed(left) in artists:
            return left, right
        case [left, right] if official and squashed(right) not in artists and not VERSION_NOTE.match(right):
            return left, right
    own_video = official and not DASH.search(bare) and not channel.endswith("VEVO")
    return channel if squashed(channel) in artists or own_video else None, bare


def _html_frames(part: Part) -> Iterator[pl.DataFrame]:
    """The page's cells, parsed a piece at a time: the tree of a whole history would take gigabytes."""
    from lxml import etree

    text, rest, count = part.lines(), "", 0
    while (chunk := text.read(CHUNK_LENGTH)) or rest:
        unparsed = rest + chunk
        end = max(unparsed.rfind(CELL_START), 0) if chunk else len(unparsed)
        piece, rest = unparsed[:end], unparsed[end:]
        if CELL_START in piece:
            page = etree.HTML(piece[piece.index(CELL_START) :])
            rows = [_html_row(div) for div in page.iter("div") if "outer-cell" in div.get("class", "")]
            count += len(rows)
            limit_rows(count)
            yield pl.DataFrame(rows, ROW, orient="row")


def _html_row(cell: Any) -> tuple[str | None, ...]:
    """A cell has a heading, then a link to the video, a link to its channel, and the time as its last line."""
    body = next((div for div in cell.iter("div") if "content-cell" in div.get("class", "")), cell)
    links = [*body.iterfind("a")]
    title, channel, *_ = ["".join(link.itertext()) for link in links] + [None, None]
    lines = [line for text in body.itertext() if (line := text.strip())]
    return cell.findtext(".//p"), links[0].get("href") if links else None, title, channel, lines[-1] if lines else None
