"""The artists and titles that a request rules out by name."""

import re
from itertools import accumulate

from recommender.names import artist_key
from recommender.request import Request

_AND = re.compile(r",|\s(?:and|&|\+|with)\s", re.IGNORECASE)


class Exclusions:
    def __init__(self, request: Request) -> None:
        self._artists = set(map(artist_key, request.unwanted_artists))
        self._openings = {
            artist_key(name)
            for name in (*request.unwanted.words, *request.unwanted_artists)
            if " " in name or artist_key(name) not in self._artists
        }
        words = [word.lower() for word in request.unwanted.words]
        self._words = {word.removesuffix(plural) for word in words for plural in ("", "s", "es")} - {""}

    def has_artist(self, artist: str) -> bool:
        """Whether the name opens with an unwanted one: "no Kanye" covers Kanye West, and "no Bob Marley" his band.

        One word that is an artist's whole name covers only them and their band: "no Queen" leaves Queen Latifah.
        """
        if not self._words:
            return False
        openings = map(artist_key, accumulate(f"{word} " for word in artist.split()))
        return artist_key(_AND.split(artist)[0]) in self._artists or not self._openings.isdisjoint(openings)

    def has_title(self, title: str) -> bool:
        return any(re.search(rf"\b{re.escape(word)}\b", title.lower()) for word in self._words)

    def has_title_key(self, key: str) -> bool:
        """A key has no spaces, so a short word is looked for only at its end."""
        return any(word in (key if len(word) > 4 else key[-len(word) :]) for word in self._words)
