"""Puts every track's popularity on one scale, though only some services state it."""

from collections.abc import Iterable, Sequence

import numpy as np

from recommender.arrays import Floats
from recommender.world.knowledge import Kind, Lookup, Track, World
from recommender.world.plans import Plan

USUAL = 0.5  # for a song of which nothing is known
MOST_ASKED = 400
MOST_COMPARED = 100
FEWEST_COMPARED = 10
HALF_POPULAR = 1_000  # listeners, where there are too few songs to compare the scales


class Pool:
    """The tracks of many replies, once each."""

    def __init__(self) -> None:
        self.tracks: dict[str, Track] = {}
        """Where two services name a song, the one that states its popularity."""
        self.unrated: dict[str, Track] = {}
        """The tracks that came with no popularity."""

    def add(self, tracks: Iterable[Track]) -> None:
        for track in tracks:
            if track.popularity is None:
                self.unrated.setdefault(track.key, track)
                self.tracks.setdefault(track.key, track)
            else:
                self.tracks[track.key] = track

    def popularity(self, tracks: Sequence[Track], world: World, beside: Sequence[Lookup] = ()) -> Plan[Floats]:
        """From 0 to 1. Listener counts are mapped by quantile, through the songs for which both are known.

        `beside` are other look-ups to make in the same round.
        """
        unrated = [track for track in tracks if track.popularity is None][:MOST_ASKED]
        compared = [self.unrated[key] for key, track in self.tracks.items() if self._has_both(track)][:MOST_COMPARED]
        lookups = {track.key: track.lookup(Kind.LISTENERS) for track in (*unrated, *compared)} if unrated else {}
        yield [*lookups.values(), *beside]
        counts = {key: count for key, lookup in lookups.items() if (count := world.get(lookup))}
        pairs = [(counts[track.key], self.tracks[track.key].popularity) for track in compared if track.key in counts]
        listeners = np.array([counts.get(track.key) for track in tracks], float)
        if len(pairs) >= FEWEST_COMPARED:
            known_counts, known_ratings = np.sort(np.array(pairs, float), 0).T
            estimates = np.interp(listeners, [0, *known_counts], [0, *known_ratings])
        else:
            estimates = np.array([popularity_of(count) for count in listeners.tolist()])
        stated = np.array([track.popularity for track in tracks], float)
        return np.nan_to_num(np.where(np.isnan(stated), estimates, stated), nan=USUAL)

    def _has_both(self, track: Track) -> bool:
        return track.popularity is not None and track.key in self.unrated


def popularity_of(listeners: float) -> float:
    """A rough popularity from 0 to 1, for a song that this many people have played."""
    return listeners / (listeners + HALF_POPULAR)


def stated_popularity(tracks: Iterable[Track]) -> Floats:
    return np.array([USUAL if track.popularity is None else track.popularity for track in tracks], float)


def log_odds(popularity: Floats) -> Floats:
    """Spreads out the top of the scale, where hits crowd together."""
    clipped = popularity.clip(0.02, 0.98)
    odds: Floats = np.log(clipped / (1 - clipped))
    return odds
