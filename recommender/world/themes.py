"""Tells a theme from a song or an artist of the same name, by the playlists that are called so."""

from recommender.names.keys import artist_key, words
from recommender.request import Request
from recommender.request.vocabulary import FILLER
from recommender.world.context import Context
from recommender.world.knowledge import Kind, Lookup, Track
from recommender.world.namesakes import (
    is_hit,
    named_song,
    plain_name,
    plain_title,
)
from recommender.world.plans import Plan
from recommender.world.tags import place_of
from recommender.world.titles import (
    is_occasion,
    playlist_searches,
)

CHECKED = 3  # playlists
OWN_SHARE = 0.25  # of a playlist's songs, from which it is about their artist


def hit_meant(context: Context) -> Plan[Track | None]:
    """A well-known song of just that name, if most playlists of that name have it, unlike those for "girl power"."""
    hit = song_named(context)
    if not hit or not is_hit(hit):
        return None
    namesakes, song = (yield from _playlists_so_named(context)), (hit.artist_key, plain_title(hit))
    holding = [song in {(track.artist_key, plain_title(track)) for track in tracks} for tracks in namesakes]
    meant = 2 * sum(holding) > len(holding) if holding else " " in context.request.text
    return hit if meant else None


def is_theme(context: Context, seeded: Request) -> Plan[bool]:
    """Whether the playlists of that name are not the artist's, as those called "train songs" are about trains."""
    if not (seeded.own_songs and context.request.text.endswith(" songs")):
        return False
    namesakes, artist = (yield from _playlists_so_named(context)), artist_key(seeded.artists[0])
    shares = [sum(track.artist_key == artist for track in tracks) / len(tracks) for tracks in namesakes if tracks]
    return bool(shares) and max(shares) < OWN_SHARE


def song_searches(request: Request) -> list[Lookup]:
    """None for plain words such as "sunday morning" or "french jazz", whatever songs are named so."""
    plain = is_occasion(request.wanted) and FILLER.isdisjoint(words(request.text))
    texts = [] if plain or place_of(request.wanted) else [request.text, request.text.replace(" by ", " ")]
    return [Lookup.of_text(Kind.SONG_SEARCH, text) for text in dict.fromkeys(texts)]


def song_named(context: Context) -> Track | None:
    found = [track for search in song_searches(context.request) for track in context.world.tracks(search)]
    return named_song(context.request.text, sorted(found, key=lambda track: -(track.popularity or 0)))


def _playlists_so_named(context: Context) -> Plan[list[tuple[Track, ...]]]:
    """The songs of the first playlists whose titles hold all of the text."""
    text, found = plain_name(context.request.text), context.world.playlists(playlist_searches(context.request)[0])
    namesakes = [one.lookup() for one in found if f" {text} " in f" {plain_name(one.title)} "][:CHECKED]
    yield namesakes
    return list(map(context.world.tracks, namesakes))
