"""Which kinds of music each song of a list is: its genre tags, and the broader genres that those belong to."""

import re
from functools import lru_cache

import numpy as np

from recommender.arrays import Bools, Floats, Ints
from recommender.data.catalog import Catalog
from recommender.request.vocabulary import GENRES, SUBGENRES, terms

FAMILIES = ("pop", "rock", "hip hop", "electronic", "metal", "r&b", "jazz", "classical", "country", "latin")
NOT_POP = re.compile(r"\b(art|baroque|bedroom|chamber|dream|experimental|indie|jangle|noise|psychedelic|twee) pop$")
MANY_TAGS = 5  # among this many, a single tag is too little to put a song in a family
VAGUE = ("alternative", "hardcore", "industrial")
# A request for "classic rock" may take in psychedelic rock, but a name may not. Only these take in their subgenres.
_PARENTS = (*FAMILIES, "edm", "soundtrack", "lo-fi")
_KNOWN = frozenset(GENRES).union(*(SUBGENRES[parent] for parent in _PARENTS))


@lru_cache(maxsize=1 << 14)
def genres_of(tag: str) -> tuple[str, ...]:
    """The tag, and the well-known genres that it is a kind of. Its last genre decides: "pop rap" is not pop."""
    words = terms(tag)
    if len(words) == 1 and words[0] in GENRES:
        tag = words[0]  # the usual spelling
    named = [word for before, word in zip(["", *words], words, strict=False) if word in _KNOWN and before != "post"]
    if tag.endswith("trap") and "electronic" in words:  # the dance music, and not the rap
        named = ["edm"]
    if not named:
        return (tag,)
    within = (genre for genre in GENRES if f" {genre} " in f" {named[-1].replace('-pop', ' pop')} ")
    parents = (parent for parent in _PARENTS if named[-1] in SUBGENRES[parent])
    found = dict.fromkeys([tag, *within, *parents])
    return tuple(genre for genre in found if genre != "pop" or not NOT_POP.search(tag))


def is_well_known(genre: str) -> bool:
    return genre in GENRES and genre not in VAGUE


class GenreTable:
    """A row for each of some songs, and a column for each of their tags and broader genres.

    Tags are noisy, so one is ignored when its family has at most half as many of the song's tags as another.
    """

    def __init__(self, catalog: Catalog, rows: Ints) -> None:
        tag_sets, song = np.unique(catalog.genres[rows], axis=0, return_inverse=True)
        tags, place = np.unique(tag_sets, return_inverse=True)
        kinds = [genres_of(catalog.genre_names[tag].casefold()) if tag else () for tag in tags.tolist()]
        # In order of name, since the catalog numbers its tags anew at each fit.
        columns = {name: at for at, name in enumerate([*FAMILIES, *sorted(set().union(*kinds).difference(FAMILIES))])}
        pairs = [(number, columns[name]) for number, names in enumerate(kinds) for name in names]
        of_tag = np.zeros((len(tags), len(columns)), np.uint8)
        of_tag[*np.array(pairs, int).reshape(-1, 2).T] = 1
        votes = of_tag[place.reshape(tag_sets.shape)]  # by set of tags, tag and genre
        families = votes[..., : len(FAMILIES)]
        support = (families * families.sum(1, keepdims=True)).max(2, keepdims=True)
        votes *= (support == 0) | (2 * support > support.max(1, keepdims=True))
        self.names = list(columns)
        self.votes: Ints = votes.sum(1, np.uint8)[song]
        """How many of the song's tags are, or belong to, each genre."""
        self.has: Bools = self.votes > 0
        self.known: Bools = self.has.any(1)
        self.firm: Bools = self.has.copy()
        """Like `has`, without the families that rest on one tag among many."""
        few_tags = (catalog.genres[rows] > 0).sum(1, keepdims=True) < MANY_TAGS
        self.firm[:, : len(FAMILIES)] &= few_tags | (self.votes[:, : len(FAMILIES)] > 1)

    def name_quality(self) -> Floats:
        """How much each genre says as a name, up to 1: "shoegaze" more than "rock", and "rock" more than "wonky"."""

        def of(name: str) -> float:
            if name in VAGUE or (name not in _KNOWN and len(genres_of(name)) == 1):
                return 0.4
            return 0.8 if name in FAMILIES else 1 if name in GENRES else 0.85

        return np.array([of(name) for name in self.names])
