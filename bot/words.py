"""Helpers for each domain's `words` module. All return plain text, which a front must escape."""

from collections.abc import Sequence

LONGEST_QUOTED = 40


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def minutes(ms: int) -> str:
    return f"{ms // 60_000}:{ms // 1000 % 60:02}"


def listed(things: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))


def quoted(name: str) -> str:
    """A title or name in quotation marks, shortened to fit inside a sentence."""
    return f"“{name if len(name) <= LONGEST_QUOTED else name[: LONGEST_QUOTED - 1].rstrip() + '…'}”"
