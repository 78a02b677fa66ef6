"""What an import did, in words."""

from bot.history.files.importing import ImportOutcome
from bot.history.files.storing import Imported
from bot.words import counted

WHAT_TO_SEND = "Send the zip just as your music service sent it. /import file with no file says what is read."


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
    if imported.playlists:
        sentences.append(f"It is kept as {counted(imported.playlists, 'playlist')}.")
    if imported.choices:
        sentences.append(f"Likes, blocks and settings restored: {imported.choices:,}.")
    if imported.code_page:
        sentences.append(
            f"Its text was taken for {imported.code_page}. If accents look wrong, undo this and save the file as UTF-8."
        )
    return " ".join(sentences)


def headline(outcome: ImportOutcome) -> str:
    imported, files = len(outcome.imported), len(outcome.imported) + len(outcome.refusals)
    if not imported:
        return "Nothing was imported"
    if imported < files:
        return f"{imported} of {files} files imported"
    if outcome.has_history:
        return "Imported"
    return f"Imported as {'a playlist' if sum(each.playlists for each in outcome.imported) == 1 else 'playlists'}"


def next_step(outcome: ImportOutcome) -> str:
    """For a member, who may have sent the wrong file."""
    if outcome.refusals:
        return (
            "Send what failed again, once it is put right. Nothing counts twice." if outcome.imported else WHAT_TO_SEND
        )
    if outcome.has_history:
        return "Try /recommend or /top in Discord. /import undo takes an import back."
    return "A playlist adds no plays. If you did not mean to send it, /import undo in Discord takes it back."
