from datetime import date

import pytest

from bot.catalog import world
from tests.support.services import ARTISTS, answer

SONG = ARTISTS[3][1]


@pytest.fixture
async def fetcher(online, app):
    async with world.fetching(app, 60) as opened:
        yield opened


def deezer_songs(*rows):
    listed = [
        {"artist": {"id": n, "name": by}, "title": title, "rank": rank} for n, (by, title, rank) in enumerate(rows)
    ]
    return answer({"data": listed})


async def found(fetcher, text):
    return [(song.artist, song.title) for song in (await world.find_songs(fetcher, text)).songs]


@pytest.mark.parametrize(
    "text",
    [
        f"{SONG.artist} - {SONG.title}",
        f"{SONG.title} {SONG.artist}".lower(),
        f"{SONG.title} by {SONG.artist}",
        SONG.title,
        f"{SONG.artist} - {SONG.title} (Official Video)",
        f"https://open.spotify.com/intl-de/track/{SONG.spotify_id}?si=abc",
        f"spotify:track:{SONG.spotify_id}",
    ],
)
async def test_a_song_is_found_as_people_write_it(text, fetcher):
    assert await found(fetcher, text) == [(SONG.artist, SONG.title)]


@pytest.mark.parametrize("text", ["", " ", "Nobody - Nothing", f"spotify:track:{'0' * 22}", "x" * 5000, '"\\ & q=1'])
async def test_what_nobody_knows_gives_nothing(text, fetcher):
    assert await found(fetcher, text) == await world.find_artists(fetcher, text) == [] and not fetcher.down


async def test_another_sites_address_is_not_sent(fetcher, services):
    assert not await found(fetcher, "https://files.example/private?token=1") and not services.calls


async def test_a_bare_title_means_the_far_better_known_song_or_else_is_a_choice(fetcher, services):
    services.faults["search"] = [
        deezer_songs(("Covers", "Low Tide", 200_000), ("Ivo", "Low Tide", 800_000), ("Ivo", "Low Tide", 9)),
        deezer_songs(("Rua", "Saltwater", 500_000), ("Ivo", "Saltwater", 520_000)),
    ]
    assert await found(fetcher, "low tide") == [("Ivo", "Low Tide")]
    assert await found(fetcher, "saltwater") == [("Ivo", "Saltwater"), ("Rua", "Saltwater")]


async def test_with_deezer_down_a_full_name_is_still_found(fetcher, services):
    services.always["search"] = answer(b"", 503)
    assert await found(fetcher, f"{SONG.artist} - {SONG.title}".lower()) == [(SONG.artist, SONG.title)]
    assert fetcher.down == {"Deezer"}


async def test_an_artist_is_found_by_name_or_nearly(fetcher):
    assert await world.find_artists(fetcher, "moss band 3") == ["Moss Band 3"]
    assert (await world.find_artists(fetcher, "Moss Bandd 3"))[0] == "Moss Band 3"


async def test_a_song_tells_namesakes_apart(fetcher, services):
    famous, meant = {"id": 0, "name": SONG.artist}, {"id": 3, "name": SONG.artist}
    services.always["search"] = answer(
        {"data": [{"title": "Hit", "artist": famous}, {"title": "Mine", "artist": meant}]}
    )
    assert SONG.title in [song.title for song in await world.top_songs(fetcher, SONG.artist, "Mine")]


async def test_an_artists_albums_and_covers(fetcher, services):
    newest, older, undated = await world.albums(fetcher, SONG.artist)
    assert (newest.released, newest.kind, older.title, undated.released) == (
        date(2026, 5, 29),
        "single",
        SONG.album,
        None,
    )
    assert await world.cover(fetcher, SONG.artist, SONG.title) == older.cover == f"{services.address}/covers/3.jpg"
    assert await world.cover(fetcher, SONG.artist, "No Such Album") is None
