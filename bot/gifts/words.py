"""Why a song would make a good gift, and what became of one."""

from bot.gifts.giving import Idea
from bot.gifts.inbox import Outcome
from bot.gifts.sql import GiftSettings
from bot.words import times


def why_give(idea: Idea) -> str:
    artist = "they know the artist" if idea.knows_artist else "a new artist for them"
    return f"You have played it {times(idea.plays)} · {artist}"


def what_became(outcome: Outcome | None) -> str:
    if outcome is None:
        return "what became of it is private"
    if outcome.turned_down:
        return "not a match"
    if outcome.kept:
        return f"played {times(outcome.kept)}" + ", and liked" * outcome.liked
    if outcome.liked:
        return "liked"
    return f"skipped {times(outcome.skipped)}" if outcome.skipped else "not played yet"


def settings_in_words(settings: GiftSettings) -> str:
    accept = "You accept gifts." if settings.accept else "You refuse gifts."
    return f"{accept} Givers {'hear' if settings.tell_givers else 'do not hear'} what became of theirs."
