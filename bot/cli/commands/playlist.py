"""auxcord playlist."""

from pathlib import Path
from typing import Annotated

import typer

from bot.app import App
from bot.cli.options import CountOption, JsonOption, MemberOption, discord_id
from bot.cli.output import note, print_json, printable
from bot.cli.playlists import delivery_json, print_delivery, print_playlists
from bot.cli.requests import ArtistsOption, ForOption, SongsOption, print_notes, typed_request
from bot.cli.running import run, run_as
from bot.cli.saved import check_playlist_name, write_songs
from bot.cli.songs import print_suggestions
from bot.members.context import RequestContext
from bot.playlists import editions, extending, making, schedules, song_lists
from bot.playlists.house import writing
from bot.playlists.options import PlaylistOptions, ScheduleOptions
from bot.playlists.recipes import DEFAULT_HOUR, DEFAULT_SIZE, Every, PlaylistKind, Weekday
from bot.playlists.words import when
from bot.recommend.words import nothing_found

commands = typer.Typer()
playlist = typer.Typer(help="Make playlists: on Spotify, or as links and files.", no_args_is_help=True)
commands.add_typer(playlist, name="playlist")

SOURCES = {
    "recommendations": PlaylistKind.RECOMMENDATIONS,
    "discoveries": PlaylistKind.DISCOVERIES,
    "rediscoveries": PlaylistKind.REDISCOVERIES,
    "cluster": PlaylistKind.CLUSTER,
    "unique": PlaylistKind.UNIQUE,
    "top": PlaylistKind.TOP,
    "group": PlaylistKind.GROUP,
}

SourceArgument = Annotated[str | None, typer.Argument(help=f"One of: {', '.join(SOURCES)}. Default: the first.")]
NameOption = Annotated[str | None, typer.Option(help="Anyone with the link sees it.")]
ClusterOption = Annotated[str | None, typer.Option(help="A taste cluster's number or name. Default: the biggest.")]
FreshOption = Annotated[bool, typer.Option("--fresh", help="For a group: only songs that are new to everyone.")]
WhoOption = Annotated[
    list[int] | None,
    typer.Option(parser=discord_id, metavar="ID", help="For a group: a user to join the member. May be repeated."),
]
OutputOption = Annotated[Path | None, typer.Option("--output", "-o", help="Also write a new .csv or .m3u file.")]


@playlist.command()
def create(
    of: SourceArgument = None,
    text: ForOption = None,
    songs: SongsOption = None,
    artists: ArtistsOption = None,
    count: CountOption = DEFAULT_SIZE,
    name: NameOption = None,
    cluster: ClusterOption = None,
    who: WhoOption = None,
    fresh: FreshOption = False,
    output: OutputOption = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a playlist."""
    check_playlist_name(output)

    async def make(app: App, ctx: RequestContext) -> None:
        options = PlaylistOptions(
            _kind(of), count, name, cluster, fresh, {ctx.id, *who} if who else None, typed_request(text, songs, artists)
        )
        made = await making.create(app, ctx, options)
        write_songs(output, made.name, made.songs)
        print_delivery(made, as_json)

    run_as(member, make)


@playlist.command()
def extend(
    source: Annotated[str, typer.Argument(help="A Spotify playlist link, an imported playlist's name, or a file.")],
    text: ForOption = None,
    songs: SongsOption = None,
    artists: ArtistsOption = None,
    count: CountOption = 10,
    save: Annotated[bool, typer.Option("--save", help="Put it on Spotify, with the new songs at its end.")] = False,
    output: OutputOption = None,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Songs that continue a playlist."""
    check_playlist_name(output)

    async def ask(app: App, ctx: RequestContext) -> None:
        given = await song_lists.named(app, ctx, source)
        extension = await extending.extend(app, ctx, given, count, typed_request(text, songs, artists))
        if not extension.suggestions:
            raise nothing_found(extension.notes)
        write_songs(output, given.name, extension.whole)
        if save:
            print_delivery(await extending.save(app, ctx, extension), as_json)
        else:
            print_suggestions(f"More for {given.name}", extension.suggestions, as_json, for_playlist=True)
        print_notes(extension.notes, len(extension.suggestions))

    run_as(member, ask)


@playlist.command()
def auto(
    of: SourceArgument = None,
    text: ForOption = None,
    songs: SongsOption = None,
    artists: ArtistsOption = None,
    every: Annotated[Every, typer.Option(case_sensitive=False, help="How often it gets new songs.")] = Every.WEEK,
    hour: Annotated[int, typer.Option(min=0, max=23, help="In the listener's time zone.")] = DEFAULT_HOUR,
    day: Annotated[str | None, typer.Option(help="For a weekly playlist. Default: Monday.")] = None,
    count: CountOption = DEFAULT_SIZE,
    name: NameOption = None,
    cluster: ClusterOption = None,
    fresh: FreshOption = False,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """Keep a playlist fresh at the same link, while `auxcord run` or `auxcord playlist refresh` runs."""
    options = PlaylistOptions(_kind(of), count, name, cluster, fresh, asked=typed_request(text, songs, artists))
    scheduled = run_as(member, schedules.start, options, ScheduleOptions(every, hour, _weekday(day)))
    print_delivery(scheduled.delivery, as_json)
    note(f"It gets new songs {when(scheduled.timing)}.")


@playlist.command(name="list")
def list_(member: MemberOption = None, as_json: JsonOption = False) -> None:
    """Playlists that were made, and their schedules."""
    run_as(member, print_playlists, as_json)


@playlist.command()
def stop(
    which: Annotated[str, typer.Argument(help="Its name or number.")],
    empty: Annotated[bool, typer.Option("--empty", help="Also take its songs off Spotify, and forget it.")] = False,
    member: MemberOption = None,
    as_json: JsonOption = False,
) -> None:
    """End a playlist's schedule, or empty it."""

    async def end(app: App, ctx: RequestContext) -> None:
        chosen = making.pick(await making.mine(app, ctx.id), which)
        await making.stop(app, chosen, empty=empty)
        if as_json:
            print_json({"stopped": chosen.id})
        else:
            typer.echo(printable(f"Stopped {chosen.name}."))
        if empty and await writing.sweep(app):
            note("Spotify cannot be reached. `auxcord run` or `auxcord playlist refresh` will empty it later.")

    run_as(member, end)


@playlist.command()
def refresh(as_json: JsonOption = False) -> None:
    """Do what is due for the playlists made here. For cron, where `auxcord run` is not running."""
    refreshed = run(editions.catch_up)
    if as_json:
        print_json([delivery_json(each) for each in refreshed])
        return
    for each in refreshed:
        print_delivery(each, as_json=False)


def _weekday(text: str | None) -> Weekday | None:
    if text is None:
        return None
    fitting = [each for each in Weekday if each.name.lower().startswith(text.lower())]
    if len(fitting) != 1:
        raise typer.BadParameter("give a day of the week, such as Friday", param_hint="--day")
    return fitting[0]


def _kind(text: str | None) -> PlaylistKind | None:
    if text is None:
        return None
    for word, source in SOURCES.items():
        if text.casefold().replace("-", " ") in (word, source.value):
            return source
    raise typer.BadParameter(f"choose one of: {', '.join(SOURCES)}", param_hint="OF")
