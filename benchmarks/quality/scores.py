"""Turns a task's scores into rows of a Markdown table. A score is a figure's name, a column and one case's value."""

from collections import defaultdict

import numpy as np

BOT, PEER = "Auxcord", "Peer"
FAMILIAR = "Auxcord, no quota"  # of new songs or artists, which the peers do not have either
COLUMNS = (BOT, FAMILIAR, PEER)


def print_header():
    _print_row("Figure", *COLUMNS, "Cases")
    print("|---" + "|--:" * (len(COLUMNS) + 1) + "|")


def print_scores(scores):
    """Each cell is a mean and its standard error. A figure that is no mean of cases has one value, and no error."""
    figures = defaultdict(lambda: defaultdict(list))
    for figure, column, value in scores:
        figures[figure][column].append(value)
    for figure, values in figures.items():
        cases = max(map(len, values.values()))
        _print_row(figure, *(_cell(values[column]) for column in COLUMNS), f"{cases:,}" if cases > 1 else "")


def _cell(values):
    if len(values) < 2:
        return "".join(f"{value:.3f}" for value in values if value is not None)
    return f"{np.mean(values):.3f} ± {np.std(values, ddof=1) / len(values) ** 0.5:.3f}"


def _print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)
