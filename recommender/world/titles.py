"""Searches public playlists for a request, and tells how well a title says the same."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, zip_longest
from typing import NamedTuple

from recommender.names.keys import lowered, words
from recommender.names.kinds import is_holiday
from recommender.request import Request, vocabulary
from recommender.request.parser import Terms, read_terms
from recommender.request.places import ORIGINS
from recommender.request.vocabulary import (
    ACTIVITIES,
    FILLER,
    HINTS,
    IMPLIED_MOODS,
    MOODS,
    STYLELESS,
    SUITED_MOODS,
    TIMES,
    is_within,
    other_name,
)
from recommender.world.context import Context
from recommender.world.knowledge import Kind, Lookup, Playlist
from recommender.world.tags import bare_tag, style_tag

# Words of titles, in the singular, that say little about the music.
_VAGUE = frozenset(
    words(
        """mix hit best top tune jam favorite favourite fav essential anthem all good great stuff vol classic vibe
        like feel sound make get when you your misc random mixtape banger bop jamz
        life friend time long current now late tonight today"""
    )
)
ACCIDENTS = 2  # this many titles may have a word by chance
TERM_WEIGHTS = dict.fromkeys(_VAGUE | TIMES, 0.2) | dict.fromkeys(MOODS, 0.5)  # moods are checked by sound as well


class Match(NamedTuple):
    playlist: Playlist
    closeness: float
    """From 0 to 1, by its title and its place in the results."""
    covered: frozenset[str]
    """The request's key terms that the title has."""


def playlist_searches(request: Request) -> list[Lookup]:
    """The request as typed; in its usual words; by decade and without its moods; in other words.

    Titles seldom name a mood outright, so the words that hint at it are tried too.
    """
    wanted = request.wanted
    nudge = ["calm"] if request.energy < 0 else ["upbeat"] if request.energy else []
    rest = [*(period.search_term() for period in wanted.years), *wanted.words, *wanted.genres]
    usual = dict.fromkeys([*nudge, *wanted.moods, *_years(wanted), *wanted.words, *wanted.genres])
    hinted = wanted.moods[-1:] if request.has_only_conditions else wanted.words[-1:] if wanted.genres else ()
    texts = [request.text, " ".join(usual), " ".join(rest), " ".join(map(other_name, rest))]
    if style_words(wanted):  # a service may find only titles with every word
        texts.append(" ".join(term for term in rest if term in ACTIVITIES))
    texts += [
        " ".join([hint, *(one for one in rest if one != term)]) for term in hinted for hint in HINTS.get(term, ())[:2]
    ]
    return [Lookup.of_text(Kind.PLAYLIST_SEARCH, text) for text in dict.fromkeys(texts) if text]


def matching_playlists(context: Context, request: Request) -> list[Match]:
    """The playlists found whose titles share a term with the request and none with its exclusions, best first."""
    wanted, keys = _terms(request.wanted), key_terms(request.wanted)
    turns = zip_longest(*map(context.world.playlists, playlist_searches(request)))
    matches = []
    for place, playlist in enumerate(dict.fromkeys(playlist for turn in turns for playlist in turn if playlist)):
        title = read_terms(playlist.title)
        joined = [term for term in wanted if _is_unspaced(term) and term in lowered(playlist.title)]
        said = _terms(title).union(_implied(request.wanted, title), joined)
        out_of_season = is_holiday(playlist.title) and not context.eligibility.wants_holiday
        if said & keys and not title_match(request.unwanted, title) and not out_of_season:
            matches.append(Match(playlist, (_overlap(wanted, said) ** 2 + 0.02) * 40 / (40 + place), said & keys))
    return sorted(_without_accidents(matches, request), key=lambda match: -match.closeness)


def key_terms(wanted: Terms) -> frozenset[str]:
    """The terms that say what the music is: all but the vague ones and bare numbers, unless there are no others."""
    terms = _terms(wanted)
    return terms - _VAGUE - {word for word in wanted.words if word.isdigit()} or terms


def key_words(wanted: Terms) -> frozenset[str]:
    """The key terms that only a title can speak for, since no fact of a song does."""
    return key_terms(wanted) & _singular(wanted.words)


def style_words(wanted: Terms) -> frozenset[str]:
    """The key words that may say what the music is, such as "french" or "female", and not when it is played."""
    return key_words(wanted) - _VAGUE - _singular(STYLELESS)


def is_occasion(wanted: Terms) -> bool:
    """Whether its words say only when the music is played, as "morning coffee" does."""
    return bool(key_words(wanted)) and not style_words(wanted)


def narrowing_words(request: Request) -> frozenset[str]:
    """The style words that stand straight before the only genre, as in "delta blues", or name a place."""
    pairs = pairwise(vocabulary.terms(request.text))
    before = {word for word, following in pairs if (following,) == request.wanted.genres}
    apart = {word for word, following in pairwise(words(request.text)) if following in FILLER}
    origins = ORIGINS.keys() & request.wanted.words
    return style_words(request.wanted) & _singular((before - apart) | origins)


def unmatched_words(context: Context) -> list[str]:
    """The request's words that no title or tag has, if the rest found playlists or has a genre or a mood."""
    request = context.request
    if not request.wanted.words or context.world.tracks(style_tag(request)):
        return []
    if (bare := bare_tag(request)) and context.world.tracks(bare):
        return []
    found = [match.covered for match in matching_playlists(context, request)]
    missing = key_words(request.wanted).difference(
        *found, TIMES, _singular(SUITED_MOODS) if request.wanted.moods else ()
    )
    words_left = request.wanted.words if found or request.wanted.genres or request.wanted.moods else ()
    return [request.as_typed(word) for word in words_left if word.removesuffix("s") in missing]


def title_match(wanted: Terms, title: Terms) -> float:
    """From 0 to 1: the terms that a title shares with the request, over the terms of either."""
    return _overlap(_terms(wanted), _terms(title))


def weight_of(terms: Iterable[str]) -> float:
    return sum(TERM_WEIGHTS.get(term, 1) for term in terms)


def _without_accidents(matches: list[Match], request: Request) -> list[Match]:
    """Without the titles that only share a stray word with a phrase, as "Phone" does with "banana phone"."""
    titles, styles = Counter(match.covered for match in matches), style_words(request.wanted)
    keys, may_be_name = key_words(request.wanted), request.may_be_name
    outright = _singular(word for word in request.wanted.words if word in ACTIVITIES and word in request.text)
    implied = {mood for word in request.wanted.words for mood in IMPLIED_MOODS.get(word, ())}

    def is_stray(match: Match) -> bool:
        few = titles[match.covered] <= ACCIDENTS
        if match.covered <= TIMES and not keys <= TIMES:  # "Late Night Jazz" is no answer to "late night drive"
            return True
        if not styles or not match.covered - implied <= keys or match.covered & outright:
            return False
        says_more = bool(style_words(read_terms(match.playlist.title)) - keys)
        if not may_be_name:  # "Tear Drop" has the only word of "edm drops"
            is_part = match.covered < styles or (match.covered == styles and says_more and bool(request.wanted.genres))
            return few and len(match.covered) == 1 and is_part
        if keys <= match.covered:  # "Stand Up" has all that is left of "stand by me"
            return few and len(keys) == 1 and says_more
        return few or not match.covered & styles or 2 * len(match.covered) < len(keys)

    return [match for match in matches if not is_stray(match)]


def _implied(wanted: Terms, title: Terms) -> frozenset[str]:
    """The wanted terms that a title has in other words: by a subgenre, a hint, or the year's decade."""
    said, places = {*title.genres, *title.moods, *title.words}, set(map(ORIGINS.get, title.words))
    return _terms(
        Terms(
            tuple(genre for genre in wanted.genres if any(is_within(one, genre) for one in title.genres)),
            tuple(mood for mood in wanted.moods if said.intersection(_hints(mood)) - {*wanted.words}),
            tuple(period for period in wanted.years if period.search_term() in _terms(title)),
            tuple(
                word
                for word in wanted.words
                if (wanted.genres and said.intersection(_hints(word))) or ORIGINS.get(word, "") in places
            ),
        )
    )


def _hints(term: str) -> list[str]:
    return vocabulary.terms(" and ".join(HINTS.get(term, ())))


def _overlap(ours: frozenset[str], theirs: frozenset[str]) -> float:
    return weight_of(ours & theirs) / (weight_of(ours | theirs) or 1)


def _terms(terms: Terms) -> frozenset[str]:
    return _singular((*terms.genres, *terms.words)).union(terms.moods, _years(terms))


def _years(terms: Terms) -> list[str]:
    return [str(period.first) if period.first == period.last else period.search_term() for period in terms.years]


def _singular(terms: Iterable[str]) -> frozenset[str]:
    return frozenset(term.removesuffix("s") for term in terms)


def _is_unspaced(term: str) -> bool:
    """Whether it is in a script, such as Thai or Japanese, in which a title's words may run together."""
    return term >= "\u0e00"
