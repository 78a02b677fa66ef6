"""auxcord crowns and digest."""

from dataclasses import asdict
from typing import Annotated

import typer

from bot.app import App
from bot.cli.members import ServerOption, member_name, on_server
from bot.cli.options import JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.songs import print_songs, song_json
from bot.members.context import RequestContext
from bot.servers import crowns, digest, words
from bot.servers.crowns import Crowns
from bot.servers.digest import Digest
from bot.words import counted

commands = typer.Typer()


@commands.command("crowns")
def crowns_(
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many of each kind.")] = 10,
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """The artists whom you play more than anyone else does, and the crowns within your reach."""

    async def ask(app: App, ctx: RequestContext) -> Crowns:
        return await crowns.of(app, await on_server(app, ctx, server))

    found = run_as(member, ask)
    held, near = found.held[:count], found.within_reach[:count]
    if as_json:
        print_json({"crowns": len(found.held), "held": held, "within_reach": near})
        return
    if rows := [(each.artist, each.plays, words.lead(each, member_name)) for each in held]:
        print_table(counted(len(found.held), "crown"), ["Artist", "Plays", "Lead"], rows)
    else:
        typer.echo("No crown yet.")
    if rows := [(each.artist, each.plays, words.to_take(each, member_name)) for each in near]:
        print_table("Within reach", ["Artist", "Plays", "Needs"], rows)
    note(words.CROWN_RULE)


@commands.command("digest")
def digest_(member: MemberOption = None, server: ServerOption = None, as_json: JsonOption = False) -> None:
    """A server's past week: what spread, what rose, new crowns and a mix."""

    async def ask(app: App, ctx: RequestContext) -> Digest | None:
        return await digest.week_before(app, await on_server(app, ctx, server), app.clock())

    if (week := run_as(member, ask)) is None:
        raise words.silent_week()
    if as_json:
        spread = [asdict(each) | {"song": song_json(each.song)} for each in week.spread]
        totals = {"since": week.since, "until": week.until, "plays": week.plays, "listeners": week.listeners}
        mix = [song_json(song) for song in week.mix.songs]
        print_json(totals | {"spread": spread, "risers": week.risers, "crowns": week.crowns, "mix": mix})
        return
    rows = [
        *(
            ("Spreading", one.song.title_by_artist, words.how_it_spread(one, week.until, member_name))
            for one in week.spread
        ),
        *(("Rising", one.artist, words.how_it_rose(one)) for one in week.risers),
        *(("New crown", one.artist, words.who_took(one, member_name)) for one in week.crowns),
    ]
    print_table(f"The past week: {words.totals(week)}", ["", "Music", "What happened"], rows)
    print_songs("This week's mix", week.mix.songs)
    note(words.ONLY_PUBLIC)
