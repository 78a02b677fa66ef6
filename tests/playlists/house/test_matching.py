from dataclasses import replace

import pytest

from bot.catalog.sql.songs import Song
from bot.integrations.spotify import SpotifyTrack
from bot.model_cache import sql as model_cache_sql
from bot.playlists.house import matching
from bot.playlists.house.calls import House, SpotifyUnavailable
from bot.playlists.house.matching import certain_track, match
from tests.support.playlists import numbered, stored
from tests.support.spotify import quota


def track(id, title, artists=("Foxglen",), seconds=200):
    return SpotifyTrack(id, list(artists), title, seconds * 1000)


@pytest.mark.parametrize(
    ("length", "candidates", "right"),
    [
        # https://github.com/Yooooomi/your_spotify/issues/338: the exact title wins, or nothing does
        (200, [track("a", "Saltwater 2.0"), track("b", "Saltwater")], "b"),
        (200, [track("a", "Saltwater 2.0"), track("b", "Saltwater - Live"), track("c", "Saltwater (Remix)")], None),
        (200, [track("a", "Saltwater", ["Foxglen Tribute Band"]), track("b", "Saltwater", ["Foxglem"])], None),
        (200, [track("a", "Saltwater - 2011 Remaster")], "a"),
        (200, [track("a", "Saltwater (feat. Ivo)", ["Foxglen", "Ivo"])], "a"),
        (200, [track("a", "Saltwater", seconds=410), track("b", "Saltwater", seconds=203)], "b"),
        (200, [track("a", "Saltwater", seconds=410)], None),
        (None, [track("a", "Saltwater", seconds=410), track("b", "Saltwater")], None),
        (None, [track("a", "Saltwater", seconds=201), track("b", "Saltwater")], "a"),
        (None, [], None),
    ],
)
def test_only_a_certain_match_is_taken(length, candidates, right):
    assert certain_track(Song(1, "Foxglen", "Saltwater", None, length and length * 1000), candidates) == right


async def test_names_are_found_however_they_are_punctuated(app, house):
    """https://github.com/spotipy-dev/spotipy/issues/726"""
    on_spotify = [("Pia", "Won't Wait"), ("Ivo; Rua", "Duet"), ("Moss", "Part 1: artist:Low"), ("Nel", "Tide")]
    ids = [house.add_track(*name) for name in on_spotify]
    names = [("Pia", "Won’t Wait"), ("Ivo & Rua", "Duet"), ("Moss", "Part 1: artist:Low"), ("Nel", "Tide (feat. Oz)")]
    matched = await match(app, await House.open(app), await stored(app, names, linked=False), [])
    assert [song.spotify_id for song in matched.songs] == ids


@pytest.mark.parametrize(
    ("listed", "replacement"),
    [(["Pia", "Pia", "Moss"], "Nel"), (["Moss", "Pia", "Pia"], "Pia"), (["Pia", "Pia", "Pia"], "Pia")],
)
async def test_a_replacement_keeps_to_the_artist_cap(app, house, listed, replacement):
    names = [(artist, f"Tune {number}") for number, artist in enumerate([*listed, "Pia", "Nel"])]
    songs = await stored(app, names, linked=False)
    house.stock(songs[:2] + songs[3:])
    matched = await match(app, await House.open(app), songs[:3], songs[3:])
    assert [song.artist for song in matched.replacements] == [replacement]


async def test_a_missing_song_is_named_and_replaced_and_searches_are_remembered(app, clock, house):
    songs = await stored(app, numbered(6), linked=False)
    house.stock([songs[0], songs[2], songs[4], songs[5]])
    async with app.db.read() as conn:
        before = await model_cache_sql.aliases(conn)
    for searches in (5, 5):
        matched = await match(app, await House.open(app), songs[:3], songs[3:])
        assert [song.title for song in matched.songs] == ["Tune 0", "Tune 2", "Tune 4"]
        assert matched.not_found == [songs[1]] and [song.id for song in matched.replacements] == [songs[4].id]
        assert house.calls.count("GET search") == searches
    async with app.db.read() as conn:
        assert (await model_cache_sql.aliases(conn)).equals(before)  # nothing that Spotify said reaches a model

    clock.advance(days=31)
    house.stock([songs[1]])
    assert not (await match(app, await House.open(app), songs[:3], [])).not_found


async def test_a_search_under_one_members_length_does_not_answer_for_anothers(app, house):
    [song] = await stored(app, numbered(1), linked=False)
    house.stock([song])
    namesake = replace(song, duration_ms=420_000)
    assert (await match(app, await House.open(app), [namesake], [])).not_found == [namesake]
    assert not (await match(app, await House.open(app), [song], [])).not_found


async def test_a_used_up_search_quota_stops_only_searches(app, house):
    linked, unlinked = await stored(app, numbered(4)), await stored(app, numbered(9)[4:], linked=False)
    house.faults["GET search"].append(quota(86_000))
    matched = await match(app, await House.open(app), [*unlinked[:2], *linked[:3]], linked[3:])
    assert (matched.songs, matched.not_searched, matched.not_found) == (linked, unlinked[:2], [])
    with pytest.raises(SpotifyUnavailable, match="24 hours"):
        await match(app, await House.open(app), unlinked, linked)
    assert house.calls == ["GET search"]


async def test_one_playlist_makes_only_so_many_searches(app, house, monkeypatch):
    monkeypatch.setattr(matching, "MOST_SEARCHES", 3)
    songs = await stored(app, numbered(5), linked=False)
    house.stock(songs)
    assert (await match(app, await House.open(app), songs, [])).not_searched == songs[3:] and len(house.calls) == 3
