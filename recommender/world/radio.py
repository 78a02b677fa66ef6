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
PLAYLISTS = 16
RELATED = 6
NEIGHBOURS = 50  # similar songs whose own similar songs are asked for
ARTIST_SONGS = 5  # the best-known songs that stand for a seed artist
TOP_SONGS = 10
RESCORED = 400

WEIGHTS = {
    "similar": 0.3,
    "two_steps": 0.45,
    "playlists": 0.3,
    "artist_playlists": 0.15,
    "same_artist": 0.6,
    "related_artist": 0.1,
    "popularity": 0.45,
    "popularity_gap": -1.0,
}


class Seed(NamedTuple):
    artist: Artist
    track: Track | None = None


def radio(context: Context, seed: Seed, share: float) -> Plan[list[Candidate]]:
    """`share` is this seed's part of the request's calls."""
    world, evidence = context.world, _Evidence(seed)
    top, related, playlists = map(seed.artist.lookup, (Kind.TOP_SONGS, Kind.RELATED_ARTISTS, Kind.ARTIST_PLAYLISTS))
    yield [top, related, playlists, *([seed.track.lookup(Kind.SIMILAR_SONGS)] if seed.track else [])]

    starts = [seed.track] if seed.track else world.tracks(top)[:ARTIST_SONGS]
    similar = [track.lookup(Kind.SIMILAR_SONGS) for track in starts]
    tops = [artist.lookup(Kind.TOP_SONGS) for artist in world.artists(related)[: round(RELATED * share)]]
    lists = [playlist.lookup() for playlist in world.playlists(playlists)[: round(PLAYLISTS * share)]]
    yield [*similar, *tops, *lists]
    evidence.related.add_ranked((artist.key for artist in world.artists(related)), 1, 10)
    for lookup in (top, *tops):
        evidence.pool.add(world.tracks(lookup)[:TOP_SONGS])
    for start, lookup in zip(starts, similar, strict=True):
        evidence.add_similar(start, world.tracks(lookup), 1 / len(starts))
    for lookup in lists:
        evidence.add_playlist(world.tracks(lookup))

    # Audio features need the same slow service as similar songs, and there is no time for both.
    neighbours = evidence.nearest(0 if context.conditions.need_sound else int(NEIGHBOURS * share))
    yield [track.lookup(Kind.SIMILAR_SONGS) for track in neighbours]
    for place, track in enumerate(neighbours):
        evidence.add_two_steps(track, world.tracks(track.lookup(Kind.SIMILAR_SONGS)), 30 / (30 + place))

    tracks = [track for track in evidence.pool.tracks.values() if evidence.supports(track)]
    rough = linear_score(evidence.features(tracks) | {"popularity": log_odds(stated_popularity(tracks))}, WEIGHTS)
    tracks = [tracks[place] for place in np.argsort(-rough)[: min(len(tracks), RESCORED + context.size)].tolist()]
    given = [evidence.pool.tracks[track.key] for track in starts if track.key in evidence.pool.tracks][:1]
    popularity = yield from evidence.pool.popularity([*given, *tracks], world)
    own, popularity = popularity[: len(given)], popularity[len(given) :]
    gap = np.abs(popularity - own) if given else np.zeros(len(tracks))
    features = evidence.features(tracks) | {"popularity": log_odds(popularity), "popularity_gap": gap}
    weights = to_weights(linear_score(features, WEIGHTS))
    return [evidence.candidate(tracks[at], weights[at]) for at in context.shortlist(tracks, weights, context.size)]


class _Evidence:
    """What ties each song to the seed."""

    def __init__(self, seed: Seed) -> None:
        self.seed, self.pool, self.related = seed, Pool(), Votes()
        self._similar, self._two_steps, self._playlists, self._artist_playlists = Votes(), Votes(), Votes(), Votes()
        self._playlist_counts: Counter[str] = Counter()
        self._two_step_counts: Counter[str] = Counter()
        self._similar_to: dict[str, Track] = {}

    def add_similar(self, start: Track, tracks: tuple[Track, ...], vote: float) -> None:
        self.pool.add(tracks)
        self._similar.add_ranked((track.key for track in tracks), vote, 10)
        self._similar_to = dict.fromkeys((track.key for track in tracks), start) | self._similar_to

    def add_playlist(self, tracks: tuple[Track, ...]) -> None:
        """A playlist counts by how much of it is the seed and its similar songs."""
        self.pool.add(tracks)
        keys = dict.fromkeys(track.key for track in tracks)
        holds_seed = self.seed.track is not None and self.seed.track.key in keys
        vote = (sum(key in self._similar for key in keys) + 3 * holds_seed + 1) / (len(keys) + 20)
        self._playlists.add(keys, vote)
        self._artist_playlists.add(dict.fromkeys(track.artist_key for track in tracks), vote)
        self._playlist_counts.update(keys.keys())

    def nearest(self, n: int) -> list[Track]:
        """The most similar songs. Where the service knows none, the playlists' commonest stand in."""
        votes = self._similar or {key: vote for key, vote in self._playlists.items() if self._playlist_counts[key] > 1}
        return [self.pool.tracks[key] for key in sorted(votes, key=lambda key: -votes[key])[:n]]

    def add_two_steps(self, neighbour: Track, tracks: tuple[Track, ...], vote: float) -> None:
        """The seed artist's own songs count less, since they mostly lead back to that artist."""
        self.pool.add(tracks)
        keys = [track.key for track in tracks]
        self._two_steps.add_ranked(keys, vote * (0.4 if neighbour.artist_key == self.seed.artist.key else 1), 20)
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
            "artist_playlists": self._artist_playlists.log(artists, 0.1),
            "same_artist": np.array([artist == self.seed.artist.key for artist in artists], float),
            "related_artist": self.related.of(artists),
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
