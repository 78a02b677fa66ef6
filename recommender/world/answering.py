"""Chooses the list for a question from the world's candidates and the server's, and says why a short one is short."""

from dataclasses import replace

from recommender.adventure import new_artists_among
from recommender.picks import Pick, Why
from recommender.query import Task
from recommender.world import selection, server
from recommender.world.blending import blend, blend_on_topic, discounted
from recommender.world.candidates import Candidate, fuse
from recommender.world.context import Context
from recommender.world.enforcing import enforce_on_rows
from recommender.world.mixing import ServerMix, group_picks
from recommender.world.personal import lower_rested_artists
from recommender.world.picker import Picker
from recommender.world.question import Answer, Mode, Shortfall
from recommender.world.sources import Found

LAST = 0.001  # a weight that puts songs after all the others


def make_answer(found: Found, recommend: server.Recommend, server_mix: ServerMix) -> Answer:
    context, question, picker = found.context, found.context.question, Picker(found.context)
    picks: list[Pick] = []
    if question.n > 0 and question.mode is Mode.GROUP:
        picks = group_picks(found, picker, recommend, server_mix)
    elif question.n > 0:
        picks = list(map(picker.pick, _for_member(found, recommend)[: question.n]))
    return Answer(picks, picker.tracks, context.request, found.unknown, _shortfall(context, len(picks)), found.rankings)


def _for_member(found: Found, recommend: server.Recommend) -> list[Candidate]:
    context, (taste,), (world,) = found.context, found.context.tastes, found.rankings
    question, request = context.question, context.request
    if request.has_topic:
        (ranking,) = blend_on_topic(context, found.rankings, recommend)
    elif not taste:  # with nothing to go by, the server's best-known songs are the only answer
        query = replace(taste.query, task=Task.DISCOVERY if question.only_new else Task.NEXT_TRACK)
        return enforce_on_rows(context, server.from_picks(context, recommend(query, 2 * question.n)))
    elif question.mode is Mode.NEXT:
        return _for_now(context, world, recommend)
    else:
        query = replace(taste.query, adventurous=True)
        local = server.tied_picks(context, query, recommend(query, context.size), taste.kept)
        ranking = lower_rested_artists(context, blend(context, taste, world, discounted(local)))

    if question.mode is Mode.NEXT or (request.has_topic and question.adventure is None):
        return selection.spread_out(selection.varied(context, ranking, lambda _: selection.TOPIC_REPEAT)[: question.n])

    def by_new_artist(candidate: Candidate) -> bool:
        return candidate.artist_key not in taste.known_artists

    def repeat(candidate: Candidate) -> float:
        return selection.NEW_ARTIST_REPEAT if by_new_artist(candidate) else selection.REPEAT

    share = new_artists_among(question.n, context.adventure) / question.n
    return selection.with_share(selection.varied(context, ranking, repeat), by_new_artist, share)


def _for_now(context: Context, world: list[Candidate], recommend: server.Recommend) -> list[Candidate]:
    """The server's next songs and then the member's saved ones, with a share of new songs from both sources."""
    (taste,) = context.tastes
    query = context.query(taste.query.member, Task.NEXT_TRACK)
    picks = recommend(query, context.size if context.request else 2 * context.question.n + 10)
    local = server.tied_picks(context, query, picks, taste.kept)
    saved = [candidate.scaled(LAST) for candidate in server.saved_songs(context, taste)]
    why_saved = {candidate.key: candidate.reason for candidate in saved}  # it says more than "popular" does
    local = [
        one._replace(reason=why_saved.get(one.key, one.reason)) if one.reason.kind is Why.POPULAR else one
        for one in local
    ]
    if context.options.new_share is None:
        ranking = blend(context, taste, [candidate.scaled(LAST) for candidate in world], local + saved)
        return selection.varied(context, ranking, lambda _: 1)

    def is_new(candidate: Candidate) -> bool:
        return candidate.key not in taste.known

    familiar = enforce_on_rows(context, fuse([[candidate for candidate in local if not is_new(candidate)], saved]))
    new = blend(context, taste, world, discounted(filter(is_new, local)))
    # Share out before the artist cap, so that both sorts compete for each artist, and after, to restore the share.
    share = context.nudged(context.options.new_share)
    ranking = selection.with_share(familiar + new, is_new, share)
    ranking = selection.varied(context, ranking, lambda candidate: selection.REPEAT if is_new(candidate) else 1)
    return selection.with_share(ranking, is_new, share)


def _shortfall(context: Context, found: int) -> Shortfall | None:
    request, missing = context.request, context.question.n - found
    if not request.has_topic and not any(context.tastes):
        return Shortfall.NO_TASTE
    if missing <= 0:
        return None
    eligibility = context.eligibility
    if (context.conditions or request.clean) and eligibility.considered > eligibility.refused + found:
        return Shortfall.CONDITIONS
    if eligibility.refused >= missing:
        return Shortfall.EXHAUSTED
    return Shortfall.NO_MATCH if request.like or (request.wanted and not request.songs) else Shortfall.FEW_SIMILAR
