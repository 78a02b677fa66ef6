"""Searches for the artists and songs of a name, and tells how well known they are."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from recommender.names.keys import lowered, split_notes, words
from recommender.request import Request
from recommender.request.parser import Terms
from recommender.world.context import Context
from recommender.world.knowledge import Artist, Kind, Lookup, Track

SEPARATORS = re.compile(r"(,\s*(?:and\s|or\s)?|\s(?:and|or|&|\+)\s)", re.IGNORECASE)
WELL_KNOWN = 10_000  # fans; a lesser artist gives way to a song of the same name
FAMOUS = 200_000
HIT = 0.7  # the popularity from which a song's title may mean the song and not its words


def artist_search(name: str) -> Lookup:
    return Lookup.of_text(Kind.ARTIST_SEARCH, name)


def song_search(name: str) -> Lookup:
    return Lookup.of_text(Kind.SONG_SEARCH, name.replace(" by ", " ").replace(" and ", " & "))


def artists_named(context: Context, name: str) -> list[Artist]:
    return [
        artist for artist in context.world.artists(artist_search(name)) if plain_name(artist.name) == plain_name(name)
    ]


def well_known(context: Context, name: str, fewest_fans: int = WELL_KNOWN) -> Artist | None:
    return next((artist for artist in artists_named(context, name) if (artist.fans or 0) >= fewest_fans), None)


def known_for_short(context: Context, name: str) -> Artist | None:
    """The most famous artist whose name opens or ends with these words, as with "Kendrick" or "the Stones"."""
    short = plain_name(name)
    found = [
        artist
        for artist in context.world.artists(artist_search(name))
        if f"{plain_name(artist.name)} ".startswith(f"{short} ") or plain_name(artist.name).endswith(f" {short}")
    ]
    return max((one for one in found if (one.fans or 0) >= FAMOUS), key=lambda one: one.fans or 0, default=None)


def any_artist(context: Context, name: str) -> Artist | None:
    """A famous artist who is called so for short comes before a little-known one of just that name."""
    return well_known(context, name) or known_for_short(context, name) or well_known(context, name, 0)


def named_song(text: str, tracks: Sequence[Track]) -> Track | None:
    """The first whose title, or artist and title, the text is."""
    for track in tracks:
        title = plain_title(track)
        both = f"{plain_name(track.artist)} {title}"
        if plain_name(text) == title or fuzz.token_sort_ratio(plain_name(text.replace(" by ", " ")), both) >= 90:
            return track
    return None


def is_hit(track: Track) -> bool:
    return (track.popularity or 0) >= HIT


def unworded(request: Request) -> Request:
    return replace(request, text="", wanted=Terms())


def plain_title(track: Track) -> str:
    return plain_name(split_notes(track.title)[0])


def plain_name(name: str) -> str:
    return " ".join(word for word in words(lowered(name)) if word != "the")
