"""What every plan of one question shares."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from recommender.adventure import ADVENTURE
from recommender.arrays import Floats, Ints
from recommender.data.corpus import Corpus
from recommender.data.history import seconds
from recommender.query import Query, Task
from recommender.sparse import SparseVector
from recommender.world.candidates import linear_score
from recommender.world.conditions import Conditions
from recommender.world.eligibility import Eligibility
from recommender.world.knowledge import Track, World
from recommender.world.question import Mode, Question
from recommender.world.taste import Taste

NUDGED_SHARE = 0.3  # what one nudge adds to the share of new songs or artists, or takes from it
FAME_STEP = 0.6  # what one nudge adds to the weight of popularity, for songs above the middle of its scale
MOST_TASTES = 20  # in a larger group, the others are served by the server's own listening
FEW_PLAYS = 30
SPARE_PER_ARTIST = 2  # a shortlist holds this many songs beyond the artist cap, since later steps drop some


class Context:
    def __init__(self, corpus: Corpus, question: Question, world: World) -> None:
        if question.request.own_songs:
            question = replace(question, options=replace(question.options, artist_cap=None))
        self.corpus, self.question, self.world = corpus, question, world
        self.request, self.options = question.request, question.options
        audience = self.options.audience if question.mode is Mode.GROUP else None
        self.members = [member for member in question.members if audience is None or member in audience]
        self.conditions = Conditions(self.request, question.at.year)
        self.adventure = self.nudged(ADVENTURE if question.adventure is None else question.adventure)
        self.size = (200 if self.request else 60) + 4 * question.n
        """How many songs a source offers. A request needs more, since its conditions and taste reorder them."""

    def nudged(self, share: float) -> float:
        """A share of new songs or artists, after the request's nudges."""
        return float(np.clip(share - NUDGED_SHARE * self.request.familiarity, 0, 1))

    def scores(self, features: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
        """The linear score of songs. The request's nudges on familiarity raise or lower the well-known ones."""
        lift: Floats = FAME_STEP * self.request.familiarity * features["popularity"].clip(0)
        return linear_score(features, weights) + lift

    def query(self, member: int | None, task: Task = Task.DISCOVERY) -> Query:
        return Query(self.corpus, self.options, task, member, seconds(self.question.at))

    @cached_property
    def tastes(self) -> list[Taste]:
        """One for each member, or an empty one when there is no member. Likes and playlists stay out of a group's."""
        members: Sequence[int | None] = self.members[:MOST_TASTES] or [None]
        if self.question.mode is not Mode.GROUP:
            return [Taste(self.query(member), with_playlists=True) for member in members]
        options = (replace(self.options, liked=self.newcomers.get(member, frozenset())) for member in members)
        return [
            Taste(Query(self.corpus, own, Task.DISCOVERY, member, seconds(self.question.at)), with_playlists=False)
            for member, own in zip(members, options, strict=True)
        ]

    @cached_property
    def newcomers(self) -> dict[int | None, frozenset[int]]:
        """The favourites of a small group's members who have too few plays to go by."""
        favourites = self.question.favourites if len(self.members) <= MOST_TASTES else {}
        return {
            member: favourites[member]
            for member in self.members
            if favourites.get(member) and self.corpus.history(member).kept.sum() < FEW_PLAYS
        }

    @cached_property
    def eligibility(self) -> Eligibility:
        return Eligibility(self.corpus, self.question, self.tastes, self.members)

    @cached_property
    def own_artists(self) -> set[str]:
        """The keys of the members' leading artists."""
        return {key for taste in self.tastes for key in taste.artists}

    def known_row(self, key: str) -> int | None:
        """The catalog row of a song that one of the members has played, liked or saved."""
        return next((taste.known[key] for taste in self.tastes if key in taste.known), None)

    def songs_by(self, artist: str) -> Ints:
        """The rows of an artist's songs that the audience may be shown, best known first."""
        numbers = self.corpus.catalog.artist_names.find([artist])
        rows = self.corpus.songs_by(SparseVector.accumulate(numbers), len(self.corpus.catalog)).rows
        return rows[self.corpus.audience(self.options.audience).can_see(rows)]

    def shortlist(self, tracks: Sequence[Track], scores: Floats, size: int) -> Iterator[int]:
        """The positions of the best tracks that may be picked, with only a few by each artist."""
        cap = self.options.artist_cap
        most = size if cap is None else cap + SPARE_PER_ARTIST * (1 + self.conditions.need_sound)
        counts: Counter[str] = Counter()
        for place in np.argsort(-scores, kind="stable").tolist() if tracks else ():
            track = tracks[place]
            if counts[track.artist_key] < most and self.eligibility.allows_track(track):
                counts[track.artist_key] += 1
                yield place
                if not (size := size - 1):
                    return
