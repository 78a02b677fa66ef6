import pytest

from bot.catalog.sql.songs import Song
from bot.recommend.answering import Notes
from bot.recommend.requests import Interpretation
from bot.recommend.suggestions import Suggestion
from bot.recommend.words import remarks, why
from recommender import Highlight, Mode, Pick, Reason, Request, Shortfall, Why


def worded(reason, related="Low Tide"):
    picked, other = Song(1, "Foxglen", "Saltwater", None, None), Song(2, "Moss", related, None, None)
    return why(Suggestion(picked, Pick(1, 0, reason), other))


def favourite(highlight, figure, count=9):
    return Reason(Why.FAVOURITE, count=count, this_week=4, highlight=highlight, figure=figure)


@pytest.mark.parametrize(
    ("reason", "words"),
    [
        (Reason(Why.AFTER, 2, 2), "You have played it twice soon after “Low Tide”"),
        (Reason(Why.TOGETHER, 2, 1), "Shares a listening session or playlist with “Low Tide”"),
        (Reason(Why.TOGETHER, 2, 4), "Turns up alongside “Low Tide” in 4 sessions or playlists"),
        (favourite(Highlight.LAPSED, 92), "You played it 9 times, but not in the last 2 months"),
        (favourite(Highlight.RECENT_FIND, 6), "A new find: 9 plays since you first played it 6 days ago"),
        (favourite(Highlight.TOP, 10), "One of your 10 most played songs, with 9 plays"),
        (favourite(Highlight.BEST_OF_ARTIST, 14), "Your most played of 14 songs by Foxglen, with 9 plays"),
        (favourite(Highlight.NEVER_SKIPPED, 0), "9 plays, and you have never skipped it"),
        (favourite(Highlight.SURGING, 0), "On a run: 4 of its 9 plays came in the past week"),
        (favourite(Highlight.LASTING, 800), "Still with you after 2 years and 9 plays"),
        (favourite(Highlight.SELDOM_OF_ARTIST, 140, 2), "One to get to know: only 2 of your 140 plays of Foxglen"),
        (favourite(Highlight.FIRST_PLAYED, 15, 2), "You found it 2 weeks ago, and came back to it once"),
        (favourite(Highlight.FIRST_PLAYED, 15, 1), "Worth a second listen: your one play was 2 weeks ago"),
        (Reason(Why.HOUR, count=4, figure=7), "4 of your 7 plays of it were at about this time of day"),
        (Reason(Why.LISTENERS, count=1), "1 other person here has played it"),
        (Reason(Why.SIMILAR, 2, artist="Moss"), "By the same artist as “Low Tide”"),
        (Reason(Why.SIMILAR, 2, genre="dream pop"), "Shares a genre with “Low Tide”: dream pop"),
        (Reason(Why.SIMILAR, 2), "Similar to “Low Tide” by Moss"),
        (Reason(Why.INDIRECT, 2, 3), "Similar to 3 songs that go with “Low Tide”"),
        (Reason(Why.INDIRECT, count=1, artist="Moss"), "Similar to 1 song that goes with Moss"),
        (Reason(Why.INDIRECT, count=3, playlist="Dusk "), "Similar to 3 songs on playlists such as “Dusk”"),
        (Reason(Why.INDIRECT, count=3, genre="dream pop"), "Similar to 3 songs tagged dream pop"),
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
    assert worded(Reason(Why.SIMILAR, 2), title) == f"Similar to “{named}” by Moss"


def test_a_namesake_is_told_apart_by_its_artist():
    assert worded(Reason(Why.LIKED, 2), "Saltwater") == "Because you liked “Saltwater” by Moss"


def test_an_empty_answer_in_an_outage_does_not_blame_the_conditions():
    notes = Notes(Mode.NEXT, Interpretation(Request.parse("happy funk")), Shortfall.CONDITIONS, frozenset({"Deezer"}))
    assert remarks(notes, 0) == ["No songs.", "Deezer could not be reached, so try again in a minute."]


def test_a_style_that_was_not_found_points_to_its_genre():
    notes = Notes(Mode.NEXT, Interpretation(Request.parse("martian folk")), Shortfall.NO_MATCH)
    assert remarks(notes, 0) == ["No songs: little was found for that style. “folk” alone would bring more."]


@pytest.mark.parametrize("shortfall", [Shortfall.CONDITIONS, Shortfall.NO_MATCH])
def test_an_empty_answer_speaks_of_no_songs_as_given(shortfall):
    notes = Notes(Mode.NEXT, Interpretation(Request(artists=("Moss",), own_songs=True)), shortfall)
    assert remarks(notes, 0)[0].startswith("No songs: little ")


def test_songs_by_an_unknown_artist_say_that_none_has_the_name():
    understood = Interpretation(Request(like="zxqv", own_songs=True), unknown=("zxqv",))
    assert remarks(Notes(Mode.NEXT, understood, Shortfall.NO_MATCH), 0) == [
        "Nothing was found for “zxqv”.",
        "No songs: no artist of that name is known. Check the spelling, or give a Spotify link to them.",
    ]
