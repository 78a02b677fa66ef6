from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from recommender import Recommender


class Room:
    """Invented listening. Song 507 is the seventh by artist 5."""

    now = datetime(2026, 6, 1, tzinfo=UTC)

    def __init__(self):
        self.plays = []

    @staticmethod
    def by(artists, songs=4):
        return [artist * 100 + song for artist in artists for song in range(songs)]

    def hears(self, member, songs, days=10, skipped=False, days_ago=0):
        for day in range(days_ago, days_ago + days):
            for step, song in enumerate(songs):
                ended = self.now - timedelta(days=day, seconds=step + 1)
                self.plays.append({"member": member, "song": song, "ended_at": ended, "skipped": skipped})

    def fit(self, unplayed=(), public=False):
        songs = sorted({*(play["song"] for play in self.plays), *unplayed})
        described = [{"song": s, "artist": f"Artist {s // 100}", "title": f"Song {s}", "public": public} for s in songs]
        return Recommender.fit(pl.DataFrame(described), plays=pl.DataFrame(self.plays, infer_schema_length=None))


@pytest.fixture
def room():
    return Room()
