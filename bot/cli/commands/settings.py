"""auxcord settings."""

from dataclasses import asdict
from typing import Annotated

import typer

from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.integrations.song_links import MusicService
from bot.members import preferences
from bot.outcomes import records
from bot.outcomes.words import record_sentences

commands = typer.Typer()

Weight = Annotated[float | None, typer.Option(min=0, max=1, help="A weight of the mood window method.")]


@commands.command()
def settings(
    timezone: Annotated[str | None, typer.Option(help="A city or zone, such as Europe/Paris.")] = None,
    service: Annotated[MusicService | None, typer.Option(case_sensitive=False, help="Where song links lead.")] = None,
    genre: Weight = None,
    loudness: Weight = None,
    tempo: Weight = None,
    popularity: Weight = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show or change your time zone, your music service and the mood window's weights, and see your record."""
    weights = {"genre": genre, "loudness": loudness, "tempo": tempo, "popularity": popularity}
    chosen = run_as(member, preferences.configure, timezone, weights, service)
    record = run_as(member, records.of_member)
    if as_json:
        print_json(asdict(chosen) | {"record": record})
    else:
        rows = [("timezone", chosen.timezone), ("service", chosen.service), *asdict(chosen.mood_weights).items()]
        print_table("Your settings", ["Setting", "Value"], rows)
        note(record_sentences(record))
