"""auxcord like, unlike, block, unblock and settings."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import JsonOption, MemberOption, note, print_json, print_table, run_as

if TYPE_CHECKING:
    from bot.app import App
    from bot.members.context import RequestContext
    from bot.members.sql.opinions import Verdict

commands = typer.Typer()

ArtistOption = Annotated[str | None, typer.Option(help="An artist.")]
SongOption = Annotated[str | None, typer.Option(help="A single song.")]
Weight = Annotated[float | None, typer.Option(min=0, max=1, help="A weight of the mood window method.")]


@commands.command()
def like(song: SongOption = None, member: MemberOption = None, as_json: JsonOption = False) -> None:
    """Get more like a song. With none, list your likes."""
    from bot.catalog import search
    from bot.members import feedback
    from bot.members.sql.opinions import Verdict

    async def change(app: "App", ctx: "RequestContext") -> None:
        if song:
            await feedback.set_verdict(app, ctx, [(await search.one_song(app, ctx, song)).id], Verdict.LIKED)
        await _print_likes(app, ctx, as_json)

    run_as(member, change)


@commands.command()
def unlike(
    song: Annotated[str, typer.Option(help="A song that you liked.")],
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take a like back."""
    from bot.members.sql.opinions import Verdict

    async def change(app: "App", ctx: "RequestContext") -> None:
        await _take_back(app, ctx, song, Verdict.LIKED)
        await _print_likes(app, ctx, as_json)

    run_as(member, change)


@commands.command()
def block(
    artist: ArtistOption = None, song: SongOption = None, member: MemberOption = None, as_json: JsonOption = False
) -> None:
    """Keep an artist or a song out of your taste, statistics and picks. With neither, list your blocks."""
    from bot.catalog import search
    from bot.members import feedback
    from bot.members.sql.opinions import Verdict
    from recommender.names import artist_key

    async def change(app: "App", ctx: "RequestContext") -> None:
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
    from bot.members import feedback
    from bot.members.sql.opinions import KEPT_OUT

    async def change(app: "App", ctx: "RequestContext") -> None:
        if song:
            await _take_back(app, ctx, song, *KEPT_OUT)
        if artist:
            await feedback.unblock_artist(app, ctx, artist)
        await _print_blocks(app, ctx, as_json)

    run_as(member, change)


@commands.command()
def settings(
    timezone: Annotated[str | None, typer.Option(help="A city or zone, such as Europe/Paris.")] = None,
    genre: Weight = None,
    loudness: Weight = None,
    tempo: Weight = None,
    popularity: Weight = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show or change your time zone and the mood window's weights."""
    from dataclasses import asdict

    from bot.members import preferences

    weights = {"genre": genre, "loudness": loudness, "tempo": tempo, "popularity": popularity}
    chosen = run_as(member, preferences.configure, timezone, weights)
    if as_json:
        print_json(chosen)
    else:
        rows = [("timezone", chosen.timezone), *asdict(chosen.mood_weights).items()]
        print_table("Your settings", ["Setting", "Value"], rows)


async def _take_back(app: "App", ctx: "RequestContext", text: str, *verdicts: "Verdict") -> None:
    from bot.catalog import search
    from bot.members import feedback

    await feedback.take_back(app, ctx, [(await search.judged_song(app, ctx, text, *verdicts)).id], *verdicts)


async def _print_likes(app: "App", ctx: "RequestContext", as_json: bool) -> None:
    from bot.cli.songs import print_songs, song_json
    from bot.members import feedback

    liked = await feedback.likes(app, ctx)
    if as_json:
        print_json([song_json(song) for song in liked])
    elif liked:
        print_songs("Your likes", liked)
    else:
        typer.echo("You have no likes.")


async def _print_blocks(app: "App", ctx: "RequestContext", as_json: bool) -> None:
    from bot.cli.songs import song_json
    from bot.members import feedback

    blocks = await feedback.blocks(app, ctx)
    if as_json:
        print_json({"artists": blocks.artists, "songs": [song_json(song) for song in blocks.songs]})
    elif rows := [(name, "every song") for name in blocks.artists] + [(s.artist, s.title) for s in blocks.songs]:
        print_table("Blocked", ["Artist", "Song"], rows)
    else:
        typer.echo("You have blocked nothing.")
