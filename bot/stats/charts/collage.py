"""A grid of album covers. Names go beneath a cover, never over it."""

import math

from PIL import Image

from bot.charts import posters
from bot.charts.posters import BACKGROUND, MUTED, write
from bot.covers.cache import SIDE
from bot.stats.pictures import Collage
from bot.stats.words import period_name, short_title

MOST_CAPTIONED = 5  # columns; with more, a phone could not show the names
CAPTION = 84


def draw(collage: Collage) -> Image.Image:
    """With few albums the grid is smaller, and a last row that is short is centred."""
    albums = collage.tiles.albums
    columns = max(2, math.ceil(math.sqrt(len(albums))))
    captioned = columns <= MOST_CAPTIONED
    side, gap = (SIDE, 16) if captioned else (SIDE // 2, 0)
    across, down = side + gap, side + gap + CAPTION * captioned
    whole = columns * across + gap
    heading = whole // 13
    image = Image.new("RGB", (whole, heading + math.ceil(len(albums) / columns) * down), BACKGROUND)
    indent = gap or heading // 4
    title = f"{posters.legible(collage.whose)} · {period_name(collage.period)}"
    write(image, indent, heading * 0.66, title, heading * 4 // 9, room=whole - 2 * indent, bold=True)
    for place, (album, _, cover) in enumerate(albums):
        row, column = divmod(place, columns)
        empty = max(0, (row + 1) * columns - len(albums))
        left, top = gap + column * across + empty * across // 2, heading + row * down
        image.paste(posters.cover(cover, album.title, album.artist, side, named=not captioned), (left, top))
        if captioned:
            write(image, left, top + side + 37, short_title(album.title), 28, room=side, bold=True)
            write(image, left, top + side + 72, album.artist, 26, MUTED, side)
    return image
