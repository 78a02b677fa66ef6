"""Settles the names after "like" into songs and artists, and those after "songs by" into artists."""

from dataclasses import replace

from rapidfuzz import fuzz

from recommender.request import MOST_SEEDS, Request
from recommender.world.context import Context
from recommender.world.knowledge import Artist, Lookup, Track
from recommender.world.namesakes import (
    SEPARATORS,
    WELL_KNOWN,
    artist_search,
    is_hit,
    known_for_short,
    named_song,
    plain_name,
    song_search,
    unworded,
)

LONGEST_NAME = 3  # parts, as in "Earth, Wind & Fire"
MOST_PARTS = 6
CLOSE_SPELLING = 80


def like_searches(request: Request) -> list[Lookup]:
    """A name with a separator in it is only searched for among songs, whose artists will show whether it is one."""
    spans = _spans(request.like)
    artists = [artist_search(text) for (start, end), text in spans.items() if end - start == 1]
    return [*artists, *map(song_search, spans.values())]


def settle_like(context: Context, request: Request) -> tuple[Request, tuple[str, ...]]:
    """The request with the names as seeds, and the names that matched nothing."""
    world, spans = context.world, _spans(request.like)
    parts = max((end for _, end in spans), default=0)

    def match(span: tuple[int, int]) -> Artist | Track | None:
        text = spans[span]
        artists, tracks = world.artists(artist_search(text)), world.tracks(song_search(text))
        artists = (*artists, *(Artist(track.artist_key, track.artist) for track in tracks))
        found = _stated_artist(text, artists) if request.own_songs else _best_match(text, artists, tracks)
        is_sure = is_hit(found) if isinstance(found, Track) else found and (found.fans or 0) >= WELL_KNOWN
        return found if is_sure else known_for_short(context, text) or found or _on_server(context, text)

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
    if not matches:  # no other artist's songs stand in for those by an unknown one
        settled = unworded(request) if request.own_songs else request
    return settled, tuple(unknown)


def _spans(like: str) -> dict[tuple[int, int], str]:
    """Each run of parts between separators that may be one name, by its first part and the one after its last."""
    pieces = SEPARATORS.split(like)[: 2 * MOST_PARTS - 1]
    parts = (len(pieces) + 1) // 2
    return {
        (start, end): text
        for start in range(parts)
        for end in range(start + 1, min(start + LONGEST_NAME, parts) + 1)
        if (text := "".join(pieces[2 * start : 2 * end - 1]).strip())
    }


def _best_match(text: str, artists: tuple[Artist, ...], tracks: tuple[Track, ...]) -> Artist | Track | None:
    """A well-known artist of that name, or else a song of that name, or else any artist of about that name."""
    typed = plain_name(text)
    named = [artist for artist in artists if fuzz.ratio(typed, plain_name(artist.name)) >= CLOSE_SPELLING]
    exact = [artist for artist in named if plain_name(artist.name) == typed]
    if exact and (exact[0].fans or 0) >= WELL_KNOWN:
        return exact[0]
    return named_song(text, tracks) or next(iter(exact or named), None)


def _stated_artist(text: str, artists: tuple[Artist, ...]) -> Artist | None:
    """Any artist of that name, or else a well-known one of about that name."""
    likeness = {artist: fuzz.ratio(plain_name(text), plain_name(artist.name)) for artist in artists}
    exact = (artist for artist in artists if likeness[artist] == 100)
    close = (artist for artist in artists if likeness[artist] >= CLOSE_SPELLING and (artist.fans or 0) >= WELL_KNOWN)
    return next(exact, None) or next(close, None)


def _on_server(context: Context, text: str) -> Artist | None:
    """An artist of that name whose songs the audience knows, for when the services cannot be asked."""
    return Artist.named(text) if len(context.songs_by(text)) else None
