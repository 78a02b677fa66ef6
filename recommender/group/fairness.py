"""Member weights for choosing songs greedily, so that every prefix of the list is fair.

A member's weight halves with each chosen song that they want, in expectation, so the worst-served member has the most
influence on the next song. There is one set of weights for songs and one for artists.
"""

import numpy as np

from recommender.arrays import Floats
from recommender.group.preferences import Probabilities

WEIGHT_DECAY = 0.5
SONG_WEIGHT = 1.8  # the value of a wanted song, relative to 1 for a wanted artist


class FairnessWeights:
    def __init__(self, probabilities: Probabilities) -> None:
        self._artist, self._of_song, self._of_artist = (
            probabilities.artist,
            probabilities.of_song,
            probabilities.of_artist.copy(),
        )
        members = probabilities.of_song.shape[1]
        self._for_songs = np.full(members, 1 / members, np.float32)
        self._for_artists = self._for_songs.copy()

    def gains(self) -> Floats:
        """Each candidate's probability of being wanted, summed over members by their weights."""
        gains: Floats = SONG_WEIGHT * (self._of_song @ self._for_songs)
        return gains + (self._of_artist @ self._for_artists)[self._artist]

    def record_pick(self, song: int) -> None:
        """Lower the weights of the members who probably want this candidate."""
        self._for_songs *= 1 - WEIGHT_DECAY * self._of_song[song]
        of_artist = self._of_artist[self._artist[song]]
        unmet = 1 - WEIGHT_DECAY * of_artist
        self._for_artists *= unmet
        # A member likes all of an artist's songs or none, so a second song's probability is the posterior.
        of_artist *= (1 - WEIGHT_DECAY) / unmet
        self._for_songs /= self._for_songs.sum()
        self._for_artists /= self._for_artists.sum()
