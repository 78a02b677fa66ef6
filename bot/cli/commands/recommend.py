"""auxcord recommend and discover."""

from typing import Annotated

import typer

from bot.app import App
from bot.cli.options import CountOption, JsonOption, MemberOption
from bot.cli.output import BRING_HISTORY, COMMAND, note
from bot.cli.requests import ArtistsOption, ForOption, SongsOption, print_notes, typed_request
from bot.cli.running import run_as
from bot.cli.songs import print_suggestions
from bot.clock import time_text
from bot.members.context import RequestContext
from bot.recommend import recommending
from bot.recommend.recommending import Recommendations
from bot.recommend.words import gone_quiet, heading, nothing_found
from recommender import Shortfall

commands = typer.Typer()

METHODS = "ranker, mood-window, co-occurrence, neighbours, markov, clusters, least-skipped or popular."


@commands.command()
def recommend(
    text: ForOption = None,
    songs: SongsOption = None,
    artists: ArtistsOption = None,
    method: Annotated[str, typer.Option(help=METHODS)] = "ranker",
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Songs for right now, or for whatever you ask."""
    chosen = recommending.method_named(method)

    async def ask(app: App, ctx: RequestContext) -> None:
        found = await recommending.recommend(app, ctx, count, chosen, typed_request(text, songs, artists))
        _print(found, as_json)
        if found.quiet_since:
            note(gone_quiet(f"on {time_text(found.quiet_since.astimezone(ctx.zone))}", chosen))

    run_as(member, ask)


@commands.command()
def discover(
    text: ForOption = None,
    songs: SongsOption = None,
    artists: ArtistsOption = None,
    adventure: Annotated[
        int | None,
        typer.Option(min=0, max=10, help="From 0, your artists' deep cuts, to 10, only new artists. Default: about 3."),
    ] = None,
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Songs that you have never played."""
    _print(run_as(member, recommending.discover, count, adventure, typed_request(text, songs, artists)), as_json)


def _print(found: Recommendations, as_json: bool) -> None:
    print_suggestions(heading(found), found.suggestions, as_json)
    if not found.suggestions:
        note(nothing_found(found.notes, found.method).worded(COMMAND))
        if found.notes.shortfall is Shortfall.NO_TASTE:
            note("Or start from artists you love: `auxcord favourites --artist NAME`.")
        return
    print_notes(found.notes, len(found.suggestions))
    if found.thin:
        note(f"More plays would give much better picks. {BRING_HISTORY}")
