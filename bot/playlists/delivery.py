"""Writes a playlist to Spotify. When that fails, the result has the songs to show as links and files."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from bot.app import App
from bot.catalog import enrichment
from bot.catalog.sql import entries
from bot.catalog.sql.entries import Entry
from bot.catalog.sql.songs import Song
from bot.db.database import Connection
from bot.integrations import spotify
from bot.integrations.spotify_links import playlist_url
from bot.members.context import RequestContext
from bot.ops import backoff
from bot.ops.sql import jobs
from bot.playlists.house import writing
from bot.playlists.house.calls import House, NotSetUp, Rejected, SpotifyUnavailable, Unanswered
from bot.playlists.house.matching import Matched, match
from bot.playlists.selecting import Selection
from bot.playlists.sql import house_playlists, spotify_playlists
from bot.playlists.sql.house_playlists import HousePlaylist, PlaylistContents
from bot.recommend.answering import Notes
from recommender.names import artist_key
from recommender.reranking.sequencing import order_for_flow

JOB = "playlist"


@dataclass(frozen=True)
class Delivery:
    name: str
    songs: Sequence[Song]
    url: str | None = None  # None when the songs are not on Spotify, and must be handed over as links and files
    obstacle: str = ""
    retry_at: datetime | None = None  # when Auxcord will try Spotify again
    matched: Matched = field(default_factory=Matched)
    notes: Notes | None = None  # on how its songs were just chosen


async def in_order(app: App, ctx: RequestContext, selection: Selection) -> Selection:
    songs = list(dict.fromkeys(selection.songs))
    if songs and not selection.keep_order:
        ids, artists = [song.id for song in songs], [artist_key(song.artist) for song in songs]
        places = await app.models.ask(
            ctx.member, lambda model: order_for_flow(model.corpus, ids, artists, fair=selection.fair)
        )
        songs = [songs[place] for place in places]
    return replace(selection, songs=songs)


async def stage(
    conn: Connection, playlist: HousePlaylist, selection: Selection, now: datetime, **changes: object
) -> HousePlaylist | None:
    """Store what is to be written before writing it, so that a crash leaves it to be finished."""
    renamed = changes.get("name", playlist.name) != playlist.name or playlist.contents.renamed
    songs, spares = entries.pack(selection.songs), entries.pack(selection.spares)
    contents = PlaylistContents(songs, spares, selection.keep_order, selection.fair, renamed)
    return await house_playlists.change(conn, playlist, contents=contents, made_at=now, pending=True, **changes)


async def schedule_job(conn: Connection, playlist: HousePlaylist, at: datetime) -> None:
    await jobs.schedule(conn, JOB, str(playlist.id), at, playlist.member)


async def deliver(app: App, ctx: RequestContext, playlist: HousePlaylist) -> Delivery:
    """Write the playlist if that is still to do."""
    async with app.db.read() as conn:
        songs = await entries.unpack(conn, playlist.contents.songs, ctx)
    if not playlist.pending and playlist.spotify_id:
        return Delivery(playlist.name, songs, playlist_url(playlist.spotify_id))
    try:
        return await _write(app, ctx, playlist)
    except (Rejected, NotSetUp) as fault:
        return Delivery(playlist.name, songs, obstacle=str(fault))
    except SpotifyUnavailable as fault:
        now = app.clock()
        retry_at = fault.until or now + backoff.LONGEST
        if isinstance(fault, Unanswered):
            retry_at = max(retry_at, now + backoff.after_failing_for(now - playlist.made_at))
        return Delivery(playlist.name, songs, obstacle=str(fault), retry_at=retry_at)


async def _write(app: App, ctx: RequestContext, playlist: HousePlaylist) -> Delivery:
    house, contents = await House.open(app, playlist.member), playlist.contents
    await enrichment.find_spotify_ids(
        app, ctx.id, [song for song in (*contents.songs, *contents.spares) if isinstance(song, int)]
    )
    async with app.db.read() as conn:
        wanted, spares = [await entries.unpack(conn, part, ctx) for part in (contents.songs, contents.spares)]
    matched = await match(app, house, wanted, spares)
    if wanted and not matched.songs:
        raise Rejected("Spotify has none of these songs.")
    songs: Sequence[Song] = matched.songs
    if len(songs) - len(matched.replacements) < len(
        contents.songs
    ):  # songs were dropped or replaced, so order them again
        songs = (await in_order(app, ctx, Selection(songs, (), contents.keep_order, contents.fair))).songs

    async with app.db.read() as conn:
        latest = await house_playlists.get(conn, playlist.id)
    if latest is None:
        raise Rejected("That playlist has been stopped.")
    if latest.revision != playlist.revision:  # searching is slow, and these songs must not overwrite newer ones
        return await deliver(app, ctx, latest)
    playlist, spotify_id = await _put(app, house, playlist, [song.spotify_id for song in songs if song.spotify_id])
    stored: list[Entry] = [song.id for song in songs if song.id]  # songs known only from a link or file are not kept
    written = PlaylistContents(stored, [], fair=contents.fair)
    async with app.db.write() as conn:
        await house_playlists.change(conn, playlist, pending=False, contents=written)
    return Delivery(playlist.name, songs, playlist_url(spotify_id), matched=matched)


async def _put(app: App, house: House, playlist: HousePlaylist, tracks: list[str]) -> tuple[HousePlaylist, str]:
    try:
        renamed = playlist.contents.renamed
        return playlist, await writing.write(app, house, playlist.mark, playlist.name, tracks, rename=renamed)
    except spotify.Missing:  # it was deleted, or the operator now uses another account: it needs a new link
        async with app.db.write() as conn:
            moved = await house_playlists.change(conn, playlist, mark=await spotify_playlists.add(conn))
    if moved and playlist.spotify_id:
        return await _put(app, house, replace(moved, spotify_id=None), tracks)
    raise SpotifyUnavailable("Spotify lost the playlist.")
