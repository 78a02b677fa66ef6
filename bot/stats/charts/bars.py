"""A timeline as bars."""

import math
from datetime import datetime

from PIL import Image, ImageDraw

from bot.charts import posters
from bot.charts.posters import BACKGROUND, FAINT, INK, MUTED, write
from bot.stats import words
from bot.stats.artist_pages import ArtistPage
from bot.stats.periods import Unit
from bot.stats.timeline import Timeline

WIDTH, MARGIN = 1080, 56
HEIGHT = 230  # with the labels
LABEL_ROOM = {Unit.DAY: 110, Unit.MONTH: 72, Unit.YEAR: 72}
MOST_DAYS_NAMED = 8


def draw(image: Image.Image, top: int, timeline: Timeline, hue: float) -> None:
    """The tallest bar is brightest, and has its number of plays."""
    step, most, floor = (WIDTH - 2 * MARGIN) / len(timeline.plays), max(timeline.plays), top + HEIGHT - 44
    peak, half, every = timeline.plays.index(most), min(step * 0.4, 50), math.ceil(LABEL_ROOM[timeline.unit] / step)
    for place, (start, plays) in enumerate(zip(timeline.starts, timeline.plays, strict=True)):
        middle, height = MARGIN + (place + 0.5) * step, max(5, (HEIGHT - 84) * plays / (most or 1))
        colour = posters.shade(hue, 0.5, 1 if place == peak else 0.68) if plays else FAINT
        ImageDraw.Draw(image).rounded_rectangle((middle - half, floor - height, middle + half, floor), 5, colour)
        if place == peak and plays:
            write(image, middle, floor - height - 10, f"{plays:,}", 26, INK, bold=True, align=0.5)
        if timeline.is_long and start.month == 1:
            write(image, middle, floor + 36, f"{start:%Y}", 25, MUTED, align=0.5)
        elif place % every == 0 and not timeline.is_long:
            write(image, middle, floor + 36, _label(start, timeline), 25, MUTED, align=0.5)


def of_artist(page: ArtistPage) -> Image.Image:
    image, hue, steps = Image.new("RGB", (WIDTH, HEIGHT + 170), BACKGROUND), posters.hue_of(page.artist), page.timeline
    write(image, MARGIN, 74, page.artist, 44, room=WIDTH - 2 * MARGIN, bold=True)
    write(image, MARGIN, 120, f"Plays by {steps.unit}, {words.dates(steps)}", 30, MUTED)
    draw(image, 144, steps, hue)
    return image


def _label(start: datetime, timeline: Timeline) -> str:
    if timeline.unit is not Unit.DAY:
        return words.step_name(start, timeline)
    return f"{start:%a} {start.day}" if len(timeline.starts) <= MOST_DAYS_NAMED else f"{start.day} {start:%b}"
