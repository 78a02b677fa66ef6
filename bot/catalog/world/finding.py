"""Looking up one song, artist or album by what someone typed or pasted."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
from rapidfuzz import process

from bot.catalog.world import calls, chains
from bot.catalog.world.chains import ArtistName
from bot.catalog.world.fetcher import Fetcher
from bot.integrations.music import ListedAlbum, ListedSong, NamedSong
from bot.integrations.spellings import plain_title
from bot.integrations.spotify_links import artist_in
from recommender.names import SongIndex, artist_key, edition_key, linked_track, song_key
from recommender.names.text import MAX_QUERY_LENGTH, SearchQuery

CHOICES = 5
CLOSE_SPELLING = 80  # of 100
CLEAR_LEAD = 0.1  # in popularity, which settles whose song a bare title means


class FoundSongs(NamedTuple):
    songs: list[NamedSong]
    clear: bool = False  # there is one, and it is surely what was meant


async def find_songs(fetcher: Fetcher, text: str) -> FoundSongs:
    """The one song that words or a Spotify link clearly mean; or else a few to choose from; or none."""
    if link := linked_track(text):
        linked = await fetcher.get_one(calls.LINKED_SONG, link)
        return FoundSongs([linked], clear=True) if linked else FoundSongs([])
    text = " ".join(text[:MAX_QUERY_LENGTH].split())
    if not text or "://" in text:
        return FoundSongs([])
    for search in dict.fromkeys([text.replace(" - ", " ").casefold(), SearchQuery.read(text).core]):
        listed = await fetcher.get_one(calls.SONG_SEARCH, search) if search else ()
        meant = await asyncio.to_thread(_meant, text, listed)
        if meant.songs:
            break
    if not meant.clear and (recorded := await _recorded(fetcher, text)):
        return FoundSongs([recorded], clear=True)
    return meant


async def find_artists(fetcher: Fetcher, text: str) -> list[str]:
    """The artist of that name or Spotify link; or else those whose names are close to it, the closest first."""
    if link := artist_in(text):
        linked = await fetcher.get_one(calls.LINKED_ARTIST, link)
        return [linked] if linked else []
    text = " ".join(text[:MAX_QUERY_LENGTH].split())
    found = await fetcher.get_one(calls.ARTIST_SEARCH, text.casefold()) if text and "://" not in text else ()
    names = {artist.key: artist.name for artist in sorted(found, key=lambda artist: artist.fans or 0)}
    if (key := artist_key(text)) in names:
        return [names[key]]
    return [names[near] for near, _, _ in process.extract(key, list(names), limit=CHOICES, score_cutoff=CLOSE_SPELLING)]


async def top_songs(fetcher: Fetcher, artist: str, title: str = "") -> list[NamedSong]:
    """An artist's best-known songs, best first. A `title` of theirs tells namesakes apart."""
    one = ArtistName(artist, title)
    found = await chains.top_songs(fetcher, await chains.deezer_artists(fetcher, [one]), {one: artist})
    return [NamedSong(song.artist, song.title, duration_ms=song.duration_ms) for song in found.get(one, ())]


async def albums(fetcher: Fetcher, artist: str, title: str = "") -> list[ListedAlbum]:
    """An artist's albums, EPs and singles, the newest first. A `title` of theirs tells namesakes apart."""
    one = ArtistName(artist, title)
    found = await chains.by_id(fetcher, calls.ARTIST_ALBUMS, await chains.deezer_artists(fetcher, [one]))
    return list(found.get(one, ()))


async def cover(fetcher: Fetcher, artist: str, name: str) -> str | None:
    """The address of the cover of the artist's album or song of that name."""
    listed = await fetcher.get_one(calls.SONG_SEARCH, f"{artist} {plain_title(NamedSong(artist, name))}")
    theirs, key = [song for song in listed if song.cover], edition_key(artist, name)
    on_album = [song for song in theirs if song.album and edition_key(song.artist, song.album) == key]
    named = [song for song in theirs if edition_key(song.artist, song.title) == key]
    return next((song.cover for song in (*on_album, *named)), None)


def _meant(text: str, listed: Sequence[ListedSong]) -> FoundSongs:
    songs = list({song_key(song.artist, song.title): song for song in reversed(listed)}.values())[::-1]
    tracks = [NamedSong(song.artist, song.title, song.album, None, song.duration_ms) for song in songs]
    popularity = [song.popularity or 0.0 for song in songs]
    rows = [(place, song.artist, song.title, popularity[place]) for place, song in enumerate(songs)]
    resolution = SongIndex(pl.DataFrame(rows, ["song", "artist", "title", "popularity"], orient="row")).resolve(text)
    if resolution.song is not None:
        return FoundSongs([tracks[resolution.song]], clear=True)
    titled = [place for place, song in enumerate(songs) if song_key("", song.title) == song_key("", text)]
    titled.sort(key=lambda place: -popularity[place])
    if len(titled) > 1 and popularity[titled[0]] - popularity[titled[1]] >= CLEAR_LEAD:
        return FoundSongs([tracks[titled[0]]], clear=True)
    return FoundSongs([tracks[match.song] for match in resolution.choices])


async def _recorded(fetcher: Fetcher, text: str) -> NamedSong | None:
    """Read the text as "artist - title" or "title by artist", and see whether MusicBrainz has that song."""
    artist, dash, title = text.partition(" - ")
    if not dash:
        title, _, artist = text.rpartition(" by ")
    readings = [song for song in (NamedSong(artist, title), NamedSong(title, artist)) if song.named]
    recordings = await chains.recordings(fetcher, readings)
    known = {song: mbid for song, mbid in recordings.items() if mbid}
    facts = await chains.by_id(fetcher, calls.FACTS, known)
    for song in known:
        if (row := facts.get(song)) and row.artist and row.title:
            return NamedSong(row.artist, row.title, row.album, None, row.duration_ms)
    return None
