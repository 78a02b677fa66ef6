"""Songs like a given song or artist, from similar songs, related artists and the artist's public playlists."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats
from recommender.picks import Reason, Why
from recommender.world.candidates import Candidate, Votes, linear_score, to_weights
from recommender.world.context import Context
from recommender.world.knowledge import Artist, Kind, Track
from recommender.world.plans import Plan
from recommender.world.popularity import Pool, log_odds, stated_popularity

# The calls for one request, shared among its seeds.
PLAYLISTS = 28
RELATED = 6
NEIGHBOURS = 50  # similar songs whose own similar songs are asked for
ARTIST_SONGS = 5  # the best-known songs that stand for a seed artist
TOP_SONGS = 10
RESCORED = 300
UNKNOWN_GENRES = 0.6

WEIGHTS = {
    "similar": 0.15,
    "two_steps": 0.45,
    "playlists": 0.44,
    "same_artist": 0.85,
    "related_artist": 0.2,
    "genres": 0.55,
    "popularity": 0.46,
    "popularity_gap": -1.0,
}
ARTIST_WEIGHTS = WEIGHTS | {"related_artist": 0.9, "popularity": 0.3}


class Seed(NamedTuple):
    artist: Artist
    track: Track | None = None


def radio(context: Context, seed: Seed, share: float) -> Plan[list[Candidate]]:
    """`share` is this seed's part of the request's calls."""
    world, scoring = context.world, WEIGHTS if seed.track else ARTIST_WEIGHTS
    evidence = yield from _gather(context, seed, share)
    tracks = [track for track in evidence.pool.tracks.values() if evidence.supports(track)]
    rough = linear_score(evidence.features(tracks) | {"popularity": log_odds(stated_popularity(tracks))}, scoring)
    tracks = [tracks[place] for place in np.argsort(-rough)[: min(len(tracks), RESCORED + context.size)].tolist()]

    # One song stands for each artist's genres. Only a song from the same service as the genres is quick to describe.
    given = [evidence.pool.tracks.get(track.key, track) for track in evidence.starts[:1]]
    artists = {track.artist_key for track in tracks}
    samples = [track for track in evidence.pool.unrated.values() if track.artist_key in artists]
    facts = {track.artist_key: track.lookup(Kind.FACTS) for track in (*reversed(samples), *given)}
    popularity = yield from evidence.pool.popularity([*given, *tracks], world, beside=list(facts.values()))
    own, popularity = popularity[: len(given)], popularity[len(given) :]
    genres = {artist: set(known.genres) for artist, lookup in facts.items() if (known := world.get(lookup))}
    features = evidence.features(tracks) | {
        "genres": _shared_genres(genres.get(seed.artist.key), [genres.get(track.artist_key) for track in tracks]),
        "popularity": log_odds(popularity),
        "popularity_gap": np.abs(popularity - own) if given else np.zeros(len(tracks)),
    }
    weights = to_weights(linear_score(features, scoring))
    return [evidence.candidate(tracks[at], weights[at]) for at in context.shortlist(tracks, weights, context.size)]


def _gather(context: Context, seed: Seed, share: float) -> Plan["_Evidence"]:
    world = context.world
    top, related, playlists = map(seed.artist.lookup, (Kind.TOP_SONGS, Kind.RELATED_ARTISTS, Kind.ARTIST_PLAYLISTS))
    yield [top, related, playlists, *([seed.track.lookup(Kind.SIMILAR_SONGS)] if seed.track else [])]

    evidence = _Evidence(seed, (seed.track,) if seed.track else world.tracks(top)[:ARTIST_SONGS])
    similar = [track.lookup(Kind.SIMILAR_SONGS) for track in evidence.starts]
    tops = [artist.lookup(Kind.TOP_SONGS) for artist in world.artists(related)[: round(RELATED * share)]]
    lists = [playlist.lookup() for playlist in world.playlists(playlists)[: int(PLAYLISTS * share)]]
    first, later = lists[: len(lists) // 2], lists[len(lists) // 2 :]
    yield [*similar, *tops, *first]
    evidence.related.update(artist.key for artist in world.artists(related))
    for lookup in (top, *tops):
        evidence.pool.add(world.tracks(lookup)[:TOP_SONGS])
    for start, lookup in zip(evidence.starts, similar, strict=True):
        evidence.add_similar(start, world.tracks(lookup))
    for lookup in first:
        evidence.add_playlist(world.tracks(lookup))

    # Audio features need the same slow service as similar songs, and there is no time for both.
    neighbours = evidence.nearest(0 if context.conditions.need_sound else int(NEIGHBOURS * share))
    yield [*(track.lookup(Kind.SIMILAR_SONGS) for track in neighbours), *later]
    for place, track in enumerate(neighbours):
        evidence.add_two_steps(track, world.tracks(track.lookup(Kind.SIMILAR_SONGS)), 30 / (30 + place))
    for lookup in later:
        evidence.add_playlist(world.tracks(lookup))
    return evidence


def _shared_genres(own: set[str] | None, others: list[set[str] | None]) -> Floats:
    """0 for no genre in common with the seed, up to 2 for the same genres, and a middling value where unknown."""
    values = []
    for other in others:
        cosine = len(own & other) / (len(own) * len(other)) ** 0.5 if own and other else None
        values.append(UNKNOWN_GENRES if cosine is None else (cosine > 0) + cosine)
    return np.array(values, float)


class _Evidence:
    """What ties each song to the seed."""

    def __init__(self, seed: Seed, starts: tuple[Track, ...]) -> None:
        """`starts` are the seed song, or the songs that stand for a seed artist."""
        self.seed, self.starts, self.pool = seed, starts, Pool()
        self.related: set[str] = set()
        self._similar, self._two_steps, self._playlists = Votes(), Votes(), Votes()
        self._playlist_counts: Counter[str] = Counter()
        self._two_step_counts: Counter[str] = Counter()
        self._similar_to: dict[str, Track] = {}

    def add_similar(self, start: Track, tracks: tuple[Track, ...]) -> None:
        self.pool.add(tracks)
        self._similar.add_ranked((track.key for track in tracks), 1 / len(self.starts), 10)
        self._similar_to = dict.fromkeys((track.key for track in tracks), start) | self._similar_to

    def add_playlist(self, tracks: tuple[Track, ...]) -> None:
        self.pool.add(tracks)
        keys = dict.fromkeys(track.key for track in tracks)
        self._playlists.add(keys, max(len(keys), 1) ** -0.5)
        self._playlist_counts.update(keys.keys())

    def nearest(self, n: int) -> list[Track]:
        """The most similar songs. Where the service knows none, the playlists' commonest stand in."""
        votes = self._similar or {key: vote for key, vote in self._playlists.items() if self._playlist_counts[key] > 1}
        return [self.pool.tracks[key] for key in sorted(votes, key=lambda key: -votes[key])[:n]]

    def add_two_steps(self, neighbour: Track, tracks: tuple[Track, ...], vote: float) -> None:
        """The seed artist's own songs count less, since they mostly lead back to that artist."""
        self.pool.add(tracks)
        keys = [track.key for track in tracks]
        self._two_steps.add_ranked(keys, vote * (0.2 if neighbour.artist_key == self.seed.artist.key else 1), 30)
        self._two_step_counts.update(keys)
        for key in keys:
            self._similar_to.setdefault(key, neighbour)

    def supports(self, track: Track) -> bool:
        """Whether there is a direct tie, or more than one indirect one."""
        return (
            track.key in self._similar
            or track.artist_key == self.seed.artist.key
            or track.artist_key in self.related
            or self._playlist_counts[track.key] + self._two_step_counts[track.key] > 1
        )

    def features(self, tracks: list[Track]) -> dict[str, Floats]:
        keys, artists = [track.key for track in tracks], [track.artist_key for track in tracks]
        return {
            "similar": self._similar.of(keys),
            "two_steps": self._two_steps.log(keys, 0.5),
            "playlists": self._playlists.log(keys, 0.1),
            "related_artist": np.array([artist in self.related for artist in artists], float),
            "same_artist": np.array([artist == self.seed.artist.key for artist in artists], float),
        }

    def candidate(self, track: Track, weight: float) -> Candidate:
        artist, about, playlists = self.seed.artist, None, self._playlist_counts[track.key]
        if track.artist_key == artist.key and self.seed.track:
            reason, about = Reason(Why.SIMILAR, artist=artist.name), self.seed.track
        elif track.artist_key == artist.key:
            reason = Reason(Why.TOP_SONG, artist=artist.name)
        elif track.key in self._similar and self.seed.track:
            reason, about = Reason(Why.SIMILAR), self.seed.track
        elif track.artist_key in self.related:
            reason = Reason(Why.RELATED, count=1, artist=artist.name)
        elif playlists > 1 and track.key not in self._similar:
            reason = Reason(Why.PLAYLISTS, count=playlists, artist=artist.name)
        else:
            reason, about = Reason(Why.SIMILAR), self._similar_to[track.key]
        return Candidate(track.key, track.artist_key, float(weight), reason, track, about=about)
