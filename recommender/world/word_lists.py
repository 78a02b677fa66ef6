"""Chooses the public playlists and the tag whose songs stand for a request's words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recommender.arrays import cumcount
from recommender.picks import Reason, Why
from recommender.request import Request
from recommender.request.parser import Terms
from recommender.world.conditions import LIKELY
from recommender.world.context import Context
from recommender.world.enforcing import shares_in_mood
from recommender.world.knowledge import Lookup, Track
from recommender.world.plans import Plan
from recommender.world.tags import genre_tag, may_be_tag, place_of, style_tag, tag_name
from recommender.world.titles import Match, key_terms, key_words, matching_playlists, narrowing_words, style_words

FEW_PLAYLISTS = 5
SAME_PART = 5  # playlists that are read for one part of a request, before the other parts have their turn
PARTIAL_MATCH = 0.25  # of the fifth-best title's match, below which a playlist is left out
TAG_MATCH = 5  # how many well-matched playlists a tag's own songs are worth
STYLE_MOODS = frozenset({"dark", "acoustic", "instrumental"})  # with a genre they make a tag, as in "dark ambient"
ENOUGH = 25  # songs on lists that have all of the request's style words, from which the other lists are left out


class WordList(NamedTuple):
    """Songs that match the words: a playlist's or a tag's."""

    tracks: Sequence[Track]
    match: float
    covered: frozenset[str]
    reason: Reason
    in_mood: float = 1
    """The share of its songs that have the wanted sound, where a sample was taken."""


def playlists_to_read(context: Context) -> list[Match]:
    """Those with all of the request's words come first, and each part of the request gets some.

    Titles far worse than the best few are left out, unless their songs can be checked against the whole request.
    """
    matches, wanted = matching_playlists(context, context.request), context.request.wanted
    needed, keys = key_words(wanted), key_terms(wanted)
    if len(matches) >= FEW_PLAYLISTS and (len(keys) == 1 or not context.request.has_only_conditions):
        least = PARTIAL_MATCH * matches[FEW_PLAYLISTS - 1].closeness
        matches = [one for one in matches if one.closeness >= least]
    matches.sort(key=lambda one: not needed <= one.covered)
    parts = np.unique([" ".join(sorted(one.covered)) for one in matches], return_inverse=True)[1]
    turns = cumcount(parts) // SAME_PART * np.array([one.covered != keys for one in matches], bool)
    return [matches[place] for place in np.argsort(turns, kind="stable").tolist()]


def tags_to_read(request: Request, matches: list[Match]) -> list[Lookup]:
    """Where few titles say it, one tag to try: the whole of "delta blues", or else the genre."""
    wanted = request.wanted
    genre = Terms(genres=wanted.genres[:1])

    def titled(terms: frozenset[str]) -> int:
        return sum(terms <= match.covered for match in matches)

    is_style = style_words(wanted) or (wanted.genres and STYLE_MOODS.intersection(wanted.moods))
    needs_genre = genre and not titled(key_terms(genre)) and not narrowing_words(request)
    if is_style and not needs_genre and may_be_tag(request):
        return [style_tag(request)] if titled(key_terms(wanted) if genre else key_words(wanted)) < FEW_PLAYLISTS else []
    return [genre_tag(tag) for tag in genre.genres if titled(key_terms(genre)) < FEW_PLAYLISTS]


def word_lists(context: Context, matches: list[Match], tags: list[Lookup]) -> list[WordList]:
    """A song's facts can make up for a genre, year or mood that a title lacks, but nothing can for a word."""
    playlists, tagged = [_playlist(context, match) for match in matches], [_tagged(context, tag) for tag in tags]
    if place_of(context.request.wanted):
        playlists = _borne_out(playlists, [track for one in tagged for track in one.tracks])
    narrowing, needed = narrowing_words(context.request), style_words(context.request.wanted)
    lists = [one for one in (*playlists, *tagged) if one.tracks and narrowing <= one.covered]
    whole = [one for one in lists if needed <= one.covered]
    return whole if needed and sum(len(one.tracks) for one in whole) >= ENOUGH else lists


def sampled_for_mood(context: Context, lists: list[WordList]) -> Plan[list[WordList]]:
    """The lists, weighted by a sample of their songs' sound. Where it is rare, those without it are left out."""
    shares = yield from shares_in_mood(context, [one.tracks for one in lists])
    least = LIKELY * max(shares) if sum(shares) < LIKELY * len(shares) else 0
    sampled = [one._replace(match=one.match * share, in_mood=share) for one, share in zip(lists, shares, strict=True)]
    return [one for one in sampled if one.in_mood >= least]


def _borne_out(playlists: list[WordList], tagged: list[Track]) -> list[WordList]:
    """Those with an artist from the tag, if it has enough songs to tell. A place in a title may be a holiday's."""
    artists = {track.artist_key for track in tagged}
    return [one for one in playlists if len(tagged) < ENOUGH or any(t.artist_key in artists for t in one.tracks)]


def _playlist(context: Context, match: Match) -> WordList:
    reason = Reason(Why.PLAYLISTS, playlist=match.playlist.title)
    return WordList(context.world.tracks(match.playlist.lookup()), match.closeness, match.covered, reason)


def _tagged(context: Context, tag: Lookup) -> WordList:
    wanted, name = context.request.wanted, tag_name(tag)
    if name in wanted.genres:
        covered, why = key_terms(Terms(genres=(name,))), Why.GENRE
    else:
        covered, why = key_terms(wanted), Why.MATCHES
    return WordList(context.world.tracks(tag), TAG_MATCH, covered, Reason(why, genre=name))
