"""auxcord rediscover."""

import typer

from bot.app import App
from bot.cli.options import CountOption, JsonOption, MemberOption
from bot.cli.output import COMMAND, note, print_json, print_table
from bot.cli.running import run_as
from bot.cli.songs import linked_title, song_json
from bot.members.context import RequestContext
from bot.recommend import rediscovering
from bot.recommend.words import once_loved

commands = typer.Typer()


@commands.command()
def rediscover(count: CountOption = 10, member: MemberOption = None, as_json: JsonOption = False) -> None:
    """Songs that you once loved and have not played for six months, without those that you tired of."""

    async def ask(app: App, ctx: RequestContext) -> None:
        found = [(each, once_loved(each, ctx.zone)) for each in await rediscovering.rediscover(app, ctx, count)]
        if as_json:
            print_json(
                [
                    song_json(each.song) | {"plays": each.past.plays, "last_played": each.past.last_at, "reason": why}
                    for each, why in found
                ]
            )
        elif found:
            rows = [(linked_title(each.song), each.song.artist, why) for each, why in found]
            print_table("You used to love these", ["Song", "Artist", "Why"], rows)
        if not found:
            note(rediscovering.nothing_forgotten().worded(COMMAND))

    run_as(member, ask)
