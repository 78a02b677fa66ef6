import pickle

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import SongIndex

TRACK = "4uLU6hMCjMI75M1A2tKUQC"
NAMES = [
    ("Foxglen", "Saltwater 2.0"),
    ("Foxglen", "Saltwater - Live"),
    ("Foxglen", "Saltwater"),
    ("Jorran", "Paper Kites"),
    ("Gorran", "Paper Kites"),
    ("Zig", "Zag"),
    ("Ivo", "Zig-Zag"),
    ("Night Bus", "Slowed"),
    ("Rua", "Night Bus - Slowed"),
    ("Rua", "Won’t Wait"),
    ("Moss & the Lanterns", "Tin Orchard (feat. Pia, the Builder)"),
    ("Moss & the Lanterns", "Video Arcade"),
    ("霧の森", "夜の海を渡る"),
    ("Северный Ёж", "Тихий берег"),
    ("바다소리", "푸른 밤"),
    ("नदी", "चाँदनी रात"),
    ("!!!", "???"),
    ("Ka$h", "O.K. Corral"),
]
SONG = {title: number for number, (_, title) in enumerate(NAMES)}


def frame(names, first=0, **columns):
    artists, titles = zip(*names, strict=True)
    return pl.DataFrame({"song": range(first, first + len(names)), "artist": artists, "title": titles, **columns})


@pytest.fixture(scope="module")
def index():
    return SongIndex(frame(NAMES))


def found(index, text, n=10, **options):
    return [match.song for match in index.search(text, n, **options)]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("tin orchard", "Tin Orchard (feat. Pia, the Builder)"),
        ("tin orhcard by moss and the lantrens", "Tin Orchard (feat. Pia, the Builder)"),
        ("moss the lanterns tin or", "Tin Orchard (feat. Pia, the Builder)"),
        ("orchard lanterns", "Tin Orchard (feat. Pia, the Builder)"),
        ("Moss & The Lanterns - Video Arcade (Official Music Video) [4K] | Pier Records", "Video Arcade"),
        ("foxglen saltwater live", "Saltwater - Live"),
        ("Foxglen - Saltwater (Live at the Pier, 2019) | Pier TV", "Saltwater - Live"),
        ("saltwater 2.0", "Saltwater 2.0"),
        ("海を渡", "夜の海を渡る"),
        ("霧の森「夜の海を渡る」MV", "夜の海を渡る"),
        ("северный еж тихии берег", "Тихий берег"),
        ("푸른밤", "푸른 밤"),
        ("चाँदनी", "चाँदनी रात"),
        ("???", "???"),
        ("kash ok corral", "O.K. Corral"),
        ("v", "Video Arcade"),
    ],
)
def test_finds_a_song_however_it_is_typed(index, text, title):
    assert found(index, text, 1) == [SONG[title]]


def test_the_exact_title_wins_and_its_absence_is_a_question(index):
    """https://github.com/Yooooomi/your_spotify/issues/338"""
    assert index.resolve("Saltwater Foxglen").song == SONG["Saltwater"]
    without = SongIndex(frame(NAMES[:1])).resolve("Saltwater Foxglen")
    assert without.song is None
    assert [match.song for match in without.choices] == [0]


def test_the_artist_as_spelled_beats_a_similar_one(index):
    """https://github.com/fmbot-discord/fmbot/issues/233"""
    assert found(index, "gorran", 1) == [4]
    assert index.resolve("gorran paper kites").song == 4


@pytest.mark.parametrize("title", ["Zig-Zag", "Night Bus - Slowed"])
def test_a_hyphen_is_first_read_as_part_of_the_title(index, title):
    """https://github.com/web-scrobbler/web-scrobbler/issues/2261"""
    assert found(index, title, 1) == [SONG[title]]


@pytest.mark.parametrize("text", ["Won’t Wait", "Won't Wait", "wont wait"])
def test_apostrophes_make_no_difference(index, text):
    """https://github.com/spotipy-dev/spotipy/issues/726"""
    assert index.resolve(text).song == SONG["Won’t Wait"]


def test_two_close_matches_are_a_question_unless_one_is_the_members_own(index):
    both = index.resolve("paper kites")
    assert both.song is None
    assert {match.song for match in both.choices} == {3, 4}
    assert [index.resolve("paper kites", own={song}).song for song in (3, 4)] == [3, 4]
    assert index.resolve("gorran paper kites", own={3}).song == 4


@pytest.mark.parametrize("text", ["", "   ", "quixotic jumble", "https://example.org/saltwater", "x" * 1_000_000])
def test_nothing_like_it(index, text):
    resolution = index.resolve(text)
    assert (resolution.song, resolution.choices) == (None, [])


def test_the_audience_and_own_songs_reach_past_a_crowd_of_namesakes():
    crowd = SongIndex(frame([(f"Band {number}", "Home") for number in range(500)]))
    assert found(crowd, "home", among={444}) == found(crowd, "home", among=np.array([444])) == [444]
    assert found(crowd, "home", 1, own=[444]) == [444]
    assert found(crowd, "home", among=set()) == []


def test_added_songs_and_spellings_are_found_once_each():
    index = SongIndex(frame(NAMES).clear())
    assert found(index, "saltwater") == []
    for number, name in enumerate(NAMES):
        index.add(frame([name], first=number))
    index.add(frame([("Kiri no Mori", "Yoru no Umi")], first=12))
    index.add(frame([("Foxglen", "Saltwater - 2011 Remaster")], first=2))
    index = pickle.loads(pickle.dumps(index))
    assert found(index, "yoru no umi", 1) == found(index, "夜の海", 1) == [12]
    assert sorted(found(index, "foxglen saltwater")) == [0, 1, 2]


@pytest.mark.parametrize("link", [f"https://open.spotify.com/intl-de/track/{TRACK}?si=1a", f"spotify:track:{TRACK}"])
def test_spotify_links(link):
    index = SongIndex(frame(NAMES[:2], spotify_ids=[None, ["other", TRACK]]))
    assert index.resolve(link).song == 1
    assert found(index, link, among={0}) == []
    assert found(index, link.replace("4u", "5u")) == []


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(st.characters()), st.text(max_size=40), st.text(max_size=40))
def test_any_text_gives_bounded_scores(text, artist, title):
    index = SongIndex(frame([(artist, title), *NAMES]))
    for query in (text, title):
        assert all(0 <= match.score <= 1 for match in index.search(query, 5))


def test_a_whole_title_with_some_or_all_of_the_artist_is_clear():
    index = SongIndex(
        frame([("Pia Marsh", "Low Tide"), ("Pia Marsh", "Low Tide (Pia's Version)"), ("Ivo", "Low Tide")])
    )
    assert index.resolve("low tide pia").song == index.resolve("low tide pia marsh").song == 0
