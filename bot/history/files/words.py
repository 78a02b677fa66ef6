"""What an import did, in words."""

from bot.history.files.importing import Outcome
from bot.history.files.storing import Imported
from bot.words import counted


def account(imported: Imported) -> str:
    """Every row of a file, accounted for."""
    tally = imported.tally
    known = tally.duplicates - imported.repeats
    words = f"{counted(tally.read, 'row')} read: {tally.added:,} added"
    if known or not imported.repeats:
        words += f", {known:,} already known"
    if imported.repeats:
        words += f", {imported.repeats:,} repeated in the file"
    if reasons := ", ".join(f"{reason}: {count:,}" for reason, count in tally.left_out.most_common()):
        words += f", {tally.left_out.total():,} left out ({reasons})"
    sentences = [f"{words}.", *imported.notes]
    if imported.choices:
        sentences.append(f"Likes, blocks and settings restored: {imported.choices:,}.")
    if imported.code_page:
        sentences.append(
            f"Its text was taken for {imported.code_page}. If accents look wrong, undo this and save the file as UTF-8."
        )
    return " ".join(sentences)


def outcome_lines(outcome: Outcome) -> list[str]:
    """A plain line for each file, the imported ones first."""
    return [*(f"{each.name}: {account(each)}" for each in outcome.imported), *outcome.refusals]
