"""A member's record with suggestions, in words."""

from bot.outcomes.records import Outcomes, Record
from bot.words import counted, listed


def record_sentences(record: Record) -> str:
    sorts = ((record.discoveries, "discovery", "discoveries"), (record.familiar, "familiar song", "familiar songs"))
    said = [_sentence(outcomes, noun, plural) for outcomes, noun, plural in sorts if outcomes.suggested]
    if not said:
        return "No songs have been suggested to you lately."
    return " ".join([*said, f"Your adventure is {record.adventure} of 10, unless you choose one."])


def _sentence(outcomes: Outcomes, noun: str, plural: str) -> str:
    others = {"kept": outcomes.kept, "liked": outcomes.liked, "refused": outcomes.refused}
    parts = [f"tried {outcomes.tried:,} of {counted(outcomes.suggested, noun, plural)}"]
    return f"You {listed(parts + [f'{verb} {count:,}' for verb, count in others.items() if count])}."
