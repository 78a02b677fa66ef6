"""Settles the names after "like" into songs and artists."""

import re
from dataclasses import replace

from rapidfuzz import fuzz

from recommender.names.keys import lowered, split_notes, words
from recommender.request import MOST_SEEDS, Request
from recommender.request.parser import Terms
from recommender.request.vocabulary import OCCASIONS
from recommender.world.context import Context
from recommender.world.knowledge import Artist, Kind, Lookup, Track
from recommender.world.plans import Plan
from recommender.world.words import FEW_PLAYLISTS, playlist_searches

_SEPARATORS = re.compile(r"(,\s*(?:and\s|or\s)?|\s(?:and|or|&|\+)\s)", re.IGNORECASE)
LONGEST_NAME = 3  # parts, as in "Earth, Wind & Fire"
MOST_PARTS = 6
WELL_KNOWN = 10_000  # fans; a lesser artist gives way to a song of the same name
FAMOUS = 200_000
CLOSE_SPELLING = 80


def settle_names(context: Context) -> Plan[tuple[Request, tuple[str, ...]]]:
    """The request with its names settled, and the names that matched nothing. The longest name that matches wins."""
    request = yield from _words_as_artist(context)
    pieces = _SEPARATORS.split(request.like)[: 2 * MOST_PARTS - 1] if request.like else []
    parts = (len(pieces) + 1) // 2
    spans = {
        (start, end): text
        for start in range(parts)
        for end in range(start + 1, min(start + LONGEST_NAME, parts) + 1)
        if (text := "".join(pieces[2 * start : 2 * end - 1]).strip())
    }
    # A name with a separator in it is only searched for among songs, whose artists will show whether it is one.
    songs = {
        span: Lookup.of_text(Kind.SONG_SEARCH, text.replace(" by ", " ").replace(" and ", " & "))
        for span, text in spans.items()
    }
    artists = {span: Lookup.of_text(Kind.ARTIST_SEARCH, text) for span, text in spans.items() if span[1] - span[0] == 1}
    yield [*artists.values(), *songs.values()]

    def match(span: tuple[int, int]) -> Artist | Track | None:
        found = context.world.artists(artists[span]) if span in artists else ()
        return _best_match(spans[span], found, context.world.tracks(songs[span])) or _on_server(context, spans[span])

    matches: list[Artist | Track] = []
    unknown, start = [], 0
    while start < parts:
        ends = [end for end in range(parts, start, -1) if (start, end) in spans]
        end, found = next(((end, found) for end in ends if (found := match((start, end)))), (start + 1, None))
        if found and len(matches) + len(request.songs) + len(request.artists) < MOST_SEEDS:
            matches.append(found)
        elif (start, end) in spans:
            unknown.append(spans[start, end])
        start = end
    settled = replace(request, like="").with_seeds(
        [(found.artist, found.title) for found in matches if isinstance(found, Track)],
        [found.name for found in matches if isinstance(found, Artist)],
    )
    return (settled if matches else request), tuple(unknown)


def _words_as_artist(context: Context) -> Plan[Request]:
    """Words that are an artist's name become that seed. A lesser artist gives way to playlists of that name."""
    request = context.request
    if not request.wanted.words or request.like or request.songs or request.artists or request.text in OCCASIONS:
        return request
    search, playlists = Lookup.of_text(Kind.ARTIST_SEARCH, request.text), playlist_searches(request)
    yield [search, *playlists]
    fewest_fans = FAMOUS if len(context.world.playlists(playlists[0])) >= FEW_PLAYLISTS else WELL_KNOWN
    for artist in context.world.artists(search):
        if _plain(artist.name) == _plain(request.text) and (artist.fans or 0) >= fewest_fans:
            return replace(request, text="", wanted=Terms(), artists=(artist.name,))
    return request


def _best_match(text: str, artists: tuple[Artist, ...], tracks: tuple[Track, ...]) -> Artist | Track | None:
    """A well-known artist of that name, or else a song of that name, or else any artist of about that name."""
    typed = _plain(text)
    artists = (*artists, *(Artist(track.artist_key, track.artist) for track in tracks))
    named = [artist for artist in artists if fuzz.ratio(typed, _plain(artist.name)) >= CLOSE_SPELLING]
    exact = [artist for artist in named if _plain(artist.name) == typed]
    if exact and (exact[0].fans or 0) >= WELL_KNOWN:
        return exact[0]
    for track in tracks:
        title = _plain(split_notes(track.title)[0])
        both = f"{_plain(track.artist)} {title}"
        if typed == title or fuzz.token_sort_ratio(_plain(text.replace(" by ", " ")), both) >= 90:
            return track
    return next(iter(exact or named), None)


def _on_server(context: Context, text: str) -> Artist | None:
    """An artist of that name whose songs the audience knows, for when the services cannot be asked."""
    return Artist.named(text) if len(context.songs_by(text)) else None


def _plain(name: str) -> str:
    return " ".join(word for word in words(lowered(name)) if word != "the")
