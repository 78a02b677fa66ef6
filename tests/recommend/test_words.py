import pytest

from bot.catalog.sql.songs import Song
from bot.recommend.suggestions import Suggestion
from bot.recommend.words import why
from recommender import Pick, Reason, Why


def worded(reason, related="Low Tide"):
    picked, other = Song(1, "Foxglen", "Saltwater", None, None), Song(2, "Moss", related, None, None)
    return why(Suggestion(picked, Pick(1, 0, reason), other))


@pytest.mark.parametrize(
    ("reason", "words"),
    [
        (Reason(Why.AFTER, 2, 2), "You have played it twice soon after “Low Tide”"),
        (Reason(Why.TOGETHER, 2, 1), "Has turned up alongside “Low Tide”"),
        (Reason(Why.TOGETHER, 2, 4), "Turns up alongside “Low Tide” in 4 sessions or playlists"),
        (Reason(Why.FAVOURITE, count=3), "You have let it play 3 times"),
        (Reason(Why.FAVOURITE, count=3, this_week=1), "You have let it play 3 times, once in the past week"),
        (Reason(Why.FAVOURITE, count=2, this_week=2), "You have let it play twice in the past week"),
        (Reason(Why.LISTENERS, count=1), "1 person here listens to it"),
        (Reason(Why.SIMILAR, 2, artist="Moss"), "By the same artist as “Low Tide”"),
        (Reason(Why.SIMILAR, 2, genre="dream pop"), "Shares a genre with “Low Tide”: dream pop"),
        (Reason(Why.SIMILAR, 2), "Similar to “Low Tide”"),
    ],
)
def test_a_reason_says_what_its_evidence_is(reason, words):
    assert worded(reason) == words


@pytest.mark.parametrize(
    ("title", "named"),
    [
        ("Low Tide (feat. Ivo & Pia) - 2011 Remaster", "Low Tide"),
        ("(Out at) Low Tide", "(Out at) Low Tide"),
        ("潮" * 60, "潮" * 39 + "…"),
    ],
)
def test_the_other_song_is_named_briefly_in_any_script(title, named):
    assert worded(Reason(Why.SIMILAR, 2), title) == f"Similar to “{named}”"


def test_a_namesake_is_told_apart_by_its_artist():
    assert worded(Reason(Why.SIMILAR, 2), "Saltwater") == "Similar to “Saltwater” by Moss"
