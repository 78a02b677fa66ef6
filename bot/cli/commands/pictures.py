"""auxcord chart, recap and artist."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from bot import charts
from bot.app import App
from bot.cli.members import ServerOption, member_name, on_server
from bot.cli.options import CountOption, JsonOption, MemberOption
from bot.cli.output import note, print_json, print_table
from bot.cli.rankings import PeriodOption, WhoOption, nothing_to_show, print_top, top_json
from bot.cli.running import run_as
from bot.cli.saved import check_picture_name
from bot.cli.songs import print_songs, song_json
from bot.clock import date_text
from bot.covers import fetching
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.stats import artist_pages, listening, pictures, recaps, words
from bot.stats.listening import Ranked
from bot.stats.pictures import LARGEST_GRID, SMALLEST_GRID
from bot.stats.recaps import Recap
from bot.stats.timeline import Timeline
from bot.words import counted

commands = typer.Typer()

PictureOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the picture, as .png or .jpg.")]
SUFFIXES = (".png", ".jpg", ".jpeg")
WHOSE = {"me": "My listening", "server": "Our listening"}


@commands.command()
def chart(
    picture: PictureOption = None,
    size: Annotated[int, typer.Option(min=SMALLEST_GRID, max=LARGEST_GRID, help="Albums on each side.")] = 3,
    period: PeriodOption = None,
    who: WhoOption = "me",
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """A collage of the most played albums."""
    check_picture_name(picture, suffixes=SUFFIXES)
    everyone = who == "server"

    async def ask(app: App, ctx: RequestContext) -> None:
        ctx = await on_server(app, ctx, server)
        chosen = listening.period_typed(app, ctx, period)
        top = await listening.top(app, ctx, Ranked.ALBUMS, chosen, size * size, everyone=everyone)
        if not top.entries:
            raise UserError(nothing_to_show(Ranked.ALBUMS, top.period))
        if as_json:
            print_json(top_json(top, everyone=everyone))
        else:
            print_top(words.top_title("albums", top.period, everyone=everyone), Ranked.ALBUMS, top, everyone=everyone)
        if picture:
            await _save_collage(app, picture, WHOSE[who], top)
        elif not as_json:
            note("Add --picture FILE to save the collage.")

    run_as(member, ask)


@commands.command()
def recap(
    period: PeriodOption = None,
    who: WhoOption = "me",
    picture: PictureOption = None,
    count: CountOption = 10,
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """A week, a month or a year of listening, summed up."""
    check_picture_name(picture, suffixes=SUFFIXES)

    async def ask(app: App, ctx: RequestContext) -> None:
        ctx = await on_server(app, ctx, server)
        found = await recaps.recap(app, ctx, listening.period_typed(app, ctx, period), count, everyone=who == "server")
        if not found.plays and (picture or not as_json):
            raise UserError(nothing_to_show(Ranked.SONGS, found.period))
        if as_json:
            print_json(_recap_json(found))
        else:
            _print_recap(found)
        if picture:
            poster = await pictures.poster(app, WHOSE[who], found)
            _save(picture, charts.recap, poster, poster.tiles.pending)

    run_as(member, ask)


@commands.command()
def artist(
    name: Annotated[list[str] | None, typer.Argument(help="Default: the artist last played.")] = None,
    picture: PictureOption = None,
    member: MemberOption = None,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Your history with an artist, and what you have yet to hear."""
    check_picture_name(picture, suffixes=SUFFIXES)

    async def ask(app: App, ctx: RequestContext) -> artist_pages.ArtistPage:
        return await artist_pages.page(app, await on_server(app, ctx, server), " ".join(name or ()))

    page = run_as(member, ask)
    first = page.first_play
    if as_json:
        print_json(
            {
                "artist": page.artist,
                "plays": page.plays,
                "first_play": first and song_json(first[1]) | {"ended_at": first[0]},
                "timeline": _timeline_json(page.timeline) if first else [],
                "songs": top_json(page.songs),
                "albums": top_json(page.albums),
                "unheard": [*map(song_json, page.unheard)],
                "listeners": [{"member": fan, "plays": plays} for fan, plays in page.listeners.items()],
            }
        )
    else:
        since = f" The first was {first[1].title}, on {date_text(first[0])}." if first else ""
        plays = words.BLOCKED_ARTIST if page.blocked else f"{counted(page.plays, 'play')}.{since}"
        note(f"{page.artist}: {plays}")
        print_top("Your top songs", Ranked.SONGS, page.songs)
        print_top("Your top albums", Ranked.ALBUMS, page.albums)
        if page.unheard:
            print_songs("Not heard yet", page.unheard)
        if fans := [(member_name(fan), plays) for fan, plays in page.listeners.items()]:
            print_table("Who knows them", ["Member", "Plays"], fans[: artist_pages.SHOWN])
    if picture:
        _save(picture, charts.artist_timeline, page)


async def _save_collage(app: App, path: Path, whose: str, top: listening.Top) -> None:
    """A command has no background work, so it waits for late covers itself, with the picture already saved."""
    tiles = await pictures.tiles(app, top)
    if tiles.pending:
        _save(path, charts.collage, pictures.Collage(whose, top.period, tiles))
        note(f"Fetching {counted(tiles.pending, 'more cover')} for it. Ctrl-C keeps it as it is.")
        await fetching.finish(app)
        tiles = await pictures.tiles(app, top)
    _save(path, charts.collage, pictures.Collage(whose, top.period, tiles), tiles.pending)


def _save(path: Path, draw: Callable[[charts.Subject, bool], bytes], subject: charts.Subject, pending: int = 0) -> None:
    path.write_bytes(draw(subject, path.suffix.lower() == ".png"))
    note(f"Saved {path}. {words.covers_to_come(pending)}".strip())


def _print_recap(found: Recap) -> None:
    note(f"Recap of {words.period_name(found.period)}: {', '.join(map(' '.join, words.totals(found)))}.")
    for of, top in zip(Ranked, (found.songs, found.artists, found.albums), strict=True):
        print_top(f"Top {of}", of, top, everyone=found.everyone)
    unit = found.timeline.unit
    if rows := [
        (words.step_name(start, found.timeline), song.title_by_artist, n) for start, song, n in found.obsessions
    ]:
        print_table(f"Each {unit}'s obsession", [unit.title(), "Song", "Plays"], rows)
    for heading, first, second in words.highlights(found):
        note(f"{heading}: {first}. {second}.")


def _recap_json(found: Recap) -> dict[str, object]:
    kept = found.never_given_up
    tops = {"songs": found.songs, "artists": found.artists, "albums": found.albums}
    return {
        "period": found.period.name,
        "plays": found.plays,
        "minutes": found.minutes,
        **{name: top_json(top, everyone=found.everyone) for name, top in tops.items()},
        "song_count": found.song_count,
        "artist_count": found.artist_count,
        "timeline": _timeline_json(found.timeline),
        "new_artists": found.new_artists,
        "discoveries": [{"artist": name, "plays": plays} for name, plays in found.discoveries],
        "obsessions": [song_json(song) | {"start": start.date(), "plays": n} for start, song, n in found.obsessions],
        "never_given_up": kept and song_json(kept.song) | {"skips": kept.skips, "plays": kept.plays},
        "shifts": [shift._asdict() for shift in found.shifts],
    }


def _timeline_json(timeline: Timeline) -> list[dict[str, object]]:
    return [{"start": start.date(), "plays": n} for start, n in zip(timeline.starts, timeline.plays, strict=True)]
