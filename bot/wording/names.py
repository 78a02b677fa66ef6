"""Other people's names for things, inside a sentence."""

LONGEST = 40


def quoted(name: str) -> str:
    return f"“{name if len(name) <= LONGEST else name[: LONGEST - 1].rstrip() + '…'}”"
