"""A request's conditions on genre, year and sound, checked against whatever is known of each song."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import Bools, Floats, Ints
from recommender.data.catalog import SOUND, Catalog
from recommender.request import Request
from recommender.request.parser import Terms
from recommender.request.vocabulary import LOUD_ALLOWANCE, LOUD_GENRES, MOODS, clash, is_within
from recommender.world.knowledge import Facts

MOST_GENRES = 10
UNKNOWN_PENALTY = 0.25  # multiplies a song's weight for each condition that cannot be checked
LIKELY = 1 / 3  # where fewer songs meet a condition, of those for which it is known, the others are left out
FEWEST_KNOWN = 10
WELL_INSIDE = 0.2  # how far from a mood's limits a song must be to count in full
AT_LIMIT = 0.45  # multiplies the weight of a song that only just has the mood
ENERGY_STEP = 5  # one nudge multiplies a weight by e for each 0.2 of energy
RECENCY_STEP = 3  # the log of what "newer" multiplies a weight by, a standard deviation or more after the mean year


class Descriptions(NamedTuple):
    """The facts of some songs. Unknown numbers are NaN."""

    year: Floats
    sound: Floats
    genres: Ints
    """A row of indices into `genre_names` for each song, padded with 0."""
    genre_names: Sequence[str]

    @classmethod
    def of_rows(cls, catalog: Catalog, rows: Ints) -> Self:
        return cls(catalog.year[rows], catalog.sound[rows], catalog.genres[rows], catalog.genre_names.names)

    @classmethod
    def of_replies(cls, facts: Sequence[Facts], sounds: Sequence[dict[str, float]]) -> Self:
        numbers, genres = {"": 0}, np.zeros((len(facts), MOST_GENRES), np.intp)
        for song, known in enumerate(facts):
            names = known.genres[:MOST_GENRES]
            genres[song, : len(names)] = [numbers.setdefault(name, len(numbers)) for name in names]
        sound = np.array([[features.get(name) for name in SOUND] for features in sounds], float)
        return cls(np.array([known.year for known in facts], float), sound.reshape(-1, len(SOUND)), genres, [*numbers])


class Conditions:
    def __init__(self, request: Request, this_year: int) -> None:
        self._wanted, self._unwanted = request.wanted, request.unwanted
        self._this_year, self._recency = this_year, request.recency
        named = any(terms.genres or terms.years for terms in (request.wanted, request.unwanted))
        self.need_facts = named or bool(request.recency)
        self.need_sound = bool(request.wanted.moods or request.unwanted.moods or request.energy)
        loud = [any(is_within(genre, other) for other in LOUD_GENRES) for genre in request.wanted.genres]
        quiet = any(MOODS[mood].get("energy", (0, 1))[1] < 1 for mood in request.wanted.moods)
        self._allowance = LOUD_ALLOWANCE if loud and all(loud) else 0
        self._energy = request.energy - bool(quiet and self._allowance)  # songs that need the allowance come last
        self._contradictory = _contradictory(request.wanted, request.unwanted)

    def __bool__(self) -> bool:
        return self.need_facts or self.need_sound

    def factors(self, songs: Descriptions) -> Floats:
        """What to multiply each song's weight by: 0 where it breaks a condition, and less than 1 where one is open."""
        factors = np.full(len(songs.year), 0.0 if self._contradictory else 1.0)
        for terms, wanted in ((self._wanted, True), (self._unwanted, False)):
            for holds, known in self._checks(terms, songs):
                factors *= np.where(known, holds == wanted, UNKNOWN_PENALTY)
        for holds, known in self._checks(self._wanted, songs):
            if known.sum() >= FEWEST_KNOWN and holds[known].mean() < LIKELY:
                factors *= known
        if self._wanted.genres:
            factors *= _closeness_to_genres(self._wanted, songs)
        factors *= _closeness_to_moods(self._wanted, songs)
        energy = songs.sound[:, SOUND.index("energy")]
        if self._energy and np.isfinite(energy).any():
            lift = np.exp(self._energy * ENERGY_STEP * (energy - np.nanmean(energy)))
            factors *= np.where(np.isnan(energy), UNKNOWN_PENALTY ** abs(self._energy), lift)
        if self._recency and np.isfinite(songs.year).any():
            later = (songs.year - np.nanmean(songs.year)) / (np.nanstd(songs.year) + 1)
            lift = np.exp(RECENCY_STEP * (self._recency * later).clip(max=1))
            factors *= np.nan_to_num(lift, nan=UNKNOWN_PENALTY)
        return factors

    def verified(self, songs: Descriptions) -> Bools:
        """Which songs are known to have every wanted genre, year and mood."""
        verified = np.ones(len(songs.year), bool)
        for holds, known in self._checks(self._wanted, songs):
            verified &= holds & known
        return verified

    def _checks(self, terms: Terms, songs: Descriptions) -> list[tuple[Bools, Bools]]:
        """For each condition, which songs meet it and for which it is known. Any one genre or period will do."""
        checks: list[tuple[Bools, Bools]] = []
        if terms.genres:
            checks.append((np.asarray(_matching_tags(terms, songs).any(1)), songs.genres[:, 0] > 0))
        if terms.years:
            spans = [period.span(self._this_year) for period in terms.years]
            holds = np.any([(first <= songs.year) & (songs.year <= last) for first, last in spans], 0)
            checks.append((holds, songs.year > 0))
        for mood in terms.moods:
            allowance = [self._allowance * (name == "energy") for name in MOODS[mood]]
            values = (songs.sound[:, [SOUND.index(name) for name in MOODS[mood]]] - allowance).clip(0)
            low, high = np.array(list(MOODS[mood].values()), float).T
            checks.append((((low <= values) & (values <= high)).all(1), np.isfinite(values.sum(1))))
        return checks


def _contradictory(wanted: Terms, unwanted: Terms) -> bool:
    """Whether no song can fit, as with "calm loud" or "rock, no rock", so that unknown facts are no excuse."""
    ruled_out = [any(is_within(genre, other) for other in unwanted.genres) for genre in wanted.genres]
    return (
        any(clash(*pair) for pair in combinations(wanted.moods, 2))
        or any(mood in unwanted.moods for mood in wanted.moods)
        or (bool(ruled_out) and all(ruled_out))
    )


def _closeness_to_genres(terms: Terms, songs: Descriptions) -> Floats:
    """Less than 1 for a song at the edge of the genres: few of its tags are within them, or only the least voted."""
    weights = (songs.genres > 0) * 2 / (2 + np.arange(songs.genres.shape[1]))
    exact = np.isin(songs.genre_names, terms.genres).take(songs.genres)
    share = ((_matching_tags(terms, songs) + 2 * exact) * weights).sum(1) / weights.sum(1).clip(1)
    return np.where(share > 0, (1.5 * share).clip(0.2, 1) ** 2, 1)


def _closeness_to_moods(terms: Terms, songs: Descriptions) -> Floats:
    """Less than 1 for a song that is near a limit of the moods, or whose sound is unknown."""
    depths = [np.full(len(songs.year), WELL_INSIDE)]
    for mood in terms.moods:
        for feature, (low, high) in MOODS[mood].items():
            values = songs.sound[:, SOUND.index(feature)]
            depths.append(values - low if low else high - values)
    closeness: Floats = AT_LIMIT ** (1 - np.nan_to_num(np.min(depths, 0)).clip(0) / WELL_INSIDE)
    return closeness


def _matching_tags(terms: Terms, songs: Descriptions) -> Bools:
    """For each tag of each song, whether it is within one of the terms' genres."""
    matches = np.array([any(is_within(tag, genre) for genre in terms.genres) for tag in songs.genre_names], bool)
    return matches.take(songs.genres)
