"""auxcord top and recent."""

from typing import Annotated, Literal

import typer

from bot.app import App
from bot.cli.options import CountOption, JsonOption, MemberOption
from bot.cli.output import BRING_HISTORY, note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.songs import linked_title, song_json
from bot.members.context import RequestContext
from bot.stats import listening
from bot.stats.words import none_lately, top_title

commands = typer.Typer()

NO_PLAYS = f"There are no plays to show. {BRING_HISTORY}"


@commands.command()
def top(
    of: Annotated[Literal["songs", "artists"], typer.Option(help="What to rank.")] = "songs",
    period: Annotated[
        Literal["week", "month", "year", "all", "all time"] | None, typer.Option(help="Default: a month.")
    ] = None,
    who: Annotated[Literal["me", "server"], typer.Option(help="You, or everyone on your servers.")] = "me",
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """The most played songs or artists. Skips do not count."""
    span = listening.Period[period.removesuffix(" time").upper()] if period else None
    everyone = who == "server"
    found = run_as(member, listening.top, listening.Ranked(of), span, count, everyone=everyone)
    if as_json:
        print_json([({"artist": x} if isinstance(x, str) else song_json(x)) | {"plays": n} for x, n in found.entries])
    elif not found.entries:
        note(NO_PLAYS if found.period is listening.Period.ALL else none_lately(found.period))
    else:
        rows = [(x, n) if isinstance(x, str) else (linked_title(x), x.artist, n) for x, n in found.entries]
        print_table(
            top_title(of, found.period, everyone=everyone), [*["Song"] * (of == "songs"), "Artist", "Plays"], rows
        )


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
