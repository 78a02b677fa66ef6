import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.names import artist_key, song_key, version_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Won’t Wait", "wont  wait"),
        ("Café Søndag", "CAFE SONDAG"),
        ("Cafe\u0301", "Café"),
        ("Zig-Zag", "Zig Zag"),
        ("Salt & Water", "Salt and Water"),
        ("10,000 Steps", "10000 Steps"),
        ("ＬＯＷ ＴＩＤＥ", "Low Tide"),
        ("Low Tide (feat. Rua)", "Low Tide"),
        ("Low Tide [with Rua & Ivo]", "Low Tide"),
        ("Low Tide ft. Rua - Ivo Remix", "Low Tide (Ivo Remix)"),
        ("Low Tide - feat. Rua", "Low Tide"),
        ("Low Tide - 2011 Remaster", "Low Tide"),
        ("Low Tide - 2011 - Remaster", "Low Tide"),
        ("Low Tide (Remastered 2009)", "Low Tide - 1997 Digital Remaster"),
        ("Low Tide - Live / 2011 Remastered Version", "Low Tide (Live)"),
        ("Low Tide - Live 1975 - Remastered", "Low Tide - Live 1975"),
        ("1999 - Remastered", "1999"),
        ("??? (Remastered)", "???"),
    ],
)
def test_spellings_of_one_title_share_a_key(one, other):
    assert song_key("Foxglen", one) == song_key("FOXGLEN", other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Saltwater", "Saltwater 2.0"),
        ("Saltwater 20", "Saltwater 2.0"),
        ("Saltwater", "Saltwater - Live"),
        ("Saltwater", "Saltwater (feat. Rua) [Ivo Remix]"),
        ("Stuck", "Stuck (With You)"),
        ("10", "10 Ft. Tall"),
        ("The", "The Remaster"),
        ("Prelude in C Minor", "Prelude in C# Minor"),
        ("かき", "かぎ"),
        ("мой", "мои"),
        ("कल", "काल"),
        ("???", "!!!"),
        ("🌊", "🔥"),
    ],
)
def test_other_songs_keep_their_own_keys(one, other):
    assert song_key("Foxglen", one) != song_key("Foxglen", other)


def test_bands_are_not_cut_at_a_delimiter():
    """https://github.com/krateng/maloja/issues/154"""
    assert artist_key("Moss & the Lanterns") == artist_key("Moss and The Lanterns") != artist_key("Moss")
    assert artist_key("Pia, the Builder") != artist_key("Pia")
    assert artist_key("Tiny Feat") != artist_key("Tiny")
    assert artist_key("Ivo; Rua") == artist_key("Ivo feat. Rua") == artist_key("Ivo ft Rua") == artist_key("Ivo")


def test_alike_artists_stay_apart():
    """https://github.com/fmbot-discord/fmbot/issues/233"""
    assert len({artist_key(name) for name in ("Gorran", "Jorran", "!!!", "+++", ";;")}) == 5


@pytest.mark.parametrize(
    "note",
    ["(Tell Me)", "(& Rua)", "- 2004 Remastered Edition", "- Piano Tapes", "- 2020", "(I Know)", "[24-Bit Master]"],
)
def test_a_subtitle_or_any_other_note_is_a_version(note):
    assert version_key("Foxglen", f"Tide {note}") == version_key("Foxglen", "Tide")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Tide (Pts. 1-5)", "Tide (Pts. 6-9)"),
        ("Tide - II. Largo", "Tide - III. Presto"),
        ("Tide (2)", "Tide"),
        ("Tide - Suite: Nocturne", "Tide - Suite: Elegy"),
        ("Tide (Interlude)", "Tide"),
        ("Untitled (Rain)", "Untitled (Snow)"),
    ],
)
def test_parts_and_movements_are_not_versions(one, other):
    assert version_key("Foxglen", one) != version_key("Foxglen", other)


def test_versions_share_a_version_key_and_parts_do_not():
    versions = ["Tide", "Tide - Live at the Pier", "Tide (Ivo Remix)", "Tide (feat. Rua) - Sped Up", "Tide [Acoustic]"]
    assert len({version_key("Foxglen", title) for title in versions}) == 1
    assert version_key("Foxglen", "Tide (Part 2)") == version_key("Foxglen", "Tide (Part 2) - Live")
    assert version_key("Foxglen", "Tide (Part 2)") != version_key("Foxglen", "Tide")
    assert version_key("Gorran", "Tide") != version_key("Foxglen", "Tide")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_outer_spaces_never_change_a_key(artist, title):
    assert song_key(f" {artist} ", f"\t{title}\n") == song_key(artist, title)
    assert version_key(f" {artist} ", f"\t{title}\n") == version_key(artist, title)
