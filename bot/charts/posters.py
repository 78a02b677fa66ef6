"""Pictures of covers and lettering, drawn with Pillow. A phone shows one at about a third of its size."""

import colorsys
import functools
import io
import unicodedata
import zlib
from itertools import groupby

from PIL import Image, ImageDraw, ImageFont

from bot.charts import fonts

Colour = tuple[int, int, int]

BACKGROUND, INK, MUTED, FAINT = (16, 17, 22), (245, 246, 248), (172, 177, 190), (58, 60, 70)
LONGEST_NAME = 80


def write(
    image: Image.Image,
    left: float,
    baseline: float,
    text: str,
    size: int,
    colour: Colour = INK,
    room: float = 10_000,
    *,
    bold: bool = False,
    align: float = 0,
) -> None:
    """One line in any script, shortened to `room` pixels. `align` is 0 to start at `left`, 0.5 to centre, 1 to end."""
    text = kept = legible(text)
    while (length := width(text, size, bold)) > room and kept:
        kept = kept[: min(len(kept) - 1, int(len(kept) * room / length))].rstrip(" ,-(·")
        text = f"{kept}…"
    draw, left = ImageDraw.Draw(image), left - align * length
    for run, font in _runs(text, size, bold):
        draw.text((left, baseline), run, colour, font, anchor="ls")
        left += font.getlength(run)


def legible(name: str) -> str:
    """The name as it is drawn. A line that joins names takes each through this, so that none is lost from it."""
    return fonts.drawable(name, LONGEST_NAME) or "…"


def width(text: str, size: int, bold: bool = False) -> float:
    return sum(font.getlength(run) for run, font in _runs(text, size, bold))


def wrapped(text: str, size: int, room: float, most: int) -> list[str]:
    """At most `most` lines of bold lettering. The last holds all that is left."""
    lines: list[str] = []
    for word in fonts.drawable(text, LONGEST_NAME).split():
        if lines and (len(lines) == most or width(f"{lines[-1]} {word}", size, True) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def cover(picture: bytes, title: str, artist: str, side: int, *, named: bool = True) -> Image.Image:
    """The cover or, for none, a placeholder in a colour of the artist's own: the names, or else an initial."""
    if picture:
        image = Image.open(io.BytesIO(picture))
        image.draft("RGB", (side, side))
        return image if image.width == side else image.resize((side, side), Image.Resampling.LANCZOS)
    hue = hue_of(artist)
    tile = gradient((side, side), shade(hue, 0.5, 0.46), shade(hue + 0.07, 0.6, 0.2))
    if not named:
        initial = next((char for char in fonts.drawable(title, LONGEST_NAME) if char.isalnum()), "♪").upper()
        write(tile, side / 2, side * 0.64, initial, side * 2 // 5, shade(hue, 0.3, 0.85), bold=True, align=0.5)
        return tile
    size, margin = side // 9, side // 14
    for line, words in enumerate(wrapped(title, size, side - 2 * margin, 4), 1):
        write(tile, margin, margin + size * (1.25 * line - 0.25), words, size, room=side - 2 * margin, bold=True)
    write(tile, margin, side - margin, artist, side // 11, shade(hue, 0.15, 0.9), side - 2 * margin)
    return tile


def hue_of(name: str) -> float:
    return zlib.crc32(name.encode(errors="replace")) % 360 / 360


def shade(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue % 1, saturation, value))
    return red, green, blue


def gradient(size: tuple[int, int], top: Colour, bottom: Colour) -> Image.Image:
    mask = Image.linear_gradient("L").resize((1, size[1]))
    strip = Image.composite(Image.new("RGB", mask.size, bottom), Image.new("RGB", mask.size, top), mask)
    return strip.resize(size, Image.Resampling.NEAREST)


def encoded(image: Image.Image, *, png: bool = False) -> bytes:
    """JPEG by default, which is several times quicker and smaller."""
    file = io.BytesIO()
    if png:
        image.save(file, "PNG", compress_level=3)
    else:
        image.save(file, "JPEG", quality=92, subsampling=0)
    return file.getvalue()


def _runs(text: str, size: int, bold: bool) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    by_font = groupby(text, lambda char: fonts.file_for(char, bold))
    return [(_directed("".join(chars)), _font(path, size)) for path, chars in by_font]


def _directed(run: str) -> str:
    """Keep a number or a comma before an Arabic or Hebrew name on its left."""
    right_to_left = [unicodedata.bidirectional(char) in ("R", "AL") for char in run]
    return "\N{LEFT-TO-RIGHT MARK}" + run if any(right_to_left) and not right_to_left[0] else run


@functools.lru_cache(maxsize=64)
def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)
