"""Credits and keys. A key is a hash of a strict name, so rows that members share hold none of their words."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache
from hashlib import blake2b

from recommender import names

SEPARATOR = "; "  # between the artists of a credit, as in a Spotify status
MOST_ARTISTS = 20
CHANNEL = " - Topic"  # ends the name of an artist's YouTube channel, which scrobblers pass on as the artist

_GUESTS = re.compile(r"(?<=[^\d\s])\s+[(\[]?(?:feat\.?|ft\.?|featuring)\s+(?=\w)", re.IGNORECASE)
_JOINS = re.compile(r"\s*[,、，]\s*(?:&\s+|and\s+)?|\s+(?:[&+/×•·]|and|x|with|vs\.?)\s+", re.IGNORECASE)


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest()) >> 1


@lru_cache(maxsize=1 << 16)
def artist_key(name: str) -> int:
    return digest(names.artist_key(name))


@lru_cache(maxsize=1 << 14)
def title_key(title: str) -> str:
    """The title's half of a song's strict key, for `song_key`."""
    return names.title_key(title)


def song_key(artist: str, title_key: str) -> int:
    return digest(names.artist_key(artist) + title_key)


def stem(artist: str, title_key: str) -> int | None:
    """The song's key under the first part of the artist's name, if that name may join several artists."""
    cut = parts(artist)
    return song_key(cut[0], title_key) if len(cut) > 1 else None


@lru_cache(maxsize=1 << 16)
def album_key(artist: str, album: str) -> int:
    return song_key(artist, title_key(album))


_PLACEHOLDERS = (
    *("Various Artists", "Various", "V.A.", "Varios Artistas", "Verschiedene Interpreten", "Artistes divers"),
    *("Artisti vari", "Unknown Artist", "[Unknown Artist]", "<unknown>"),
)
VARIOUS_ARTISTS = frozenset(map(artist_key, _PLACEHOLDERS))


@lru_cache(maxsize=1 << 16)
def listed(credit: str) -> tuple[str, ...]:
    """The artists that a credit sets apart with ";" or "feat.". Commas and "&" may be part of a name, and stay."""
    found = []
    for part in credit.split(";"):
        first, *guests = _GUESTS.split(part.removesuffix(CHANNEL))
        found += [first.strip(), *(guest.strip().rstrip(")]") for guest in guests)]
    return _distinct(found) or (credit,)


@lru_cache(maxsize=1 << 16)
def credited(credit: str) -> tuple[str, ...]:
    """The `listed` artists but for "Various Artists" and other placeholders."""
    return tuple(artist for artist in listed(credit) if artist_key(artist) not in VARIOUS_ARTISTS)


def is_various(credit: str) -> bool:
    return not credited(credit)


@lru_cache(maxsize=1 << 16)
def parts(name: str) -> tuple[str, ...]:
    """The name cut wherever it could join two artists."""
    return tuple(part for part in _JOINS.split(name, MOST_ARTISTS) if part) or (name,)


@lru_cache(maxsize=1 << 16)
def beginnings(name: str) -> tuple[str, ...]:
    """Each first artist that the name could have if it joins several, the longest first."""
    return tuple(name[: join.start()] for join in _JOINS.finditer(name) if join.start())[:MOST_ARTISTS][::-1]


def split(name: str, first: str, known: Container[int]) -> tuple[str, ...]:
    """The artists of a joined name that begins with `first`. A band whose key is `known` stays whole."""
    found, rest = [first], name[len(first) :]
    while (join := _JOINS.match(rest)) and len(found) < MOST_ARTISTS:
        rest = rest[join.end() :]
        choices = (rest, *beginnings(rest))
        found.append(next((choice for choice in choices if artist_key(choice) in known), choices[-1]))
        rest = rest[len(found[-1]) :]
    return _distinct(found)


def possible_artists(name: str) -> set[int]:
    """The keys of the bands that `split` may look for in the name."""
    rests = [name[join.end() :] for join in _JOINS.finditer(name)][:MOST_ARTISTS]
    return {artist_key(choice) for rest in rests for choice in (rest, *beginnings(rest))}


def mentioned(name: str) -> set[int]:
    """The keys of every artist that a name may be or may join."""
    return possible_artists(name) | set(map(artist_key, (name, *beginnings(name))))


def _distinct(artists: Sequence[str]) -> tuple[str, ...]:
    by_key: dict[int, str] = {}
    for artist in filter(None, artists):
        by_key.setdefault(artist_key(artist), artist)
    return tuple(by_key.values())[:MOST_ARTISTS]
