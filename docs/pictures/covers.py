"""Paints covers for invented albums."""

import colorsys
import io
import math
import random
from itertools import product

from PIL import Image, ImageDraw

from bot.covers import cache

SIDE = 720


def rings(draw, colours, rng):
    x, y = rng.randrange(SIDE), rng.randrange(SIDE)
    for step, radius in enumerate(range(SIDE, 0, -rng.randint(45, 80))):
        draw.circle((x, y), radius, colours[step % len(colours)])


def hills(draw, colours, rng):
    draw.circle((rng.randint(180, 540), 250), 130, colours[-1])
    for step, colour in enumerate(colours[-2:0:-1]):
        ridge = [(x, 330 + 120 * step + rng.randint(-70, 70)) for x in range(0, SIDE + 1, 120)]
        draw.polygon([(0, SIDE), *ridge, (SIDE, SIDE)], colour)


def tiles(draw, colours, rng):
    side = SIDE // rng.choice((3, 4))
    for x in range(0, SIDE, side):
        for y in range(0, SIDE, side):
            ground, figure = rng.sample(colours, 2)
            draw.rectangle((x, y, x + side, y + side), ground)
            draw.pieslice((x, y, x + side, y + side), start := 90 * rng.randrange(4), start + 180, figure)


def bars(draw, colours, rng):
    for x in range(70, SIDE - 80, 50):
        reach = rng.randint(30, 280)
        draw.rounded_rectangle((x, SIDE // 2 - reach, x + 32, SIDE // 2 + reach), 16, rng.choice(colours[2:]))


def stripes(draw, colours, rng):
    for step, x in enumerate(range(-SIDE, SIDE, rng.choice((90, 120)))):
        draw.polygon([(x, SIDE), (x + SIDE, 0), (2 * SIDE, 0), (2 * SIDE, SIDE)], colours[1 + step % 4])
    draw.circle((SIDE // 2, SIDE // 2), 210, colours[0])
    draw.circle((SIDE // 2, SIDE // 2), 60, colours[-1])


def dots(draw, colours, rng):
    centre = rng.randrange(SIDE), rng.randrange(SIDE)
    for spot in product(range(45, SIDE, 90), repeat=2):
        nearness = max(0.1, 1 - math.dist(spot, centre) / SIDE)
        draw.circle(spot, 48 * nearness, colours[1 + int(3.9 * nearness)])


PATTERNS = (hills, rings, tiles, bars, stripes, dots)


def cover(number):
    """One of the patterns, in five colours from dark to light."""
    rng, hue = random.Random(number), number * 0.382
    shades = [colorsys.hls_to_rgb((hue + 0.06 * step) % 1, 0.14 + 0.17 * step, 0.65) for step in range(5)]
    colours = [tuple(round(255 * part) for part in shade) for shade in shades]
    picture, saved = Image.new("RGB", (SIDE, SIDE), colours[0]), io.BytesIO()
    PATTERNS[number % len(PATTERNS)](ImageDraw.Draw(picture), colours, rng)
    picture.save(saved, "PNG")
    return cache.shrunk(saved.getvalue())
