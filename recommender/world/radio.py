"""Songs like a given song or artist, from similar songs, related artists and the artist's public playlists."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import compress
from math import ceil
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats
from recommender.picks import Reason, Why
from recommender.world.candidates import Candidate, Votes, linear_score, to_weights
from recommender.world.context import Context
from recommender.world.genres import shared_genres, strangers
from recommender.world.knowledge import Artist, Facts, Kind, Lookup, Playlist, Track
from recommender.world.plans import Plan
from recommender.world.popularity import Pool, log_odds, stated_popularity

# What a request with one seed looks up. It is as much as the services answer while someone waits.
PLAYLISTS = 22
RELATED = 6  # artists whose best-known songs are asked for; half as many for a seed song
NEAR_ARTISTS = 4  # those of the similar songs, whose playlists are asked for as well
SEED_COST = 1 / 8  # the share of a request's calls that finding a seed and its lists takes
NEIGHBOURS = 50  # similar songs whose own similar songs are asked for
ARTIST_SONGS = 5  # the best-known songs that stand for a seed artist
TOP_SONGS = 10
RESCORED = 300
DESCRIBED = 900  # songs whose artists' genres are asked for, in one call

WEIGHTS = {
    "similar": 0.1,
    "two_steps": 0.38,
    "playlists": 0.5,
    "same_artist": 0.8,
    "related_artist": 0.2,
    "genres": 0.4,
    "popularity": 0.46,
    "popularity_gap": -0.7,
}
ARTIST_WEIGHTS = WEIGHTS | {"related_artist": 1.3, "genres": 0.6, "popularity": 0.3}


class Seed(NamedTuple):
    artist: Artist
    track: Track | None = None

    @property
    def weights(self) -> dict[str, float]:
        return WEIGHTS if self.track else ARTIST_WEIGHTS


def radio(context: Context, seed: Seed, share: float) -> Plan[list[Candidate]]:
    """`share` is this seed's part of the request's calls."""
    world = context.world
    evidence, playlists, facts = yield from _gather(context, seed, share)

    facts = facts or evidence.genre_lookups(int(DESCRIBED * share))
    yield [*playlists, *facts.values()]
    for lookup in playlists:
        evidence.add_playlist(world.tracks(lookup))

    genres = defaultdict(tuple, {artist: (world.get(lookup) or Facts()).genres for artist, lookup in facts.items()})
    tracks = evidence.without_strangers(evidence.leading(evidence.pool.tracks.values()), genres)[
        : RESCORED + context.size
    ]
    given = [evidence.pool.tracks.get(track.key, track) for track in evidence.starts[:1]]
    own, popularity = np.split(evidence.pool.popularity([*given, *tracks], world), [len(given)])
    features = evidence.features(tracks) | {
        "genres": shared_genres(genres[seed.artist.key], [genres[track.artist_key] for track in tracks]),
        "popularity": log_odds(popularity),
        "popularity_gap": np.abs(popularity - own) if given else np.zeros(len(tracks)),
    }
    weights = to_weights(linear_score(features, seed.weights))
    return [evidence.candidate(tracks[at], weights[at]) for at in context.shortlist(tracks, weights, context.size)]


def _gather(context: Context, seed: Seed, share: float) -> Plan[tuple["_Evidence", list[Lookup], dict[str, Lookup]]]:
    """The evidence from similar songs and related artists, the playlists still to be read, and any genres asked for."""
    world, spare = context.world, (share - SEED_COST) / (1 - SEED_COST)
    top, related, own = map(seed.artist.lookup, (Kind.TOP_SONGS, Kind.RELATED_ARTISTS, Kind.ARTIST_PLAYLISTS))
    yield [top, related, own, *([seed.track.lookup(Kind.SIMILAR_SONGS)] if seed.track else [])]

    evidence = _Evidence(seed, (seed.track,) if seed.track else world.tracks(top)[:ARTIST_SONGS])
    similar = [track.lookup(Kind.SIMILAR_SONGS) for track in evidence.starts]
    unused = max(PLAYLISTS - len(world.playlists(own)), 0) // 2  # calls that an artist on few playlists leaves
    followed = world.artists(related)[: ceil((RELATED / (2 if seed.track else 1) + unused) * spare)]
    tops = [artist.lookup(Kind.TOP_SONGS) for artist in followed]
    yield [*similar, *tops]
    evidence.related.update(artist.key for artist in world.artists(related))
    for lookup in (top, *tops):
        evidence.pool.add(world.tracks(lookup)[:TOP_SONGS])
    for start, lookup in zip(evidence.starts, similar, strict=True):
        evidence.add_similar(start, world.tracks(lookup))

    read: list[Lookup] = []
    if not any(map(world.tracks, similar)):  # the playlists' commonest songs will stand in for the similar ones
        read = [playlist.lookup() for playlist in world.playlists(own)[: int(PLAYLISTS * spare / 2)]]
        yield read
        for lookup in read:
            evidence.add_playlist(world.tracks(lookup))

    # Audio features need the same slow service as similar songs, and there is no time for both.
    neighbours = evidence.nearest(0 if context.conditions.need_sound else int(NEIGHBOURS * share))
    near = [
        track.artist_lookup(Kind.ARTIST_PLAYLISTS)
        for track in _of_leading_artists(neighbours, seed)[: int(NEAR_ARTISTS * spare)]
    ]
    # Conditions will take one more round, so with them the genres are asked for now, in place of the listeners.
    facts = evidence.genre_lookups(int(DESCRIBED * share)) if context.conditions else {}
    counted = [] if facts else [*evidence.starts[:1], *evidence.pool.unrated.values()]
    listeners = [track.lookup(Kind.LISTENERS) for track in counted]
    yield [*(track.lookup(Kind.SIMILAR_SONGS) for track in neighbours), *near, *listeners, *facts.values()]
    for place, track in enumerate(neighbours):
        evidence.add_two_steps(track, world.tracks(track.lookup(Kind.SIMILAR_SONGS)), 30 / (30 + place))
    shared = _most_shared([world.playlists(lookup) for lookup in (own, own, *near)])  # the seed's own count twice
    unread = [lookup for lookup in shared if lookup not in read]
    return evidence, unread[: int((PLAYLISTS - unused) * spare) - len(read)], facts


def _of_leading_artists(neighbours: list[Track], seed: Seed) -> list[Track]:
    """One song for each artist but the seed's, starting with those who have most of the nearest songs."""
    votes = Votes()
    votes.add_ranked((track.artist_key for track in neighbours), 1, 10)
    songs = {track.artist_key: track for track in reversed(neighbours) if track.artist_key != seed.artist.key}
    return sorted(songs.values(), key=lambda track: -votes[track.artist_key])


def _most_shared(listings: list[tuple[Playlist, ...]]) -> list[Lookup]:
    """The playlists of several artists, starting with those that are high in most of their listings."""
    votes = Votes()
    for listing in listings:
        votes.add_ranked((playlist.key for playlist in listing), 1, 40)
    playlists = dict.fromkeys(playlist for listing in listings for playlist in listing)
    return [playlist.lookup() for playlist in sorted(playlists, key=lambda playlist: -votes[playlist.key])]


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
        """Every playlist votes, but only one with the seed's artist ties a song to the seed."""
        self.pool.add(tracks)
        keys = dict.fromkeys(track.key for track in tracks)
        self._playlists.add(keys, max(len(keys), 1) ** -0.5)
        if any(track.artist_key == self.seed.artist.key for track in tracks):
            self._playlist_counts.update(keys.keys())

    def nearest(self, n: int) -> list[Track]:
        """The most similar songs. Where the service knows none, the playlists' commonest stand in."""
        votes = self._similar or {key: vote for key, vote in self._playlists.items() if self._playlist_counts[key] > 1}
        tracks = self.pool.tracks | self.pool.unrated  # as the service of similar songs names them, which saves a call
        return [tracks[key] for key in sorted(votes, key=lambda key: -votes[key])[:n]]

    def add_two_steps(self, neighbour: Track, tracks: tuple[Track, ...], vote: float) -> None:
        """The seed artist's own songs count less, since they mostly lead back to that artist."""
        self.pool.add(tracks)
        keys = [track.key for track in tracks]
        self._two_steps.add_ranked(keys, vote * (0.2 if neighbour.artist_key == self.seed.artist.key else 1), 30)
        self._two_step_counts.update(keys)

    def leading(self, tracks: Iterable[Track]) -> list[Track]:
        """Those that the evidence so far supports, best first."""
        tracks = list(filter(self._supports, tracks))
        features = self.features(tracks) | {"popularity": log_odds(stated_popularity(tracks))}
        scores = linear_score(features, self.seed.weights)
        return [tracks[place] for place in np.argsort(-scores, kind="stable")[: len(tracks)].tolist()]

    def genre_lookups(self, n: int) -> dict[str, Lookup]:
        """By artist, for one song of theirs. Only a song from the same service as the genres is quick to describe."""
        samples = [*reversed(self.leading(self.pool.unrated.values())[:n]), *self.starts[:1]]
        return {track.artist_key: track.lookup(Kind.FACTS) for track in samples}

    def without_strangers(self, tracks: list[Track], genres: Mapping[str, tuple[str, ...]]) -> list[Track]:
        """A song that is on few playlists with the seed must be of its or its related artists' genres."""
        artists = {self.seed.artist.key, *self.related}
        loose = [one for one in tracks if one.artist_key not in artists and self._playlist_counts[one.key] < 2]
        apart = strangers(
            (genre for artist in artists for genre in genres[artist]), [genres[track.artist_key] for track in loose]
        )
        left_out = {track.key for track in compress(loose, apart)}
        return [track for track in tracks if track.key not in left_out]

    def _supports(self, track: Track) -> bool:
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
        elif track.key in self._similar:
            reason, about = Reason(Why.SIMILAR), self._similar_to[track.key]
        elif playlists:
            reason = Reason(Why.PLAYLISTS, count=playlists, artist=artist.name)
        else:
            about = self.seed.track
            reason = Reason(Why.INDIRECT, count=self._two_step_counts[track.key], artist=None if about else artist.name)
        return Candidate(track.key, track.artist_key, float(weight), reason, track, about=about)
