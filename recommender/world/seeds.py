"""Chooses among the readings of a request: a song, an artist, another spelling, or just its words."""

from dataclasses import replace

from recommender.names.keys import words
from recommender.request import MOST_SEEDS, Request
from recommender.request.modifiers import take_modifiers
from recommender.request.parser import Terms, loved, parse
from recommender.request.respelling import respellings
from recommender.request.vocabulary import ASKING, OCCASIONS, SUITED_MOODS
from recommender.world.artist_phrases import (
    is_about,
    names_in_whole,
    names_inside,
    with_artist,
    with_artist_at_end,
    with_artist_inside,
    with_artists_after_like,
    with_lesser_artist_inside,
    with_stated_names,
)
from recommender.world.context import Context
from recommender.world.genres import narrow_genre
from recommender.world.knowledge import Lookup, Track
from recommender.world.like_names import like_searches, settle_like
from recommender.world.namesakes import (
    FAMOUS,
    SEPARATORS,
    WELL_KNOWN,
    any_artist,
    artist_search,
    is_hit,
    known_for_short,
    plain_name,
    plain_title,
    song_search,
    unworded,
    well_known,
)
from recommender.world.plans import Plan
from recommender.world.tags import may_be_tag, place_of, style_tag
from recommender.world.themes import hit_meant, is_theme, song_named, song_searches
from recommender.world.titles import (
    ACCIDENTS,
    is_occasion,
    key_terms,
    key_words,
    matching_playlists,
    playlist_searches,
)
from recommender.world.word_lists import ENOUGH, FEW_PLAYLISTS

KNOWN = 1_000  # fans; enough for a long name, which a request seldom spells by chance
LONG_NAME = 3  # words


def settle_names(context: Context) -> Plan[tuple[Request, tuple[str, ...]]]:
    """The request with its names settled, and the names that matched nothing."""
    request = context.request
    yield [*_whole_searches(request), *_word_searches(request), *like_searches(request), *_unwanted_searches(request)]
    settled, unknown = yield from _settle_wanted(context)
    meant = (known_for_short(context, name) or well_known(context, name) for name in settled.unwanted.words)
    return replace(settled, unwanted_artists=tuple(artist.name for artist in meant if artist)), unknown


def _settle_wanted(context: Context) -> Plan[tuple[Request, tuple[str, ...]]]:
    """The longest name that matches wins."""
    if named := _as_one_name(context):
        return named, ()
    settled = yield from _settle_words(context)
    if settled.like:
        yield like_searches(settled)
        settled, unknown = settle_like(context, settled)
        if plain := _loved_as_words(context, settled):
            question = replace(context.question, request=plain)
            return (yield from settle_names(Context(context.corpus, question, context.world)))
        if settled.like and not settled.own_songs and (titled := (yield from _as_playlist_words(context, settled))):
            return titled, ()
        return replace(settled, whole=""), unknown
    return replace((yield from _with_occasions_sound(context, settled)), whole=""), ()


def _loved_as_words(context: Context, settled: Request) -> Request | None:
    """The request without its "I love", where what follows is a style and no name, as in "I love french rap"."""
    request = context.request
    if not (request.like and (text := loved(request.whole))):
        return None
    plain = replace(request, **parse(text)._asdict())
    hits = {(track.artist, track.title) for track in context.world.tracks(song_search(request.like)) if is_hit(track)}
    is_known = hits.intersection(settled.songs) or any(well_known(context, artist) for artist in settled.artists)
    return plain if settled.like or not (is_known or plain.may_be_name) else None


def _as_playlist_words(context: Context, settled: Request) -> Plan[Request | None]:
    """What follows "like" as words, where it names no artist or song and titles have it, as a film's name may."""
    plain = parse(f"{settled.text} {settled.like}")
    worded = replace(settled, text=plain.text, wanted=plain.wanted, like="", whole="")
    if not plain.wanted.words:
        return None
    yield playlist_searches(worded)
    return worded if _titled(context, worded) else None


def _unwanted_searches(request: Request) -> list[Lookup]:
    """Searches for the unwanted names. The playlist searches go with them, which saves a round."""
    names = list(map(artist_search, request.unwanted.words[:MOST_SEEDS]))
    return [*names, *playlist_searches(request)] if names and request.has_only_conditions else names


def _whole_searches(request: Request) -> list[Lookup]:
    """After "like", a name is seldom an artist's, and the call is better spent on the answer."""
    if not request.whole:
        return []
    return [song_search(request.whole), *map(artist_search, names_in_whole(request))]


def _as_one_name(context: Context) -> Request | None:
    """The well-known artist or song that all of the text names, keywords included, as "No Doubt" does.

    A song gives way to a well-known artist after "like", since "like Jennie" asks for more than one song's sound.
    Beside a song or artist to start from, an exclusion is only that.
    """
    request = context.request
    seeds = len(request.songs) + len(request.artists)
    if not request.whole or seeds >= MOST_SEEDS or (seeds and request.unwanted):
        return None
    unread = replace(unworded(request), unwanted=Terms(), like="", whole="")
    if take_modifiers(request.whole)[0]:
        unread = replace(unread, energy=0, familiarity=0, recency=0, clean=False)
    for name, others in names_in_whole(request).items():
        fewest_fans = 0 if " by " in request.text else KNOWN if len(name.split()) >= LONG_NAME else WELL_KNOWN
        if artist := well_known(context, name, fewest_fans):
            return with_artist(unread, artist.name, others)
    songs = [track for track in context.world.tracks(song_search(request.whole)) if _is_named(track, request.whole)]
    hit = max(songs, key=lambda track: track.popularity or 0, default=None)
    if (
        not hit
        or well_known(context, request.like)
        or plain_name(hit.artist) in map(plain_name, request.unwanted.words)
    ):
        return None
    return unread.with_seeds([(hit.artist, hit.title)])


def _is_named(track: Track, text: str) -> bool:
    """Whether the text is just a hit's title, or any title and its artist. One more word may be a real keyword."""
    typed, title, artist = plain_name(text), plain_title(track), plain_name(track.artist)
    if typed == title:
        return is_hit(track)
    credit = typed.removeprefix(f"{title} ").removeprefix("by ") if typed.startswith(f"{title} ") else None
    return typed == f"{artist} {title}" or credit in (artist, artist.partition(" and ")[0])


def _word_searches(request: Request) -> list[Lookup]:
    """None where the words cannot be a name."""
    if not request.wanted.words or request.like or request.songs or request.artists or request.text in OCCASIONS:
        return []
    artists = map(artist_search, [request.text, *names_inside(request)])
    return [*artists, *playlist_searches(request), *song_searches(request)]


def _settle_words(context: Context) -> Plan[Request]:
    """Words that are an artist's name become that seed. A lesser artist gives way to playlists and occasions."""
    request = context.request
    if not _word_searches(request):
        return request
    titled = _titled(context, request)
    fewest_fans = FAMOUS if titled >= FEW_PLAYLISTS or is_occasion(request.wanted) else WELL_KNOWN
    if artist := well_known(context, request.text, fewest_fans):
        return unworded(request).with_seeds(artists=[artist.name])
    if hit := (yield from hit_meant(context)):
        return unworded(request).with_seeds([(hit.artist, hit.title)])
    if stated := with_stated_names(request):
        return (yield from _as_setting(context, stated.like)) or stated
    if (seeded := with_artist_inside(context, titled)) and not (yield from is_theme(context, seeded)):
        return seeded
    if place_of(request.wanted) or any(context.world.get(one) is None for one in playlist_searches(request)):
        return request
    unmatched = not titled and not is_occasion(request.wanted)
    if unmatched and (seeded := (yield from with_artists_after_like(context))):
        return seeded
    if (unmatched or " by " in request.text) and (seeded := (yield from with_artist_at_end(context))):
        return seeded
    if titled <= ACCIDENTS and (respelled := (yield from _respelled(context, FEW_PLAYLISTS if titled else 1))):
        return respelled
    return request if titled or is_occasion(request.wanted) else (yield from _last_reading(context))


def _with_occasions_sound(context: Context, request: Request) -> Plan[Request]:
    """An occasion's sound stands in for it where few titles have it with the genre, as for "heartbreak country"."""
    wanted = request.wanted
    suited = next((SUITED_MOODS[word] for word in wanted.words if word in SUITED_MOODS), ())
    moods = tuple(mood for mood in suited if mood not in request.unwanted.moods)
    is_wide = wanted.genres and not narrow_genre(wanted.genres)  # a narrow one has too few songs of known sound
    if not (moods and is_wide) or wanted.moods or request.songs or request.artists:
        return request
    yield playlist_searches(request)
    both = sum(key_terms(wanted) <= match.covered for match in matching_playlists(context, request))
    return request if both > ACCIDENTS else replace(request, wanted=wanted._replace(moods=moods))


def _as_setting(context: Context, name: str) -> Plan[Request | None]:
    """The words of "songs by the sea", if titles have them and no well-known artist is called so."""
    if not name.startswith("the ") or SEPARATORS.search(name):
        return None
    yield [artist_search(name)]
    if well_known(context, name) or known_for_short(context, name):
        return None
    return context.request if _titled(context, context.request) else (yield from _respelled(context, 1))


def _respelled(context: Context, fewest_titles: int) -> Plan[Request | None]:
    """The first other spelling that finds titles with all of its words, or many with some where there were none."""
    request = context.request
    readings = [parse(spelling) for spelling in respellings(request.text)]
    others = [replace(request, text=one.text, wanted=one.wanted) for one in readings if one.wanted]
    others = [other for other in others if other.wanted != request.wanted]
    if is_about(request):  # a subject is no genre: "america" is not "americana"
        others = [other for other in others if other.wanted.genres == request.wanted.genres]
    yield [playlist_searches(other)[0] for other in others]
    for other in others:
        if other.has_only_conditions or place_of(other.wanted) or _titled(context, other) >= fewest_titles:
            return other
    if request.wanted.genres or matching_playlists(context, request):
        return None
    return next((other for other in others if len(matching_playlists(context, other)) >= FEW_PLAYLISTS), None)


def _last_reading(context: Context) -> Plan[Request]:
    """For words that no title has: a song or an artist of just that name, unless they are a tag, as "swing" is."""
    request, track = context.request, song_named(context)
    named, inside = any_artist(context, request.text), with_lesser_artist_inside(context)
    if (named or track or inside) and may_be_tag(request):
        yield [style_tag(request)]
    if len(context.world.tracks(style_tag(request))) >= ENOUGH:
        return request
    is_phrase = " " in request.text and ASKING.isdisjoint(words(request.text))  # almost any word is some song's title
    if track and (is_hit(track) or (is_phrase and not named)):
        return unworded(request).with_seeds([(track.artist, track.title)])
    return unworded(request).with_seeds(artists=[named.name]) if named else inside or request


def _titled(context: Context, request: Request) -> int:
    """How many of the playlists found have all of the request's words in their title."""
    words = key_words(request.wanted)
    return sum(words <= match.covered for match in matching_playlists(context, request))
