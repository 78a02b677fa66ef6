"""What lists of related artists say of an artist, given whom a member plays and whom they have passed over."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import sqrt
from statistics import median

import numpy as np

from recommender.arrays import Floats
from recommender.picks import Reason, Why
from recommender.world.candidates import Votes
from recommender.world.knowledge import Artist, Kind, Lookup, World
from recommender.world.taste import OwnArtist, Taste

FAVOURITES = 100  # the artists with the most kept plays
MINOR_SHARE = 0.5  # percent of the member's plays; an artist with less says little about them
WIDE_TASTE = 100  # artists
USUAL_FANS = 100_000  # of a member's artists, where no list states any


class RelatedArtists:
    """The votes of the member's artists for related artists."""

    def __init__(self, world: World, taste: Taste) -> None:
        self._world, self._taste = world, taste
        self.new: dict[str, Artist] = {}
        """The related artists whom the member has never played."""
        self._votes = Votes()
        self._voters: dict[str, list[tuple[float, str]]] = {}
        self._favourites = set(sorted(taste.artists, key=lambda key: -taste.artists[key].keeps)[:FAVOURITES])
        self._near_favourites: set[str] = set()
        self._known_fans: dict[str, int] = {}

    def add(self, artist: OwnArtist, others: tuple[Artist, ...]) -> None:
        """An artist counts for more when the member already plays many of those related to them.

        A list with nobody from a wide taste in it is dropped, since it may be a namesake's.
        """
        known = self._taste.known_artists
        shared = [other for other in others if other.key in known]
        if not shared and len(known) >= WIDE_TASTE:
            return
        self._known_fans.update((other.key, other.fans) for other in shared if other.fans)
        vote = artist.weight**0.5 * (len(shared) + 1) / (len(others) + 1)
        if artist.key in self._favourites:
            self._near_favourites.update(other.key for other in others)
        for place, other in enumerate(others):
            if other.key not in known:
                self.new[other.key] = other
                closeness = 10 / (10 + place)
                self._votes[other.key] += vote * closeness
                self._voters.setdefault(other.key, []).append((artist.share * closeness**0.5, artist.name))

    def closest(self, new_artist: str) -> str:
        """The name of the member's artist who is most played among those close to a new one."""
        return max(self._voters[new_artist])[1]

    def reason(self, new_artist: str) -> Reason:
        return Reason(Why.RELATED, count=len(self._voters[new_artist]), artist=self.closest(new_artist))

    def vote_features(self, new_artists: list[str]) -> dict[str, Floats]:
        """These need no look-up about the new artists themselves."""
        closest = np.array([max(self._voters[artist])[0] + 0.1 for artist in new_artists], float)
        return {
            "related": self._votes.log(new_artists, 0.2),
            "closest_related": np.log(closest),
            "weakly_related": np.log(np.maximum(MINOR_SHARE / closest, 1)),
            "related_to_favourite": np.array([artist in self._near_favourites for artist in new_artists], float),
        }

    def played_features(self, artists: list[str]) -> dict[str, Floats]:
        return {
            "related_known": self._measured(artists, self._known_share),
            "related_played": self._measured(artists, self._played_share),
        }

    def unplayed_features(self, artists: list[str]) -> dict[str, Floats]:
        return {
            "related_unplayed": self._measured(artists, self._unplayed_votes),
            "famous_unplayed": self._measured(artists, self._unplayed_fame),
        }

    def _measured(self, artists: list[str], measure: Callable[[Sequence[Artist]], float]) -> Floats:
        """The log of a measure of each artist's related artists; the median where they are unknown."""
        values = {}
        for artist in set(artists):
            if others := self._world.artists(Lookup(Kind.RELATED_ARTISTS, artist)):
                values[artist] = measure(others)
        usual = np.median(list(values.values()) or 1)
        logs: Floats = np.log([values.get(artist, usual) for artist in artists])
        return logs

    def _known_share(self, artists: Sequence[Artist]) -> float:
        return (sum(artist.key in self._taste.known_artists for artist in artists) + 0.5) / (len(artists) + 3)

    def _played_share(self, artists: Sequence[Artist]) -> float:
        """The mean percentage of the member's plays that the artists have."""
        own = self._taste.artists
        return sum(own[artist.key].share for artist in artists if artist.key in own) / (len(artists) + 3) + 0.005

    def _unplayed_votes(self, artists: Sequence[Artist]) -> float:
        """High for a group of artists that is close to the member's, and that they have still never played."""
        return sum(self._votes.get(artist.key, 0) for artist in artists) / (len(artists) + 3) + 0.1

    def _unplayed_fame(self, artists: Sequence[Artist]) -> float:
        """High for a group of famous artists whom the member has never played, despite many chances."""
        usual, known = self._usual_fans, self._taste.known_artists
        fame = (sqrt((artist.fans or usual) / usual) for artist in artists if artist.key not in known)
        return sum(fame) / (len(artists) + 3) + 0.2

    @cached_property
    def _usual_fans(self) -> float:
        """Of the member's own artists, as far as the lists name them."""
        return median(self._known_fans.values() or [USUAL_FANS])
