"""The two curves behind the number of clusters."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from bot.charts.canvas import GREEN, INK, MUTED, SMALL, new_figure, panel, write
from bot.taste.clustering import NamedTaste


def elbow(taste: NamedTaste) -> Figure:
    return _curve(taste, taste.map.costs, "Elbow", "Squared distance of songs from their centres")


def silhouette(taste: NamedTaste) -> Figure:
    return _curve(taste, taste.map.silhouettes, "Silhouette", "How distinct the clusters are, from −1 to 1")


def _curve(taste: NamedTaste, values: Sequence[float], title: str, subtitle: str) -> Figure:
    figure = new_figure(3.6, title, subtitle)
    axes = panel(figure, 0.75, 0.75, 3.85, 2.2)
    axes.plot(taste.map.ks, values, color=GREEN, marker="o")
    axes.axvline(taste.map.chosen_k, color=INK, linestyle=":")
    axes.set_xticks(taste.map.ks)
    axes.grid(axis="y", color=MUTED, alpha=0.2)
    write(figure, 2.68, 3.35, f"Clusters ({taste.map.chosen_k} chosen)", SMALL, MUTED, ha="center")
    return figure
