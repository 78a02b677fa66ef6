"""Answers that take several calls, such as a search for an artist's id and then a list.

Each function maps its subjects to answers. A subject is left out if its answer cannot be had now.
"""

import asyncio
from collections.abc import Collection, Coroutine, Mapping
from typing import Any, NamedTuple, TypeVar

from bot.catalog.world import calls
from bot.catalog.world.fetcher import CachedCall, Fetcher
from bot.integrations.music import NamedSong
from bot.integrations.spellings import plain_title
from recommender import Track
from recommender.names import artist_key, song_key

Subject = TypeVar("Subject")
Id = TypeVar("Id")
Value = TypeVar("Value")


class ArtistName(NamedTuple):
    name: str
    title: str = ""  # one of their songs, which tells namesakes apart


async def together(*parts: Coroutine[Any, Any, Value]) -> list[Value]:
    """Run side by side. Unlike `asyncio.gather`, a failure of one stops the others."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(part) for part in parts]
    return [task.result() for task in tasks]


async def by_id(
    fetcher: Fetcher, call: CachedCall[Id, Value], ids: Mapping[Subject, Id | None], fetch: bool = True
) -> dict[Subject, Value]:
    """Make a call for each subject's id. The id is None for a subject that the service does not know."""
    found = await fetcher.get(call, (one for one in ids.values() if one is not None), fetch=fetch)
    return {
        subject: call.nothing if one is None else found[one]
        for subject, one in ids.items()
        if one is None or one in found
    }


async def recordings(fetcher: Fetcher, songs: Collection[NamedSong], fetch: bool = True) -> dict[NamedSong, str | None]:
    """MusicBrainz ids."""
    found = await by_id(fetcher, calls.RECORDING, {song: NamedSong(song.artist, song.title) for song in songs}, fetch)
    return {song: recording.mbid if recording else None for song, recording in found.items()}


async def deezer_artists(
    fetcher: Fetcher, artists: Collection[ArtistName], fetch: bool = True
) -> dict[ArtistName, int | None]:
    """Deezer's ids. Among namesakes, it is the one who has the song, or else the one with most fans."""
    searches = {one: f"{one.name} {plain_title(NamedSong(*one))}" for one in artists if one.title}
    ids: dict[ArtistName, int | None] = {}
    searched = await by_id(fetcher, calls.SONG_SEARCH, searches, fetch)
    for one, songs in searched.items():
        theirs = [song for song in songs if artist_key(song.artist) == artist_key(one.name)]
        if theirs:
            wanted = song_key(*one)
            ids[one] = next((s for s in theirs if song_key(s.artist, s.title) == wanted), theirs[0]).deezer_artist
    names = {one: one.name.casefold() for one in artists if one not in ids and (one in searched or not one.title)}
    for one, found in (await by_id(fetcher, calls.ARTIST_SEARCH, names, fetch)).items():
        namesakes = [artist for artist in found if artist.key == artist_key(one.name)]
        best = max(namesakes, key=lambda artist: artist.fans or 0, default=None)
        ids[one] = int(best.ref.removeprefix(calls.DEEZER)) if best else None
    return ids


async def top_songs(
    fetcher: Fetcher, ids: Mapping[Subject, int | None], names: Mapping[Subject, str], fetch: bool = True
) -> dict[Subject, tuple[Track, ...]]:
    """Where Deezer's lists are empty, as in some regions, a search for the artist stands in for them."""
    found = await by_id(fetcher, calls.TOP_SONGS, ids, fetch and fetcher.background)
    lacking = {subject: names[subject] for subject in ids if subject not in found}
    found |= await by_id(fetcher, calls.SONGS_BY, lacking, fetch=False)
    if fetch and not fetcher.background:
        found |= await by_id(fetcher, calls.TOP_SONGS, {one: ids[one] for one in ids if one not in found})
    gaps = {subject: names[subject] for subject, songs in found.items() if not songs and ids[subject] is not None}
    return found | await by_id(fetcher, calls.SONGS_BY, gaps, fetch)
