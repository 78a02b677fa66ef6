"""A recap as one tall picture. A section with nothing to say is left out."""

import colorsys

from PIL import Image

from bot.charts import posters
from bot.charts.posters import BACKGROUND, MUTED, write
from bot.stats import words
from bot.stats.charts import bars
from bot.stats.charts.bars import MARGIN, WIDTH
from bot.stats.listening import Top
from bot.stats.pictures import RecapPoster
from bot.stats.recaps import OBSESSIONS_SHOWN
from bot.words import counted

TALLEST = 3_200
INNER, GUTTER = WIDTH - 2 * MARGIN, 40
COLUMN = (INNER - GUTTER) // 2
RIGHT = MARGIN + COLUMN + GUTTER
COVER, ROW, LINE = 224, 84, 32
LISTED = 5
DATES_ROOM = 340
GREY = 0.1  # the saturation up to which a cover has no colour
MUDDY, AMBER = (0.08, 0.24), 0.06  # hues: a dark yellow looks brown or olive


def draw(poster: RecapPoster) -> Image.Image:
    recap, sheet = poster.recap, _Sheet(_hue(poster))
    sheet.opening(poster)
    sheet.albums(poster)
    sheet.heading("Top songs", "Top artists")
    sheet.columns(_rows(recap.songs, recap.everyone), _rows(recap.artists, recap.everyone))
    if obsessions := recap.obsessions[-OBSESSIONS_SHOWN:]:
        rows = [(words.step_name(start, recap.timeline), song.title, song.artist) for start, song, _ in obsessions]
        sheet.heading(f"Each {recap.timeline.unit}'s obsession")
        sheet.columns(rows[: (len(rows) + 1) // 2], rows[(len(rows) + 1) // 2 :])
    for heading, first, second in words.highlights(recap, posters.legible):
        sheet.heading(heading)
        sheet.pair(MARGIN, sheet.top, first, second, INNER)
        sheet.top += ROW
    write(sheet.image, WIDTH - MARGIN, sheet.top + 30, "Auxcord", 26, MUTED, bold=True, align=1)
    return sheet.image.crop((0, 0, WIDTH, sheet.top + 70))


class _Sheet:
    """Each section is drawn at `top`, and moves it down."""

    def __init__(self, hue: float) -> None:
        self.hue, self.accent, self.top = hue, posters.shade(hue, 0.45, 1), 0
        self.image = Image.new("RGB", (WIDTH, TALLEST), BACKGROUND)
        self.image.paste(posters.gradient((WIDTH, 760), posters.shade(hue, 0.75, 0.42), BACKGROUND))

    def opening(self, poster: RecapPoster) -> None:
        name = words.period_name(poster.recap.period)
        write(self.image, MARGIN, 96, poster.whose, 38, self.accent, INNER - DATES_ROOM, bold=True)
        if poster.recap.period.year is None:
            write(self.image, WIDTH - MARGIN, 96, words.dates(poster.recap.timeline), 26, self.accent, align=1)
        write(self.image, MARGIN, 200, name[0].upper() + name[1:], 92, room=INNER, bold=True)
        for place, (number, noun) in enumerate(words.totals(poster.recap)):
            left = MARGIN + place * (INNER + 24) // 4
            write(self.image, left, 310, number, 56 if len(number) < 7 else 44, bold=True)
            write(self.image, left, 352, noun, 30, self.accent)
        bars.draw(self.image, 390, poster.recap.timeline, self.hue)
        self.top = 390 + bars.HEIGHT

    def albums(self, poster: RecapPoster) -> None:
        if not poster.tiles.albums:
            return
        self.heading("Top albums")
        titles = [posters.wrapped(words.short_title(album.title), 25, COVER, 2) for album, _, _ in poster.tiles.albums]
        for place, ((album, _, cover), title) in enumerate(zip(poster.tiles.albums, titles, strict=True)):
            left, baseline = MARGIN + place * (INNER + 24) // 4, self.top + COVER + 42
            self.image.paste(posters.cover(cover, album.title, album.artist, COVER, named=False), (left, self.top + 6))
            for number, line in enumerate(title):
                write(self.image, left, baseline + number * LINE, line, 25, room=COVER, bold=True)
            write(self.image, left, baseline + len(title) * LINE, album.artist, 24, MUTED, COVER)
        self.top += COVER + 58 + LINE * max(map(len, titles))

    def heading(self, *headings: str) -> None:
        for left, heading in zip((MARGIN, RIGHT), headings, strict=False):
            write(self.image, left, self.top + 58, heading.upper(), 26, self.accent, bold=True)
        self.top += 76

    def columns(self, *columns: list[tuple[str, str, str]]) -> None:
        indent = 20 + int(max((posters.width(row[0], 28, True) for rows in columns for row in rows), default=0))
        for left, rows in zip((MARGIN, RIGHT), columns, strict=True):
            for place, (label, first, second) in enumerate(rows):
                write(self.image, left, self.top + place * ROW + 32, label, 28, self.accent, bold=True)
                fits = posters.width(first, 30, True) <= COLUMN - indent
                name = first if fits else words.short_title(first)
                self.pair(left + indent, self.top + place * ROW, name, second, COLUMN - indent)
        self.top += ROW * max(map(len, columns))

    def pair(self, left: int, top: int, first: str, second: str, room: int) -> None:
        write(self.image, left, top + 32, first, 30, room=room, bold=True)
        if second:
            write(self.image, left, top + 67, second, 26, MUTED, room)


def _rows(top: Top, everyone: bool) -> list[tuple[str, str, str]]:
    rows = []
    for rank, ((item, plays), listeners) in enumerate(zip(top.entries[:LISTED], top.listeners, strict=False), 1):
        if isinstance(item, str):
            rows.append((str(rank), item, words.tally(plays, listeners, everyone=everyone)))
        else:
            count = counted(listeners, "listener") if everyone else f"{plays:,}×"
            rows.append((str(rank), item.title, f"{count} · {posters.legible(item.artist)}"))
    return rows


def _hue(poster: RecapPoster) -> float:
    """That of the first cover that has a colour, or else of the top artist's name."""
    means = (posters.cover(cover, "", "", 1).convert("RGB").tobytes() for _, _, cover in poster.tiles.albums if cover)
    hues = [hue for hue, saturation, _ in (colorsys.rgb_to_hsv(*mean) for mean in means) if saturation > GREY]
    hue = hues[0] if hues else posters.hue_of("".join(str(artist) for artist, _ in poster.recap.artists.entries[:1]))
    return AMBER if MUDDY[0] < hue < MUDDY[1] else hue
