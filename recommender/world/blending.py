"""Joins the world's candidates for a member with the server's."""

from collections.abc import Iterable, Sequence

from recommender.world import server
from recommender.world.candidates import Candidate, fuse
from recommender.world.context import Context
from recommender.world.enforcing import enforce_on_rows
from recommender.world.personal import apply_feedback, personalise
from recommender.world.taste import Taste

SERVER_WEIGHT = 0.2  # of songs that only other members' listening speaks for, beside 1 for the world's


def blend(context: Context, taste: Taste, world: Sequence[Candidate], local: Sequence[Candidate]) -> list[Candidate]:
    """One ranking, under the request's conditions and the member's feedback."""
    return apply_feedback(context, taste, fuse([world, enforce_on_rows(context, local)]))


def discounted(candidates: Iterable[Candidate]) -> list[Candidate]:
    return [candidate.scaled(SERVER_WEIGHT) for candidate in candidates]


def blend_on_topic(
    context: Context, rankings: Sequence[Sequence[Candidate]], recommend: server.Recommend
) -> list[list[Candidate]]:
    """For each taste, its ranking from the world with the server's songs for the request's topic."""
    named = server.on_named_playlists(context) if context.request.wanted else []
    shared = fuse([*map(discounted, server.like_seeds(context, recommend)), named])
    blended = []
    for taste, world in zip(context.tastes, rankings, strict=True):
        meeting = server.meeting_conditions(context, taste) if context.request.has_only_conditions else []
        own = [candidate for candidate in meeting if candidate.key in taste.known]
        others = discounted(candidate for candidate in meeting if candidate.key not in taste.known)
        blended.append(blend(context, taste, world, fuse([personalise(context, taste, shared), own, others])))
    return blended
