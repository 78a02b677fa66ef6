"""Joins the world's candidates with the server's, and turns the chosen ones into an answer."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from recommender.picks import Pick, Reason, Why
from recommender.query import Task
from recommender.sparse import SparseVector
from recommender.world import server
from recommender.world.candidates import Candidate, fuse
from recommender.world.enforcing import enforce_on_rows
from recommender.world.knowledge import Track
from recommender.world.personal import apply_feedback, personalise
from recommender.world.question import Answer, Mode, Shortfall
from recommender.world.selection import (
    NEW_ARTIST_REPEAT,
    REPEAT,
    THEME_REPEAT,
    fair_mix,
    spread_out,
    varied,
    with_share,
)
from recommender.world.sources import Found
from recommender.world.taste import Taste

SERVER_WEIGHT = 0.2  # of the server's candidates, beside 1 for the world's

GroupMix = Callable[[int], list[Pick]]


class Answerer:
    def __init__(self, found: Found, recommend: server.Recommend, group_mix: GroupMix) -> None:
        """`recommend` ranks the server's songs for a query, and `group_mix` gives that many for the group."""
        self._context, self._found, self._recommend, self._group_mix = found.context, found, recommend, group_mix
        self._question, self._catalog = found.context.question, found.context.corpus.catalog
        self._tracks: dict[int, Track] = {}
        self._ids: dict[str, int] = {}

    def answer(self) -> Answer:
        context, question = self._context, self._question
        if question.n < 1:
            picks = []
        elif question.mode is Mode.GROUP:
            picks = self._for_group()
        else:
            picks = [self._pick(candidate) for candidate in self._for_member(context.tastes[0])[: question.n]]
        aimless = not context.request.has_topic and not any(context.tastes)
        short = len(picks) < question.n
        shortfall = Shortfall.NO_TASTE if aimless else self._shortfall(len(picks)) if short else None
        return Answer(picks, self._tracks, context.request, self._found.unknown, shortfall)

    def _for_member(self, taste: Taste) -> list[Candidate]:
        context, question, request = self._context, self._question, self._context.request
        if request.has_topic:
            ranking = self._blend(taste, self._found.rankings[0], self._on_topic(taste, self._shared_on_topic()))
        elif not taste:  # with nothing to go by, the server's best-known songs are the only answer
            query = replace(taste.query, task=Task.DISCOVERY if question.only_new else Task.NEXT_TRACK)
            return enforce_on_rows(context, server.from_picks(context, self._recommend(query, 2 * question.n)))
        elif question.mode is Mode.NEXT:
            return self._for_now(taste)
        else:
            ranking = self._blend(taste, self._found.rankings[0], self._unheard(taste))
        if question.mode is Mode.NEXT or (request.has_topic and question.adventure is None):
            repeat = REPEAT if request.songs or request.artists else THEME_REPEAT
            return spread_out(varied(context, ranking, lambda _: repeat)[: question.n])

        def by_new_artist(candidate: Candidate) -> bool:
            return candidate.artist_key not in taste.known_artists

        ranking = varied(context, ranking, lambda candidate: NEW_ARTIST_REPEAT if by_new_artist(candidate) else 1)
        return with_share(ranking, by_new_artist, context.adventure)

    def _for_now(self, taste: Taste) -> list[Candidate]:
        """The server's next songs, with a share of new ones from both sources."""
        context, share = self._context, self._question.options.new_share
        query = context.query(taste.query.member, Task.NEXT_TRACK)
        picks = self._recommend(query, context.size if context.request else 2 * self._question.n + 10)
        local = server.tied_picks(context, query, picks, _anchors(taste))
        saved = [candidate.scaled(0.01) for candidate in server.saved_songs(context, taste)]
        familiar = enforce_on_rows(context, fuse([[one for one in local if one.key in taste.known], saved]))
        new = self._blend(taste, self._found.rankings[0], [one for one in local if one.key not in taste.known])
        if share is None:  # the server's order, and then the world's
            ranking = fuse([enforce_on_rows(context, local), familiar, [one.scaled(0.001) for one in new]])
            return varied(context, ranking, lambda _: 1)

        def is_new(candidate: Candidate) -> bool:
            return candidate.key not in taste.known

        # The sorts take turns at each artist's places, and are then spread out again.
        share = context.nudged(share)
        ranking = varied(context, with_share([*familiar, *new], is_new, share), lambda one: REPEAT ** is_new(one))
        return with_share(ranking, is_new, share)

    def _for_group(self) -> list[Pick]:
        context, question, request = self._context, self._question, self._context.request
        mixed = [] if request.has_topic else self._group_mix(context.size if request else question.n + 20)
        mixed = [pick for pick in mixed if pick.reason.kind is not Why.POPULAR or pick.song in question.begun]
        local = server.from_picks(context, mixed)
        by_row = dict(zip(self._catalog.rows(pick.song for pick in mixed).tolist(), mixed, strict=True))
        if not request and not any(self._found.rankings):
            opening = [pick for pick in mixed if pick.song in question.begun]
            rest = [by_row[one.row] for one in local if one.row is not None and by_row[one.row] not in opening]
            return [*opening, *rest][: question.n]

        suited: dict[int | None, list[Candidate]] = defaultdict(list)
        for row, candidate in ((one.row, one) for one in local if one.row is not None):
            for member in by_row[row].suits:
                suited[member].append(candidate)
        shared, rankings = self._shared_on_topic() if request.has_topic else [], []
        for taste, world in zip(context.tastes, self._found.rankings, strict=True):
            own = self._on_topic(taste, shared) if request.has_topic else suited[taste.query.member]
            rankings.append(self._blend(taste, world, own))
        rankings += [enforce_on_rows(context, suited[member]) for member in context.members[len(rankings) :]]
        found = {candidate.key: candidate for ranking in rankings for candidate in ranking}
        begun = [found.get(one.key, one)._replace(row=one.row) for one in server.begun(context)]
        return [self._group_pick(candidate, places) for candidate, places in fair_mix(context, rankings, begun)]

    def _unheard(self, taste: Taste) -> list[Candidate]:
        query = replace(taste.query, adventurous=True)
        picks = self._recommend(query, self._context.size)
        return server.tied_picks(self._context, query, picks, _anchors(taste))

    def _shared_on_topic(self) -> list[Candidate]:
        """The server's songs for the request that do not depend on whose taste is asked."""
        context = self._context
        named = server.on_named_playlists(context) if context.request.wanted else []
        return fuse([*server.like_seeds(context, self._recommend), named])

    def _on_topic(self, taste: Taste, shared: list[Candidate]) -> list[Candidate]:
        context = self._context
        meeting = server.meeting_conditions(context, taste) if context.request.has_only_conditions else []
        return fuse([personalise(context, taste, shared), meeting])

    def _blend(self, taste: Taste, world: Sequence[Candidate], local: Sequence[Candidate]) -> list[Candidate]:
        context = self._context
        local = [candidate.scaled(SERVER_WEIGHT) for candidate in enforce_on_rows(context, local)]
        return apply_feedback(context, taste, fuse([world, local]))

    def _pick(self, candidate: Candidate) -> Pick:
        context, reason = self._context, candidate.reason
        if candidate.about:
            reason = reason._replace(song=self._id(candidate.about))
        song = self._id(candidate.track) if candidate.track and candidate.row is None else None
        new = bool(context.members) and not context.eligibility.is_known(candidate.key)
        return Pick(int(self._catalog.ids[candidate.row]) if song is None else song, candidate.weight, reason, new)

    def _group_pick(self, candidate: Candidate, places: list[int]) -> Pick:
        """The reason names those who keep the song or its artist, where there are any."""
        context, pick = self._context, self._pick(candidate)
        tastes = [context.tastes[place] for place in places if place < len(context.tastes)]
        suits = tuple(context.members[place] for place in places if context.members)

        def members(tastes: Sequence[Taste]) -> tuple[int, ...]:
            return tuple(taste.query.member for taste in tastes if taste.query.member is not None)

        listeners = members([taste for taste in tastes if taste.keeps_song(candidate.key)])
        fans = [taste for taste in tastes if (own := taste.artists.get(candidate.artist_key)) and own.kept_songs]
        if listeners:
            reason = Reason(Why.LISTENERS, count=len(listeners), members=listeners)
        elif fans:
            reason = Reason(Why.ARTIST, artist=fans[0].artists[candidate.artist_key].name, members=members(fans))
        else:
            reason = pick.reason
        return pick._replace(reason=reason, suits=reason.members or suits)

    def _id(self, track: Track) -> int:
        """The catalog's id for a song that a member knows, or else a negative one."""
        if (row := self._context.known_row(track.key)) is not None:
            return int(self._catalog.ids[row])
        song = self._ids.setdefault(track.key, -1 - len(self._ids))
        self._tracks.setdefault(song, track)
        return song

    def _shortfall(self, found: int) -> Shortfall:
        context, missing = self._context, self._question.n - found
        eligibility, request = context.eligibility, context.request
        if eligibility.considered > eligibility.refused + found and context.conditions:
            return Shortfall.CONDITIONS
        if eligibility.refused >= missing:
            return Shortfall.EXHAUSTED
        return Shortfall.NO_MATCH if request.like or (request.wanted and not request.songs) else Shortfall.FEW_SIMILAR


def _anchors(taste: Taste) -> SparseVector:
    return SparseVector(taste.rows, taste.weights)[taste.weights > 0]
