"""auxcord block and unblock."""

from typing import Annotated

import typer

from bot.app import App
from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.songs import song_json
from bot.errors import UserError
from bot.members import by_name, feedback
from bot.members.context import RequestContext
from bot.members.sql.opinions import KEPT_OUT, Verdict

commands = typer.Typer()

ArtistOption = Annotated[str | None, typer.Option(help="An artist.")]
SongOption = Annotated[str | None, typer.Option(help="A single song.")]


@commands.command()
def block(
    artist: ArtistOption = None,
    song: SongOption = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Block the name as typed, even if it is nearly a known artist's.")
    ] = False,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Keep an artist or a song out of your taste, statistics and picks. With neither, list your blocks."""

    async def change(app: App, ctx: RequestContext) -> None:
        if song:
            await by_name.judge_song(app, ctx, song, Verdict.BLOCKED)
        if artist and not (await by_name.block_artist(app, ctx, artist, exact=exact)).known:
            note("Nobody here has played an artist of that name yet.")
        await _print_blocks(app, ctx, as_json)

    try:
        run_as(member, change)
    except by_name.AmbiguousArtist as near:
        raise UserError(f"{near} Give that name, or add --exact to block the name as typed.") from None


@commands.command()
def unblock(
    artist: ArtistOption = None, song: SongOption = None, member: MemberOption = None, as_json: JsonOption = False
) -> None:
    """Let an artist or a song back in. With neither, list your blocks."""

    async def change(app: App, ctx: RequestContext) -> None:
        if song:
            await by_name.take_back_song(app, ctx, song, *KEPT_OUT)
        if artist:
            await feedback.unblock_artist(app, ctx, artist)
        await _print_blocks(app, ctx, as_json)

    run_as(member, change)


async def _print_blocks(app: App, ctx: RequestContext, as_json: bool) -> None:
    blocks = await feedback.blocks(app, ctx)
    if as_json:
        print_json({"artists": blocks.artists, "songs": [song_json(song) for song in blocks.songs]})
    elif rows := [(name, "every song") for name in blocks.artists] + [(s.artist, s.title) for s in blocks.songs]:
        print_table("Blocked", ["Artist", "Song"], rows)
    else:
        typer.echo("You have blocked nothing.")
