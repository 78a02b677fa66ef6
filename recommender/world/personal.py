"""Orders the songs that fit a request by a member's taste."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

import numpy as np

from recommender.world.candidates import Candidate, Votes, best_first
from recommender.world.context import Context
from recommender.world.knowledge import Kind, Lookup
from recommender.world.taste import Taste

ARTISTS = 50  # whose related artists count, where a cache already holds them
OWN_ARTIST = 3  # the most that each sort of evidence adds to a weight, as a multiple of it
RELATED_ARTIST = 1.5
BESIDE_SEEDS = 1 / 3  # of that, when the request names the songs or artists to be near
OFTEN_SKIPPED = 0.2  # multipliers
DISLIKED_ARTIST = 0.5
IGNORED = 0.4  # for each time after the first
RESTED_ARTIST = 0.8  # for each resting song of theirs
FAMILIARITY_STEP = 2.5


def taste_lookups(context: Context) -> list[Lookup]:
    return [lookup for taste in context.tastes for lookup in _related_lookups(context, taste)]


def personalise(context: Context, taste: Taste, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Raises the member's artists and those related to them."""
    related = Votes()
    for lookup in _related_lookups(context, taste):
        related.add_ranked((artist.key for artist in context.world.artists(lookup)), 1, 10)
    keys = context.corpus.catalog.keys
    skipped = {keys[row] for row in taste.rows[(taste.plays >= 3) & (4 * taste.keeps < taste.plays)].tolist()}
    strength = BESIDE_SEEDS if context.request.songs or context.request.artists else 1

    def factor(candidate: Candidate) -> float:
        own = taste.artists.get(candidate.artist_key)
        lift = OWN_ARTIST * _saturated(own.weight / 3 if own else 0)
        lift += RELATED_ARTIST * _saturated(related.get(candidate.artist_key, 0))
        return (1 + strength * lift) * (OFTEN_SKIPPED if candidate.key in skipped else 1)

    return best_first(candidate.scaled(factor(candidate)) for candidate in candidates)


def apply_feedback(context: Context, taste: Taste, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Lowers ignored songs and the artists of disliked ones, and follows the request's nudges on familiarity."""
    keys, level = context.corpus.catalog.keys, context.request.familiarity
    disliked = {keys[row].partition("|")[0] for row in taste.query.disliked.tolist()}

    sunk = taste.query.ignored
    ignored = {keys[row]: IGNORED**times for row, times in zip(sunk.rows.tolist(), sunk.values.tolist(), strict=True)}

    def factor(candidate: Candidate) -> float:
        familiarity = (candidate.key in taste.known) + (candidate.artist_key in taste.known_artists)
        dislike = DISLIKED_ARTIST if candidate.artist_key in disliked else 1
        return dislike * float(ignored.get(candidate.key, 1)) * float(np.power(FAMILIARITY_STEP, level * familiarity))

    if not level and not disliked and not ignored:
        return list(candidates)
    return best_first(candidate.scaled(factor(candidate)) for candidate in candidates)


def lower_rested_artists(context: Context, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Lowers the artists of resting songs, so that a further list brings other artists too."""
    catalog = context.corpus.catalog
    rested = Counter(key.partition("|")[0] for key in catalog.keys.take(catalog.known(context.options.rested)))
    return best_first(candidate.scaled(RESTED_ARTIST ** rested[candidate.artist_key]) for candidate in candidates)


def _related_lookups(context: Context, taste: Taste) -> list[Lookup]:
    artists = islice(taste.artists.values(), max(ARTISTS // len(context.tastes), 10))
    return [artist.lookup(Kind.RELATED_ARTISTS, urgent=False) for artist in artists]


def _saturated(value: float) -> float:
    return value / (1 + value)
