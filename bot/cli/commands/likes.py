"""auxcord like and unlike."""

from typing import Annotated

import typer

from bot.app import App
from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import print_json
from bot.cli.running import run_as
from bot.cli.songs import print_songs, song_json
from bot.members import by_name, feedback
from bot.members.context import RequestContext
from bot.members.sql.opinions import Verdict

commands = typer.Typer()

SongOption = Annotated[str | None, typer.Option(help="A single song.")]


@commands.command()
def like(song: SongOption = None, member: MemberOption = None, as_json: JsonOption = False) -> None:
    """Get more like a song. With none, list your likes."""

    async def change(app: App, ctx: RequestContext) -> None:
        if song:
            await by_name.judge_song(app, ctx, song, Verdict.LIKED)
        await _print_likes(app, ctx, as_json)

    run_as(member, change)


@commands.command()
def unlike(
    song: Annotated[str, typer.Option(help="A song that you liked.")],
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a like back."""

    async def change(app: App, ctx: RequestContext) -> None:
        await by_name.take_back_song(app, ctx, song, Verdict.LIKED)
        await _print_likes(app, ctx, as_json)

    run_as(member, change)


async def _print_likes(app: App, ctx: RequestContext, as_json: bool) -> None:
    liked = await feedback.likes(app, ctx)
    if as_json:
        print_json([song_json(song) for song in liked])
    elif liked:
        print_songs("Your likes", liked)
    else:
        typer.echo("You have no likes.")
