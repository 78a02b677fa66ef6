"""Each highlight, on a year's history with one song made for it."""

from datetime import timedelta

import polars as pl
import pytest

from recommender import Highlight, Options
from recommender.data.corpus import Corpus
from recommender.data.history import seconds
from recommender.explain.highlights import Highlights
from recommender.query import Query
from tests.recommender.worlds import START

NOW = START + timedelta(days=400)
SONGS = pl.DataFrame({"song": range(130), "title": [f"Song {n}" for n in range(130)]}).with_columns(
    artist=pl.when(pl.col("song").is_between(120, 124)).then(pl.lit("Moss")).otherwise(pl.format("Band {}", "song"))
)


def highlight(song, days_ago, skips=(), others=9, by_moss=1):
    """Songs 0 to 109 have `others` plays and three skips each, and the other songs by Moss `by_moss` plays."""
    rows = [(other, 390 - n, n >= others) for other in range(110) for n in range(others + 3)]
    rows += [(other, 100, False) for other in range(121, 125)] * by_moss
    rows += [(song, days, False) for days in days_ago] + [(song, days, True) for days in skips]
    plays = pl.DataFrame(
        [(1, song, NOW - timedelta(days=days, minutes=song), skipped) for song, days, skipped in rows],
        ["member", "song", "ended_at", "skipped"],
        orient="row",
    )
    corpus = Corpus.read(SONGS, plays, None, None, None)
    reason = Highlights(Query(corpus, Options(), member=1, at=seconds(NOW)), corpus.catalog.known([song])).reason(0)
    assert reason.count == len(days_ago)
    return reason.highlight, reason.figure


@pytest.mark.parametrize(
    ("song", "days_ago", "skips", "expected"),
    [
        (125, [90, 80, 70], [], (Highlight.LAPSED, 70)),
        (125, [90, 80, 70], [10], (Highlight.FIRST_PLAYED, 90)),
        (125, [6, 5, 1], [], (Highlight.RECENT_FIND, 6)),
        (125, range(30, 40), [], (Highlight.TOP, 10)),
        (120, range(30, 35), [], (Highlight.BEST_OF_ARTIST, 5)),
        (125, range(30, 39), [], (Highlight.NEVER_SKIPPED, 0)),
        (125, range(30, 39), [50], (Highlight.FIRST_PLAYED, 38)),
        (125, [60, 3, 2, 1], [], (Highlight.SURGING, 0)),
        (125, [350, 200, 100, 50, 20], [], (Highlight.LASTING, 350)),
        (125, [3], [2], (Highlight.FIRST_PLAYED, 3)),
    ],
)
def test_a_highlight_holds_only_when_it_is_true(song, days_ago, skips, expected):
    assert highlight(song, days_ago, skips) == expected


def test_a_few_plays_are_set_beside_those_of_a_loved_artist():
    assert highlight(120, [30, 20], by_moss=10) == (Highlight.SELDOM_OF_ARTIST, 42)
    assert highlight(120, [30, 20]) == (Highlight.FIRST_PLAYED, 30)
