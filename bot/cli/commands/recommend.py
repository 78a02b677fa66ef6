"""auxcord recommend and discover."""

from typing import Annotated

import typer

from bot.app import App
from bot.catalog import search as catalog_search
from bot.cli.options import CountOption, JsonOption, MemberOption
from bot.cli.output import BRING_HISTORY, note, print_json
from bot.cli.running import run_as
from bot.cli.songs import print_suggestions
from bot.clock import time_text
from bot.members.context import RequestContext
from bot.recommend import recommending
from bot.recommend.recommending import Recommendations
from bot.recommend.words import gone_quiet, heading

commands = typer.Typer()

METHODS = "ranker, mood-window, co-occurrence, neighbours, markov, clusters, least-skipped or popular."


@commands.command()
def recommend(
    method: Annotated[str, typer.Option(help=METHODS)] = "ranker",
    song: Annotated[str | None, typer.Option(help="Start from this song.")] = None,
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Songs for right now, or starting from a song."""
    chosen = recommending.method_named(method)

    async def ask(app: App, ctx: RequestContext) -> None:
        seed = await catalog_search.one_song(app, ctx, song) if song else None
        found = await recommending.recommend(app, ctx, count, chosen, seed)
        _print(heading(seed, chosen), found, as_json)
        if found.quiet_since:
            seen = found.quiet_since.astimezone(ctx.zone)
            note(gone_quiet(f"on {time_text(seen)}", chosen))

    run_as(member, ask)


@commands.command()
def discover(
    adventure: Annotated[
        int | None,
        typer.Option(min=0, max=10, help="From 0, your artists' deep cuts, to 10, only new artists. Default: 3."),
    ] = None,
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Songs that you have never played."""
    found = run_as(member, recommending.discover, count, None if adventure is None else adventure / 10)
    if found.suggestions:
        _print("New to you", found, as_json)
        return
    if as_json:
        print_json([])
    note("No known song is new to you. `auxcord catalog enrich` fetches songs like yours from music services.")


def _print(title: str, found: Recommendations, as_json: bool) -> None:
    print_suggestions(title, found.suggestions, as_json)
    if not found.suggestions:
        note(f"There is too little to go on yet. {BRING_HISTORY}")
    elif found.thin:
        note(f"More plays would give much better picks. {BRING_HISTORY}")
