"""How a linked account is doing."""

from bot.history.accounts.linking import LinkStatus
from bot.history.sources import Source
from bot.words import counted


def progress(status: LinkStatus) -> str:
    plays = counted(status.plays, "play")
    if status.paused:
        return f"Recording is paused, so nothing is being read. {plays} so far."
    if status.problem:
        return f"{status.problem} {plays} so far."
    if status.read_to is None:
        return (
            f"The history is being read, newest first: {plays} so far."
            if status.plays
            else "The history is being read."
        )
    return f"The whole history is in: {plays}."


def unlinked(source: Source, plays: int, *, removed: bool) -> str:
    if removed:
        return f"Its {counted(plays, 'play')} went too, except any that another source also reported."
    stopped = "Your tokens no longer work." if source == Source.PLAYER else "Nothing more is read."
    return f"{stopped} What it brought stays: {counted(plays, 'play')}." if plays else stopped
