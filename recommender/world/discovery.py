"""Songs that a member has not heard: more by their artists, and the best of related artists whom they do not know."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats
from recommender.picks import Reason, Why
from recommender.world.candidates import Candidate, Votes, best_first, linear_score, to_weights
from recommender.world.context import Context
from recommender.world.knowledge import Artist, Facts, Kind, Lookup, Track
from recommender.world.plans import Plan
from recommender.world.popularity import log_odds, stated_popularity
from recommender.world.taste import OwnArtist, OwnSong, Taste

UNHEARD_PER_ARTIST = 12  # deeper songs are candidates only when they are similar to the member's
SONGS_PER_NEW_ARTIST = 8
GENRES_PER_ARTIST = 5
FAVOURITES = 100  # the artists with the most kept plays
CLOSE = 5  # the places in a list of similar songs that are worth naming as a reason
WIDE_TASTE = 100  # artists
LAST_RESORT = 0.02  # the weight of songs that only lists of similar songs speak for

FAMILIAR_WEIGHTS = {
    "finds": 0.4,
    "recent": 0.12,
    "days": 0.2,
    "keep_rate": 0.5,
    "popularity": 0.26,
    "artist_popularity": -0.19,
    "unheard_place": -0.19,
    "similar": 0.1,
    "similar_lately": 0.12,
    "similar_heard": 0.2,
}
# For songs by new artists: weights that predict keeping the song, and weights that predict keeping the artist.
NEW_ARTIST_WEIGHTS = {
    "related": (0.15, 0.3),
    "related_to_favourite": (0.1, 0.4),
    "artist_similar": (0.2, 0.4),
    "genres": (0.3, 1.0),
    "popularity": (0.95, 0.2),
    "artist_popularity": (-0.5, -0.05),
    "similar": (0.1, 0.0),
    "similar_heard": (0.38, 0.1),
}


class Breadth(NamedTuple):
    """How many of each thing to look up."""

    artists: int
    songs: int
    new_artists: int
    checks: int
    """The leading candidates of each sort whose own similar songs are compared with the member's."""


class Reach(NamedTuple):
    """What to look up in all, and how much of it is worth waiting for."""

    whole: Breadth
    urgent: Breadth

    def shared_by(self, members: int) -> "Reach":
        return Reach(*(Breadth(*(ceil(count / members) for count in breadth)) for breadth in self))


THOROUGH = Reach(Breadth(200, 500, 150, 250), Breadth(15, 50, 20, 0))
FOR_NOW = Reach(Breadth(5, 5, 15, 0), Breadth(0, 0, 0, 0))
FOR_CONDITIONS = Reach(Breadth(40, 0, 30, 0), Breadth(0, 0, 0, 0))
BEFORE_ANY_PLAY = Reach(Breadth(7, 20, 10, 0), Breadth(7, 20, 10, 0))


def discoveries(
    context: Context, taste: Taste, reach: Reach, artists: Iterable[OwnArtist], songs: Sequence[OwnSong]
) -> Plan[list[Candidate]]:
    """From some of the member's artists and songs, the most telling first."""
    world, (whole, urgent) = context.world, reach
    artists, songs = list(artists)[: whole.artists], songs[: whole.songs]
    tops, related = (
        [artist.lookup(kind, urgent=place < urgent.artists) for place, artist in enumerate(artists)]
        for kind in (Kind.TOP_SONGS, Kind.RELATED_ARTISTS)
    )
    similar = [song.lookup(Kind.SIMILAR_SONGS, urgent=place < urgent.songs) for place, song in enumerate(songs)]
    yield [*(lookup for pair in zip(tops, related, strict=True) for lookup in pair), *similar]

    evidence = _Evidence(context, taste)
    for song, lookup in zip(songs, similar, strict=True):
        evidence.add_similar(song, world.tracks(lookup))
    for artist, lookup in zip(artists, related, strict=True):
        evidence.add_related(artist, world.artists(lookup))
    strangers = evidence.new_artists()[: whole.new_artists]
    new_tops = [artist.lookup(Kind.TOP_SONGS, urgent=at < urgent.new_artists) for at, artist in enumerate(strangers)]
    yield new_tops

    familiar, new = evidence.by_own_artists(artists, tops), evidence.by_new_artists(new_tops)
    size = max(whole.checks, context.size)
    familiar, new = familiar.shortlist(context, size), new.shortlist(context, size)
    checked = [*familiar.tracks[: whole.checks], *new.tracks[: whole.checks]]
    hits = {top.key: tracks[0] for top in (*tops, *new_tops) if whole.checks and (tracks := _own_tracks(context, top))}
    facts = {artist: track.lookup(Kind.FACTS, urgent=False) for artist, track in hits.items()}
    yield [*facts.values(), *(track.lookup(Kind.SIMILAR_SONGS, urgent=False) for track in checked)]

    genres = {artist: (world.get(lookup) or Facts()).genres[:GENRES_PER_ARTIST] for artist, lookup in facts.items()}
    new.features["genres"] = _genre_match(artists, genres, new.tracks)
    new = new._replace(weights=_new_artist_weights(context.adventure))
    candidates: list[Candidate] = []
    for songs_of_sort in (familiar, new):
        songs_of_sort.features["similar_heard"] = evidence.similar_heard(songs_of_sort.tracks, whole.checks)
        weights = to_weights(songs_of_sort.scores()).tolist()
        candidates += map(evidence.candidate, songs_of_sort.tracks, weights)
    return best_first(candidates + evidence.last_resorts({candidate.key for candidate in candidates}))


class _Songs(NamedTuple):
    """Candidates of one sort, with a value of each feature for each."""

    tracks: list[Track]
    features: dict[str, Floats]
    weights: dict[str, float]

    def scores(self) -> Floats:
        return linear_score(self.features, self.weights)[: len(self.tracks)]

    def shortlist(self, context: Context, size: int) -> "_Songs":
        best = list(context.shortlist(self.tracks, self.scores(), size))
        features = {name: values[best] for name, values in self.features.items()}
        return _Songs([self.tracks[place] for place in best], features, self.weights)


class _Evidence:
    """The votes of the member's songs for similar songs, and of their artists for related artists."""

    def __init__(self, context: Context, taste: Taste) -> None:
        self._context, self._taste = context, taste
        self._similar, self._similar_lately, self._artist_similar, self._related = Votes(), Votes(), Votes(), Votes()
        self._tracks: dict[str, Track] = {}
        self._close_to: dict[str, OwnSong] = {}
        self._similar_to: dict[str, list[OwnSong]] = {}
        self._artists: dict[str, Artist] = {}
        self._favourites = set(sorted(taste.artists, key=lambda key: -taste.artists[key].keeps)[:FAVOURITES])
        self._near_favourites: set[str] = set()
        self._related_to: dict[str, list[tuple[float, str]]] = {}

    def add_similar(self, song: OwnSong, tracks: tuple[Track, ...]) -> None:
        known = self._taste.known
        for place, track in enumerate(tracks):
            if (key := track.key) in known:
                continue
            closeness = 20 / (20 + place)
            self._similar[key] += song.weight * closeness
            self._similar_lately[key] += song.novelty * closeness
            if track.artist_key != song.artist_key:
                self._artist_similar[track.artist_key] += song.weight * closeness
                self._similar_to.setdefault(key, []).append(song)
                self._tracks[key] = track
                if place < CLOSE:
                    self._close_to.setdefault(key, song)

    def add_related(self, artist: OwnArtist, others: tuple[Artist, ...]) -> None:
        """An artist counts for more when the member already plays many of those related to them.

        A list with nobody from a wide taste in it is dropped, since it may be a namesake's.
        """
        known = self._taste.known_artists
        shared = sum(other.key in known for other in others)
        if not shared and len(known) >= WIDE_TASTE:
            return
        vote = artist.weight**0.5 * (shared + 1) / (len(others) + 1)
        if artist.key in self._favourites:
            self._near_favourites.update(other.key for other in others)
        for place, other in enumerate(others):
            if other.key not in known:
                self._artists[other.key] = other
                self._related[other.key] += vote * 10 / (10 + place)
                self._related_to.setdefault(other.key, []).append((artist.weight / (10 + place), artist.name))

    def new_artists(self) -> list[Artist]:
        """The related artists whom the member has never played, best first."""
        artists = list(self._artists.values())
        scores = linear_score(self._new_artist_features(list(self._artists)), _new_artist_weights(0.5))[: len(artists)]
        return [artists[place] for place in np.argsort(-scores, kind="stable").tolist()]

    def by_own_artists(self, artists: Sequence[OwnArtist], tops: Sequence[Lookup]) -> _Songs:
        tracks, rows = [], []
        for artist, top in zip(artists, tops, strict=True):
            own = _own_tracks(self._context, top)
            fame = _artist_popularity(own)
            for place, track in enumerate(track for track in own if track.key not in self._taste.known):
                if place < UNHEARD_PER_ARTIST or track.key in self._similar:
                    tracks.append(track)
                    rows.append((artist.finds, artist.recent, artist.days, artist.keep_rate, fame, place))
        finds, recent, days, keep_rate, fames, places = np.array(rows, float).reshape(-1, 6).T
        keys = [track.key for track in tracks]
        features = {
            "finds": np.log(finds + 0.3),
            "recent": np.log(recent + 0.3),
            "days": np.log(days + 7),
            "keep_rate": keep_rate,
            "popularity": log_odds(stated_popularity(tracks)),
            "artist_popularity": fames,
            "unheard_place": np.log1p(places),
            "similar": self._similar.log(keys, 0.5),
            "similar_lately": self._similar_lately.log(keys, 0.2),
        }
        return _Songs(tracks, features, FAMILIAR_WEIGHTS)

    def by_new_artists(self, tops: Sequence[Lookup]) -> _Songs:
        tracks, fames = [], []
        for top in tops:
            own = _own_tracks(self._context, top)
            tracks += own[:SONGS_PER_NEW_ARTIST]
            fames += [_artist_popularity(own)] * len(own[:SONGS_PER_NEW_ARTIST])
        features = self._new_artist_features([track.artist_key for track in tracks]) | {
            "popularity": log_odds(stated_popularity(tracks)),
            "artist_popularity": np.array(fames, float),
            "similar": self._similar.log((track.key for track in tracks), 0.5),
        }
        return _Songs(tracks, features, _new_artist_weights(0.5))

    def similar_heard(self, tracks: Sequence[Track], checks: int) -> Floats:
        """The log of the share of each song's similar songs that the member knows; the lower quartile if unchecked."""
        shares = np.full(len(tracks), np.nan)
        for place, track in enumerate(tracks[:checks]):
            if similar := self._context.world.tracks(Lookup(Kind.SIMILAR_SONGS, track.key)):
                shares[place] = sum(other.key in self._taste.known for other in similar) / (len(similar) + 5)
        usual = np.nanquantile(shares, 0.25) if np.isfinite(shares).any() else 0
        logs: Floats = np.log(np.nan_to_num(shares, nan=usual) + 0.05)
        return logs

    def last_resorts(self, taken: set[str]) -> list[Candidate]:
        """Songs similar to several of the member's, or closely to one, for when artists' lists are missing."""
        keys = [key for key, songs in self._similar_to.items() if len(songs) > 1 or key in self._close_to]
        tracks = [self._tracks[key] for key in keys if key not in taken]
        weights = to_weights(self._similar.log((track.key for track in tracks), 0.5))
        wanted = max(self._context.size - len(taken), 0)
        best = self._context.shortlist(tracks, weights, wanted) if wanted else ()
        return [self.candidate(tracks[place], LAST_RESORT * float(weights[place])) for place in best]

    def candidate(self, track: Track, weight: float) -> Candidate:
        own = self._taste.artists.get(track.artist_key)
        if voters := self._related_to.get(track.artist_key):
            reason = Reason(Why.RELATED, count=len(voters), artist=max(voters)[1])
        elif track.key in self._close_to or not own:
            reason = Reason(Why.SIMILAR, (self._close_to.get(track.key) or self._similar_to[track.key][0]).song)
        elif own.kept_songs:
            reason = Reason(Why.ARTIST, count=own.kept_songs, artist=own.name)
        else:
            reason = Reason(Why.SAVED, own.song)
        return Candidate(track.key, track.artist_key, weight, reason, track)

    def _new_artist_features(self, artists: list[str]) -> dict[str, Floats]:
        return {
            "related": self._related.log(artists, 0.2),
            "related_to_favourite": np.array([artist in self._near_favourites for artist in artists], float),
            "artist_similar": self._artist_similar.log(artists, 2),
        }


def _new_artist_weights(adventure: float) -> dict[str, float]:
    """A few new artists in a list are chosen for the one song. A list of new artists is chosen for the artists."""
    return {name: song + adventure * (artist - song) for name, (song, artist) in NEW_ARTIST_WEIGHTS.items()}


def _own_tracks(context: Context, top: Lookup) -> list[Track]:
    """An artist's best-known songs, without those on which they are only a guest."""
    return [track for track in context.world.tracks(top) if track.artist_key == top.key]


def _artist_popularity(top: Sequence[Track]) -> float:
    """The log of the summed odds of the artist's best-known songs."""
    return float(np.log(np.exp(log_odds(stated_popularity(top))).sum() + 0.5))


def _genre_match(artists: Sequence[OwnArtist], genres: dict[str, tuple[str, ...]], tracks: Sequence[Track]) -> Floats:
    """The cosine between the genres of each track's artist and those of the member's artists."""
    own = Votes()
    for artist in artists:
        own.add(genres.get(artist.key, ()), artist.weight)
    length = float(np.linalg.norm(list(own.values()))) or 1
    tagged = (genres.get(track.artist_key, ()) for track in tracks)
    return np.array([own.of(tags).sum() / length / (len(tags) + 1) ** 0.5 for tags in tagged], float)
