"""Several things in one phrase."""

from collections.abc import Sequence


def listed(things: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))
