"""Giving members' songs their genres, year, popularity, audio features, Spotify id and cover."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import polars as pl

from bot.app import App
from bot.catalog.sql import facts, songs
from bot.catalog.sql import found as found_sql
from bot.catalog.world import calls, chains
from bot.catalog.world.chains import by_id, together
from bot.catalog.world.fetcher import Fetcher, erasures_so_far, fetching
from bot.integrations.music import Track
from bot.integrations.spellings import credits_of
from recommender.names import song_key

Held = Mapping[int, Sequence[int]]  # songs by member
Names = dict[tuple[int, int], Track]  # by member and song
Findings = dict[Track, dict[str, Any]]

MOST_GENRES = 6


async def describe(fetcher: Fetcher, held: Held, *, thorough: bool = True) -> None:
    """Look the songs up under their members' names for them, and store what is missing.

    Only `thorough` asks Last.fm, which takes a call for each artist.
    """
    names = await _names(fetcher.app, held)
    asked = dict.fromkeys(names.values())
    described, heard = await together(_descriptions(fetcher, asked, thorough), _sounds(fetcher, asked))
    await _store(fetcher, names, {song: described.get(song, {}) | heard.get(song, {}) for song in asked})


async def find_spotify_ids(app: App, member: int, wanted: Sequence[int]) -> None:
    """Look up those of these songs that have no Spotify id, now, as far as a few seconds allow."""
    async with fetching(app) as fetcher:
        names = {key: song for key, song in (await _names(app, {member: wanted})).items() if not song.spotify_id}
        found = await _spotify_ids(fetcher, names.values())
        await _store(fetcher, names, {song: {"spotify_id": track} for song, track in found.items()})


async def _names(app: App, held: Held) -> Names:
    async with app.db.read() as conn:
        return {
            (member, song.id): Track(song.artist, song.title, None, song.spotify_id, song.duration_ms)
            for member, ids in held.items()
            for song in await songs.in_order(conn, ids, songs.Viewer.alone(member))
        }


async def _descriptions(fetcher: Fetcher, asked: Collection[Track], thorough: bool) -> Findings:
    recordings = await chains.recordings(fetcher, asked)
    described = await by_id(fetcher, calls.FACTS, recordings)
    found: Findings = {song: {} for song in asked}
    for song, row in described.items():
        if row:
            cover = row.cover_release and f"caa:{row.cover_release}"
            found[song] = {"year": row.year, "genres": list(row.genres[:MOST_GENRES]) or None, "cover": cover}
    for song, listeners in (await by_id(fetcher, calls.LISTENERS, recordings)).items():
        found[song]["popularity"] = min(math.log10(1 + listeners) / 5, 1) if listeners else None
    artists = {song: credits_of(song)[-1] for song in asked if not found[song].get("genres")}
    for song, genres in (await by_id(fetcher, calls.LASTFM_GENRES, artists, thorough)).items():
        found[song]["genres"] = list(genres[:MOST_GENRES]) or None
    return found


async def _sounds(fetcher: Fetcher, asked: Collection[Track]) -> Findings:
    """Features are stored for everyone, so a member's own Spotify id is used only if it really is that song's."""
    ids = await _spotify_ids(fetcher, asked)
    claimed = {song: song.spotify_id for song, track in ids.items() if not track and song.spotify_id}
    for song, linked in (await by_id(fetcher, calls.LINKED_SONG, claimed)).items():
        if linked and song_key(linked.artist, linked.title) == song_key(song.artist, song.title):
            ids[song] = song.spotify_id
    features = await by_id(fetcher, calls.FEATURES, ids)
    return {song: {"spotify_id": track, **(features.get(song) or {})} for song, track in ids.items()}


async def _spotify_ids(fetcher: Fetcher, asked: Collection[Track]) -> dict[Track, str | None]:
    return await by_id(fetcher, calls.SPOTIFY_ID, {song: Track(song.artist, song.title, song.album) for song in asked})


async def _store(fetcher: Fetcher, names: Names, findings: Findings) -> None:
    schema: dict[str, Any] = {"member": pl.Int64, "song": pl.Int64, "spotify_id": pl.String, "cover": pl.String}
    rows = [
        {"member": member, "song": song, **found}
        for (member, song), name in names.items()
        if any((found := findings.get(name, {})).values())
    ]
    if not rows or fetcher.read_only:
        return
    frame = pl.DataFrame(rows, schema | facts.FACTS)
    async with fetcher.app.db.write() as conn:
        if await erasures_so_far(conn) != fetcher.erasures:
            return
        await facts.describe(conn, frame)
        for (member,), theirs in frame.group_by("member"):
            await found_sql.attach(conn, member, theirs)
