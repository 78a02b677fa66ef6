"""Songs that a member has not heard: more by their artists, and the best of related artists whom they do not know."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats
from recommender.world.candidates import Candidate, Votes, best_first, linear_score, to_weights
from recommender.world.context import Context
from recommender.world.evidence import Evidence, Songs, own_tracks
from recommender.world.knowledge import Artist, Facts, Kind, Track
from recommender.world.plans import Plan
from recommender.world.taste import OwnArtist, OwnSong, Taste

GENRES_PER_ARTIST = 5
REPEAT_PENALTY = 0.3  # lowers a new artist's score for each better one related to the same artist of the member's

FAMILIAR_WEIGHTS = {
    "finds": 0.35,
    "recent": 0.16,
    "days": 0.1,
    "keep_rate": 0.45,
    "related_unplayed": -0.07,
    "famous_unplayed": -0.3,
    "popularity": 0.35,
    "artist_popularity": -0.1,
    "excess_popularity": -0.25,
    "place": -0.14,
    "deeper_heard": 0.08,
    "similar": 0.1,
    "similar_lately": 0.15,
    "similar_heard": 0.23,
}
# For songs by new artists: weights that predict keeping the song, and weights that predict keeping the artist.
NEW_ARTIST_WEIGHTS = {
    "related": (0.12, 0.03),
    "closest_related": (0.08, 0.17),
    "weakly_related": (-0.6, 0.0),
    "related_to_favourite": (0.1, 0.18),
    "related_known": (0.15, 0.35),
    "related_played": (0.15, 0.15),
    "related_unplayed": (-0.1, -0.17),
    "famous_unplayed": (-0.55, -0.35),
    "artist_similar": (0.0, 0.24),
    "genres": (0.1, 0.5),
    "popularity": (1.0, 0.25),
    "artist_popularity": (-0.25, 0.15),
    "excess_popularity": (-0.3, -0.15),
    "place": (-0.25, -0.1),
    "similar": (0.1, 0.0),
    "similar_heard": (0.53, 0.1),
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

    evidence = Evidence(context, taste, artists)
    for song, lookup in zip(songs, similar, strict=True):
        evidence.add_similar(song, world.tracks(lookup))
    for artist, lookup in zip(artists, related, strict=True):
        evidence.related.add(artist, world.artists(lookup))
    strangers = _best_new_artists(evidence)[: whole.new_artists]
    new_tops = [artist.lookup(Kind.TOP_SONGS, urgent=at < urgent.new_artists) for at, artist in enumerate(strangers)]
    yield [*new_tops, *(artist.lookup(Kind.RELATED_ARTISTS, urgent=False) for artist in strangers if whole.checks)]

    size = max(whole.checks, context.size)
    familiar = _shortlist(context, evidence.by_own_artists(), FAMILIAR_WEIGHTS, size)
    new = _shortlist(context, evidence.by_new_artists(new_tops), _new_artist_weights(0.5), size)
    checked = [*familiar.tracks[: whole.checks], *new.tracks[: whole.checks]]
    hits = {top.key: tracks[0] for top in (*tops, *new_tops) if whole.checks and (tracks := own_tracks(world, top))}
    facts = {artist: track.lookup(Kind.FACTS, urgent=False) for artist, track in hits.items()}
    yield [*facts.values(), *(track.lookup(Kind.SIMILAR_SONGS, urgent=False) for track in checked)]

    genres = {artist: (world.get(lookup) or Facts()).genres[:GENRES_PER_ARTIST] for artist, lookup in facts.items()}
    new.features["genres"] = _genre_match(artists, genres, new.tracks)
    for sort in (familiar, new):
        sort.features["similar_heard"] = evidence.similar_heard(sort.tracks, whole.checks)
    new_scores = context.scores(new.features, _new_artist_weights(context.adventure))
    new_scores = new_scores - REPEAT_PENALTY * _better_related(evidence, new.tracks, new_scores)
    familiar_scores = context.scores(familiar.features, FAMILIAR_WEIGHTS)
    candidates = [
        *map(evidence.candidate, familiar.tracks, to_weights(familiar_scores).tolist()),
        *map(evidence.candidate, new.tracks, to_weights(new_scores).tolist()),
    ]
    return best_first(candidates + evidence.last_resorts({candidate.key for candidate in candidates}))


def _best_new_artists(evidence: Evidence) -> list[Artist]:
    artists = list(evidence.related.new.values())
    features = evidence.new_artist_features(list(evidence.related.new))
    scores = linear_score(features, _new_artist_weights(0.5))[: len(artists)]
    return [artists[place] for place in np.argsort(-scores, kind="stable").tolist()]


def _shortlist(context: Context, songs: Songs, weights: dict[str, float], size: int) -> Songs:
    best = list(context.shortlist(songs.tracks, context.scores(songs.features, weights), size))
    features = {name: values[best] for name, values in songs.features.items()}
    return Songs([songs.tracks[place] for place in best], features)


def _better_related(evidence: Evidence, tracks: Sequence[Track], scores: Floats) -> Floats:
    """For each track, how many artists with a better track are closest to the same artist of the member's."""
    counts, better = Counter[str](), dict[str, int]()
    for place in np.argsort(-scores, kind="stable").tolist():
        if (artist := tracks[place].artist_key) not in better:
            own = evidence.related.closest(artist)
            better[artist] = counts[own]
            counts[own] += 1
    return np.array([better[track.artist_key] for track in tracks], float)


def _new_artist_weights(adventure: float) -> dict[str, float]:
    """A few new artists in a list are chosen for the one song. A list of new artists is chosen for the artists."""
    return {name: song + adventure * (artist - song) for name, (song, artist) in NEW_ARTIST_WEIGHTS.items()}


def _genre_match(artists: Sequence[OwnArtist], genres: dict[str, tuple[str, ...]], tracks: Sequence[Track]) -> Floats:
    """The cosine between the genres of each track's artist and those of the member's artists."""
    own = Votes()
    for artist in artists:
        own.add(genres.get(artist.key, ()), artist.weight)
    length = float(np.linalg.norm(list(own.values()))) or 1
    tagged = (genres.get(track.artist_key, ()) for track in tracks)
    return np.array([own.of(tags).sum() / length / (len(tags) + 1) ** 0.5 for tags in tagged], float)
