"""Skip rate by hour, above skip rate by day and hour."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from bot.charts.canvas import INK, MUTED, NORMAL, PANEL, SMALL, new_figure, panel, text_style, write
from bot.skips.reports import FEWEST_FOR_A_RATE, SkipWeek

DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
HOURS_A_CELL = 3
HEAT = LinearSegmentedColormap.from_list("skips", ["#33415c", "#7b4a94", "#e2645a", "#ffd166"]).with_extremes(bad=PANEL)
NARROWEST_SCALE = 0.25  # so that a few points of difference do not look like a lot
LEFT, GRID_WIDTH = 0.6, 3.5


def by_day_and_hour(week: SkipWeek) -> Figure:
    figure = new_figure(4.8, "When you skip", f"{week.rate:.0%} of {week.total:,} plays · {week.zone} time")
    hours, cells, days = week.rates(7, 1)[0], week.rates(1, HOURS_A_CELL), week.rates(1, 24)
    shown = np.concatenate([[week.rate], hours, cells.ravel()])
    scale = Normalize(np.nanmin(shown), max(np.nanmax(shown), np.nanmin(shown) + NARROWEST_SCALE))

    bars = panel(figure, LEFT, 0.8, GRID_WIDTH, 0.9)
    bars.bar(np.arange(24) + 0.5, np.nan_to_num(hours), 0.8, color=HEAT(scale(hours)))
    bars.axhline(week.rate, color=MUTED, linewidth=0.8, linestyle=":")
    bars.set(xlim=(0, 24), ylim=(0, min(1, 1.1 * np.nanmax([0.1, week.rate, *hours]))))
    bars.set_xticks(range(0, 25, HOURS_A_CELL), [f"{hour}h" for hour in range(0, 25, HOURS_A_CELL)])
    bars.yaxis.set(
        major_locator=MaxNLocator(4, steps=[1, 2, 5, 10], prune="lower"), major_formatter=PercentFormatter(1, 0)
    )

    grid = panel(figure, LEFT, 2, GRID_WIDTH, 2.4)
    _fill(grid, cells, scale)
    grid.set_yticks(np.arange(7) + 0.5, DAYS)
    _fill(panel(figure, LEFT + GRID_WIDTH + 0.12, 2, 0.44, 2.4), days, scale)
    write(figure, LEFT + GRID_WIDTH + 0.34, 1.83, "All", SMALL, MUTED, ha="center")
    write(figure, LEFT, 4.6, f"Percent skipped. Blank: under {FEWEST_FOR_A_RATE} plays.", SMALL, MUTED)
    return figure


def _fill(axes: Axes, rates: NDArray[np.float64], scale: Normalize) -> None:
    axes.pcolormesh(rates, cmap=HEAT, norm=scale, edgecolors=PANEL, linewidth=1)
    axes.set(xticks=[], yticks=[], ylim=(len(rates), 0))
    for day, block in np.argwhere(~np.isnan(rates)):
        rate = rates[day, block]
        figures = f"{100 * rate:.0f}"
        style = text_style(figures, NORMAL, PANEL if scale(rate) > 0.6 else INK)
        axes.text(block + 0.5, day + 0.53, figures, style, ha="center")
