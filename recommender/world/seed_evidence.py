"""What ties each song to the seed of a radio, and the reason that it gives."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats
from recommender.picks import Reason, Why
from recommender.world.candidates import Candidate, Votes, linear_score
from recommender.world.genres import of_other_genres
from recommender.world.knowledge import Artist, Kind, Lookup, Track
from recommender.world.popularity import Pool, log_odds, stated_popularity

MANY_PLAYLISTS = 12
WEIGHTS = {
    "similar": 0.25,
    "two_steps": 0.33,
    "playlists": 0.4,
    "same_artist": 0.4,
    "related_artist": 0.1,
    "genres": 0.35,
    "popularity": 0.36,
    "popularity_gap": -0.4,
}
ARTIST_WEIGHTS = WEIGHTS | {"same_artist": 0.8, "related_artist": 1.2, "genres": 0.55, "popularity": 0.27}


class Seed(NamedTuple):
    artist: Artist
    track: Track | None = None

    @property
    def weights(self) -> dict[str, float]:
        return WEIGHTS if self.track else ARTIST_WEIGHTS


class SeedEvidence:
    """What ties each song to the seed."""

    def __init__(self, seed: Seed, starts: tuple[Track, ...]) -> None:
        """`starts` are the seed song, or the songs that stand for a seed artist."""
        self.seed, self.starts, self.pool = seed, starts, Pool()
        self.related: set[str] = set()
        self._similar, self._two_steps, self._playlists = Votes(), Votes(), Votes()
        self._with_seed = 0  # playlists
        self._playlist_counts: Counter[str] = Counter()
        self._two_step_counts: Counter[str] = Counter()
        self._similar_to: dict[str, Track] = {}
        self._genre_of: dict[str, str] = {}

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
            self._with_seed += 1

    def is_dead_end(self) -> bool:
        """Whether nothing leads from the seed to another artist."""
        others = (track for track in self.pool.tracks.values() if track.artist_key != self.seed.artist.key)
        return not any(map(self._supports, others))

    def add_genre(self, genre: str, tracks: tuple[Track, ...]) -> None:
        self.pool.add(tracks)
        self._genre_of = dict.fromkeys((track.key for track in tracks), genre)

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

    def without_other_genres(self, tracks: list[Track], genres: Mapping[str, tuple[str, ...]]) -> list[Track]:
        """A song that is on few playlists with the seed must be of its or its related artists' genres."""
        artists = {self.seed.artist.key, *self.related}
        loose = [one for one in tracks if one.artist_key not in artists and self._playlist_counts[one.key] < 2]
        apart = of_other_genres(
            (genre for artist in artists for genre in genres[artist]), [genres[track.artist_key] for track in loose]
        )
        left_out = {track.key for track in compress(loose, apart)}
        return [track for track in tracks if track.key not in left_out]

    def _supports(self, track: Track) -> bool:
        """Whether there is a direct tie, or more indirect ones than chance would give."""
        chance = 1 if self._with_seed < MANY_PLAYLISTS else 2
        return (
            track.key in self._similar
            or track.key in self._genre_of
            or track.artist_key == self.seed.artist.key
            or track.artist_key in self.related
            or self._playlist_counts[track.key] + self._two_step_counts[track.key] > chance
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
        elif track.key in self._genre_of:
            reason = Reason(Why.GENRE, genre=self._genre_of[track.key])
        elif playlists:
            reason = Reason(Why.PLAYLISTS, count=playlists, artist=artist.name)
        else:
            about = self.seed.track
            reason = Reason(Why.INDIRECT, count=self._two_step_counts[track.key], artist=None if about else artist.name)
        return Candidate(track.key, track.artist_key, float(weight), reason, track, about=about)
