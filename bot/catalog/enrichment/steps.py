"""The questions that are put to outside services about songs, in the order in which they are asked."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from bot.catalog.sql.lookups import Lacks, Subject
from bot.integrations import deezer, lastfm, listenbrainz, reccobeats
from bot.integrations.clients import Clients
from bot.integrations.http import Endpoint
from bot.integrations.music import Track
from recommender.names.keys import lowered, without_credits

SIMILAR_SONGS = 25
SIMILAR_ARTISTS = 6
SONGS_AN_ARTIST = 3
OWN_SONGS = 5
ARTIST_LIKENESS = 0.7  # a similar artist says less than a similar song
MOST_GENRES = 6


class Scope(Enum):
    EVERY_SONG = auto()
    FAVOURITES = auto()
    ONE_AN_ARTIST = auto()


@dataclass
class Findings:
    recordings: dict[int, str] = field(default_factory=dict)
    spotify_ids: dict[Subject, str] = field(default_factory=dict)
    facts: dict[int, dict[str, Any]] = field(default_factory=dict)
    similar: dict[int, list[tuple[Track, float]]] = field(default_factory=dict)

    def __len__(self) -> int:
        """How many songs something was found for."""
        return (
            len(self.recordings)
            + len(self.spotify_ids)
            + sum(map(bool, [*self.facts.values(), *self.similar.values()]))
        )


@dataclass(frozen=True)
class Lookup:
    endpoint: Endpoint
    ask: Callable[[Clients, Sequence[Subject]], Awaitable[Findings]]
    batch: int = 1
    scope: Scope = Scope.EVERY_SONG
    lacks: Lacks = Lacks.ANYTHING
    needs_recording: bool = False
    about_artist: bool = False  # the answer holds for all the artist's songs


async def _recordings(clients: Clients, batch: Sequence[Subject]) -> Findings:
    found = await clients.listenbrainz.recordings([_plain(one) for one in batch])
    return Findings(recordings={one.song: mbid for one, mbid in zip(batch, found, strict=True) if mbid})


async def _spotify_ids(clients: Clients, batch: Sequence[Subject]) -> Findings:
    found = await clients.listenbrainz.spotify_ids([Track(one.artist, one.title, one.album) for one in batch])
    return Findings(spotify_ids={one: track for one, track in zip(batch, found, strict=True) if track})


async def _features(clients: Clients, batch: Sequence[Subject]) -> Findings:
    songs = {one.spotify_id: one.song for one in batch if one.spotify_id}
    found = await clients.reccobeats.features(list(songs))
    return Findings(facts={song: found[track] for track, song in songs.items() if track in found})


async def _listenbrainz_genres(clients: Clients, batch: Sequence[Subject]) -> Findings:
    found = await clients.listenbrainz.genres([one.recording for one in batch if one.recording])
    return Findings(facts={one.song: _genres(found.get(one.recording or "", [])) for one in batch})


async def _lastfm_genres(clients: Clients, batch: Sequence[Subject]) -> Findings:
    return Findings(facts={one.song: _genres(await clients.lastfm.genres(one.artist)) for one in batch})


async def _listenbrainz_similar(clients: Clients, batch: Sequence[Subject]) -> Findings:
    (one,) = batch
    assert one.recording
    return Findings(similar={one.song: _scored(await clients.listenbrainz.similar(one.recording, SIMILAR_SONGS))})


async def _lastfm_similar(clients: Clients, batch: Sequence[Subject]) -> Findings:
    (one,) = batch
    return Findings(similar={one.song: _scored(await clients.lastfm.similar(_plain(one), SIMILAR_SONGS))})


async def _similar_artists(clients: Clients, batch: Sequence[Subject]) -> Findings:
    """The best-known songs of the song's artist, and of artists like them."""
    (one,) = batch
    artist = await clients.deezer.artist_of(_plain(one))
    if artist is None:
        return Findings()
    found = _scored(await clients.deezer.best_known(artist, OWN_SONGS), ARTIST_LIKENESS)
    for place, other in enumerate(await clients.deezer.similar_artists(artist, SIMILAR_ARTISTS)):
        found += _scored(await clients.deezer.best_known(other, SONGS_AN_ARTIST), ARTIST_LIKENESS * _worth(place))
    return Findings(similar={one.song: found})


def _plain(one: Subject) -> Track:
    """Without the guest credits and remaster notes that Spotify puts in titles, and other services do not."""
    return Track(one.artist, without_credits(lowered(one.title)))


def _genres(names: list[str]) -> dict[str, Any]:
    return {"genres": names[:MOST_GENRES]} if names else {}


def _scored(tracks: list[Track], top: float = 1) -> list[tuple[Track, float]]:
    """Each service scores on a scale of its own, so only their order is kept."""
    return [(track, top * _worth(place)) for place, track in enumerate(tracks) if track.named]


def _worth(place: int) -> float:
    return 10 / (10 + place)


SPOTIFY_IDS = Lookup(listenbrainz.SPOTIFY_IDS, _spotify_ids, batch=50, lacks=Lacks.SPOTIFY_ID)
LOOKUPS = (
    Lookup(listenbrainz.RECORDINGS, _recordings, batch=50),
    Lookup(listenbrainz.SIMILAR, _listenbrainz_similar, scope=Scope.FAVOURITES, needs_recording=True),
    Lookup(lastfm.SIMILAR, _lastfm_similar, scope=Scope.FAVOURITES),
    Lookup(deezer.ARTISTS, _similar_artists, scope=Scope.ONE_AN_ARTIST),
    SPOTIFY_IDS,
    Lookup(reccobeats.FEATURES, _features, batch=reccobeats.BATCH, lacks=Lacks.FEATURES),
    Lookup(listenbrainz.GENRES, _listenbrainz_genres, batch=100, lacks=Lacks.GENRES, needs_recording=True),
    Lookup(lastfm.GENRES, _lastfm_genres, lacks=Lacks.GENRES, about_artist=True),
)
