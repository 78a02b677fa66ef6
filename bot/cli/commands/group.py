"""auxcord group."""

from typing import Annotated

import typer

from bot.app import App
from bot.cli.members import ServerOption, member_name, on_server
from bot.cli.options import CountOption, JsonOption, MemberOption, discord_id
from bot.cli.output import COMMAND, note, print_json, print_table
from bot.cli.requests import ArtistsOption, ForOption, SongsOption, print_notes, typed_request
from bot.cli.running import run_as
from bot.cli.songs import linked_title, song_json
from bot.groups import mixing
from bot.groups.words import for_whom, nothing_for
from bot.members.context import RequestContext
from bot.words import counted

commands = typer.Typer()


@commands.command()
def group(
    who: Annotated[
        list[int] | None,
        typer.Argument(parser=discord_id, help="Discord user ids to join the member. Default: everyone.", metavar="ID"),
    ] = None,
    text: ForOption = None,
    songs: SongsOption = None,
    artists: ArtistsOption = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Only songs that none of them has played.")] = False,
    count: CountOption = 10,
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """A mix that is fair to everyone in a group."""

    async def ask(app: App, ctx: RequestContext) -> mixing.Mix:
        ctx = await on_server(app, ctx, server)
        return await mixing.suggest(
            app, ctx, count, [ctx.id, *who] if who else None, typed_request(text, songs, artists), fresh=fresh
        )

    mix = run_as(member or (who[0] if who else None), ask)
    reasoned = [(each.song, each.pick, for_whom(each, member_name)) for each in mix.suggestions]
    if as_json:
        print_json([song_json(s) | {"for": pick.suits, "reason": why, "new": pick.new} for s, pick, why in reasoned])
    elif reasoned:
        rows = [(linked_title(song, " new" * pick.new), song.artist, why) for song, pick, why in reasoned]
        print_table(f"A mix for {counted(len(mix.listeners), 'person', 'people')}", ["Song", "Artist", "Why"], rows)
    if reasoned:
        print_notes(mix.notes, len(reasoned))
    else:
        note(nothing_for(mix).worded(COMMAND))
    if absent := sorted(set(who or ()) - mix.listeners):
        note(f"Left out, since they have not run /start on a server in common: {', '.join(map(str, absent))}.")
    elif len(mix.listeners) == 1:
        note("This is a group of one. Give Discord user ids, or --member ID for everyone on that member's servers.")
