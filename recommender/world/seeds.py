"""Settles what a request names: the songs and artists after "like", and words that no playlist's title has."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from recommender.names.keys import lowered, split_notes, words
from recommender.request import MOST_SEEDS, Request
from recommender.request.parser import TRAILING_YEARS, Terms, parse, read_terms
from recommender.request.respelling import respellings
from recommender.request.vocabulary import ASKING, FILLER, LIKENESS, OCCASIONS, OWN_SONGS, SUITED_MOODS
from recommender.world.context import Context
from recommender.world.genres import narrow_genre
from recommender.world.knowledge import Artist, Kind, Lookup, Track
from recommender.world.plans import Plan
from recommender.world.tags import may_be_tag, place_of, style_tag
from recommender.world.titles import (
    ACCIDENTS,
    is_occasion,
    key_terms,
    key_words,
    matching_playlists,
    playlist_searches,
    style_words,
)
from recommender.world.word_lists import ENOUGH, FEW_PLAYLISTS

_SEPARATORS = re.compile(r"(,\s*(?:and\s|or\s)?|\s(?:and|or|&|\+)\s)", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s$")
_AROUND_NAME = OWN_SONGS | LIKENESS
LONGEST_NAME = 3  # parts, as in "Earth, Wind & Fire"
MOST_PARTS = 6
WELL_KNOWN = 10_000  # fans; a lesser artist gives way to a song of the same name
FAMOUS = 200_000
CLOSE_SPELLING = 80
HIT = 0.7  # the popularity from which a song's title may mean the song and not its words
CHECKED = 3  # playlists


def settle_names(context: Context) -> Plan[tuple[Request, tuple[str, ...]]]:
    """The request with its names settled, and the names that matched nothing. The longest name that matches wins."""
    request = context.request
    yield [*_whole_searches(request), *_word_searches(request), *_like_searches(request)]
    if named := _as_one_name(context):
        return named, ()
    if request.like:
        settled, unknown = _settle_like(context)
        return replace(settled, whole=""), unknown
    settled = yield from _settle_words(context)
    return replace((yield from _with_occasions_sound(context, settled)), whole=""), ()


def _whole_searches(request: Request) -> list[Lookup]:
    """After "like", a name is seldom an artist's, and the call is better spent on the answer."""
    if not request.whole:
        return []
    return [_song_search(request.whole), *([] if request.like else [_artist_search(request.whole)])]


def _as_one_name(context: Context) -> Request | None:
    """The well-known artist or song that all of the text names, keywords included, as "No Doubt" does.

    A song gives way to a well-known artist after "like", since "like Jennie" asks for more than one song's sound.
    """
    request = context.request
    if not request.whole or len(request.songs) + len(request.artists) >= MOST_SEEDS:
        return None
    unread = replace(_unworded(request), unwanted=Terms(), like="", whole="")
    if artist := _well_known(context, request.whole):
        return unread.with_seeds(artists=[artist.name])
    songs = [track for track in context.world.tracks(_song_search(request.whole)) if _is_named(track, request.whole)]
    hit = max(songs, key=lambda track: track.popularity or 0, default=None)
    if not hit or _well_known(context, request.like) or _plain(hit.artist) in map(_plain, request.unwanted.words):
        return None
    return unread.with_seeds([(hit.artist, hit.title)])


def _is_named(track: Track, text: str) -> bool:
    """Whether the text is just a hit's title, or any title and its artist. One more word may be a real keyword."""
    typed, title, artist = _plain(text), _title(track), _plain(track.artist)
    if typed == title:
        return _is_hit(track)
    credit = typed.removeprefix(f"{title} ").removeprefix("by ") if typed.startswith(f"{title} ") else None
    return typed == f"{artist} {title}" or credit in (artist, artist.partition(" and ")[0])


def _spans(like: str) -> dict[tuple[int, int], str]:
    """Each run of parts between separators that may be one name, by its first part and the one after its last."""
    pieces = _SEPARATORS.split(like)[: 2 * MOST_PARTS - 1]
    parts = (len(pieces) + 1) // 2
    return {
        (start, end): text
        for start in range(parts)
        for end in range(start + 1, min(start + LONGEST_NAME, parts) + 1)
        if (text := "".join(pieces[2 * start : 2 * end - 1]).strip())
    }


def _like_searches(request: Request) -> list[Lookup]:
    """A name with a separator in it is only searched for among songs, whose artists will show whether it is one."""
    spans = _spans(request.like)
    artists = [_artist_search(text) for (start, end), text in spans.items() if end - start == 1]
    return [*artists, *map(_song_search, spans.values())]


def _settle_like(context: Context) -> tuple[Request, tuple[str, ...]]:
    request, world, spans = context.request, context.world, _spans(context.request.like)
    parts = max((end for _, end in spans), default=0)

    def match(span: tuple[int, int]) -> Artist | Track | None:
        text = spans[span]
        found = _best_match(text, world.artists(_artist_search(text)), world.tracks(_song_search(text)))
        return found or _on_server(context, text)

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


def _word_searches(request: Request) -> list[Lookup]:
    """None where the words cannot be a name."""
    if not request.wanted.words or request.like or request.songs or request.artists or request.text in OCCASIONS:
        return []
    artists = map(_artist_search, [request.text, *_names_inside(request)])
    return [*artists, *playlist_searches(request), *_song_searches(request)]


def _settle_words(context: Context) -> Plan[Request]:
    """Words that are an artist's name become that seed. A lesser artist gives way to playlists and occasions."""
    request = context.request
    if not _word_searches(request):
        return request
    titled, named = _titled(context, request), _artists_named(context, request.text)
    fewest_fans = FAMOUS if titled >= FEW_PLAYLISTS or is_occasion(request.wanted) else WELL_KNOWN
    if artist := _well_known(context, request.text, fewest_fans):
        return _unworded(request).with_seeds(artists=[artist.name])
    if hit := (yield from _hit_meant(context)):
        return _unworded(request).with_seeds([(hit.artist, hit.title)])
    if seeded := _with_artist_inside(context, titled):
        return seeded
    if place_of(request.wanted) or any(context.world.get(one) is None for one in playlist_searches(request)):
        return request
    unmatched = not titled and not is_occasion(request.wanted)
    if unmatched and (seeded := (yield from _as_artists(context))):
        return seeded
    if (unmatched or " by " in request.text) and (seeded := (yield from _with_artist_at_end(context))):
        return seeded
    if titled <= ACCIDENTS and (respelled := (yield from _respelled(context, FEW_PLAYLISTS if titled else 1))):
        return respelled
    return request if titled or is_occasion(request.wanted) else (yield from _last_reading(context, named))


def _with_occasions_sound(context: Context, request: Request) -> Plan[Request]:
    """An occasion's sound stands in for it where few titles have it with the genre, as for "heartbreak country"."""
    wanted = request.wanted
    moods = next((SUITED_MOODS[word] for word in wanted.words if word in SUITED_MOODS), ())
    is_wide = wanted.genres and not narrow_genre(wanted.genres)  # a narrow one has too few songs of known sound
    if not (moods and is_wide) or wanted.moods or request.songs or request.artists:
        return request
    yield playlist_searches(request)
    both = sum(key_terms(wanted) <= match.covered for match in matching_playlists(context, request))
    return request if both > ACCIDENTS else replace(request, wanted=wanted._replace(moods=moods))


def _names_inside(request: Request) -> dict[str, str]:
    """Each possible name, with the words around it: filler, or also sounds and years, as in "Queen's best 80s songs".

    A genre is never set apart from the name, since "chicago blues" names no band.
    """
    wanted, typed, names = request.wanted, request.text.split(), dict[str, str]()
    if is_occasion(wanted) or place_of(wanted) or "by" in typed:
        return names
    said = {place: read_terms(word) for place, word in enumerate(typed) if word not in _AROUND_NAME}
    telling = [place for place, terms in said.items() if terms]
    unknown = [place for place, terms in said.items() if terms.words or terms.genres]
    for inside in filter(None, (telling, unknown)):
        start, end = inside[0] - (typed[: inside[0]][-1:] == ["the"]), inside[-1] + 1
        name, others = " ".join(typed[start:end]), " ".join([*typed[:start], *typed[end:]])
        if others and read_terms(name).words:
            names[name] = others
            if not OWN_SONGS.isdisjoint(others.split()):  # "Sophie's playlist" is a friend's
                names[_POSSESSIVE.sub("", name)] = others
    return names


def _with_artist_inside(context: Context, titled: int) -> Request | None:
    """The request with a well-known artist as the seed. Only a famous one comes before playlists of that name."""
    for name, others in _names_inside(context.request).items():
        rest = parse(" ".join(word for word in others.split() if word not in _AROUND_NAME))
        own_songs = LIKENESS.isdisjoint(others.split()) and not OWN_SONGS.isdisjoint(others.split())
        if artist := _well_known(context, name, FAMOUS if titled > (0 if rest.wanted else ACCIDENTS) else WELL_KNOWN):
            request = replace(context.request, text=rest.text, wanted=rest.wanted, own_songs=own_songs)
            return request.with_seeds(artists=[artist.name])
    return None


def _as_artists(context: Context) -> Plan[Request | None]:
    """The request as a list of well-known artists to start from, as in "Metallica and Slayer"."""
    request = context.request
    names = [name.strip() for name in _SEPARATORS.split(request.whole or request.text)[::2]]
    if not 1 < len(names) <= MOST_SEEDS or request.unwanted or not all(read_terms(name).words for name in names):
        return None
    yield list(map(_artist_search, names))
    artists = [artist.name for name in names if (artist := _well_known(context, name))]
    return _unworded(request).with_seeds(artists=artists) if len(artists) == len(names) else None


def _hit_meant(context: Context) -> Plan[Track | None]:
    """A well-known song of just that name, if most playlists of that name have it, unlike those for "girl power"."""
    request, world = context.request, context.world
    hit = _song_named(context)
    if not hit or not _is_hit(hit):
        return None
    found = world.playlists(playlist_searches(request)[0])
    namesakes = [one.lookup() for one in found if f" {_plain(request.text)} " in f" {_plain(one.title)} "][:CHECKED]
    yield namesakes
    song = (hit.artist_key, _title(hit))
    holding = [song in {(track.artist_key, _title(track)) for track in world.tracks(one)} for one in namesakes]
    meant = 2 * sum(holding) > len(holding) if holding else " " in request.text
    return hit if meant else None


def _song_searches(request: Request) -> list[Lookup]:
    """None for plain words such as "sunday morning" or "french jazz", whatever songs are named so."""
    plain = is_occasion(request.wanted) and FILLER.isdisjoint(words(request.text))
    texts = [] if plain or place_of(request.wanted) else [request.text, request.text.replace(" by ", " ")]
    return [Lookup.of_text(Kind.SONG_SEARCH, text) for text in dict.fromkeys(texts)]


def _song_named(context: Context) -> Track | None:
    found = [track for search in _song_searches(context.request) for track in context.world.tracks(search)]
    return _named_song(context.request.text, sorted(found, key=lambda track: -(track.popularity or 0)))


def _with_artist_at_end(context: Context) -> Plan[Request | None]:
    """The request with a well-known artist at its end as the seed, or several after "by"."""
    request = context.request
    readings = [([name], others) for name, others in _names_at_end(request.text).items()]
    if is_by := "by" in request.text.split()[:-1]:
        readings += [(_SEPARATORS.split(name)[::2][:MOST_SEEDS], others) for (name,), others in readings]
    yield [_artist_search(name) for names, _ in readings for name in names]
    for names, others in readings:
        artists = [artist.name for name in names if (artist := _well_known(context, name))]
        if len(artists) == len(names):
            rest = parse(others)
            own_songs = is_by and not style_words(rest.wanted)  # unlike "inspired by"
            return replace(request, text=rest.text, wanted=rest.wanted, own_songs=own_songs).with_seeds(artists=artists)
    return None


def _artist_search(name: str) -> Lookup:
    return Lookup.of_text(Kind.ARTIST_SEARCH, name)


def _song_search(name: str) -> Lookup:
    return Lookup.of_text(Kind.SONG_SEARCH, name.replace(" by ", " ").replace(" and ", " & "))


def _artists_named(context: Context, name: str) -> list[Artist]:
    return [artist for artist in context.world.artists(_artist_search(name)) if _plain(artist.name) == _plain(name)]


def _well_known(context: Context, name: str, fewest_fans: int = WELL_KNOWN) -> Artist | None:
    return next((artist for artist in _artists_named(context, name) if (artist.fans or 0) >= fewest_fans), None)


def _respelled(context: Context, fewest_titles: int) -> Plan[Request | None]:
    """The first other spelling that finds titles with all of its words, or many with some where there were none."""
    request = context.request
    readings = [parse(spelling) for spelling in respellings(request.text)]
    others = [replace(request, text=one.text, wanted=one.wanted) for one in readings if one.wanted]
    others = [other for other in others if other.wanted != request.wanted]
    yield [playlist_searches(other)[0] for other in others]
    for other in others:
        if other.has_only_conditions or place_of(other.wanted) or _titled(context, other) >= fewest_titles:
            return other
    if request.wanted.genres or matching_playlists(context, request):
        return None
    return next((other for other in others if len(matching_playlists(context, other)) >= FEW_PLAYLISTS), None)


def _last_reading(context: Context, named: list[Artist]) -> Plan[Request]:
    """For words that no title has: a song or an artist of just that name, unless they are a tag, as "swing" is."""
    request, track = context.request, _song_named(context)
    if (named or track) and may_be_tag(request):
        yield [style_tag(request)]
    if len(context.world.tracks(style_tag(request))) >= ENOUGH:
        return request
    is_phrase = " " in request.text and ASKING.isdisjoint(words(request.text))  # almost any word is some song's title
    if track and (_is_hit(track) or (is_phrase and not named)):
        return _unworded(request).with_seeds([(track.artist, track.title)])
    return _unworded(request).with_seeds(artists=[named[0].name]) if named else request


def _titled(context: Context, request: Request) -> int:
    """How many of the playlists found have all of the request's words in their title."""
    words = key_words(request.wanted)
    return sum(words <= match.covered for match in matching_playlists(context, request))


def _best_match(text: str, artists: tuple[Artist, ...], tracks: tuple[Track, ...]) -> Artist | Track | None:
    """A well-known artist of that name, or else a song of that name, or else any artist of about that name."""
    typed = _plain(text)
    artists = (*artists, *(Artist(track.artist_key, track.artist) for track in tracks))
    named = [artist for artist in artists if fuzz.ratio(typed, _plain(artist.name)) >= CLOSE_SPELLING]
    exact = [artist for artist in named if _plain(artist.name) == typed]
    if exact and (exact[0].fans or 0) >= WELL_KNOWN:
        return exact[0]
    return _named_song(text, tracks) or next(iter(exact or named), None)


def _named_song(text: str, tracks: Sequence[Track]) -> Track | None:
    """The first whose title, or artist and title, the text is."""
    for track in tracks:
        title = _title(track)
        both = f"{_plain(track.artist)} {title}"
        if _plain(text) == title or fuzz.token_sort_ratio(_plain(text.replace(" by ", " ")), both) >= 90:
            return track
    return None


def _on_server(context: Context, text: str) -> Artist | None:
    """An artist of that name whose songs the audience knows, for when the services cannot be asked."""
    return Artist.named(text) if len(context.songs_by(text)) else None


def _names_at_end(text: str) -> dict[str, str]:
    """Each possible name, with the other words: all up to "by" and any years, or filler, or filler and conditions."""
    typed = text.split()
    while typed[1:] and FILLER.issuperset(words(typed[-1])):
        typed.pop()
    if "by" in typed[:-1]:
        start = typed.index("by") + 1
        name, *years = TRAILING_YEARS.split(" ".join(typed[start:]), maxsplit=1)
        return {name: " ".join([*typed[:start], *years])}
    openings = [read_terms(" ".join(typed[:end])) for end in range(len(typed))]
    starts = [max(at for at, terms in enumerate(openings) if not terms)]
    starts += [max(at for at, terms in enumerate(openings) if not terms.words)]
    starts = [at - (typed[at - 1 : at] == ["the"]) for at in starts]
    return {" ".join(typed[at:]): " ".join(typed[:at]) for at in starts}


def _is_hit(track: Track) -> bool:
    return (track.popularity or 0) >= HIT


def _unworded(request: Request) -> Request:
    return replace(request, text="", wanted=Terms())


def _title(track: Track) -> str:
    return _plain(split_notes(track.title)[0])


def _plain(name: str) -> str:
    return " ".join(word for word in words(lowered(name)) if word != "the")
