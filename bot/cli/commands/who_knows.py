"""auxcord whoknows and match."""

from typing import Annotated

import typer

from bot.app import App
from bot.cli.members import ServerOption, member_name, on_server
from bot.cli.options import JsonOption, MemberOption, discord_id
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.songs import song_json
from bot.groups import similarity
from bot.groups.words import closeness
from bot.members.context import RequestContext
from bot.stats import who_knows
from bot.stats.words import nobody_knows

commands = typer.Typer()

MembersOption = Annotated[int, typer.Option("--count", "-n", min=1, max=500, help="How many members.")]


@commands.command()
def whoknows(
    artist: Annotated[list[str] | None, typer.Argument(help="Default: the artist last played.")] = None,
    song: Annotated[str | None, typer.Option(help="A song, in place of an artist.")] = None,
    album: Annotated[str | None, typer.Option(help="An album, in place of an artist.")] = None,
    genre: Annotated[str | None, typer.Option(help="A genre, in place of an artist.")] = None,
    count: MembersOption = 10,
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Who plays an artist, a song, an album or a genre most. Skips do not count."""

    async def ask(app: App, ctx: RequestContext) -> who_knows.Fans:
        return await who_knows.fans(app, await on_server(app, ctx, server), " ".join(artist or ()), song, album, genre)

    fans = run_as(member, ask)
    name = fans.of if isinstance(fans.of, str) else f"{fans.of.title} by {fans.of.artist}"
    ranked = list(fans.plays.items())[:count]
    if as_json:
        print_json([{"member": listener, "plays": plays} for listener, plays in ranked])
    elif ranked:
        print_table(
            f"Who knows {name}",
            ["Member", "Plays"],
            [(member_name(listener), f"{plays:,}") for listener, plays in ranked],
        )
    if not ranked:
        note(nobody_knows(name, genre=bool(genre)))


@commands.command()
def match(
    who: Annotated[
        int | None, typer.Argument(parser=discord_id, help="Compare with this Discord user id alone.", metavar="ID")
    ] = None,
    count: MembersOption = 5,
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Whose taste is nearest, and what to borrow from them."""

    async def ask(app: App, ctx: RequestContext) -> list[similarity.TasteMatch]:
        return await similarity.matches(app, await on_server(app, ctx, server), count, who)

    found = run_as(member, ask)
    if as_json:
        print_json([vars(each) | {"to_borrow": list(map(song_json, each.to_borrow))} for each in found])
        return
    rows = [
        (
            member_name(each.member),
            closeness(each.likeness),
            ", ".join(each.shared_artists),
            "; ".join(song.title_by_artist for song in each.to_borrow),
        )
        for each in found
    ]
    print_table("Nearest in taste", ["Member", "Likeness", "In common", "To borrow"], rows)
