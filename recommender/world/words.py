"""Songs for a request's words, genres, years and moods, from the public playlists whose titles say the same."""

from collections import Counter, defaultdict
from collections.abc import Set
from dataclasses import replace

import numpy as np

from recommender.arrays import Floats, cumcount
from recommender.names.keys import words
from recommender.picks import Reason, Why
from recommender.request.vocabulary import ACTIVITIES, ASKING, MOODS
from recommender.world.candidates import Candidate, Votes, to_weights
from recommender.world.context import Context
from recommender.world.enforcing import MOST_FACTS, ruled_out
from recommender.world.genres import narrow_genre
from recommender.world.knowledge import Kind, Track
from recommender.world.plans import Plan
from recommender.world.popularity import Pool, log_odds, stated_popularity
from recommender.world.tags import bare_tag, place_of
from recommender.world.titles import key_terms, playlist_searches, style_words, weight_of
from recommender.world.word_lists import WordList, playlists_to_read, sampled_for_mood, tags_to_read, word_lists

FIRST_PLAYLISTS = 20  # what the service answers at once
LATER_PLAYLISTS = 10  # these are fetched while the similar songs are
NEIGHBOURS = 50  # leading songs whose similar songs are asked for
RESCORED = 400
TASTE_LIFT = 4  # how much more a playlist counts when it is all by the member's artists

WEIGHTS = {
    "playlists": 0.15,
    "artists": 0.1,
    "terms": 2,
    "in_mood": 0,
    "similar": 0.5,
    "similar_artist": 0.35,
    "popularity": 0.33,
}
WITHOUT_SIMILAR = WEIGHTS | {"playlists": 0.35, "artists": 0.35, "terms": 7, "popularity": 0.55}
# Few well-known songs are instrumental, so a playlist's sound says more than its title.
INSTRUMENTAL = WITHOUT_SIMILAR | {"terms": 1, "in_mood": 3}


def from_words(context: Context, share: float) -> Plan[list[Candidate]]:
    """`share` is the words' part of the request's calls."""
    world, request, conditions = context.world, context.request, context.conditions
    yield playlist_searches(request)

    matches = playlists_to_read(context)
    first, last = int(FIRST_PLAYLISTS * share), int((FIRST_PLAYLISTS + LATER_PLAYLISTS) * share)
    tags = tags_to_read(request, matches)
    yield [*(match.playlist.lookup() for match in matches[:first]), *tags]
    lists = word_lists(context, matches[:first], tags)
    if not lists and (wider := _without_words(context)):
        return (yield from from_words(wider, share))
    if not lists and style_words(request.wanted) and (bare := bare_tag(request)):
        yield (tags := [bare])
        lists = word_lists(context, [], tags)
    time_to_spare = not (tags or request.songs or request.artists)

    if conditions.need_sound:  # it takes the same slow service as similar songs, and there is no time for both
        if time_to_spare and not conditions.need_facts:
            lists = yield from sampled_for_mood(context, lists)
            if "instrumental" in request.wanted.moods:
                return _Evidence(context, lists).best(INSTRUMENTAL)
        return _Evidence(context, lists).best(WITHOUT_SIMILAR)

    leading, unfit = _Evidence(context, lists).leading(MOST_FACTS), set[str]()
    if time_to_spare and conditions.need_facts:  # songs of the right genre and years lead to more of the same
        unfit = yield from ruled_out(context, leading)
    neighbours = [track for track in leading if track.key not in unfit][: int(NEIGHBOURS * share)]
    similar = [track.lookup(Kind.SIMILAR_SONGS) for track in neighbours]
    yield [*similar, *(match.playlist.lookup() for match in matches[first:last])]
    evidence = _Evidence(context, word_lists(context, matches[:last], tags), unfit)
    for place, (track, lookup) in enumerate(zip(neighbours, similar, strict=True)):
        evidence.add_similar(track, world.tracks(lookup), 20 / (20 + place))

    weights = WEIGHTS if any(map(world.tracks, similar)) else WITHOUT_SIMILAR
    yield evidence.pool.lookups(evidence.supported(weights))
    return evidence.best(weights)


def _without_words(context: Context) -> Context | None:
    """The rest, where nothing has the words: "seattle grunge" is still grunge, and "sad songs for my commute" sad."""
    wanted, typed = context.request.wanted, words(context.request.text)
    asks_for_mood = wanted.moods and not wanted.genres and not ASKING.isdisjoint(typed)
    if not (wanted.words and (narrow_genre(wanted.genres) or asks_for_mood)) or place_of(wanted):
        return None
    request = replace(context.request, text=" ".join(wanted.genres or wanted.moods), wanted=wanted._replace(words=()))
    return Context(context.corpus, replace(context.question, request=request), context.world)


def _votes(lists: list[WordList], credits: list[dict[str, None]], own_artists: set[str]) -> list[float]:
    """A list counts by how far the others agree with it, and by how much of it is the members' own artists.

    Lists that cover the same terms share one say, so that twenty called "Rock" do not drown one called "90s Rock".
    That say is as large as their best title's match.
    """
    consensus, totals, votes = Votes(), dict.fromkeys((one.covered for one in lists), 0.0), []
    says = {covered: min(max(one.match for one in lists if one.covered == covered), 1) for covered in totals}
    for one, artists in zip(lists, credits, strict=True):
        consensus.add(artists, one.match / len(artists) ** 0.5)
    for one, artists in zip(lists, credits, strict=True):
        agreement = consensus.of(artists).sum() / len(artists) ** 0.5 - one.match + 0.1
        votes.append(one.match * agreement * (1 + TASTE_LIFT * len(own_artists.intersection(artists)) / len(artists)))
        totals[one.covered] += votes[-1]
    return [vote / totals[one.covered] * says[one.covered] for one, vote in zip(lists, votes, strict=True)]


class _Evidence:
    """The lists' votes for songs and artists, and the votes of the leading songs for their similar songs."""

    def __init__(self, context: Context, lists: list[WordList], unfit: Set[str] = frozenset()) -> None:
        """`unfit` are the keys of songs that are known to break a condition."""
        self.pool, self._context, self._own, self._unfit = Pool(), context, context.own_artists, unfit
        self._songs, self._artists, self._similar, self._similar_artists = Votes(), Votes(), Votes(), Votes()
        self._counts: Counter[str] = Counter()
        self._in_mood: dict[str, float] = {}
        self._similar_counts: Counter[str] = Counter()
        self._reasons: dict[str, Reason] = {}
        self._leaders_reasons: dict[str, Reason] = {}
        self._listed_under = defaultdict[str, set[str]](set)  # songs for a mood or an activity, else artists

        credits = [dict.fromkeys(track.artist_key for track in one.tracks) for one in lists]
        for one, artists, vote in zip(lists, credits, _votes(lists, credits, self._own), strict=True):
            keys = dict.fromkeys((track.key for track in one.tracks), one.reason)
            self.pool.add(one.tracks)
            self._songs.add(keys, vote / len(keys) ** 0.5)
            self._artists.add(artists, vote / len(artists) ** 0.5)
            self._counts.update(keys.keys() if one.reason.kind is Why.PLAYLISTS else ())
            for key in keys:
                self._reasons.setdefault(key, one.reason)
                self._in_mood[key] = max(self._in_mood.get(key, 0), one.in_mood)
            for term in one.covered:
                self._listed_under[term].update(keys if term in MOODS or term in ACTIVITIES else artists)
        self._song_scale, self._artist_scale = (
            np.mean(sorted(votes.values())[-20:] or [1]) for votes in (self._songs, self._artists)
        )

    def leading(self, n: int) -> list[Track]:
        """The n best songs by the lists and the members' artists, with two by each artist before any third."""
        tracks = list(self.pool.tracks.values())
        artists = self._artists.of(track.artist_key for track in tracks) / self._artist_scale
        scores = self._songs.of(self.pool.tracks) * (artists + 0.3) * stated_popularity(tracks)
        scores *= np.exp(WEIGHTS["terms"] * self._terms(tracks)) * [1 + (one.artist_key in self._own) for one in tracks]
        order = np.argsort(-scores, kind="stable")
        artist = np.unique([track.artist_key for track in tracks], return_inverse=True)[1]
        order = order[np.argsort(cumcount(artist[order]) >= 2, kind="stable")]
        return [tracks[place] for place in order[:n].tolist()]

    def add_similar(self, leader: Track, tracks: tuple[Track, ...], vote: float) -> None:
        if leader.key not in self._reasons:  # its list gave way to better ones that were read later
            return
        self.pool.add(tracks)
        keys = [track.key for track in tracks]
        self._similar.add_ranked(keys, vote, 20)
        self._similar_artists.add({track.artist_key for track in tracks} - {leader.artist_key}, vote)
        self._similar_counts.update(keys)
        for key in keys:
            self._leaders_reasons.setdefault(key, self._reasons[leader.key])

    def supported(self, weights: dict[str, float]) -> list[Track]:
        """About the best of the songs that are on a list, or are similar to more than one leading song.

        Similar songs need not share a style such as "female vocals" or "french", so for one only the lists count.
        """
        alike = Counter() if style_words(self._context.request.wanted) else self._similar_counts
        tracks = [
            track
            for key, track in self.pool.tracks.items()
            if (key in self._songs or alike[key] > 1) and key not in self._unfit
        ]
        rough = self._context.scores(self._features(tracks, stated_popularity(tracks)), weights)
        return [
            tracks[place] for place in np.argsort(-rough)[: min(RESCORED + self._context.size, len(tracks))].tolist()
        ]

    def best(self, weights: dict[str, float]) -> list[Candidate]:
        context, tracks = self._context, self.supported(weights)
        features = self._features(tracks, self.pool.popularity(tracks, context.world))
        scores = to_weights(context.scores(features, weights))
        return [self._candidate(tracks[at], scores[at]) for at in context.shortlist(tracks, scores, context.size)]

    def _features(self, tracks: list[Track], popularity: Floats) -> dict[str, Floats]:
        keys = [track.key for track in tracks]
        return {
            "playlists": np.log(self._songs.of(keys) / self._song_scale + 0.1),
            "artists": np.log(self._artists.of(track.artist_key for track in tracks) / self._artist_scale + 0.1),
            "terms": self._terms(tracks),
            "in_mood": np.log([self._in_mood.get(key, 1) for key in keys]),
            "similar": self._similar.log(keys, 0.5),
            "similar_artist": self._similar_artists.log((track.artist_key for track in tracks), 1),
            "popularity": log_odds(popularity),
        }

    def _terms(self, tracks: list[Track]) -> Floats:
        """The share of the request's terms under which each song is listed. One term alone tells no song apart."""
        terms = key_terms(self._context.request.wanted)
        shares = np.zeros(len(tracks))
        for term in terms if len(terms) > 1 else ():
            keys = self._listed_under[term]
            listed = np.array([track.key in keys or track.artist_key in keys for track in tracks], bool)
            shares += listed * weight_of([term]) / weight_of(terms)
        return shares

    def _candidate(self, track: Track, weight: float) -> Candidate:
        if reason := self._reasons.get(track.key):
            reason = reason._replace(count=self._counts[track.key])
        else:
            reason = self._leaders_reasons[track.key]._replace(kind=Why.INDIRECT, count=self._similar_counts[track.key])
        return Candidate(track.key, track.artist_key, float(weight), reason, track)
