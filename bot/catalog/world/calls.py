"""Each question that is put to a service about music, and how long its answer is kept."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from bot.catalog.world.fetcher import CachedCall
from bot.integrations import deezer, labs, lastfm, listenbrainz, reccobeats
from bot.integrations.clients import Clients
from bot.integrations.http import Endpoint
from bot.integrations.music import (
    ListedAlbum,
    ListedArtist,
    ListedPlaylist,
    ListedSong,
    NamedSong,
    Recording,
    RecordingFacts,
)
from bot.integrations.spellings import credits_of, plain_title
from recommender import Artist, Playlist, Track
from recommender.names import artist_key

Subject = TypeVar("Subject")
Value = TypeVar("Value")

FACT_DAYS, LIST_DAYS, SEARCH_DAYS, NEWS_DAYS = 90, 30, 14, 1
DEEZER, MUSICBRAINZ = "d:", "m:"  # begin the `ref` of a record, which is then an artist's id or a recording's


def _single(
    name: str,
    endpoint: Endpoint,
    ask: Callable[[Clients, Subject], Awaitable[Iterable[Value]]],
    row: type[Value],
    days: int,
    *,
    keeps_misses: bool = True,
) -> CachedCall[Subject, tuple[Value, ...]]:
    """A call about one subject, whose answer is a list."""

    async def ask_one(clients: Clients, batch: Sequence[Subject]) -> dict[Subject, tuple[Value, ...]]:
        return {batch[0]: tuple(await ask(clients, batch[0]))}

    return CachedCall(name, endpoint, ask_one, tuple[row, ...], (), days, keeps_misses=keeps_misses)  # type: ignore[valid-type]


def _batched(
    name: str,
    endpoint: Endpoint,
    ask: Callable[[Clients, Sequence[Subject]], Awaitable[Mapping[Subject, Value]]],
    shape: Any,
    batch: int,
) -> CachedCall[Subject, Value | None]:
    """A call for one fact about each of many subjects. The answer is None for those that the service leaves out."""

    async def ask_all(clients: Clients, subjects: Sequence[Subject]) -> dict[Subject, Value | None]:
        found = await ask(clients, subjects)
        return {subject: found.get(subject) for subject in subjects}

    return CachedCall(name, endpoint, ask_all, shape | None, None, FACT_DAYS, batch)


def tracks(songs: Iterable[ListedSong]) -> tuple[Track, ...]:
    """As the recommender takes them."""
    return tuple(
        Track.named(
            song.artist,
            song.title,
            popularity=song.popularity,
            duration_ms=song.duration_ms,
            ref=_ref(MUSICBRAINZ, song.recording) or _ref(DEEZER, song.deezer_artist),
            explicit=song.explicit,
        )
        for song in songs
    )


def _artists(listed: Iterable[ListedArtist]) -> list[Artist]:
    return [Artist.named(one.name, fans=one.fans, ref=_ref(DEEZER, one.deezer_id)) for one in listed]


def _playlists(listed: Iterable[ListedPlaylist]) -> list[Playlist]:
    return [Playlist(str(one.deezer_id), one.title, one.size) for one in listed]


def _ref(prefix: str, identifier: int | str | None) -> str:
    return "" if identifier is None else f"{prefix}{identifier}"


async def _search_artists(clients: Clients, text: str) -> list[Artist]:
    return _artists(await clients.deezer.search_artists(text, 10))


async def _search_playlists(clients: Clients, text: str) -> list[Playlist]:
    return _playlists(await clients.deezer.search_playlists(text, 50))


async def _top_songs(clients: Clients, artist: int) -> tuple[Track, ...]:
    return tracks(await clients.deezer.top_songs(artist, 50))


async def _songs_by(clients: Clients, artist: str) -> tuple[Track, ...]:
    quoted = artist.replace('"', " ")
    found = await clients.deezer.search_songs(f'artist:"{quoted}"', 50)
    theirs = [song for song in found if artist_key(song.artist) == artist_key(artist)]
    return tracks(sorted(theirs, key=lambda song: -(song.popularity or 0)))


async def _related_artists(clients: Clients, artist: int) -> list[Artist]:
    return _artists(await clients.deezer.related_artists(artist, 20))


async def _artist_playlists(clients: Clients, artist: int) -> list[Playlist]:
    return _playlists(await clients.deezer.artist_playlists(artist, 100))


async def _playlist_songs(clients: Clients, playlist: int) -> tuple[Track, ...]:
    return tracks(await clients.deezer.playlist_songs(playlist, 100))


async def _album(clients: Clients, album: int) -> list[ListedAlbum]:
    found = await clients.deezer.album(album)
    return [found] if found else []


async def _similar_songs(clients: Clients, recordings: Sequence[str]) -> dict[str, tuple[Track, ...]]:
    return {seed: tracks(songs[:50]) for seed, songs in (await clients.labs.similar_songs(recordings)).items()}


async def _similar_artists(clients: Clients, artist: str) -> list[Artist]:
    return _artists((await clients.labs.similar_artists(artist))[:20])


async def _tagged(clients: Clients, tags: str) -> list[str]:
    return await clients.listenbrainz.tagged(tags.split(", "), 100)


async def _lastfm_similar(clients: Clients, song: NamedSong) -> tuple[Track, ...]:
    found = await clients.lastfm.similar(NamedSong(credits_of(song)[-1], plain_title(song)), 50)
    return tracks(ListedSong(one.artist, one.title) for one in found if one.named)


# Deezer, by a text to search for or by its own ids.
SONG_SEARCH: CachedCall[str, tuple[ListedSong, ...]] = _single(
    "song search", deezer.SEARCH, lambda clients, text: clients.deezer.search_songs(text, 10), ListedSong, LIST_DAYS
)
ARTIST_SEARCH = _single("artist search", deezer.SEARCH, _search_artists, Artist, LIST_DAYS)
PLAYLIST_SEARCH = _single("playlist search", deezer.PLAYLISTS, _search_playlists, Playlist, SEARCH_DAYS)
TOP_SONGS = _single("top songs", deezer.ARTISTS, _top_songs, Track, LIST_DAYS, keeps_misses=False)
SONGS_BY = _single("songs by", deezer.SEARCH, _songs_by, Track, LIST_DAYS, keeps_misses=False)
RELATED_ARTISTS = _single("related artists", deezer.ARTISTS, _related_artists, Artist, LIST_DAYS)
ARTIST_PLAYLISTS = _single("artist playlists", deezer.PLAYLISTS, _artist_playlists, Playlist, LIST_DAYS)
PLAYLIST_SONGS = _single("playlist songs", deezer.PLAYLISTS, _playlist_songs, Track, LIST_DAYS)
ARTIST_ALBUMS: CachedCall[int, tuple[ListedAlbum, ...]] = _single(
    "albums", deezer.ALBUMS, lambda clients, artist: clients.deezer.artist_albums(artist, 300), ListedAlbum, NEWS_DAYS
)
ALBUM = _single("album", deezer.ALBUMS, _album, ListedAlbum, FACT_DAYS)

# ListenBrainz, by name or by MusicBrainz id.
RECORDING: CachedCall[NamedSong, Recording | None] = _batched(
    "recording", labs.RECORDINGS, lambda clients, songs: clients.labs.recordings(songs), Recording, labs.NAMES_A_CALL
)
SPOTIFY_ID: CachedCall[NamedSong, str | None] = _batched(
    "Spotify id", labs.SPOTIFY_IDS, lambda clients, songs: clients.labs.spotify_ids(songs), str, labs.NAMES_A_CALL
)
SIMILAR_SONGS: CachedCall[str, tuple[Track, ...]] = CachedCall(
    "similar songs", labs.SIMILAR_SONGS, _similar_songs, tuple[Track, ...], (), LIST_DAYS, labs.SEEDS_A_CALL
)
SIMILAR_ARTISTS = _single("similar artists", labs.SIMILAR_ARTISTS, _similar_artists, Artist, LIST_DAYS)
FACTS: CachedCall[str, RecordingFacts | None] = _batched(
    "facts",
    listenbrainz.FACTS,
    lambda clients, ids: clients.listenbrainz.facts(ids),
    RecordingFacts,
    listenbrainz.BATCH,
)
LISTENERS: CachedCall[str, int | None] = _batched(
    "listeners",
    listenbrainz.LISTENERS,
    lambda clients, ids: clients.listenbrainz.listeners(ids),
    int,
    listenbrainz.BATCH,
)
TAGGED: CachedCall[str, tuple[str, ...]] = _single("tagged", listenbrainz.TAGGED, _tagged, str, LIST_DAYS)

# ReccoBeats, by Spotify id.
FEATURES: CachedCall[str, dict[str, float] | None] = _batched(
    "features",
    reccobeats.FEATURES,
    lambda clients, ids: clients.reccobeats.features(ids),
    dict[str, float],
    reccobeats.BATCH,
)
LINKED_SONG: CachedCall[str, NamedSong | None] = _batched(
    "linked song", reccobeats.TRACKS, lambda clients, ids: clients.reccobeats.tracks(ids), NamedSong, reccobeats.BATCH
)
LINKED_ARTIST: CachedCall[str, str | None] = _batched(
    "linked artist", reccobeats.ARTISTS, lambda clients, ids: clients.reccobeats.artists(ids), str, reccobeats.BATCH
)

# Last.fm, by name. It is asked only where the others know nothing.
LASTFM_SIMILAR = _single("Last.fm similar songs", lastfm.SIMILAR, _lastfm_similar, Track, LIST_DAYS)
LASTFM_GENRES: CachedCall[str, tuple[str, ...]] = _single(
    "Last.fm genres", lastfm.GENRES, lambda clients, artist: clients.lastfm.genres(artist), str, FACT_DAYS
)
