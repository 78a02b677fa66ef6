"""Finds well-known artists among other words, as in "best of Queen" or "calm songs by Queen and Toto"."""

import re
from dataclasses import replace
from itertools import pairwise

from recommender.names.keys import words
from recommender.request import MOST_SEEDS, Request
from recommender.request.parser import TRAILING_YEARS, parse, read_terms
from recommender.request.vocabulary import ASKING, FILLER, LIKENESS, OWN_SONGS
from recommender.world.context import Context
from recommender.world.namesakes import (
    FAMOUS,
    SEPARATORS,
    WELL_KNOWN,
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
_AROUND_NAME = OWN_SONGS | LIKENESS


def names_inside(request: Request) -> dict[str, str]:
    """Each possible name, with the words around it: filler, or also sounds and years, as in "Queen's best 80s songs".

    A genre is never set apart from the name, since "chicago blues" names no band.
    """
    wanted, typed, names = request.wanted, request.text.split(), dict[str, str]()
    if is_occasion(wanted) or place_of(wanted) or "by" in typed or _is_about(request):
        return names
    said = {place: read_terms(word) for place, word in enumerate(typed) if word not in _AROUND_NAME}
    telling = [place for place, terms in said.items() if terms]
    unknown = [place for place, terms in said.items() if terms.words or terms.genres]
    all_but_last = [0, len(typed) - 2] if typed[-1] == "songs" and telling else []  # "Best Coast songs"
    for inside in filter(None, (all_but_last, telling, unknown)):
        start, end = inside[0] - (typed[: inside[0]][-1:] == ["the"]), inside[-1] + 1
        name, others = " ".join(typed[start:end]), " ".join([*typed[:start], *typed[end:]])
        if others and read_terms(name).words:
            names[name] = others
            if not OWN_SONGS.isdisjoint(others.split()):  # "Sophie's playlist" is a friend's
                names[_POSSESSIVE.sub("", name)] = others
    return names


def with_artist_inside(context: Context, titled: int) -> Request | None:
    """The request with a well-known artist as the seed. Only a famous one comes before playlists of that name."""
    for name, others in names_inside(context.request).items():
        rest = parse(" ".join(word for word in others.split() if word not in _AROUND_NAME))
        own_songs = LIKENESS.isdisjoint(others.split()) and not OWN_SONGS.isdisjoint(others.split())
        if artist := well_known(context, name, FAMOUS if titled > (0 if rest.wanted else ACCIDENTS) else WELL_KNOWN):
            request = replace(context.request, text=rest.text, wanted=rest.wanted, own_songs=own_songs)
            return request.with_seeds(artists=[artist.name])
    return None


def with_artist_at_end(context: Context) -> Plan[Request | None]:
    """The request with a well-known artist at its end as the seed, or several after "by" or in a bare list."""
    request = context.request
    if _is_about(request):
        return None
    readings = [([name], others) for name, others in _names_at_end(request.text).items()]
    if is_by := "by" in request.text.split()[:-1]:
        readings += [(SEPARATORS.split(name)[::2][:MOST_SEEDS], others) for (name,), others in readings]
    elif listed := _listed_names(request):
        readings.insert(0, (listed, ""))
    yield [artist_search(name) for names, _ in readings for name in names]
    for names, others in readings:
        artists = [artist.name for name in names if (artist := well_known(context, name))]
        if len(artists) == len(names):
            rest = parse(" ".join(word for word in others.split() if word not in _AROUND_NAME))
            own_songs = is_by and not style_words(read_terms(others))  # unlike "inspired by"
            return replace(request, text=rest.text, wanted=rest.wanted, own_songs=own_songs).with_seeds(artists=artists)
    return None


def _is_about(request: Request) -> bool:
    """Whether it asks for a subject, as "songs about America" does."""
    return not ASKING.isdisjoint(word for word, following in pairwise(words(request.text)) if following == "about")


def _listed_names(request: Request) -> list[str]:
    """The possible names of a bare list, as in "Metallica and Slayer". Only `whole` keeps the commas."""
    text = request.text if request.unwanted else request.whole or request.text
    names = [name.strip() for name in SEPARATORS.split(text)[::2]]
    return names if 1 < len(names) <= MOST_SEEDS and all(read_terms(name).words for name in names) else []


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
