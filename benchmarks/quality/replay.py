"""Fits on all but the last eight weeks of plays, and then feeds those weeks to the model in order."""

import pickle
from datetime import timedelta

import numpy as np
import polars as pl

from benchmarks.quality.data import artist_numbers
from recommender import Recommender

TEST_WEEKS, AHEAD_WEEKS = 8, 4
PLAY = ["member", "song", "ended_at", "played_ms", "skipped"]


class Split:
    def __init__(self, plays, songs):
        self.plays, self.songs, self.artists = plays, songs, artist_numbers(songs)
        self.start = plays["ended_at"].max() - timedelta(weeks=TEST_WEEKS)
        past = plays.filter(pl.col("ended_at") < self.start)
        self.fitted_plays, self.fitted_songs = past.height, past["song"].max() + 1
        self.saved_model = pickle.dumps(Recommender.fit(songs.head(self.fitted_songs), plays=past.select(PLAY)))

    def sample(self, condition, count, rng):
        """Up to `count` plays of the test weeks, each with its member's previous play in those weeks too."""
        plays = self.plays.filter(condition, pl.col("previous") >= self.fitted_plays)
        return plays[rng.permutation(plays.height)[:count]]


class Replay:
    """A copy of the split's model, and what it has been told so far."""

    def __init__(self, split):
        self.split, self.model = split, pickle.loads(split.saved_model)
        self.told_plays, self.told_songs = split.fitted_plays, split.fitted_songs
        self.by_member = {member: own for (member,), own in split.plays.group_by("member")}

    def advance(self, row):
        """Tell the model of every play before this row."""
        assert row >= self.told_plays, "The model must never know the future."
        if (plays := self.split.plays[self.told_plays : row]).height:
            known = max(self.told_songs, plays["song"].max() + 1)
            self.model.update(songs=self.split.songs[self.told_songs : known], plays=plays.select(PLAY))
            self.told_plays, self.told_songs = row, known

    def history(self, member):
        own = self.by_member[member]
        return own.head(own["row"].search_sorted(self.told_plays))

    def kept(self, member):
        return self.history(member).filter("kept")["song"].to_numpy()

    def weeks(self):
        """Yields weekly dates, each with the songs that every member with a past keeps in the next four weeks."""
        plays = self.split.plays
        for week in range(TEST_WEEKS - AHEAD_WEEKS + 1):
            at = self.split.start + timedelta(weeks=week)
            self.advance(plays["ended_at"].search_sorted(at))
            ahead = plays.filter("kept", pl.col("ended_at").is_between(at, at + timedelta(weeks=AHEAD_WEEKS)))
            kept = ahead.group_by("member").agg("song").sort("member").iter_rows()
            yield at, {member: np.unique(songs) for member, songs in kept if len(self.kept(member))}
