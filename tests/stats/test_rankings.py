"""Every way of finding plays gives the list that a plain count does."""

from collections import Counter
from datetime import UTC, datetime
from itertools import product

import numpy as np
import pytest

from bot.catalog.sql import songs
from bot.catalog.sql.songs import Viewer
from bot.members.sql import opinions
from bot.stats.periods import Span
from bot.stats.sql import rankings, scopes
from bot.stats.sql.rankings import Ranked
from bot.stats.sql.scopes import Scope
from tests.support.histories import played, store

MEMBERS, OUTSIDER, BLOCKER = (1, 2, 3, 4, 5), 6, 2


@pytest.fixture
async def heard(app):
    """Member, year, song and whether it was skipped. Only the outsider's favourites have high numbers."""
    rng, rows = np.random.default_rng(0), []
    for member in (*MEMBERS, OUTSIDER):
        numbers = (40 * rng.random(50) ** 3).astype(int)
        own = [(member, 2024 + n % 2, int(s), n % 5 == 0) for n, s in enumerate(numbers)]
        own = [(m, year, 39 - s if member == OUTSIDER else s, skipped) for m, year, s, skipped in own]
        runs = [
            played(f"{year}-03-{n // 2 + 1:02}", f"Band {song // 2}", f"Song {song}", skipped=skipped)
            for n, (_, year, song, skipped) in enumerate(own)
        ]
        await store(app, member, *runs)
        rows += own
    async with app.db.write() as conn:
        await opinions.block_artist(conn, BLOCKER, "Band 0")
    return [row for row in rows if not (row[0] == BLOCKER and row[2] < 2)]


async def test_the_top_songs_are_the_same_by_time_by_song_and_from_a_shortlist(app, heard, monkeypatch):
    monkeypatch.setattr(rankings, "CROWD", 2)
    for members, first_year in product(([*MEMBERS, OUTSIDER], MEMBERS, [BLOCKER]), (2024, 2025)):
        each = Counter((s, m) for m, year, s, skipped in heard if m in members and year >= first_year and not skipped)
        plays = {song: [count for (its, _), count in each.items() if its == song] for song, _ in each}
        expected = {f"Song {song}": (len(its), sum(its) - max(its), sum(its)) for song, its in plays.items()}
        scope = Scope(members, span=Span(datetime(2025, 1, 1, tzinfo=UTC)) if first_year == 2025 else Span())
        for share, shortlist in ((2, 1), (0, 1), (0, 8)):
            monkeypatch.setattr(scopes, "LARGE_SHARE", share)
            monkeypatch.setattr(rankings, "SHORTLIST_BY_LISTENERS", shortlist)
            monkeypatch.setattr(rankings, "SHORTLIST_BY_PLAYS", shortlist)
            async with app.db.read() as conn:
                top = await rankings.top(conn, Ranked.SONGS, scope, 3)
                most = await rankings.most_played(conn, scope, 3)
                named = await songs.in_order(conn, [each.key for each in top], Viewer(None, frozenset(members)))
            found = [expected[song.title] for song in named]
            assert found == sorted(expected.values(), reverse=True)[:3]
            assert [(each.listeners, each.plays) for each in top] == [(people, total) for people, _, total in found]
            assert [each.plays for each in most.values()] == sorted(map(sum, plays.values()), reverse=True)[:3]
