"""A group's picks, from the world's candidates for each member and from the server's own mix."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from recommender.picks import Pick, Reason, Why
from recommender.world import server
from recommender.world.blending import blend, blend_on_topic, discounted
from recommender.world.candidates import Candidate
from recommender.world.context import Context
from recommender.world.enforcing import enforce_on_rows
from recommender.world.picker import Picker
from recommender.world.selection import fair_mix
from recommender.world.sources import Found
from recommender.world.taste import Taste

ServerMix = Callable[[int], list[Pick]]
"""Gives that many of the server's songs for the group."""

SPARE = 20  # picks beyond the list's length, since filler and long shots are dropped


def group_picks(found: Found, picker: Picker, recommend: server.Recommend, server_mix: ServerMix) -> list[Pick]:
    context = found.context
    if context.request.has_topic:
        rankings = blend_on_topic(context, found.rankings, recommend)
    elif context.request or context.newcomers or any(found.rankings):
        rankings = _with_server_mix(found, _usable(context, server_mix(context.size)))
    else:
        picks = server_mix(context.question.n + SPARE)
        usable = {pick.song for pick, _ in _usable(context, picks)}.union(context.question.begun)
        return [pick for pick in picks if pick.song in usable][: context.question.n]
    ranked = {candidate.key: candidate for ranking in rankings for candidate in ranking}
    begun = [ranked.get(one.key, one)._replace(row=one.row) for one in server.begun(context)]
    mix = fair_mix(context, rankings, begun)
    return [_credited(context, picker.pick(candidate), candidate, places) for candidate, places in mix]


def _usable(context: Context, picks: list[Pick]) -> list[tuple[Pick, Candidate]]:
    """The server's picks that may be offered and are tied to some member's listening."""
    tied = {pick.song: pick for pick in picks if pick.reason.kind is not Why.POPULAR}
    ids = context.corpus.catalog.ids
    return [(tied[int(ids[one.row])], one) for one in server.from_picks(context, tied.values())]


def _with_server_mix(found: Found, mixed: list[tuple[Pick, Candidate]]) -> list[list[Candidate]]:
    """A ranking for each member. Those whose taste was not matched against the world get only the server's songs."""
    context = found.context
    suited: dict[int | None, list[Candidate]] = defaultdict(list)
    for pick, candidate in mixed:
        for member in pick.suits:
            suited[member].append(candidate)
    rankings = [
        blend(context, taste, world, server.saved_songs(context, taste) + discounted(suited[taste.query.member]))
        for taste, world in zip(context.tastes, found.rankings, strict=True)
    ]
    return rankings + [enforce_on_rows(context, suited[member]) for member in context.members[len(rankings) :]]


def _credited(context: Context, pick: Pick, candidate: Candidate, places: list[int]) -> Pick:
    """The pick with whom it suits. Its reason names those who keep the song or its artist, where there are any."""
    tastes = [context.tastes[place] for place in places if place < len(context.tastes)]
    listeners = _members([taste for taste in tastes if taste.keeps_song(candidate.key)])
    fans = [taste for taste in tastes if (own := taste.artists.get(candidate.artist_key)) and own.keeps]
    reason = pick.reason
    if listeners:
        reason = Reason(Why.LISTENERS, count=len(listeners), members=listeners)
    elif fans:
        reason = Reason(Why.ARTIST, artist=fans[0].artists[candidate.artist_key].name, members=_members(fans))
    suits = tuple(context.members[place] for place in places if context.members)
    return pick._replace(reason=reason, suits=reason.members or suits)


def _members(tastes: Sequence[Taste]) -> tuple[int, ...]:
    return tuple(taste.query.member for taste in tastes if taste.query.member is not None)
