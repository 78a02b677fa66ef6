"""Finds, for each pick, a similar song among the member's songs or the seeds."""

from functools import cached_property

import numpy as np

from recommender.arrays import Ints, index_of, isin
from recommender.data.corpus import Corpus
from recommender.picks import Reason, Why
from recommender.retrieval.content import SOUND_WEIGHTS

COMPARED_BY_SOUND = 50
SIMILAR_SOUND = 0.6  # in standard deviations


class SimilarSongFinder:
    """Each table maps picks' positions to a similar song, and is computed on first use."""

    def __init__(self, corpus: Corpus, picks: Ints, songs: Ints) -> None:
        """`songs` are the songs to compare with, the most relevant first."""
        self.corpus, self.catalog, self.picks = corpus, corpus.catalog, picks
        self.songs = songs[~isin(songs, picks)]

    def reason(self, pick: int) -> Reason | None:
        """A song that an outside service relates to the pick, or else by the rarest shared genre, or else by sound."""
        if not len(self.songs):
            return None
        if pick in self._by_service:
            return self._like(pick, self._by_service[pick])
        if pick in self._by_genre:
            return self._like(pick, *self._by_genre[pick])
        return self._like(pick, self._by_sound[pick]) if pick in self._by_sound else None

    def _like(self, pick: int, song: int, genre: int = 0) -> Reason:
        catalog, artist = self.catalog, self.catalog.artist[song]
        # A shared artist is a better reason than a genre or a sound.
        if artist and artist == catalog.artist[self.picks[pick]]:
            return Reason(Why.SIMILAR, int(catalog.ids[song]), artist=catalog.artist_names[artist])
        return Reason(Why.SIMILAR, int(catalog.ids[song]), genre=catalog.genre_names[genre] or None)

    @cached_property
    def _by_service(self) -> dict[int, int]:
        sources = self.corpus.related.sources(self.songs)
        picks = enumerate(self.picks.tolist()) if sources else ()
        return {pick: sources[row] for pick, row in picks if row in sources}

    @cached_property
    def _by_genre(self) -> dict[int, tuple[int, int]]:
        """The values are the song and the shared genre."""
        genres, songs = self.catalog.genres.take(self.picks, axis=0), self.songs[::-1]  # `index_of` finds the last
        holder = index_of(genres.ravel(), self.catalog.genres.take(songs, axis=0).ravel()).reshape(genres.shape)
        breadth = np.where((genres > 0) & (holder >= 0), self.corpus.by_genre.sizes(genres), np.inf)
        found = np.flatnonzero(np.isfinite(breadth).any(1))
        rarest = found, breadth.argmin(1).take(found)
        pairs = zip(songs[holder[rarest] // genres.shape[1]].tolist(), genres[rarest].tolist(), strict=True)
        return dict(zip(found.tolist(), pairs, strict=True))

    @cached_property
    def _by_sound(self) -> dict[int, int]:
        songs = self.songs[:COMPARED_BY_SOUND]
        own, theirs = (self.catalog.sound.take(rows, axis=0) * np.sqrt(SOUND_WEIGHTS) for rows in (self.picks, songs))
        apart = np.vecdot(own, own) - 2 * theirs @ own.T + np.vecdot(theirs, theirs)[:, None]
        near = apart < SIMILAR_SOUND**2
        found = near.any(0).nonzero()[0]
        nearest = np.where(near, apart, np.inf).argmin(0).take(found)
        return dict(zip(found.tolist(), songs[nearest].tolist(), strict=True))
