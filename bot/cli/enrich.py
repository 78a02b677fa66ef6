"""auxcord catalog enrich."""

from typing import Annotated

import typer

from bot.catalog import enrichment
from bot.catalog.enrichment import EnrichmentProgress
from bot.cli.options import JsonOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run
from bot.clock import time_text
from bot.errors import UserError
from bot.words import counted


def enrich(
    minutes: Annotated[
        float | None, typer.Option(min=0.01, max=1e6, help="Stop after this long. The next run carries on.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Fetch facts about your songs and music like them, the most useful first. A running bot does this by itself."""

    def say(progress: EnrichmentProgress) -> None:
        note(f"{counted(progress.asked.total(), 'look-up')} so far. Ctrl-C stops, and keeps what was found.")

    note("Asking the music services about your songs, at the pace that they allow.")
    done = run(enrichment.enrich, minutes, say)
    waiting = [f"{refusal}. Try again after {time_text(refusal.until)}." for refusal in done.refusals]
    if waiting and not done.asked:
        raise UserError("\n".join(waiting))
    if as_json:
        print_json({"asked": dict(done.asked), "found": dict(+done.found), "waiting": waiting})
    elif done.asked:
        rows = [(name, f"{asked:,}", f"{done.found[name]:,}") for name, asked in done.asked.items()]
        print_table("Look-ups", ["Service", "Asked", "Found"], rows)
    else:
        note("There was nothing new to look up. Songs come from `auxcord import FILE` and `auxcord link`.")
    for sentence in waiting:
        note(sentence)
