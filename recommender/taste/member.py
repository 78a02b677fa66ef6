"""A member's songs, as the taste map and the daily mixes read them."""

from dataclasses import replace

import numpy as np

from recommender.arrays import Ints, isin
from recommender.data.history import DAY, History
from recommender.explain.highlights import Highlights
from recommender.names import artist_key
from recommender.picks import Pick
from recommender.query import Query, Task
from recommender.reranking.diversity import apply_caps
from recommender.sparse import SparseVector
from recommender.taste.artists import real_artists
from recommender.taste.space import RelatedArtists
from recommender.world.knowledge import Kind, Lookup, World

ARTISTS_LOOKED_UP = 200
HALF_LIFE_DAYS = 180
SKIP_COST = 2  # the power of a song's keep rate in its chance of being drawn


def kept_plays(query: Query) -> History:
    return query.past[query.past.kept]


def play_counts(history: History) -> SparseVector:
    """Each song's plays, in the order in which the songs were first played."""
    rows, first, counts = np.unique(history.songs, return_index=True, return_counts=True)
    return SparseVector(rows, counts.astype(float))[np.argsort(first)]


def related_lookups(query: Query) -> list[Lookup]:
    """The related artists of the member's most played artists. None is worth waiting for."""
    catalog, songs = query.corpus.catalog, play_counts(kept_plays(query))
    songs = songs[np.argsort(songs.values, kind="stable")]
    artists = real_artists(catalog, songs.rows)
    favourite = dict(zip(artists.tolist(), catalog.ids[songs.rows].tolist(), strict=True))
    leading = SparseVector.accumulate(artists, songs.values).top(ARTISTS_LOOKED_UP).rows.tolist()
    names = {catalog.artist_names[artist]: favourite[artist] for artist in leading if artist}
    return [
        Lookup(Kind.RELATED_ARTISTS, artist_key(name), name, song=song, urgent=False) for name, song in names.items()
    ]


def related_artists(world: World) -> RelatedArtists:
    lookups = (lookup for lookup, reply in world.items() if lookup.kind is Kind.RELATED_ARTISTS and reply)
    return {lookup.key: [artist.key for artist in world.artists(lookup)] for lookup in lookups}


def daily_songs(query: Query, rows: Ints, n: int) -> list[Pick]:
    """The first n songs of the day's draw under the variety rules, with their reasons."""
    drawn = _daily_draw(query, rows)
    drawn = drawn[apply_caps(query.corpus.catalog, drawn.rows, query.options)][:n]
    reasons = filter(None, map(Highlights(query, drawn.rows).reason, range(len(drawn))))  # each has one: it was kept
    return list(map(Pick, query.corpus.catalog.ids[drawn.rows].tolist(), drawn.values.tolist(), reasons))


def _daily_draw(query: Query, rows: Ints) -> SparseVector:
    """Those of the songs that the member keeps, in an order that changes at their midnight.

    It is a weighted draw, which favours songs that were kept often and lately, and seldom skipped. Only plays before
    that midnight count, where there are any, so that listening to the mix does not reshuffle it.
    """
    offset = query.corpus.utc_offset(query.member or 0, query.at)
    day, plays = (query.at + offset) // DAY, query.past[isin(query.past.songs, rows)]
    earlier = plays.until(day * DAY - offset)
    plays = earlier if earlier.kept.any() else plays
    fading = np.exp2((plays.ended - plays.ended[-1:]) / (HALF_LIFE_DAYS * DAY))
    keeps, total = (SparseVector.accumulate(plays.songs, weights) for weights in (fading * plays.kept, fading))
    weights = (keeps * (keeps.values / total.at(keeps.rows)) ** SKIP_COST)[keeps.values > 0]
    weights = weights[np.argsort(weights.rows)]
    luck = np.random.default_rng([day, abs(query.member or 0)]).gumbel(size=len(weights))
    # As a playlist query, so that the songs just played stay in the day's draw.
    return replace(query, task=Task.PLAYLIST).best(SparseVector(weights.rows, np.log(weights.values) + luck), len(luck))
