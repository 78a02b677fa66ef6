"""Songs like a given song or artist, from similar songs, related artists and the artist's public playlists."""

from collections import defaultdict
from math import ceil

import numpy as np

from recommender.picks import Reason, Why
from recommender.world.candidates import Candidate, Votes, place_weight, to_weights
from recommender.world.context import Context
from recommender.world.genres import narrow_genre, shared_genres
from recommender.world.knowledge import Artist, Facts, Kind, Lookup, Playlist, Track
from recommender.world.plans import Plan
from recommender.world.popularity import log_odds
from recommender.world.seed_evidence import Seed, SeedEvidence

# What a request with one seed looks up. It is as much as the services answer while someone waits.
PLAYLISTS = 22
RELATED = 6  # artists whose best-known songs are asked for; half as many for a seed song
NEAR_ARTISTS = 4  # those of the similar songs, whose playlists are asked for as well
SEED_COST = 1 / 8  # the share of a request's calls that finding a seed and its lists takes
NEIGHBOURS = 50  # similar songs whose own similar songs are asked for
ARTIST_SONGS = 5  # the best-known songs that stand for a seed artist
TOP_SONGS = 10
HITS_SHARE = 0.2  # of an artist's best-known songs, for each step toward less familiar
RESCORED = 300
DESCRIBED = 900  # songs whose artists' genres are asked for, in one call


def radio(context: Context, seed: Seed, share: float) -> Plan[list[Candidate]]:
    """`share` is this seed's part of the request's calls."""
    world = context.world
    evidence, playlists, facts = yield from _gather(context, seed, share)

    facts = facts or evidence.genre_lookups(int(DESCRIBED * share))
    yield [*playlists, *facts.values()]
    for lookup in playlists:
        evidence.add_playlist(world.tracks(lookup))

    genres = defaultdict(tuple, {artist: (world.get(lookup) or Facts()).genres for artist, lookup in facts.items()})
    if evidence.is_dead_end() and not context.conditions and (genre := narrow_genre(genres[seed.artist.key])):
        tag = Lookup.of_text(Kind.GENRE_SONGS, genre)
        yield [tag]
        evidence.add_genre(genre, world.tracks(tag))

    tracks = evidence.leading(evidence.pool.tracks.values())
    tracks = evidence.without_other_genres(tracks, genres)[: RESCORED + context.size]
    given = [evidence.pool.tracks.get(track.key, track) for track in evidence.starts[:1]]
    own, popularity = np.split(evidence.pool.popularity([*given, *tracks], world), [len(given)])
    features = evidence.features(tracks) | {
        "genres": shared_genres(genres[seed.artist.key], [genres[track.artist_key] for track in tracks]),
        "popularity": log_odds(popularity),
        "popularity_gap": np.abs(popularity - own) if given else np.zeros(len(tracks)),
    }
    weights = to_weights(context.scores(features, seed.weights))
    return [evidence.candidate(tracks[at], weights[at]) for at in context.shortlist(tracks, weights, context.size)]


def best_known(context: Context, artist: Artist) -> Plan[list[Candidate]]:
    """The hits come last when less familiar songs are asked for."""
    top = artist.lookup(Kind.TOP_SONGS)
    yield [top]
    tracks = list(filter(context.eligibility.allows_track, context.world.tracks(top)))
    hits = round(HITS_SHARE * len(tracks)) * max(-context.request.familiarity, 0)
    tracks = tracks[hits:] + tracks[:hits]
    reason = Reason(Why.MATCHES) if hits else Reason(Why.TOP_SONG, artist=artist.name)
    return [Candidate(one.key, one.artist_key, place_weight(at), reason, one) for at, one in enumerate(tracks)]


def _gather(context: Context, seed: Seed, share: float) -> Plan[tuple[SeedEvidence, list[Lookup], dict[str, Lookup]]]:
    """The evidence from similar songs and related artists, the playlists still to be read, and any genres asked for."""
    world, spare = context.world, (share - SEED_COST) / (1 - SEED_COST)
    top, related, own = map(seed.artist.lookup, (Kind.TOP_SONGS, Kind.RELATED_ARTISTS, Kind.ARTIST_PLAYLISTS))
    yield [top, related, own, *([seed.track.lookup(Kind.SIMILAR_SONGS)] if seed.track else [])]

    evidence = SeedEvidence(seed, (seed.track,) if seed.track else world.tracks(top)[:ARTIST_SONGS])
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
    counted = [] if facts or not neighbours else [*evidence.starts[:1], *evidence.pool.unrated.values()]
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
