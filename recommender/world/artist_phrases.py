"""Finds artists among other words, as in "best of Queen" or "calm songs by Queen and Toto"."""

import re
from dataclasses import replace
from itertools import pairwise

from recommender.names.keys import lowered, words
from recommender.request import MOST_SEEDS, Request
from recommender.request.parser import TRAILING_YEARS, Parsed, parse, read_terms, split_purpose
from recommender.request.vocabulary import ASKING, FILLER, FORMS, LIKENESS, OWN_SONGS, PERFORMERS, SUITED_MOODS
from recommender.world.context import Context
from recommender.world.namesakes import (
    FAMOUS,
    SEPARATORS,
    WELL_KNOWN,
    any_artist,
    artist_search,
    well_known,
)
from recommender.world.plans import Plan
from recommender.world.tags import place_of
from recommender.world.titles import (
    ACCIDENTS,
    is_occasion,
    style_words,
)

_POSSESSIVE = re.compile(r"['’]s$")
_CLOSING = re.compile(r"(?:,?\s(?:please|only))*[.!?]*$")
_AROUND_NAME = OWN_SONGS | LIKENESS
_AROUND_LIST = re.compile(
    rf"^(?:a\s)?(?:mix|blend|cross)\s(?:of|between)\s|\s(?:{'|'.join(sorted(LIKENESS))})(?:\s(?:music|songs|stuff))?$"
)
_BEFORE_BY = (ASKING | FORMS | {"stuff", "everything"}) - LIKENESS
_PURPOSE = frozenset({"for", "to", "while", "during"})


def names_inside(request: Request) -> dict[str, str]:
    """Each possible name, with the words around it: filler, or also sounds and years, as in "Queen's best 80s songs".

    A genre is never set apart from the name, since "chicago blues" names no band.
    """
    wanted, typed, names = request.wanted, request.text.split(), dict[str, str]()
    if is_occasion(wanted) or place_of(wanted) or "by" in typed or is_about(request):
        return names
    said = {place: read_terms(word) for place, word in enumerate(typed) if word not in _AROUND_NAME}
    telling = [place for place, terms in said.items() if terms]
    unknown = [place for place, terms in said.items() if terms.words or terms.genres]
    all_but_last = [0, len(typed) - 2] if typed[-1] == "songs" and telling else []  # "Best Coast songs"
    for inside in filter(None, (all_but_last, telling, unknown)):
        start, end = _with_article(typed, inside[0]), inside[-1] + 1
        name, others = " ".join(typed[start:end]), " ".join([*typed[:start], *typed[end:]])
        if others and read_terms(name).words:
            names[name] = others
            if not OWN_SONGS.isdisjoint(others.split()):  # "Sophie's playlist" is a friend's
                names[_POSSESSIVE.sub("", name)] = others
    name, sound = split_purpose(request.text)
    if sound and read_terms(name).words:  # "Queen for the gym"
        names[name] = " ".join(sound)
    return names | _beside_occasion(typed)


def _beside_occasion(typed: list[str]) -> dict[str, str]:
    """The possible name in "chill Queen" or "Queen party songs", with the occasion's sound in place of the occasion."""
    said = [read_terms(word) for word in typed]
    sounds = [SUITED_MOODS.get(" ".join(terms.words), ()) for terms in said]
    inside = [at for at, terms in enumerate(said) if terms.words and not sounds[at] and typed[at] not in _AROUND_NAME]
    if not (inside and any(sounds)):
        return {}
    start, end = _with_article(typed, inside[0]), inside[-1] + 1
    others = (" ".join(sounds[at]) or word for at, word in enumerate(typed) if not start <= at < end)
    return {" ".join(typed[start:end]): " ".join(others)}


def names_in_whole(request: Request) -> dict[str, str]:
    """Each possible name that holds a keyword, with the words around it, as in "No Doubt songs"."""
    if not request.whole or request.like:
        return {}
    text = lowered(request.whole)
    unsplit = Request(text, read_terms(text))
    stated = with_stated_names(unsplit)
    return {text: ""} | ({stated.like: f"{stated.text} songs by"} if stated else names_inside(unsplit))


def with_artist_inside(context: Context, titled: int) -> Request | None:
    """The request with a well-known artist as the seed. Only a famous one comes before playlists of that name."""
    for name, others in names_inside(context.request).items():
        is_title = titled > (0 if _rest(others).wanted else ACCIDENTS)
        if artist := well_known(context, name, FAMOUS if is_title else WELL_KNOWN):
            return with_artist(context.request, artist.name, others)
    return None


def with_lesser_artist_inside(context: Context) -> Request | None:
    """The request with any artist as the seed, unless the name may be a purpose, as in "songs for my commute"."""
    unsure = _beside_occasion(context.request.text.split())  # "dance monkey" asks for no band called Monkey
    for name, others in names_inside(context.request).items():
        if name not in unsure and _PURPOSE.isdisjoint(others.split()) and (artist := any_artist(context, name)):
            return with_artist(context.request, artist.name, others)
    return None


def with_artist(request: Request, artist: str, others: str) -> Request:
    """The request with the artist as a seed, and only the other words as its text."""
    rest, typed = _rest(others), others.split()
    own_songs = LIKENESS.isdisjoint(typed) and not OWN_SONGS.isdisjoint(typed)
    return replace(request, text=rest.text, wanted=rest.wanted, own_songs=own_songs).with_seeds(artists=[artist])


def with_stated_names(request: Request) -> Request | None:
    """The request with the names after "songs by" in `like`, still to be settled. They can only be artists."""
    if not any(word in _BEFORE_BY and following == "by" for word, following in pairwise(request.text.split())):
        return None
    names, others = _split_at_by(_CLOSING.sub("", request.text))
    if not names or style_words(read_terms(others)) or not PERFORMERS.isdisjoint(words(names)):
        return None
    rest = _rest(others)
    return replace(request, text=rest.text, wanted=rest.wanted, like=names, own_songs=True)


def with_artist_at_end(context: Context) -> Plan[Request | None]:
    """The request with a well-known artist at its end as the seed, or several after "by" or in a bare list."""
    request = context.request
    if is_about(request):
        return None
    readings = [([name], others) for name, others in _names_at_end(request.text).items()]
    if is_by := "by" in request.text.split()[:-1]:
        readings += [(SEPARATORS.split(name)[::2][:MOST_SEEDS], others) for (name,), others in readings]
    elif listed := _listed_names(request.text):
        readings.insert(0, listed)
    artists, others = yield from _first_well_known(context, readings)
    if not artists:
        return None
    rest, own_songs = _rest(others), is_by and not style_words(read_terms(others))  # unlike "inspired by"
    return replace(request, text=rest.text, wanted=rest.wanted, own_songs=own_songs).with_seeds(artists=artists)


def with_artists_after_like(context: Context) -> Plan[Request | None]:
    """The request with well-known artists after "like" as the seeds. Of the words before it, only conditions stay."""
    before, like, after = context.request.text.rpartition(" like ")
    if not like:
        return None
    readings = [([after], before), (SEPARATORS.split(after)[::2][:MOST_SEEDS], before)]
    artists, others = yield from _first_well_known(context, readings)
    wanted = parse(others).wanted._replace(words=())
    return replace(context.request, text="", wanted=wanted).with_seeds(artists=artists) if artists else None


def _first_well_known(context: Context, readings: list[tuple[list[str], str]]) -> Plan[tuple[list[str], str]]:
    """Of several lists of names, each with the other words, the first that is all well-known artists."""
    yield [artist_search(name) for names, _ in readings for name in names]
    for names, others in readings:
        artists = [artist.name for name in names if (artist := well_known(context, name))]
        if len(artists) == len(names):
            return artists, others
    return [], ""


def _with_article(typed: list[str], start: int) -> int:
    """Where a name starts, counting a "the" before it."""
    return start - (typed[:start][-1:] == ["the"])


def _rest(others: str) -> Parsed:
    """What the words around a name ask for. Filler stays, since it may be part of a term, as in "film music"."""
    return parse(" ".join(word for word in others.split() if word in FILLER or word not in _AROUND_NAME))


def _split_at_by(text: str) -> tuple[str, str]:
    """The names after "by", and the other words, among which are any years or purpose at the end."""
    before, _, after = f" {text}".partition(" by ")
    names, *years = TRAILING_YEARS.split(after, maxsplit=1)
    names, purpose = split_purpose(names)
    return names, " ".join([before, *years, *purpose]).strip()


def is_about(request: Request) -> bool:
    """Whether it asks for a subject, as "songs about America" does."""
    return not ASKING.isdisjoint(word for word, following in pairwise(words(request.text)) if following == "about")


def _listed_names(text: str) -> tuple[list[str], str] | None:
    """The possible names of a list, and its conditions, as in "Metallica and Slayer, 80s" or "a mix of Low and Air"."""
    parts = [part.strip() for part in SEPARATORS.split(_AROUND_LIST.sub("", text))[::2]]
    names = [part for part in parts if read_terms(part).words]
    others = ", ".join(part for part in parts if part not in names)
    return (names, others) if 1 < len(names) <= MOST_SEEDS else None


def _names_at_end(text: str) -> dict[str, str]:
    """Each possible name, with the other words: all up to "by" and any years, or filler, or filler and conditions."""
    typed = text.split()
    while typed[1:] and FILLER.issuperset(words(typed[-1])):
        typed.pop()
    if "by" in typed[:-1]:
        return dict([_split_at_by(" ".join(typed))])
    openings = [read_terms(" ".join(typed[:end])) for end in range(len(typed))]
    starts = [max(at for at, terms in enumerate(openings) if not terms)]
    starts += [max(at for at, terms in enumerate(openings) if not terms.words)]
    starts = [_with_article(typed, at) for at in starts]
    return {" ".join(typed[at:]): " ".join(typed[:at]) for at in starts}
