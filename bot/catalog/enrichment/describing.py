"""Giving members' songs their genres, year, popularity, audio features, Spotify id and cover."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import polars as pl

from bot.app import App
from bot.catalog.sql import albums, facts, songs
from bot.catalog.sql.found import FOUND, attach, share
from bot.catalog.sql.songs import Song, Viewer
from bot.catalog.world import calls, chains
from bot.catalog.world.chains import by_id, together
from bot.catalog.world.fetcher import Fetcher, erasures_so_far, fetching
from bot.integrations.music import NamedSong
from bot.integrations.spellings import credits_of
from recommender.names import song_key
from recommender.world.popularity import popularity_of

Held = Mapping[int, Sequence[int]]  # songs by member
Songs = dict[int, list[Song]]  # by member, under that member's names
Findings = dict[NamedSong, dict[str, Any]]

MOST_GENRES = 6
SCHEMA: dict[str, Any] = {"song": pl.Int64, "spotify_id": pl.String, "cover": pl.String, **facts.FACTS}


async def describe(fetcher: Fetcher, held: Held, *, thorough: bool = True) -> None:
    """Look the songs up under their members' names for them, and store what is missing.

    Only `thorough` asks Last.fm, which takes a call for each artist.
    """
    named = await _named(fetcher.app, held)
    asked = dict.fromkeys(_track(song) for theirs in named.values() for song in theirs)
    described, heard = await together(_descriptions(fetcher, asked, thorough), _sounds(fetcher, asked))
    await _store(fetcher, named, {song: described[song] | heard.get(song, {}) for song in asked})


async def find_spotify_ids(app: App, member: int, wanted: Sequence[int]) -> None:
    """Look up those of these songs that have no Spotify id, now, as far as a few seconds allow."""
    async with fetching(app) as fetcher:
        lacking = [song for song in (await _named(app, {member: wanted}))[member] if not song.spotify_id]
        ids = await _spotify_ids(fetcher, [_track(song) for song in lacking])
        await _store(fetcher, {member: lacking}, {song: {"spotify_id": track} for song, track in ids.items()})


async def _named(app: App, held: Held) -> Songs:
    async with app.db.read() as conn:
        return {member: await songs.in_order(conn, ids, Viewer.alone(member)) for member, ids in held.items()}


def _track(song: Song) -> NamedSong:
    return NamedSong("; ".join(song.artists) or song.artist, song.title, song.album, song.spotify_id)


async def _descriptions(fetcher: Fetcher, asked: Collection[NamedSong], thorough: bool) -> Findings:
    recordings = await chains.recordings(fetcher, asked)
    described = await by_id(fetcher, calls.FACTS, recordings)
    found: Findings = {song: {} for song in asked}
    for song, row in described.items():
        if row:
            cover = row.cover_release and f"caa:{row.cover_release}"
            genres = list(row.genres[:MOST_GENRES]) or None
            found[song] = {"year": row.year, "genres": genres, "album": row.album, "cover": cover}
    for song, listeners in (await by_id(fetcher, calls.LISTENERS, recordings)).items():
        found[song]["popularity"] = popularity_of(listeners) if listeners else None
    artists = {song: credits_of(song)[-1] for song in asked if not found[song].get("genres")}
    for song, tags in (await by_id(fetcher, calls.LASTFM_GENRES, artists, thorough)).items():
        found[song]["genres"] = list(tags[:MOST_GENRES]) or None
    return found


async def _sounds(fetcher: Fetcher, asked: Collection[NamedSong]) -> Findings:
    """Features are stored for everyone, so a member's own Spotify id is used only if it really is that song's."""
    ids = await _spotify_ids(fetcher, asked)
    claimed = {song: song.spotify_id for song, track in ids.items() if not track and song.spotify_id}
    for song, linked in (await by_id(fetcher, calls.LINKED_SONG, claimed)).items():
        if linked and song_key(linked.artist, linked.title) == song_key(song.artist, song.title):
            ids[song] = song.spotify_id
    features = await by_id(fetcher, calls.FEATURES, ids)
    return {song: {"spotify_id": track, **(features.get(song) or {})} for song, track in ids.items()}


async def _spotify_ids(fetcher: Fetcher, asked: Collection[NamedSong]) -> dict[NamedSong, str | None]:
    return await by_id(
        fetcher, calls.SPOTIFY_ID, {song: NamedSong(song.artist, song.title, song.album) for song in asked}
    )


async def _store(fetcher: Fetcher, named: Songs, findings: Findings) -> None:
    """Facts are stored for everyone. An id, a cover and a year are also kept for the member who was missing them."""
    if fetcher.read_only:
        return
    for member, theirs in named.items():
        found_for = {song: found for song in theirs if any((found := findings.get(_track(song), {})).values())}
        if not found_for:
            continue
        rows = pl.DataFrame([{"song": song.id, **found} for song, found in found_for.items()], SCHEMA)
        asked = pl.DataFrame({"artist": song.artist, "title": song.title} for song in found_for)
        lacking = [
            any(found.get(name) and not getattr(song, name) for name in FOUND) for song, found in found_for.items()
        ]
        async with fetcher.app.db.write() as conn:
            if await erasures_so_far(conn) != fetcher.erasures:
                return
            await share(conn, rows.hstack(asked))
            await attach(conn, member, rows.filter(lacking))
            for album, found in _albums_without_cover(found_for).items():
                await albums.fill(conn, member, album, found["cover"], found["year"])


def _albums_without_cover(found_for: Mapping[Song, dict[str, Any]]) -> dict[int, dict[str, Any]]:
    """A song's cover is its album's only if the service puts the song on that same album."""
    return {
        key: found
        for song, found in found_for.items()
        if song.album and not song.cover and found.get("cover") and found["album"]
        if (key := albums.key(song.artist, song.album)) == albums.key(song.artist, found["album"])
    }
