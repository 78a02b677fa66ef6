"""auxcord top and recent."""

from typing import Annotated

import typer

from bot.app import App
from bot.cli.members import ServerOption, on_server
from bot.cli.options import CountOption, JsonOption, MemberOption
from bot.cli.output import BRING_HISTORY, note, print_json, print_table
from bot.cli.rankings import PeriodOption, WhoOption, nothing_to_show, print_top, top_json
from bot.cli.running import run_as
from bot.cli.songs import linked_title, song_json
from bot.members.context import RequestContext
from bot.stats import listening, words
from bot.stats.listening import Ranked

commands = typer.Typer()

NO_PLAYS = f"There are no plays to show. {BRING_HISTORY}"


@commands.command()
def top(
    of: Annotated[Ranked, typer.Option(help="What to rank.")] = Ranked.SONGS,
    period: PeriodOption = None,
    who: WhoOption = "me",
    count: CountOption = 10,
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """The most played songs, artists or albums. Skips do not count."""
    everyone = who == "server"

    async def ask(app: App, ctx: RequestContext) -> listening.Top:
        ctx = await on_server(app, ctx, server)
        return await listening.top(app, ctx, of, listening.period_typed(app, ctx, period), count, everyone=everyone)

    found = run_as(member, ask)
    if as_json:
        print_json(top_json(found, everyone=everyone))
    elif found.entries:
        print_top(words.top_title(of, found.period, everyone=everyone), of, found, everyone=everyone)
    else:
        note(nothing_to_show(of, found.period))


@commands.command()
def recent(count: CountOption = 10, member: MemberOption = None, as_json: JsonOption = False) -> None:
    """Your latest plays and skips."""

    async def ask(app: App, ctx: RequestContext) -> None:
        plays = await listening.recent(app, ctx, count)
        if as_json:
            print_json([song_json(song) | {"ended_at": play.ended_at, "skipped": play.skipped} for song, play in plays])
            return
        if not plays:
            note(NO_PLAYS)
            return
        rows = [
            (
                f"{play.ended_at.astimezone(ctx.zone):%d %b %Y %H:%M}",
                linked_title(song),
                song.artist,
                "skipped" * bool(play.skipped),
            )
            for song, play in plays
        ]
        print_table("Recent plays", ["Ended", "Song", "Artist", ""], rows)

    run_as(member, ask)
