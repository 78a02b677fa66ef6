"""The plan for a whole question: which of the world's sources to ask, and how far."""

from dataclasses import replace
from typing import NamedTuple

from recommender.options import Method
from recommender.picks import Why
from recommender.query import Task
from recommender.world.candidates import Candidate, fuse, place_weight
from recommender.world.context import Context
from recommender.world.discovery import BEFORE_ANY_PLAY, FOR_CONDITIONS, FOR_NOW, THOROUGH, discoveries
from recommender.world.enforcing import enforce_on_tracks
from recommender.world.knowledge import Artist, Track
from recommender.world.personal import personalise, taste_lookups
from recommender.world.plans import Plan, together
from recommender.world.question import Answer, Mode
from recommender.world.radio import best_known, radio
from recommender.world.seed_evidence import Seed
from recommender.world.seeds import settle_names
from recommender.world.taste import Taste
from recommender.world.titles import unmatched_words
from recommender.world.words import from_words

FOR_CHECKING = 70  # songs near a member's taste whose facts are compared with a request's conditions


class Found(NamedTuple):
    context: Context
    """With the request's names settled."""
    unknown: tuple[str, ...]
    rankings: list[list[Candidate]]
    """For each of the context's tastes, the world's songs that meet the request's conditions."""


def search_world(context: Context) -> Plan[Found]:
    request, unknown = yield from settle_names(context)
    if request != context.request:
        context = Context(context.corpus, replace(context.question, request=request), context.world)
    fitting = (yield from _on_topic(context)) if request.has_topic else []
    unknown = (*unknown, *unmatched_words(context))
    own = yield from together([_for_taste(context, taste) for taste in context.tastes])
    rankings = [
        fuse([personalise(context, taste, fitting), found]) for taste, found in zip(context.tastes, own, strict=True)
    ]
    if not context.conditions:
        return Found(context, unknown, rankings)

    # The members share one allowance of look-ups, so the conditions are checked on their rankings together.
    pooled = fuse(rankings)
    before = {candidate.key: candidate.weight for candidate in pooled}
    loose = {Why.INDIRECT, Why.MATCHES} if request.wanted.years else {Why.INDIRECT}  # a style's tag spans all years
    found = {candidate.key for candidate in fitting if candidate.reason.kind not in loose}
    kept = yield from enforce_on_tracks(context, pooled, before.keys() - found)
    factors = {candidate.key: candidate.weight / before[candidate.key] for candidate in kept}
    rankings = [[one.scaled(factors[one.key]) for one in ranking if one.key in factors] for ranking in rankings]
    return Found(context, unknown, rankings)


def found_before(context: Context, earlier: Answer) -> Found:
    """The world's songs behind an earlier answer, without those that may no longer be picked."""
    allows = context.eligibility.allows_track
    rankings = [[one for one in ranking if one.track and allows(one.track)] for ranking in earlier.rankings]
    return Found(context, earlier.unknown, rankings)


def _on_topic(context: Context) -> Plan[list[Candidate]]:
    """Beside seeds, genres, years and moods only act as conditions. Other words are always searched for."""
    request = context.request
    seeds = [Seed(Artist.named(artist), Track.named(artist, title)) for artist, title in request.songs]
    seeds += [Seed(Artist.named(artist)) for artist in request.artists]
    search = bool(request.wanted.words or (request.wanted and not seeds))
    share = 1 / max(len(seeds) + search, 1)
    plans = [best_known(context, seed.artist) if request.own_songs else radio(context, seed, share) for seed in seeds]
    plans += [from_words(context, share)] if search else []
    yield taste_lookups(context)
    rankings = yield from together(plans)
    if len(rankings) > 1:  # each seed gets an equal say
        rankings = [[one._replace(weight=place_weight(at)) for at, one in enumerate(ranking)] for ranking in rankings]
    return fuse(rankings)


def _for_taste(context: Context, taste: Taste) -> Plan[list[Candidate]]:
    """Unheard songs near a member's taste, as far as the question has a use for them."""
    question, request = context.question, context.request
    artists, songs = list(taste.artists.values()), taste.songs
    if request.has_only_conditions or (request.clean and not request.has_topic and question.mode is not Mode.DISCOVER):
        found = yield from discoveries(context, taste, FOR_CONDITIONS.shared_by(len(context.tastes)), artists, songs)
        return found[:FOR_CHECKING]
    if request.has_topic:
        return []
    if question.mode is Mode.GROUP and not question.fresh:
        if taste.query.member not in context.newcomers:
            return []
        return (
            yield from discoveries(context, taste, BEFORE_ANY_PLAY.shared_by(len(context.newcomers)), artists, songs)
        )
    if question.options.method is not Method.RANKER:
        return []
    if question.mode is not Mode.NEXT:
        return (yield from discoveries(context, taste, THOROUGH.shared_by(len(context.tastes)), artists, songs))
    if not taste.keeps.any():
        return (yield from discoveries(context, taste, BEFORE_ANY_PLAY, artists, songs))
    latest = taste.own_songs(context.query(taste.query.member, Task.NEXT_TRACK).seeds[::-1])
    theirs = [taste.artists[key] for key in dict.fromkeys(song.artist_key for song in latest) if key in taste.artists]
    return (yield from discoveries(context, taste, FOR_NOW, theirs or artists, latest or songs))
