"""auxcord block and unblock."""

from typing import Annotated

import typer

from bot.app import App
from bot.catalog import search
from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.songs import song_json
from bot.members import feedback
from bot.members.context import RequestContext
from bot.members.sql.opinions import KEPT_OUT, Verdict
from recommender.names import artist_key

commands = typer.Typer()

ArtistOption = Annotated[str | None, typer.Option(help="An artist.")]
SongOption = Annotated[str | None, typer.Option(help="A single song.")]


@commands.command()
def block(
    artist: ArtistOption = None, song: SongOption = None, member: MemberOption = None, as_json: JsonOption = False
) -> None:
    """Keep an artist or a song out of your taste, statistics and picks. With neither, list your blocks."""

    async def change(app: App, ctx: RequestContext) -> None:
        if song:
            await feedback.set_verdict(app, ctx, [(await search.one_song(app, ctx, song)).id], Verdict.BLOCKED)
        if artist:
            known = await search.nearest_artist(app, ctx, artist)
            await feedback.block_artist(app, ctx, artist)
            if artist_key(known or "") != artist_key(artist):
                note("No known artist has that name yet." + f" The nearest is {known}." * bool(known))
        await _print_blocks(app, ctx, as_json)

    run_as(member, change)


@commands.command()
def unblock(
    artist: ArtistOption = None, song: SongOption = None, member: MemberOption = None, as_json: JsonOption = False
) -> None:
    """Let an artist or a song back in. With neither, list your blocks."""

    async def change(app: App, ctx: RequestContext) -> None:
        if song:
            await feedback.take_back(app, ctx, [(await search.judged_song(app, ctx, song, *KEPT_OUT)).id], *KEPT_OUT)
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
