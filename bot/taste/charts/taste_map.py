"""The taste map: a dot for each song, a colour for each cluster, and a key beneath."""

from string import ascii_uppercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from bot.catalog.sql.songs import Song
from bot.charts.canvas import INK, MUTED, NORMAL, PANEL, SMALL, WIDTH, new_figure, panel, text_style, write
from bot.charts.fonts import drawable
from bot.taste.clustering import Cluster, Taste
from recommender.names.keys import split_notes

# Neighbours in this order differ in lightness as well as hue. Numbers on the map spare anyone telling them apart.
COLOURS = ("#1ed760", "#5aa9ff", "#ffb347", "#ff7eb6", "#b79cff", "#f9f871", "#4fe0d8", "#ff6b5e", "#c9b79c", "#a3d977")
MARGIN, MAP_TOP, MAP_HEIGHT, KEY_ROW = 0.15, 0.72, 3.3, 0.44  # inches
SHORE, MARK, DOT = 45, 19, 10  # pixels: around the islands, around an outlier's dot, and another's radius
LETTERS_A_ROW = 52
LEFT_TO_RIGHT = "\u200e"  # keeps an Arabic or Hebrew name from turning its whole line round

Points = NDArray[np.floating]


def taste_map(taste: Taste) -> Figure:
    key_top = MAP_TOP + MAP_HEIGHT + 0.22
    subtitle = f"{len(taste.map.songs):,} songs, a dot each" + " · outliers are ringed" * bool(taste.outliers)
    figure = new_figure(key_top + KEY_ROW * len(taste.clusters), "Your taste", subtitle)
    axes = panel(figure, MARGIN, MAP_TOP, WIDTH - 2 * MARGIN, MAP_HEIGHT)
    # From here on everything is in pixels, in which captions are measured.
    axes.set(xticks=[], yticks=[], xlim=axes.bbox.intervalx, ylim=axes.bbox.intervaly)
    points, numbers = _fitted(taste.map.points, axes.bbox), taste.map.labels + 1
    ashore = ~np.isin(taste.map.songs, [song.id for song, _ in taste.outliers])
    size = float(np.clip(9_000 / len(points), 7, 70))
    axes.scatter(
        points[ashore, 0], points[ashore, 1], s=size, c=[*map(_colour, numbers[ashore])], alpha=0.8, linewidths=0
    )

    for cluster in taste.clusters:
        x, y = _centre(points[numbers == cluster.number])
        number = str(cluster.number)
        badge = axes.text(x, y, number, text_style(number, NORMAL), ha="center", fontweight="bold")
        badge.set_bbox({"boxstyle": "circle,pad=0.25", "facecolor": PANEL, "edgecolor": _colour(cluster.number)})
        _key(figure, key_top + KEY_ROW * (cluster.number - 1), cluster)

    taken = [badge.get_window_extent().padded(14) for badge in axes.texts]
    cluster_of = dict(zip(taste.map.songs.tolist(), numbers.tolist(), strict=True))
    for letter, (song, _) in zip(ascii_uppercase, taste.outliers, strict=False):
        home = cluster_of[song.id]
        x, y = _moor(axes, _caption(letter, song), points[numbers == home], points, taken)
        axes.scatter(x, y, s=55, c=_colour(home), edgecolors=INK, linewidths=1.3, zorder=5)
    return figure


def _fitted(points: Points, frame: Bbox) -> Points:
    """Turned and scaled to fill the frame, less a shore for outliers. The map's axes mean nothing, so it may turn."""
    room = np.array(frame.size) - 2 * SHORE
    turned = [points @ [[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]] for a in np.linspace(0, np.pi, 24)]
    excess = [max(*np.ptp(each, 0) / room, 1e-9) for each in turned]
    best = turned[np.argmin(excess)]
    fitted: Points = (best - _centre(best)) / min(excess) + _centre(frame.get_points())
    return fitted


def _centre(points: Points) -> Points:
    middle: Points = (points.min(0) + points.max(0)) / 2
    return middle


def _colour(number: int) -> str:
    return COLOURS[(number - 1) % len(COLOURS)]


def _key(figure: Figure, top: float, cluster: Cluster) -> None:
    colour = _colour(cluster.number)
    write(figure, 0.3, top, str(cluster.number), NORMAL, colour, fontweight="bold", ha="center")
    name = drawable(cluster.name, 60) or f"Cluster {cluster.number}"
    write(figure, 0.5, top, name, NORMAL, colour, room=3.65)
    write(figure, WIDTH - MARGIN, top, f"{max(cluster.share, 0.01):.0%}", NORMAL, ha="right")
    names = [*filter(None, (drawable(artist, 28) for artist in cluster.artists))]
    while len(names) > 1 and len(", ".join(names)) > LETTERS_A_ROW:  # fewer names read better than half of one
        names.pop()
    artists = ", ".join(f"{LEFT_TO_RIGHT}{name}{LEFT_TO_RIGHT}" for name in names)
    write(figure, 0.5, top + 0.19, artists, SMALL, MUTED, room=WIDTH - MARGIN - 0.5)


def _caption(letter: str, song: Song) -> str:
    """The letter leads to the song in the message, where any script can be shown."""
    name = drawable(split_notes(song.title)[0], 18) or drawable(song.artist, 18)
    return f"{letter} · {name}" if name else letter


def _moor(axes: Axes, caption: str, island: Points, dots: Points, taken: list[Bbox]) -> tuple[float, float]:
    """Caption the spot beside an island where that hides the least, and return the spot."""
    label = axes.text(0, 0, caption, text_style(caption, SMALL))
    label.set_bbox({"boxstyle": "round,pad=0.15", "facecolor": PANEL, "edgecolor": "none", "alpha": 0.85})
    width, centre = label.get_window_extent().width, _centre(island)
    reach = np.linalg.norm(island - centre, axis=1).max() + MARK
    spots = [centre + reach * np.array([np.cos(a), np.sin(a)]) for a in np.linspace(0, 2 * np.pi, 48, endpoint=False)]

    def covered(x: float, y: float, side: int) -> Bbox:
        left, right = sorted((x - side * MARK, x + side * (MARK + width)))
        return Bbox.from_extents(left, y - MARK, right, y + MARK)

    def harm(place: tuple[float, float, int]) -> tuple[bool, int, int]:
        box = covered(*place)
        inside = axes.bbox.contains(box.x0, box.y0) and axes.bbox.contains(box.x1, box.y1)
        return not inside, box.count_overlaps(taken), box.padded(DOT).count_contains(dots)

    x, y, side = min(((x, y, side) for x, y in spots for side in (1, -1)), key=harm)
    label.set(position=(x + side * MARK, y), ha="left" if side > 0 else "right")
    taken.append(covered(x, y, side))
    return x, y
