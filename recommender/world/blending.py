"""Joins the world's candidates for a member with the server's."""

from collections.abc import Iterable, Sequence
from itertools import compress

from recommender.world import server
from recommender.world.candidates import Candidate, fuse
from recommender.world.context import Context
from recommender.world.enforcing import enforce_on_rows
from recommender.world.genres import of_other_genres
from recommender.world.personal import apply_feedback, personalise
from recommender.world.taste import Taste

SERVER_WEIGHT = 0.2  # of songs that only other members' listening speaks for, beside 1 for the world's
SEED_SONGS = 5  # of a seed's artist, whose genres stand for the seed's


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
    alike = [discounted(_in_seeds_genres(context, one)) for one in server.like_seeds(context, recommend)]
    blended = []
    for taste, world in zip(context.tastes, rankings, strict=True):
        meeting = server.meeting_conditions(context, taste) if context.request.has_only_conditions else []
        own = [candidate for candidate in meeting if candidate.key in taste.known]
        others = discounted(candidate for candidate in meeting if candidate.key not in taste.known)
        blended.append(blend(context, taste, world, fuse([*alike, personalise(context, taste, named), own, others])))
    return blended


def _in_seeds_genres(context: Context, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Without the songs of other genres than the seeds'. A shuffled session ties any two songs."""
    catalog, request = context.corpus.catalog, context.request

    def genres(row: int | None) -> Sequence[str]:
        return () if row is None else catalog.describe(row)[1]

    artists = (*request.artists, *(artist for artist, _ in request.songs))
    seeds = {genre for artist in artists for row in context.songs_by(artist)[:SEED_SONGS] for genre in genres(row)}
    return list(compress(candidates, ~of_other_genres(seeds, [genres(one.row) for one in candidates])))
