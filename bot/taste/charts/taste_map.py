"""The taste map: a disc of dots for each cluster, with its name and leading artists beneath it."""

import textwrap
from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from bot.charts.canvas import INK, MUTED, NORMAL, SMALL, WIDTH, new_figure, panel, write
from bot.charts.fonts import drawable
from bot.taste.clustering import Cluster, NamedTaste
from bot.taste.words import share
from recommender.names.keys import split_notes

# Neighbours in this order differ in lightness as well as hue.
COLOURS = ("#1ed760", "#5aa9ff", "#ffb347", "#ff7eb6", "#b79cff", "#f9f871", "#4fe0d8", "#ff6b5e", "#c9b79c", "#a3d977")
# All lengths are in inches. Each cluster has a cell of its own, so that no lettering lies on a dot.
MARGIN, TOP, PADDING, LINE = 0.15, 0.72, 0.13, 0.19
COLUMNS = 2
CELL = (WIDTH - 2 * MARGIN) / COLUMNS
LARGEST_RADIUS, SMALLEST_RADIUS = 0.72, 0.14
LETTERS_A_LINE, LETTERS_A_NAME = 28, 21
LEFT_TO_RIGHT = "\u200e"  # keeps an Arabic or Hebrew name from turning its whole line round

Points = NDArray[np.floating]
Line = tuple[str, float, str]  # the text, its size and its colour


def taste_map(taste: NamedTaste) -> Figure:
    sizes = np.bincount(taste.map.labels)
    radii = (LARGEST_RADIUS * np.sqrt(sizes / sizes.max())).clip(SMALLEST_RADIUS)
    captions = [_caption(cluster) for cluster in taste.clusters]
    rows = [range(first, min(first + COLUMNS, len(radii))) for first in range(0, len(radii), COLUMNS)]
    discs = [2 * (radii[list(row)].max() + PADDING) for row in rows]
    heights = [disc + LINE * max(len(captions[n]) for n in row) + 0.05 for row, disc in zip(rows, discs, strict=True)]
    bottom = TOP + sum(heights) + PADDING
    subtitle = f"{len(taste.map.songs):,} songs, a dot each" + " · outliers are ringed" * bool(taste.outliers)
    figure = new_figure(bottom + MARGIN + LINE * len(taste.outliers), "Your taste", subtitle)
    axes = panel(figure, MARGIN, TOP, WIDTH - 2 * MARGIN, bottom - TOP)
    axes.set(xticks=[], yticks=[], xlim=(MARGIN, WIDTH - MARGIN), ylim=(bottom, TOP))

    for row, disc, top in zip(rows, discs, TOP + np.cumsum([0, *heights]), strict=False):
        for column, label in enumerate(row):
            x = WIDTH / 2 + CELL * (column - (len(row) - 1) / 2)
            _draw_disc(figure, axes, taste, label, np.array([x, top + disc - PADDING - radii[label]]), radii[label])
            for line, (text, size, colour) in enumerate(captions[label]):
                style: dict[str, Any] = {"ha": "center", "fontweight": "bold" if size == NORMAL else "normal"}
                write(figure, x, top + disc + LINE * (line + 0.3), text, size, colour, CELL - 0.1, **style)
    for line, (letter, outlier) in enumerate(zip(ascii_uppercase, taste.outliers, strict=False)):
        title, artist = drawable(split_notes(outlier.song.title)[0], 28), drawable(outlier.song.artist, 24)
        text = f"{letter}  {_joined([title, artist], ' · ')}"
        write(figure, MARGIN, bottom + LINE * (line + 0.9), text, SMALL, MUTED, WIDTH - 2 * MARGIN)
    return figure


def _draw_disc(figure: Figure, axes: Axes, taste: NamedTaste, label: int, centre: Points, radius: float) -> None:
    """The cluster's songs. Its outliers are moved out beside it, so that their letters cover nothing."""
    inside, colour = taste.map.labels == label, _colour(taste.clusters[label])
    songs, points = taste.map.songs[inside].tolist(), taste.map.points[inside]
    points = points - (points.min(0) + points.max(0)) / 2
    points = centre + points * radius / max(np.linalg.norm(points, axis=1).max(), 1e-9)
    lettered = zip(ascii_uppercase, taste.outliers, strict=False)
    letters = {outlier.song.id: letter for letter, outlier in lettered if outlier.song.id in songs}
    plain = points[~np.isin(songs, list(letters))]
    size = float(np.clip(7_000 * radius**2 / len(songs), 3, 50))
    axes.scatter(plain[:, 0], plain[:, 1], s=size, c=colour, alpha=0.85, linewidths=0)
    for place, letter in enumerate(letters.values()):
        side, level = (1, -1)[place % 2], (0, -1, 1)[place // 2]
        x, y = centre[0] + side * (radius + 0.12), centre[1] + 0.18 * level
        axes.scatter(x, y, s=40, c=colour, edgecolors=INK, linewidths=1.2)
        write(figure, x + side * 0.14, y, letter, SMALL, INK, ha="center")


def _colour(cluster: Cluster) -> str:
    return MUTED if cluster.remainder else COLOURS[(cluster.number - 1) % len(COLOURS)]


def _caption(cluster: Cluster) -> list[Line]:
    """The name, on up to two lines, and then the share with as many leading artists as fit."""
    name = drawable(cluster.name, 2 * LETTERS_A_NAME) or f"Cluster {cluster.number}"
    lines: list[Line] = [
        (_joined([part], ""), NORMAL, _colour(cluster))
        for part in textwrap.wrap(name, LETTERS_A_NAME, max_lines=2, placeholder="…")
    ]
    names = [shown for artist in cluster.artists if artist not in cluster.name and (shown := drawable(artist, 22))]
    while len(names) > 1 and len(", ".join(names)) > LETTERS_A_LINE - 6:  # fewer names read better than half of one
        names.pop()
    return [*lines, (_joined([share(cluster), _joined(names, ", ")], " · "), SMALL, MUTED)]


def _joined(names: list[str], between: str) -> str:
    return between.join(f"{LEFT_TO_RIGHT}{name}{LEFT_TO_RIGHT}" for name in names if name)
