"""auxcord gift and gifts."""

from typing import Annotated

import typer

from bot.app import App
from bot.catalog import search
from bot.cli.members import member_name
from bot.cli.options import CountOption, JsonOption, MemberOption, discord_id
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.songs import linked_title, print_songs, song_json
from bot.gifts import giving, inbox
from bot.gifts.inbox import Inbox
from bot.gifts.words import settings_in_words, what_became, why_give
from bot.members.context import RequestContext

commands = typer.Typer()


@commands.command()
def gift(
    to: Annotated[int, typer.Argument(parser=discord_id, metavar="ID", help="The friend's Discord user id.")],
    songs: Annotated[list[str] | None, typer.Option("--song", help="Give this song. May be repeated.")] = None,
    count: CountOption = 10,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """List songs of yours that a friend has never played and would probably keep. With --song, give one."""

    async def send(app: App, ctx: RequestContext) -> None:
        given = await giving.send(app, ctx, to, [(await search.one_song(app, ctx, text)).id for text in songs or ()])
        if as_json:
            print_json([song_json(song) for song in given])
        else:
            print_songs(f"Given to {member_name(to)}", given)

    if songs:
        run_as(member, send)
        return
    ideas = run_as(member, giving.ideas, to, count)
    if as_json:
        print_json([song_json(each.song) | {"plays": each.plays, "reason": why_give(each)} for each in ideas])
    else:
        rows = [(linked_title(each.song), each.song.artist, why_give(each)) for each in ideas]
        print_table(f"Gifts for {member_name(to)}", ["Song", "Artist", "Why"], rows)
    note("Nothing is sent until you give --song.")


@commands.command()
def gifts(
    accept: Annotated[bool | None, typer.Option(help="Whether people can give you songs.")] = None,
    tell: Annotated[bool | None, typer.Option(help="Whether givers hear what became of them.")] = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """The songs that you were given, what became of those you gave, and your gift settings."""

    async def ask(app: App, ctx: RequestContext) -> Inbox:
        await inbox.configure(app, ctx, accept, tell)
        return await inbox.read(app, ctx)

    found = run_as(member, ask)
    if as_json:
        received = [song_json(each.song) | {"from": each.giver, "sent_at": each.sent_at} for each in found.received]
        sent = [song_json(each.song) | {"to": each.recipient, "outcome": each.outcome} for each in found.sent]
        print_json({"received": received, "sent": sent, "settings": found.settings})
        return
    rows = [(each.song, f"From {member_name(each.giver)}") for each in found.received]
    rows += [(each.song, f"To {member_name(each.recipient)}: {what_became(each.outcome)}") for each in found.sent]
    if rows:
        print_table(
            "Your gifts", ["Song", "Artist", ""], [(linked_title(song), song.artist, who) for song, who in rows]
        )
    typer.echo("No gifts yet. " * (not rows) + settings_in_words(found.settings))
