"""Scores how well a search query matches each of a few names, from 0 to 1.

The score is the best of three: as a whole name with typos, as the start of a name, and as words in any order among
other words, as in a video title.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from recommender.names.text import SearchQuery, without_spaces

OTHER_VERSION = 0.05  # the cost of a note such as "Live" that only one of the query and the name has
VERSIONS = frozenset({"remix", "live", "acoustic", "unplugged", "instrumental", "demo", "sped", "slowed"})
OTHER_NUMBER = 0.1  # the cost of a number that the query lacks: "Part 2" is not a typo of "Part 1"
AS_TWO_NAMES = 0.004  # prefers the title "Zig-Zag" to the artist Zig's "Zag"
SAME_WORD = 0.7  # the lowest similarity at which a word counts as a misspelling of another

edit_similarity = OSA.normalized_similarity  # swapped neighbours count as one typo


class IndexedName(NamedTuple):
    artist: str
    title: str
    notes: str
    credits: str


class NameScore(NamedTuple):
    score: float
    complete: bool  # the query gives the whole title, not only a part of it


def score_names(query: SearchQuery, names: Sequence[IndexedName]) -> list[NameScore]:
    loose = _LooseWords(query, names)
    return [_fit(query, name, loose) for name in names]


def _fit(query: SearchQuery, name: IndexedName, loose: "_LooseWords") -> NameScore:
    text, artist, title, notes = map(without_spaces, (query.whole, name.artist, name.title, name.notes))
    not_as_asked = any(word in VERSIONS and word not in artist + title + notes for word in query.words)
    other_version = OTHER_VERSION * (1 - loose.mentions(name) + not_as_asked)
    whole = _as_whole(text, artist, title)
    if notes:
        whole = max(whole, _as_whole(text, artist, title + notes))
    if any(word.isdigit() and word not in text for word in name.title.split()):
        whole -= OTHER_NUMBER
    by_words, title_given = loose.fit(name)
    complete = max(whole, by_words if title_given else 0.0)
    partial = max(_as_start(text, artist, title, notes), by_words)
    return NameScore(max(complete, partial) - other_version, complete >= partial or title in query.runs)


def _as_whole(text: str, artist: str, title: str) -> float:
    both = max(
        edit_similarity(text, artist + title),
        edit_similarity(text, title + artist),
        edit_similarity(text, f"{title}by{artist}"),
    )
    return max(edit_similarity(text, title), both - AS_TWO_NAMES)


def _as_start(text: str, artist: str, title: str, notes: str) -> float:
    """An exact start scores from 0.88 up, by how much of the name it gives."""
    size = len(text)
    start = max(
        edit_similarity(text, (artist + title + notes)[:size]), edit_similarity(text, (title + notes + artist)[:size])
    )
    return start**3 * (0.88 + 0.06 * size / max(size, len(artist) + len(title)))


class _LooseWords:
    """ListenerPairs the words of names with the words of one query."""

    def __init__(self, query: SearchQuery, names: Sequence[IndexedName]) -> None:
        self._query, total = query, sum(query.weights)
        self._weights = [weight / total for weight in query.weights]
        known = list({word for name in names for word in " ".join(name).split()} | {"the", "by"})
        similarity = process.cdist(known, query.words, scorer=edit_similarity, score_cutoff=SAME_WORD)
        starts = process.cdist(known, query.words, scorer=Prefix.similarity) == [len(word) for word in query.words]
        starts[:, :-1] &= np.array([len(word) > 2 for word in query.words[:-1]], bool)
        similarity = np.maximum(similarity, SAME_WORD * starts)
        self._pairs: dict[str, list[tuple[float, int]]] = {}
        rows, places = np.nonzero(similarity)
        for cost, row, place in sorted(np.c_[-similarity[rows, places], rows, places].tolist()):
            self._pairs.setdefault(known[int(row)], []).append((-cost, int(place)))

    def mentions(self, name: IndexedName) -> float:
        """The share of the name's notes that the query gives, besides its title and artist."""
        if not name.notes:
            return 1.0
        taken: dict[int, float] = {}
        self._take_words(f"{name.title} {name.artist}", taken)
        return self._take_words(name.notes, taken)

    def fit(self, name: IndexedName) -> tuple[float, bool]:
        """The score, and whether the query holds the whole title."""
        query = self._query
        taken: dict[int, float] = {}
        title = self._take(name.title, taken)
        # A title is likeliest where it stands alone, ahead of any bar or bracket.
        standing = 0.85 if len(query.pieces) > 1 and without_spaces(name.title) not in query.pieces else 1
        if all(query.weights[place] < len(query.words[place]) for place in taken):
            standing *= 0.85
        artist = self._take(name.artist.removeprefix("the "), taken)
        if len(name.artist) > 4 and any(without_spaces(name.artist) in handle for handle in query.handles):
            artist = 1
        self._take_words(f"{name.notes} {name.credits} the by" if title > 0.6 else "the by", taken)
        explained = sum(self._weights[place] * similarity for place, similarity in taken.items())
        return 0.27 * explained + 0.43 * title**2 * standing + 0.28 * artist**2, title > 0.75

    def _take(self, text: str, taken: dict[int, float]) -> float:
        """Find the text among the query's free words, in one run if possible. Returns the share of it found."""
        for run in self._query.runs.get(without_spaces(text), ()):
            if taken.keys().isdisjoint(run):
                taken.update(dict.fromkeys(run, 1.0))
                return 1.0
        return 0.95 * self._take_words(text, taken)

    def _take_words(self, text: str, taken: dict[int, float]) -> float:
        found = 0.0
        for word in text.split():
            for similarity, place in self._pairs.get(word, ()):
                if place not in taken:
                    taken[place] = similarity
                    found += similarity * (len(word) + 1)
                    break
        return found / (len(text) + 1)
