"""auxcord group, whoknows and match."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import CountOption, JsonOption, MemberOption, discord_id, note, print_json, print_table, run_as

if TYPE_CHECKING:
    from bot.app import App
    from bot.members.context import RequestContext

commands = typer.Typer()

ServerOption = Annotated[
    int | None,
    typer.Option(parser=discord_id, metavar="ID", help="A Discord server id. Default: all the member's servers."),
]
MembersOption = Annotated[int, typer.Option("--count", "-n", min=1, max=500, help="How many members.")]


@commands.command()
def group(
    who: Annotated[
        list[int] | None,
        typer.Argument(parser=discord_id, help="Discord user ids to join the member. Default: everyone.", metavar="ID"),
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Only songs that none of them has played.")] = False,
    count: CountOption = 10,
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """A mix that is fair to everyone in a group."""
    from bot.cli.songs import linked_title, song_json
    from bot.groups import mixing
    from bot.groups.words import for_whom
    from bot.words import counted

    async def ask(app: "App", ctx: "RequestContext") -> mixing.Mix:
        ctx = await _on(app, ctx, server)
        return await mixing.mix(app, ctx, count, [ctx.id, *who] if who else None, fresh=fresh)

    mix = run_as(member or (who[0] if who else None), ask)
    reasoned = [(each.song, each.pick, for_whom(each.pick, _name)) for each in mix.suggestions]
    if as_json:
        print_json([song_json(s) | {"for": pick.suits, "reason": why, "new": pick.new} for s, pick, why in reasoned])
    elif reasoned:
        rows = [(linked_title(song, " new" * pick.new), song.artist, why) for song, pick, why in reasoned]
        print_table(f"A mix for {counted(len(mix.listeners), 'person', 'people')}", ["Song", "Artist", "Why"], rows)
    if not reasoned:
        note(mixing.NOTHING_FRESH if fresh else "There is too little listening to go on yet.")
    if absent := sorted(set(who or ()) - mix.listeners):
        note(f"Left out, since they have not run /start on a server in common: {', '.join(map(str, absent))}.")
    elif len(mix.listeners) == 1:
        note("This is a group of one. Give Discord user ids, or --member ID for everyone on that member's servers.")


@commands.command()
def whoknows(
    artist: Annotated[list[str] | None, typer.Argument(help="Default: the artist last played.")] = None,
    song: Annotated[str | None, typer.Option(help="A song, in place of an artist.")] = None,
    count: MembersOption = 10,
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Who plays an artist or a song most. Skips do not count."""
    from bot.catalog import search
    from bot.stats import who_knows

    async def ask(app: "App", ctx: "RequestContext") -> who_knows.Fans:
        ctx, typed = await _on(app, ctx, server), " ".join(artist or ())
        if song:
            meant = await search.one_song(app, ctx, who_knows.song_text(song, typed))
            return await who_knows.fans_of_song(app, ctx, meant)
        return await who_knows.fans_of_artist(app, ctx, typed)

    fans = run_as(member, ask)
    name = fans.of if isinstance(fans.of, str) else fans.of.title_by_artist
    ranked = list(fans.plays.items())[:count]
    if as_json:
        print_json([{"member": listener, "plays": plays} for listener, plays in ranked])
    elif ranked:
        print_table(
            f"Who knows {name}", ["Member", "Plays"], [(_name(listener), f"{plays:,}") for listener, plays in ranked]
        )
    if not ranked:
        note(f"Nobody here has listened to {name} yet.")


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
    from bot.cli.songs import song_json
    from bot.groups import similarity
    from bot.groups.words import closeness

    async def ask(app: "App", ctx: "RequestContext") -> list[similarity.Match]:
        return await similarity.matches(app, await _on(app, ctx, server), count, who)

    found = run_as(member, ask)
    if as_json:
        print_json([vars(each) | {"to_borrow": list(map(song_json, each.to_borrow))} for each in found])
        return
    rows = [
        (
            _name(each.member),
            closeness(each.likeness),
            ", ".join(each.shared_artists),
            "; ".join(song.title_by_artist for song in each.to_borrow),
        )
        for each in found
    ]
    print_table("Nearest in taste", ["Member", "Likeness", "In common", "To borrow"], rows)


async def _on(app: "App", ctx: "RequestContext", server: int | None) -> "RequestContext":
    from bot.members.context import on_discord

    return ctx if server is None else await on_discord(app, ctx.id, server)


def _name(member: int) -> str:
    from bot.members.sql.members import LOCAL_LISTENER

    return "the local listener" if member == LOCAL_LISTENER else f"member {member}"
