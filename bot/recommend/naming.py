"""Finding the song or artist that a member typed, among those known here or else from the music services."""

from collections.abc import Sequence

import polars as pl

from bot.app import App
from bot.catalog import search, world
from bot.catalog.columns import DESCRIPTION
from bot.catalog.sql import found, songs
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.integrations.music import NamedSong
from bot.integrations.spotify_links import artist_in
from bot.members.context import RequestContext, ensure_member
from bot.members.sql import members
from recommender.names import artist_key, edition_key, linked_track, song_key
from recommender.names.keys import lowered, split_notes, words

QUOTED = 100


class NotFound(UserError):
    """Neither this server nor the services know the name."""


async def song(app: App, ctx: RequestContext, fetcher: world.Fetcher, text: str) -> Song:
    """The song that a name or a Spotify link means. Raises `search.Ambiguous` rather than guess."""
    ambiguous, partly_named = None, []
    try:
        known = await search.one_song(app, ctx, text)
    except search.Ambiguous as error:
        ambiguous, partly_named = error, [one for one in error.candidates if has_every_word(one, text)]
        if any(_words(split_notes(one.title)[0]) <= _words(text) for one in partly_named):
            raise
    except UserError:
        if search.REFERENCE.fullmatch(text):
            raise
    else:
        if not _is_unasked_version(known, text):
            return known
        from_services, clear = await _found(app, ctx, fetcher, text)
        return from_services[0] if clear and from_services else known
    # "Hold On" may mean a song of just that name, or "Hold On To Me" that is known here.
    from_services, clear = await _found(app, ctx, fetcher, text)
    candidates = list({one.id: one for one in (*partly_named, *from_services)}.values())
    if clear and from_services and len(candidates) == 1:
        return candidates[0]
    if candidates:
        raise search.Ambiguous(candidates)
    raise ambiguous or _not_found(app, fetcher, "song", text, "Try its artist and title, or a Spotify link.")


async def artist(app: App, ctx: RequestContext, fetcher: world.Fetcher, text: str) -> str:
    """The artist of that name or Spotify link, or else the one whose name is closest. The answer shows which it was."""
    known = None if artist_in(text) else await search.nearest_artist(app, ctx, text)
    if known and artist_key(known) == artist_key(text):
        return known
    names = await world.find_artists(fetcher, text)
    exact = [name for name in names if artist_key(name) == artist_key(text)]
    if name := next(filter(None, [*exact, known, *names]), None):
        return name
    raise _not_found(app, fetcher, "artist", text, "Check the spelling, or give a Spotify link to them.")


async def store(app: App, ctx: RequestContext, tracks: Sequence[NamedSong]) -> list[int]:
    """Keep a service's songs for the member, so that they can be liked, saved and voted on. Returns their ids."""
    if not tracks:
        return []
    rows = [(track.artist, track.title, track.album, track.spotify_id, track.duration_ms) for track in tracks]
    async with app.db.write() as conn:
        await ensure_member(conn, ctx)
        if await members.get(conn, ctx.id) is None:
            raise UserError("Your data was erased meanwhile.")
        return (await found.store(conn, ctx.id, pl.DataFrame(rows, DESCRIPTION, orient="row"))).to_list()


def has_every_word(candidate: Song, text: str) -> bool:
    return _words(text) <= _words(candidate.artist, candidate.title)


async def _found(app: App, ctx: RequestContext, fetcher: world.Fetcher, text: str) -> tuple[list[Song], bool]:
    """The songs that the services take the text to mean, and whether it clearly means one."""
    key = (ctx.id, fetcher.erasures, text)
    if recent := app.found_songs.get(key, app.clock()):
        ids, clear = [recent], True
    else:
        tracks, clear = await world.find_songs(fetcher, text)
        ids = await store(app, ctx, tracks)
        if clear:
            app.found_songs.put(key, app.clock(), ids[0])
    async with app.db.read() as conn:
        return await songs.in_order(conn, ids, ctx), clear


def _is_unasked_version(known: Song, text: str) -> bool:
    """Whether it is a live, remixed or acoustic version, where the text names only the song."""
    if search.REFERENCE.fullmatch(text) or linked_track(text):
        return False
    is_version = song_key(known.artist, known.title) != edition_key(known.artist, known.title)
    return is_version and _words(text) <= _words(known.artist, split_notes(known.title)[0], "by")


def _words(*names: str) -> set[str]:
    return set(words(lowered(" ".join(names))))


def _not_found(app: App, fetcher: world.Fetcher, kind: str, text: str, advice: str) -> NotFound:
    if app.settings.offline:
        return NotFound(f"No {kind} known here matches that, and this Auxcord is set to look nothing up. {advice}")
    if silent := sorted(fetcher.down | fetcher.slow):
        return NotFound(f"No {kind} known here matches that, and {silent[0]} did not answer. Try again in a minute.")
    return NotFound(f"No {kind} was found for “{text[:QUOTED]}”. {advice}")
