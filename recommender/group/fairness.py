"""Choosing songs one at a time, so that the list is fair wherever it is cut.

A member's need halves with each song that they turn out to want. Each turn goes to the song that most lowers the
group's expected need, so whoever is worst served has the greatest say. Needs are kept for songs and for artists.
"""

import numpy as np

from recommender.arrays import Floats
from recommender.group.tastes import Chances

RELIEF = 0.5
SONG_WEIGHT = 1.8  # of the very song that a member wants, beside 1 for its artist


class Needs:
    def __init__(self, chances: Chances) -> None:
        self._artist, self._of_song, self._of_artist = chances.artist, chances.of_song, chances.of_artist.copy()
        members = chances.of_song.shape[1]
        self._for_songs = np.full(members, 1 / members, np.float32)
        self._for_artists = self._for_songs.copy()

    def gains(self) -> Floats:
        """How much good each candidate would do next."""
        gains: Floats = SONG_WEIGHT * (self._of_song @ self._for_songs)
        return gains + (self._of_artist @ self._for_artists)[self._artist]

    def serve(self, song: int) -> None:
        """Count a candidate as chosen."""
        self._for_songs *= 1 - RELIEF * self._of_song[song]
        of_artist = self._of_artist[self._artist[song]]
        unmet = 1 - RELIEF * of_artist
        self._for_artists *= unmet
        # An artist's songs succeed or fail together, so a second is worth most where the first is in little doubt.
        of_artist *= (1 - RELIEF) / unmet
        self._for_songs /= self._for_songs.sum()
        self._for_artists /= self._for_artists.sum()
