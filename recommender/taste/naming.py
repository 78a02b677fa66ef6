"""Finds the genre and the sound that are true of a cluster, and moves artists to the clusters that they fit."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Bools, Floats, Ints, top_indices
from recommender.data.catalog import SOUND, Catalog
from recommender.data.embeddings import l2_normalize
from recommender.sparse import SparseVector
from recommender.taste.artists import real_artists
from recommender.taste.clustering import cluster
from recommender.taste.space import TasteSpace

TRUE_OF = 2 / 3  # of a cluster's plays. A song of unknown genre or sound counts against a name
LIKELY = 0.45  # a genre with this share of a K-Means cluster draws its artists in, and may then reach TRUE_OF
ARTISTS_SHOWN = 3
BELONGS = 0.6  # the cosine with a cluster's centre from which an artist stays there without having its genre
ALIKE = 0.7  # the cosine between two centres from which their clusters are joined
LARGEST = 0.5  # the share of the plays past which only clusters of one genre are joined
SMALLEST_NAMED, SMALLEST_UNNAMED, SMALLEST_REMAINDER = 0.015, 0.05, 0.02  # shares of the plays
LARGEST_REMAINDER = 0.1  # past this share of the plays, further clusters are sought in it
MOST_CLUSTERS, LISTENING_GROUPS = 13, 5
HEARD_WITH = 0.5  # the cosine, by listening, from which songs count as played with a cluster
# Each word's feature and range, in the order in which the words are spoken.
SOUNDS = {
    "calm": ("energy", 0, 0.45),
    "energetic": ("energy", 0.7, 1),
    "slow": ("tempo", 0, 100),
    "fast": ("tempo", 135, 300),
    "moody": ("valence", 0, 0.36),
    "upbeat": ("valence", 0.6, 1),
    "acoustic": ("acousticness", 0.5, 1),
    "danceable": ("danceability", 0.68, 1),
    "instrumental": ("instrumentalness", 0.5, 1),
    "wordy": ("speechiness", 0.18, 1),
}
DISTINCTIVE = 0.3  # a sound's share in the cluster must exceed its share in the other songs by this


class Name(NamedTuple):
    genre: str | None
    sounds: tuple[str, ...]
    artists: Ints
    """The most played artists of whom the genre and the sounds are true."""
    fits: Bools
    """Which songs of the whole list they are true of."""


class Namer:
    """Names sets of the songs, which are weighted by plays."""

    def __init__(self, catalog: Catalog, songs: SparseVector, space: TasteSpace) -> None:
        self._space, self._genres, self._plays = space, space.genres, songs.values
        self._artist = real_artists(catalog, songs.rows)
        self._totals, self._quality = (self._plays @ self._genres.firm).clip(1e-9), self._genres.name_quality()
        features, low, high = zip(*SOUNDS.values(), strict=True)
        values = catalog.sound[songs.rows][:, [SOUND.index(feature) for feature in features]]
        values[catalog.has_invalid_sound(songs.rows)] = np.nan
        self._sounds, self._heard = (values >= low) & (values <= high), ~np.isnan(values)

    def name(self, inside: Bools) -> Name:
        genre, sounds = self._genre(inside), list[int]()
        fits = np.ones(len(inside), bool) if genre is None else self._genres.firm[:, genre]
        elsewhere = (self._plays * ~inside) @ self._sounds / ((self._plays * ~inside) @ self._heard).clip(1e-9)
        excess = self._share(inside, self._sounds) - elsewhere
        for sound in top_indices(excess, len(excess)).tolist():
            both = fits & self._sounds[:, sound]
            if len(sounds) < 2 and excess[sound] >= DISTINCTIVE and self._is_true(inside, both):
                fits, sounds = both, [*sounds, sound]
        words = tuple(word for place, word in enumerate(SOUNDS) if place in sounds)
        return Name(None if genre is None else self._genres.names[genre], words, self._leading(inside, fits), fits)

    def regroup(self, labels: Ints) -> Ints:
        """Join alike clusters, and move each artist to the nearest cluster of a genre of theirs.

        An artist of none of those genres stays only if like their cluster. Those who fit nowhere have -1.
        """
        labels = self._joined(labels)
        genres = self._likely_genres(labels)
        closeness = self._space.genre_points @ self._centres(labels, self._space.genre_points).T
        fits = np.zeros(closeness.shape, bool)
        for label, genre in enumerate(genres):
            if genre is not None:
                fits[:, label] = self._artists_of(genre)
        own = np.arange(len(labels)), labels
        stays = (labels >= 0) & (fits[own] | (closeness[own] >= BELONGS))
        unnamed = np.array([genre is None for genre in genres])
        moves = fits.any(1) & ~fits[own] & ~(unnamed[labels] & stays)
        labels = np.where(moves, np.where(fits, closeness, -2).argmax(1), np.where(stays, labels, -1))

        large = np.array([self._is_large(labels == label) for label in range(len(genres))])
        placed, fits = (labels >= 0) & large[labels], fits & large
        labels = np.where(placed, labels, np.where(fits.any(1), np.where(fits, closeness, -2).argmax(1), -1))
        if large.any() and self._size(labels < 0) < SMALLEST_REMAINDER:
            return np.where(labels < 0, np.where(large, closeness, -2).argmax(1), labels)
        return self._with_listening_groups(self._with_untagged(self._with_small_genres(labels)))

    def _with_small_genres(self, labels: Ints) -> Ints:
        """While the remainder is large, make a cluster of its leading genre that has enough plays and artists."""
        taken = {self._genre(labels == label) for label in np.unique(labels[labels >= 0])}
        while self._has_room(labels):
            rest = labels < 0
            for candidate in self._ranked_genres(rest, SMALLEST_NAMED / self._size(rest)):
                part = rest & self._artists_of(candidate)
                enough = len(self._leading(part, part)) == ARTISTS_SHOWN and self._size(part) >= SMALLEST_NAMED
                if enough and (genre := self._genre(part)) not in {None, *taken}:
                    labels, taken = np.where(part, labels.max() + 1, labels), {*taken, genre}
                    break
            else:
                break
        return labels

    def _with_listening_groups(self, labels: Ints) -> Ints:
        """While the remainder is large, make clusters of its songs that are played together, the closest first."""
        if not self._has_room(labels):
            return labels
        labels, rest = labels.copy(), np.flatnonzero(labels < 0)
        found = cluster(self._space.listening[rest], LISTENING_GROUPS)
        cohesion = np.linalg.norm(found.centres, axis=1)
        for label in np.argsort(-cohesion):
            part = rest[found.labels == label]
            if self._has_room(labels) and cohesion[label] >= HEARD_WITH and self._size(part) >= SMALLEST_UNNAMED:
                labels[part] = labels.max() + 1
        return labels

    def _has_room(self, labels: Ints) -> bool:
        """Whether the remainder is large, and the map can take another cluster."""
        return self._size(labels < 0) > LARGEST_REMAINDER and len(np.unique(labels)) < MOST_CLUSTERS

    def _size(self, which: Bools | Ints) -> float:
        """The songs' share of the plays."""
        return float(self._plays[which].sum() / self._plays.sum())

    def _with_untagged(self, labels: Ints) -> Ints:
        """Put each artist without genres in the cluster that they are played with, while its name stays true."""
        if labels.max() < 0:
            return labels
        labels, space = labels.copy(), self._space
        closeness = space.listening @ self._centres(labels, space.listening).T
        untagged = (labels < 0) & (np.bincount(space.group, self._genres.known) == 0)[space.group]
        for label in np.unique(labels[labels >= 0]):
            genre = self._genre(labels == label)
            fits = np.ones(len(labels), bool) if genre is None else self._genres.firm[:, genre]
            near = np.flatnonzero(untagged & (closeness.argmax(1) == label) & (closeness[:, label] >= HEARD_WITH))
            for group in dict.fromkeys(space.group[near[np.argsort(-closeness[near, label])]].tolist()):
                if self._is_true((labels == label) | (space.group == group), fits):
                    labels[space.group == group] = label
        return labels

    def _artists_of(self, genre: int) -> Bools:
        """Which songs are by artists who have the genre in most of their tagged plays."""
        group = self._space.group
        having = np.bincount(group, self._plays * self._genres.firm[:, genre])
        return (having > np.bincount(group, self._plays * self._genres.known) / 2)[group]

    def _joined(self, labels: Ints) -> Ints:
        """Join the two most alike clusters, for as long as any have each other's genre or close centres."""
        while labels.max():
            centres = self._centres(labels, self._space.genre_points)
            genres = self._likely_genres(labels)
            true = [self._share(labels == label, self._genres.firm) >= LIKELY for label in range(len(genres))]
            applies = np.array([[genre is not None and of[genre] for genre in genres] for of in true])
            shares = np.bincount(labels + 1, self._plays)[1:] / self._plays.sum()
            likeness = np.triu(
                centres @ centres.T * (shares[:, None] + shares <= LARGEST) + 2 * (applies & applies.T), 1
            )
            if likeness.max() < ALIKE:
                break
            kept, dropped = np.unravel_index(likeness.argmax(), likeness.shape)
            labels = np.where(labels == dropped, kept, labels - (labels > dropped))
        return labels

    def _centres(self, labels: Ints, points: Floats) -> Floats:
        return l2_normalize((labels == np.arange(labels.max() + 1)[:, None]) @ points)

    def _is_large(self, inside: Bools) -> bool:
        share = self._size(inside)
        return bool(share >= SMALLEST_UNNAMED or (share >= SMALLEST_NAMED and self._genre(inside) is not None))

    def _genre(self, inside: Bools) -> int | None:
        """The genre that names the songs. One artist's tags are too weak a basis, unless the list has few artists."""
        for genre in self._ranked_genres(inside, TRUE_OF):
            fits = self._genres.firm[:, genre]
            sources = len(self._leading(inside, fits)) + (inside & fits & (self._artist == 0)).sum()
            if self._is_true(inside, fits) and (sources > 1 or not self._space.by_artist):
                return genre
        return None

    def _likely_genres(self, labels: Ints) -> list[int | None]:
        return [next(iter(self._ranked_genres(labels == label, LIKELY)), None) for label in range(labels.max() + 1)]

    def _ranked_genres(self, inside: Bools, least: float) -> list[int]:
        """The genres with that share: first the one that best covers the cluster and least covers the other songs."""
        shares = self._share(inside, self._genres.firm)
        scores = shares * (shares * self._plays[inside].sum() / self._totals) ** 0.7 * self._quality
        return sorted(np.flatnonzero(shares >= least - 1e-6).tolist(), key=lambda genre: -scores[genre])

    def _share(self, inside: Bools, table: Bools) -> Floats:
        plays = self._plays[inside].astype(np.float32)
        shares: Floats = plays @ table[inside].astype(np.float32) / plays.sum()
        return shares

    def _is_true(self, inside: Bools, fits: Bools) -> bool:
        """Whether it is true of enough plays, and of the most played artist, who cannot go unshown."""
        first = self._leading(inside, inside)[:1].tolist()
        enough = self._share(inside, fits) >= TRUE_OF - 1e-6
        return bool(enough) and self._leading(inside, fits)[:1].tolist() == first

    def _leading(self, inside: Bools, fits: Bools) -> Ints:
        plays = SparseVector.accumulate(self._artist[inside], self._plays[inside])
        fitting = SparseVector.accumulate(self._artist[inside], (self._plays * fits)[inside]).at(plays.rows)
        return plays[(plays.rows > 0) & (fitting >= TRUE_OF * plays.values - 1e-9)].top(ARTISTS_SHOWN).rows
