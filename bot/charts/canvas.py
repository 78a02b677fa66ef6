"""The look that all charts share. A phone shows one at about a pixel a point, so no lettering is under 10 points."""

import io
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from bot.charts.fonts import families

WIDTH, DPI = 4.8, 200  # inches, and pixels to each
BACKGROUND, PANEL, INK, MUTED, GREEN = "#2b2d31", "#1e1f22", "#f2f3f5", "#b5bac1", "#1ed760"
SMALL, NORMAL, LARGE = 10, 11.5, 15


def new_figure(height: float, title: str, subtitle: str) -> Figure:
    figure = Figure((WIDTH, height), DPI, facecolor=BACKGROUND)
    FigureCanvasAgg(figure)
    write(figure, 0.15, 0.25, title, LARGE, fontweight="bold")
    write(figure, 0.15, 0.52, subtitle, SMALL, MUTED)
    return figure


def panel(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Plain axes, placed in inches from the top left corner."""
    whole = figure.get_figheight()
    axes = figure.add_axes((left / WIDTH, 1 - (top + height) / whole, width / WIDTH, height / whole))
    axes.set_facecolor(PANEL)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=SMALL, labelcolor=MUTED)
    return axes


def write(
    figure: Figure,
    left: float,
    top: float,
    text: str,
    size: float = NORMAL,
    colour: str = INK,
    room: float = WIDTH,
    **style: Any,
) -> None:
    """Draw text `left` and `top` inches from the corner, shortened if it is wider than `room` inches."""
    written = figure.text(left / WIDTH, 1 - top / figure.get_figheight(), text, text_style(text, size, colour) | style)
    while (excess := written.get_window_extent().width / (room * DPI)) > 1:
        text = text[: int(len(text) / excess) - 1].rstrip(", ")
        written.set_text(f"{text}…")


def text_style(text: str, size: float, colour: str = INK) -> dict[str, Any]:
    """matplotlib text properties that draw `text` literally, so that dollar signs start no formula."""
    literal = {"parse_math": False, "usetex": False}
    return literal | {"fontfamily": families(text), "fontsize": size, "color": colour, "va": "center"}


def png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    # The usual compression takes nearly twice as long, to save some 15 kB.
    figure.savefig(picture, format="png", dpi=DPI, facecolor=BACKGROUND, pil_kwargs={"compress_level": 3})
    return picture.getvalue()
