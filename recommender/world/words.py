"""Songs for a request's words, genres, years and moods, from the public playlists whose titles say the same."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, cumcount
from recommender.names.keys import lowered, words
from recommender.picks import Reason, Why
from recommender.request import Request
from recommender.request.parser import Terms
from recommender.world.candidates import Candidate, Votes, linear_score, to_weights
from recommender.world.conditions import LIKELY
from recommender.world.context import Context
from recommender.world.enforcing import shares_in_mood
from recommender.world.knowledge import Kind, Lookup, Track
from recommender.world.plans import Plan
from recommender.world.popularity import Pool, log_odds, stated_popularity
from recommender.world.titles import (
    Match,
    key_terms,
    key_words,
    matching_playlists,
    narrowing_words,
    playlist_searches,
    weight_of,
)

FIRST_PLAYLISTS = 20  # what the service answers at once
LATER_PLAYLISTS = 10  # these are fetched while the similar songs are
FEW_PLAYLISTS = 5
SAME_TITLE = 6  # playlists that are read before those with other titles, for a mood
LONGEST_TAG = 3  # words
NEIGHBOURS = 50  # leading songs whose similar songs are asked for
RESCORED = 400
PARTIAL_MATCH = 0.25  # of the fifth-best title's match, below which a playlist is left out
TAG_MATCH = 5  # how many well-matched playlists a tag's own songs are worth
TASTE_LIFT = 4  # how much more a playlist counts when it is all by the member's artists
ENOUGH = 25  # songs on lists that have all of the request's words, from which the other lists are left out

WEIGHTS = {"playlists": 0.18, "similar": 0.63, "popularity": 0.36}
WITHOUT_SIMILAR = {"playlists": 0.7, "similar": 0, "popularity": 0.4}


class _List(NamedTuple):
    """Songs that match the words: a playlist's or a tag's."""

    tracks: Sequence[Track]
    match: float
    covered: frozenset[str]
    reason: Reason


def from_words(context: Context, share: float) -> Plan[list[Candidate]]:
    """`share` is the words' part of the request's calls."""
    world, request = context.world, context.request
    yield playlist_searches(request)

    matches = _worth_reading(matching_playlists(context, request), request.wanted)
    if request.wanted.moods:
        matches = _varied(matches)
    first, last = int(FIRST_PLAYLISTS * share), int((FIRST_PLAYLISTS + LATER_PLAYLISTS) * share)
    tags = [Lookup.of_text(Kind.GENRE_SONGS, tag) for tag in _tags(request, matches)]
    yield [*(match.playlist.lookup() for match in matches[:first]), *tags]
    lists = _lists(context, matches[:first], tags)

    if context.conditions.need_sound:  # it takes the same slow service as similar songs, and there is no time for both
        time_to_sample = not (tags or request.songs or request.artists or context.conditions.need_facts)
        if time_to_sample:
            lists = yield from _in_mood(context, lists)
        return _Evidence(context, lists).best(WITHOUT_SIMILAR)

    neighbours = _Evidence(context, lists).leading(int(NEIGHBOURS * share))
    similar = [track.lookup(Kind.SIMILAR_SONGS) for track in neighbours]
    yield [*similar, *(match.playlist.lookup() for match in matches[first:last])]
    evidence = _Evidence(context, _lists(context, matches[:last], tags))
    for place, (track, lookup) in enumerate(zip(neighbours, similar, strict=True)):
        evidence.add_similar(track, world.tracks(lookup), 20 / (20 + place))

    weights = WEIGHTS if any(map(world.tracks, similar)) else WITHOUT_SIMILAR
    yield evidence.pool.lookups(evidence.supported(weights))
    return evidence.best(weights)


def _worth_reading(matches: list[Match], wanted: Terms) -> list[Match]:
    """Those with all of the request's words come first. Titles far worse than the best few are left out."""
    least = PARTIAL_MATCH * matches[FEW_PLAYLISTS - 1].closeness if len(matches) >= FEW_PLAYLISTS else 0
    needed = key_words(wanted)
    return sorted((one for one in matches if one.closeness >= least), key=lambda one: not needed <= one.covered)


def _varied(matches: list[Match]) -> list[Match]:
    """Playlists with one title hold much the same songs, which may all lack the wanted sound."""
    titles = np.unique([" ".join(words(lowered(one.playlist.title))) for one in matches], return_inverse=True)[1]
    return [matches[place] for place in np.argsort(cumcount(titles) >= SAME_TITLE, kind="stable").tolist()]


def _tags(request: Request, matches: list[Match]) -> list[str]:
    """Where few titles say it all, one tag to try: the whole of "delta blues", or a genre that no title has."""
    wanted = request.wanted
    if sum(match.covered == key_terms(wanted) for match in matches) >= FEW_PLAYLISTS:
        return []
    genre = Terms(genres=wanted.genres[:1])
    listed = any(key_terms(genre) <= match.covered for match in matches)
    narrowed = bool(key_words(wanted) or (wanted.moods and wanted.genres))
    needs_genre = genre and not listed and not narrowing_words(request)
    if narrowed and not needs_genre and not wanted.years and len(request.text.split()) <= LONGEST_TAG:
        return [request.text]
    return [*genre.genres]


def _playlist(context: Context, match: Match) -> _List:
    reason = Reason(Why.PLAYLISTS, playlist=match.playlist.title)
    return _List(context.world.tracks(match.playlist.lookup()), match.closeness, match.covered, reason)


def _tagged(context: Context, tag: Lookup) -> _List:
    wanted = context.request.wanted
    if tag.title in wanted.genres:
        covered, why = key_terms(Terms(genres=(tag.title,))), Why.GENRE
    else:
        covered, why = key_terms(wanted), Why.MATCHES
    return _List(context.world.tracks(tag), TAG_MATCH, covered, Reason(why, genre=tag.title))


def _lists(context: Context, matches: list[Match], tags: list[Lookup]) -> list[_List]:
    """A song's facts can make up for a genre, year or mood that a title lacks, but nothing can for a word."""
    read = [_playlist(context, match) for match in matches] + [_tagged(context, tag) for tag in tags]
    narrowing, needed = narrowing_words(context.request), key_words(context.request.wanted)
    lists = [one for one in read if one.tracks and narrowing <= one.covered]
    whole = [one for one in lists if needed <= one.covered]
    return whole if sum(len(one.tracks) for one in whole) >= ENOUGH else lists


def _in_mood(context: Context, lists: list[_List]) -> Plan[list[_List]]:
    """The lists, weighted by a sample of their songs' sound. Where it is rare, those without it are left out."""
    shares = yield from shares_in_mood(context, [one.tracks for one in lists])
    least = LIKELY * max(shares) if sum(shares) < LIKELY * len(shares) else 0
    return [one._replace(match=one.match * share) for one, share in zip(lists, shares, strict=True) if share >= least]


def _votes(lists: list[_List], credits: list[dict[str, None]], own_artists: set[str]) -> list[float]:
    """A list counts by how far the others agree with it, and by how much of it is the members' own artists.

    Lists that cover the same terms share one say, so that twenty called "Rock" do not drown one called "90s Rock".
    """
    consensus, totals, votes = Votes(), dict.fromkeys((one.covered for one in lists), 0.0), []
    for one, artists in zip(lists, credits, strict=True):
        consensus.add(artists, one.match / len(artists) ** 0.5)
    for one, artists in zip(lists, credits, strict=True):
        agreement = consensus.of(artists).sum() / len(artists) ** 0.5 - one.match + 0.1
        votes.append(one.match * agreement * (1 + TASTE_LIFT * len(own_artists.intersection(artists)) / len(artists)))
        totals[one.covered] += votes[-1]
    return [vote / totals[one.covered] * weight_of(one.covered) ** 2 for one, vote in zip(lists, votes, strict=True)]


class _Evidence:
    """The lists' votes for songs and artists, and the votes of the leading songs for their similar songs."""

    def __init__(self, context: Context, lists: list[_List]) -> None:
        self.pool, self._context, self._own = Pool(), context, context.own_artists
        self._songs, self._artists, self._similar = Votes(), Votes(), Votes()
        self._counts: Counter[str] = Counter()
        self._similar_counts: Counter[str] = Counter()
        self._reasons: dict[str, Reason] = {}
        self._leaders_reasons: dict[str, Reason] = {}

        credits = [dict.fromkeys(track.artist_key for track in one.tracks) for one in lists]
        for one, artists, vote in zip(lists, credits, _votes(lists, credits, self._own), strict=True):
            keys = dict.fromkeys((track.key for track in one.tracks), one.reason)
            self.pool.add(one.tracks)
            self._songs.add(keys, vote / len(keys) ** 0.5)
            self._artists.add(artists, vote / len(artists) ** 0.5)
            self._counts.update(keys.keys() if one.reason.kind is Why.PLAYLISTS else ())
            for key in keys:
                self._reasons.setdefault(key, one.reason)
        self._song_scale, self._artist_scale = (
            np.mean(sorted(votes.values())[-20:] or [1]) for votes in (self._songs, self._artists)
        )

    def leading(self, n: int) -> list[Track]:
        """The n best songs by the lists and the members' artists, with two by each artist before any third."""
        tracks = list(self.pool.tracks.values())
        artists = self._artists.of(track.artist_key for track in tracks) / self._artist_scale
        scores = self._songs.of(self.pool.tracks) * (artists + 0.3) * stated_popularity(tracks)
        scores *= [1 + (track.artist_key in self._own) for track in tracks]
        order = np.argsort(-scores, kind="stable")
        artist = np.unique([track.artist_key for track in tracks], return_inverse=True)[1]
        order = order[np.argsort(cumcount(artist[order]) >= 2, kind="stable")]
        return [tracks[place] for place in order[:n].tolist()]

    def add_similar(self, leader: Track, tracks: tuple[Track, ...], vote: float) -> None:
        self.pool.add(tracks)
        keys = [track.key for track in tracks]
        self._similar.add_ranked(keys, vote, 20)
        self._similar_counts.update(keys)
        for key in keys:
            self._leaders_reasons.setdefault(key, self._reasons[leader.key])

    def supported(self, weights: dict[str, float]) -> list[Track]:
        """About the best of the songs that are on a list, or are similar to more than one leading song."""
        tracks = [
            track for key, track in self.pool.tracks.items() if key in self._songs or self._similar_counts[key] > 1
        ]
        rough = linear_score(self._features(tracks, stated_popularity(tracks)), weights)
        return [
            tracks[place] for place in np.argsort(-rough)[: min(RESCORED + self._context.size, len(tracks))].tolist()
        ]

    def best(self, weights: dict[str, float]) -> list[Candidate]:
        context, tracks = self._context, self.supported(weights)
        scores = to_weights(linear_score(self._features(tracks, self.pool.popularity(tracks, context.world)), weights))
        return [self._candidate(tracks[at], scores[at]) for at in context.shortlist(tracks, scores, context.size)]

    def _features(self, tracks: list[Track], popularity: Floats) -> dict[str, Floats]:
        keys = [track.key for track in tracks]
        return {
            "playlists": np.log(self._songs.of(keys) / self._song_scale + 0.1),
            "similar": self._similar.log(keys, 0.5),
            "popularity": log_odds(popularity),
        }

    def _candidate(self, track: Track, weight: float) -> Candidate:
        if reason := self._reasons.get(track.key):
            reason = reason._replace(count=self._counts[track.key])
        else:
            reason = self._leaders_reasons[track.key]._replace(kind=Why.INDIRECT, count=self._similar_counts[track.key])
        return Candidate(track.key, track.artist_key, float(weight), reason, track)
