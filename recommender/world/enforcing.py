"""Looks up the facts that a request's conditions need, and applies the conditions to candidates."""

from collections.abc import Sequence, Set
from heapq import nlargest

import numpy as np

from recommender.world.candidates import Candidate, best_first
from recommender.world.conditions import Descriptions
from recommender.world.context import Context
from recommender.world.knowledge import Facts, Kind, Lookup, Track
from recommender.world.plans import Plan

# What the slowest services can describe while someone waits.
MOST_FACTS = 250
MOST_SOUNDS = 80
SAMPLES = 2  # from each playlist


def enforce_on_tracks(context: Context, candidates: Sequence[Candidate], unproven: Set[str]) -> Plan[list[Candidate]]:
    """The best of the world's candidates, without those that break a condition.

    `unproven` are the keys of songs that the request did not find directly. They stay only if known to meet it.
    """
    conditions = context.conditions
    kept = list(candidates[: max(MOST_FACTS, 4 * context.question.n)])
    if conditions.need_facts:
        yield _lookups(Kind.FACTS, kept, MOST_FACTS)
        factors = conditions.factors(_described(context, [one.key for one in kept], sound=False))
        order = np.argsort(-factors * [candidate.weight for candidate in kept], kind="stable")
        kept = [kept[place] for place in order.tolist() if factors[place]]
    if conditions.need_sound:
        kept = kept[: max(MOST_SOUNDS, 3 * context.question.n)]
        yield _lookups(Kind.SOUND, kept, MOST_SOUNDS)
    described = _described(context, [one.key for one in kept], sound=True)
    proven = conditions.verified(described) | np.array([one.key not in unproven for one in kept], bool)
    return _scaled(kept, (conditions.factors(described) * proven).tolist())


def enforce_on_rows(context: Context, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The server's candidates, without those that break a condition by what the catalog knows."""
    if not context.conditions:
        return list(candidates)
    rows = np.array([candidate.row for candidate in candidates], np.intp)
    return _scaled(candidates, context.conditions.factors(Descriptions.of_rows(context.corpus.catalog, rows)).tolist())


def ruled_out(context: Context, tracks: Sequence[Track]) -> Plan[set[str]]:
    """The keys of the tracks that their genres or years rule out."""
    yield [track.lookup(Kind.FACTS) for track in tracks]
    keys = [track.key for track in tracks]
    factors = context.conditions.factors(_described(context, keys, sound=False))
    return {key for key, factor in zip(keys, factors.tolist(), strict=True) if not factor}


def shares_in_mood(context: Context, lists: Sequence[Sequence[Track]]) -> Plan[list[float]]:
    """For each list, about what share of its songs have the wanted sound, going by its best-known ones."""
    samples = [nlargest(SAMPLES, tracks, key=lambda track: track.popularity or 0) for tracks in lists]
    yield [track.lookup(Kind.SOUND) for tracks in samples for track in tracks]
    shares = []
    for tracks in samples:
        sounds = [sound for track in tracks if (sound := context.world.get(track.lookup(Kind.SOUND)))]
        fitting = context.conditions.factors(Descriptions.of_replies([Facts()] * len(sounds), sounds)) > 0
        shares.append(float(fitting.sum() + 0.2) / (len(sounds) + 0.4))
    return shares


def _lookups(kind: Kind, candidates: Sequence[Candidate], urgent: int) -> list[Lookup]:
    tracks = [candidate.track for candidate in candidates if candidate.track]
    return [track.lookup(kind, urgent=place < urgent) for place, track in enumerate(tracks)]


def _described(context: Context, keys: Sequence[str], *, sound: bool) -> Descriptions:
    """Where the world has no reply for a song that a member knows, the catalog's facts stand in."""
    world, catalog = context.world, context.corpus.catalog
    facts, sounds = [], []
    for key in keys:
        known = world.get(Lookup(Kind.FACTS, key)) or Facts()
        features = (world.get(Lookup(Kind.SOUND, key)) if sound else None) or {}
        if (row := context.known_row(key)) is not None:
            year, genres, own_features = catalog.describe(row)
            known, features = Facts(known.year or year, known.genres or genres), features or own_features
        facts.append(known)
        sounds.append(features)
    return Descriptions.of_replies(facts, sounds)


def _scaled(candidates: Sequence[Candidate], factors: list[float]) -> list[Candidate]:
    return best_first(candidate.scaled(factor) for candidate, factor in zip(candidates, factors, strict=True) if factor)
