"""Making a playlist once, and managing the ones that were made."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from bot.app import App
from bot.catalog.sql import entries
from bot.catalog.sql.songs import Song
from bot.errors import NextStep, UserError
from bot.members.context import RequestContext
from bot.members.sql import members
from bot.ops.sql import jobs
from bot.playlists import selecting
from bot.playlists.continuing import continuation
from bot.playlists.delivery import JOB, Delivery, deliver, in_order, schedule_job, stage
from bot.playlists.house import calls
from bot.playlists.house.writing import SETTLE
from bot.playlists.options import PlaylistOptions, default_name, recipe_for
from bot.playlists.recipes import Recipe
from bot.playlists.selecting import Selection
from bot.playlists.sql import house_playlists
from bot.playlists.sql.house_playlists import HousePlaylist
from bot.recommend.suggestions import too_little

NAME_LIMIT = 100
MOST_SONGS = 1_000
MOST_SPARES = 50
MOST_A_DAY = 20  # for each member: an account holds only about 11,000 playlists


async def create(app: App, ctx: RequestContext, options: PlaylistOptions) -> Delivery:
    recipe, subject = await recipe_for(app, ctx, options)
    selection = await selecting.select(app, ctx, recipe, options.who)
    if not selection.songs:
        raise selecting.nothing_for(recipe)
    made = await make(app, ctx, options.name or settled_name(recipe, selection, subject), selection)
    return replace(made, notes=selection.notes)


def settled_name(recipe: Recipe, selection: Selection, subject: str) -> str:
    """The default name. For a request it comes from the answer, which has found the artists named after "like"."""
    if recipe.request and selection.notes:
        return default_name(recipe.of, selection.notes.understood.request, fresh=recipe.fresh)
    return subject


async def save(
    app: App, ctx: RequestContext, name: str, songs: Sequence[Song], *, keep_order: bool = False, as_is: bool = False
) -> Delivery:
    """Make a playlist of these songs. Unless `as_is`, those that Spotify lacks are replaced by songs like the rest."""
    unlinked, spares = min(sum(not song.spotify_id for song in songs), MOST_SPARES // 2), []
    if unlinked and not as_is and await calls.is_set_up(app):
        spares = [each.song for each in (await continuation(app, ctx, songs, 2 * unlinked + 2))[0]]
    return await make(app, ctx, name, Selection(songs, spares, keep_order))


async def make(app: App, ctx: RequestContext, name: str, selection: Selection) -> Delivery:
    if not selection.songs:
        raise UserError("None of that list's songs is left. Run the command again.")
    name, now = tidy_name(name), app.clock()
    # Pressing a button twice, or again after a timeout, must lead to the same playlist.
    key = hashlib.sha256(repr((name, entries.pack(selection.songs), selection.keep_order)).encode()).hexdigest()
    selection = await in_order(app, ctx, selection)
    if obstacle := await _lasting_obstacle(app, ctx, selection, key):
        return Delivery(name, selection.songs, obstacle=obstacle)

    async with app.db.write() as conn:
        if await members.get(conn, ctx.id) is None:
            raise too_little()
        playlist = await house_playlists.find(conn, ctx.id, ctx.guild, key)
        playlist = playlist or await house_playlists.add(conn, ctx.id, ctx.guild, key, name, now)
        if not playlist.pending and not playlist.spotify_id:
            playlist = await stage(conn, playlist, selection, now) or playlist
        if playlist.pending:
            await schedule_job(conn, playlist, now + SETTLE)
    delivery = await deliver(app, ctx, playlist)
    if not playlist.pending and not all(song.id for song in selection.songs):  # only stored songs were kept
        return replace(delivery, songs=selection.songs)
    return delivery


async def mine(app: App, member: int) -> list[HousePlaylist]:
    """Those on a schedule, then the rest, newest first."""
    async with app.db.read() as conn:
        return sorted(await house_playlists.of(conn, member), key=lambda playlist: not playlist.schedule)


async def contents(app: App, ctx: RequestContext, playlist_id: int) -> tuple[str, list[Song]]:
    """The name and songs of the member's playlist, or of one that is announced on their server."""
    async with app.db.read() as conn:
        playlist = await house_playlists.get(conn, playlist_id)
        if playlist is None or playlist.guild != ctx.guild or not _open_to(ctx, playlist):
            raise UserError("That playlist is no longer available here.")
        return playlist.name, await entries.unpack(conn, playlist.contents.songs, ctx)


def pick(playlists: Sequence[HousePlaylist], text: str) -> HousePlaylist:
    """The one with that number or name."""
    text = text.strip().casefold()
    found = [each for each in playlists if text.removeprefix("#") == str(each.id)]
    found = found or [each for each in playlists if each.name.casefold() == text]
    if len(found) > 1:
        numbers = ", ".join(f"#{each.id}" for each in found[:10])
        raise UserError(f"Several playlists have that name. Give the number of one: {numbers}.")
    if not found:
        raise UserError("You have no such playlist.", NextStep("playlist list", "shows yours"))
    return found[0]


async def stop(app: App, playlist: HousePlaylist, *, empty: bool = False) -> None:
    """End the playlist's schedule. With `empty`, delete it, after which `writing.sweep` empties it on Spotify."""
    if not empty and not playlist.schedule:
        raise UserError("That playlist is on no schedule. The empty option takes its songs off Spotify.")
    async with app.db.write() as conn:
        if empty:
            await jobs.cancel(conn, JOB, str(playlist.id))
            await house_playlists.remove(conn, playlist.id)
        elif latest := await house_playlists.get(conn, playlist.id):
            await house_playlists.change(conn, latest, schedule=None, unannounced=False)


def tidy_name(name: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in name).split())[:NAME_LIMIT] or "Playlist"


def _open_to(ctx: RequestContext, playlist: HousePlaylist) -> bool:
    announced = playlist.schedule is not None and playlist.schedule.channel is not None
    return playlist.member in (None, ctx.id) or (announced and playlist.member in ctx.audience)


async def _lasting_obstacle(app: App, ctx: RequestContext, selection: Selection, key: str) -> str | None:
    """Why this playlist cannot go to Spotify even on a retry, or None if it can."""
    if not await calls.is_set_up(app):
        return calls.NOT_SET_UP
    if len(selection.songs) > MOST_SONGS:
        return f"Auxcord writes at most {MOST_SONGS:,} songs to a Spotify playlist."
    since = app.clock() - timedelta(days=1)
    today = [each.key for each in await mine(app, ctx.id) if each.made_at > since and not each.schedule]
    if len(today) >= MOST_A_DAY and key not in today:
        return f"You have made {MOST_A_DAY} Spotify playlists in a day, which is the limit."
    return None
