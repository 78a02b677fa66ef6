"""Songs for a request's words, genres, years and moods, from the public playlists whose titles say the same."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, cumcount
from recommender.names.keys import words
from recommender.names.kinds import is_holiday
from recommender.picks import Reason, Why
from recommender.request import Request
from recommender.request.parser import Terms, read_terms
from recommender.request.vocabulary import MOODS
from recommender.world.candidates import Candidate, Votes, linear_score, to_weights
from recommender.world.context import Context
from recommender.world.knowledge import Kind, Lookup, Playlist, Track
from recommender.world.plans import Plan
from recommender.world.popularity import Pool, log_odds, stated_popularity

FIRST_PLAYLISTS = 20  # what the service answers at once
LATER_PLAYLISTS = 10  # these are fetched while the similar songs are
FEW_PLAYLISTS = 5
MOST_SEARCHES = 3
NEIGHBOURS = 50  # leading songs whose similar songs are asked for
RESCORED = 400
PARTIAL_MATCH = 0.25  # of the fifth-best title's match, below which a playlist is left out
GOOD_MATCH = 0.3
GENRE_MATCH = 5  # how many well-matched playlists a genre's own songs are worth
TASTE_LIFT = 4  # how much more a playlist counts when it is all by the member's artists
# Words of titles, in the singular, that say little about the music.
_VAGUE = words("mix hit best top tune jam favorite favourite fav essential anthem all good great stuff vol")
TERM_WEIGHTS = dict.fromkeys(_VAGUE, 0.2) | dict.fromkeys(MOODS, 0.5)  # moods are checked by sound as well

WEIGHTS = {"playlists": 0.25, "similar": 0.6, "popularity": 0.33}


class _List(NamedTuple):
    """Songs that match the words: a playlist's or a genre's."""

    tracks: Sequence[Track]
    match: float
    reason: Reason


def from_words(context: Context, share: float) -> Plan[list[Candidate]]:
    """`share` is the words' part of the request's calls."""
    world, request = context.world, context.request
    searches = playlist_searches(request)
    yield searches

    matches = _matching_playlists(context, searches)
    first, last = int(FIRST_PLAYLISTS * share), int((FIRST_PLAYLISTS + LATER_PLAYLISTS) * share)
    genres = request.wanted.genres[:1] if sum(match >= GOOD_MATCH for _, match in matches) < FEW_PLAYLISTS else ()
    tagged = [Lookup.of_text(Kind.GENRE_SONGS, genre) for genre in genres]
    yield [*(playlist.lookup() for playlist, _ in matches[:first]), *tagged]

    def playlists(chosen: list[tuple[Playlist, float]]) -> list[_List]:
        return [
            _List(world.tracks(playlist.lookup()), match, Reason(Why.PLAYLISTS, playlist=playlist.title))
            for playlist, match in chosen
        ]

    lists = playlists(matches[:first])
    lists += [_List(world.tracks(lookup), GENRE_MATCH, Reason(Why.GENRE, genre=lookup.title)) for lookup in tagged]

    # Audio features need the same slow service as similar songs, and there is no time for both.
    neighbours = _Evidence(context, lists).leading(0 if context.conditions.need_sound else int(NEIGHBOURS * share))
    similar = [track.lookup(Kind.SIMILAR_SONGS) for track in neighbours]
    yield [*similar, *(playlist.lookup() for playlist, _ in matches[first:last])]
    evidence = _Evidence(context, lists + playlists(matches[first:last]))
    for place, (track, lookup) in enumerate(zip(neighbours, similar, strict=True)):
        evidence.add_similar(track, world.tracks(lookup), 20 / (20 + place))

    tracks = evidence.supported(RESCORED + context.size)
    popularity = yield from evidence.pool.popularity(tracks, world)
    weights = to_weights(linear_score(evidence.features(tracks, popularity), WEIGHTS))
    return [evidence.candidate(tracks[at], weights[at]) for at in context.shortlist(tracks, weights, context.size)]


def playlist_searches(request: Request) -> list[Lookup]:
    """The request as typed; in its usual words; by decade and without its moods; with singular and plural swapped."""
    wanted = request.wanted
    nudge = ["calm"] if request.energy < 0 else ["upbeat"] if request.energy else []
    rest = [*(period.search_term() for period in wanted.years), *wanted.words, *wanted.genres]
    inflected = [word[:-1] if word.endswith("s") else f"{word}s" for word in wanted.words if word.isalpha()]
    texts = request.text, " ".join(dict.fromkeys([*nudge, *wanted.moods, *rest])), " ".join(rest), " ".join(inflected)
    return [Lookup.of_text(Kind.PLAYLIST_SEARCH, text) for text in dict.fromkeys(texts) if text][:MOST_SEARCHES]


def unmatched_words(context: Context) -> list[str]:
    """The request's words that no playlist's title has, when playlists were found for the rest."""
    searches = playlist_searches(context.request) if context.request.wanted.words else []
    titles = " ".join(playlist.title for search in searches for playlist in context.world.playlists(search))
    found = {word.removesuffix("s") for word in read_terms(titles).words} | {*_VAGUE}
    return [word for word in context.request.wanted.words if titles and word.removesuffix("s") not in found]


def title_match(wanted: Terms, title: Terms) -> float:
    """From 0 to 1: the terms that a title shares with the request, over the terms of either."""
    ours, theirs = (
        {*terms.genres, *terms.moods, *(period.search_term() for period in terms.years)}
        | {str(period.first) for period in terms.years if period.first == period.last}
        | {word.removesuffix("s") for word in terms.words}
        for terms in (wanted, title)
    )
    shared, either = (sum(TERM_WEIGHTS.get(term, 1) for term in terms) for terms in (ours & theirs, ours | theirs))
    return shared / (either or 1)


def _matching_playlists(context: Context, searches: list[Lookup]) -> list[tuple[Playlist, float]]:
    """The playlists found, best first, each with how well its title and its place in the results fit."""
    wanted, unwanted = context.request.wanted, context.request.unwanted
    turns = zip_longest(*map(context.world.playlists, searches))
    matches = []
    for place, playlist in enumerate(dict.fromkeys(playlist for turn in turns for playlist in turn if playlist)):
        title = read_terms(playlist.title)
        if not title_match(unwanted, title) and (context.eligibility.wants_holiday or not is_holiday(playlist.title)):
            matches.append((playlist, (title_match(wanted, title) ** 2 + 0.02) * 40 / (40 + place)))
    matches.sort(key=lambda match: -match[1])
    # Where a few titles say all of "dinner party", those that say only "party" are left out.
    least = PARTIAL_MATCH * matches[FEW_PLAYLISTS - 1][1] if len(matches) >= FEW_PLAYLISTS else 0
    return [match for match in matches if match[1] >= least]


class _Evidence:
    """The lists' votes for songs and artists, and the votes of the leading songs for their similar songs."""

    def __init__(self, context: Context, lists: list[_List]) -> None:
        self.pool, self._own = Pool(), context.own_artists
        self._songs, self._artists, self._similar = Votes(), Votes(), Votes()
        self._counts: Counter[str] = Counter()
        self._similar_counts: Counter[str] = Counter()
        self._reasons: dict[str, Reason] = {}
        self._similar_to: dict[str, Track] = {}

        lists = [one for one in lists if one.tracks]
        credits = [dict.fromkeys(track.artist_key for track in one.tracks) for one in lists]
        consensus = Votes()
        for one, artists in zip(lists, credits, strict=True):
            consensus.add(artists, one.match / len(artists) ** 0.5)
        for one, artists in zip(lists, credits, strict=True):
            # A list counts by how far the others agree with it, and by how much of it is the members' own artists.
            agreement = consensus.of(artists).sum() / len(artists) ** 0.5 - one.match + 0.1
            vote = one.match * agreement * (1 + TASTE_LIFT * len(self._own.intersection(artists)) / len(artists))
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
            self._similar_to.setdefault(key, leader)

    def supported(self, n: int) -> list[Track]:
        """About the best n of the songs that are on a list, or are similar to more than one leading song."""
        tracks = [
            track for key, track in self.pool.tracks.items() if key in self._songs or self._similar_counts[key] > 1
        ]
        rough = linear_score(self.features(tracks, stated_popularity(tracks)), WEIGHTS)
        return [tracks[place] for place in np.argsort(-rough)[: min(n, len(tracks))].tolist()]

    def features(self, tracks: list[Track], popularity: Floats) -> dict[str, Floats]:
        keys = [track.key for track in tracks]
        return {
            "playlists": np.log(self._songs.of(keys) / self._song_scale + 0.1),
            "similar": self._similar.log(keys, 0.5),
            "popularity": log_odds(popularity),
        }

    def candidate(self, track: Track, weight: float) -> Candidate:
        if reason := self._reasons.get(track.key):
            reason = reason._replace(count=self._counts[track.key])
        about = None if reason else self._similar_to[track.key]
        return Candidate(track.key, track.artist_key, float(weight), reason or Reason(Why.SIMILAR), track, about=about)
