"""What an import did, in words."""

from bot.features.importing import Outcome
from bot.imports.storing import Tally
from bot.wording import counted


def account(tally: Tally) -> str:
    """Every row of a file, accounted for."""
    sentence = f"{counted(tally.read, 'row')} read: {tally.added:,} added, {tally.duplicates:,} already known"
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in tally.left_out.most_common())
    return f"{sentence}, {tally.left_out.total():,} left out ({reasons})." if reasons else f"{sentence}."


def outcome_lines(outcome: Outcome) -> list[str]:
    """A plain line for each file, the imported ones first."""
    return [*(f"{each.name}: {account(each.tally)}" for each in outcome.imported), *outcome.refusals]
