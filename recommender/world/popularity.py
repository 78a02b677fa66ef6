"""Puts every track's popularity on one scale, though only some services state it."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from recommender.arrays import Floats
from recommender.world.knowledge import Kind, Lookup, Track, World

USUAL = 0.5  # for a song of which nothing is known
MOST_ASKED = 500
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

    def lookups(self, tracks: Iterable[Track]) -> list[Lookup]:
        """For the listeners of the first tracks that came with no popularity."""
        unrated = (self.unrated[track.key] for track in tracks if track.key in self.unrated)
        return [track.lookup(Kind.LISTENERS) for track in islice(unrated, MOST_ASKED)]

    def popularity(self, tracks: Sequence[Track], world: World) -> Floats:
        """From 0 to 1. Listener counts are mapped by quantile, through the songs for which both are known."""
        listeners = np.array([world.get(Lookup(Kind.LISTENERS, track.key)) or None for track in tracks], float)
        stated = np.array([track.popularity for track in tracks], float)
        both = np.isfinite(listeners + stated)
        if both.sum() >= FEWEST_COMPARED:
            estimates = np.interp(listeners, [0, *np.sort(listeners[both])], [0, *np.sort(stated[both])])
        else:
            estimates = np.array([popularity_of(count) for count in listeners.tolist()])
        popularity: Floats = np.nan_to_num(np.where(np.isnan(stated), estimates, stated), nan=USUAL)
        return popularity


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
