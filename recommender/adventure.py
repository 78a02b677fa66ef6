"""Moves the share of new songs, and of new artists, by how a member took earlier suggestions."""

from math import ceil
from typing import NamedTuple

ADVENTURE = 0.25  # the share of a discovery by new artists, until the member's record moves it
USUAL_RATE = 0.15  # the assumed share of new songs that a member takes to
PRIOR_SONGS = 20  # the evidence that an assumed rate is worth
NEW_SONG_POWER = 0.6
LOWEST, HIGHEST = 0.1, 0.7  # so that both sorts are always offered, and a member can change their record


class Tally(NamedTuple):
    """Of `offered` songs, the member kept or liked `taken`."""

    taken: int = 0
    offered: int = 0

    def rate(self, assumed: float) -> float:
        return (self.taken + assumed * PRIOR_SONGS) / (self.offered + PRIOR_SONGS)


class Reception(NamedTuple):
    """How a member took suggested songs that they had never played."""

    by_new_artists: Tally = Tally()
    by_known_artists: Tally = Tally()

    def new_share(self, usual: float) -> float:
        """The share of new songs in a list: more for a member who takes to them more often than is usual."""
        return _shifted(usual, (self._rate() / USUAL_RATE) ** NEW_SONG_POWER)

    def adventure(self, usual: float) -> float:
        """The share of new artists among discoveries: more for a member who takes to them more than to their own."""
        overall = self._rate()
        return _shifted(usual, self.by_new_artists.rate(overall) / self.by_known_artists.rate(overall))

    def _rate(self) -> float:
        return Tally(*map(sum, zip(*self, strict=True))).rate(USUAL_RATE)


def new_artists_among(count: int, adventure: float) -> int:
    """How many of a discovery's songs are by new artists: the share, rounded up."""
    return ceil(round(adventure * count, 1))


def _shifted(share: float, factor: float) -> float:
    """The share with its odds multiplied."""
    return min(max(share * factor / (share * factor + 1 - share), LOWEST), HIGHEST)
