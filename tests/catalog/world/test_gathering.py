import os
import sqlite3
from contextlib import closing

import pytest

from bot.catalog import world
from bot.catalog.world.sql import AnswerCache, Entry
from bot.members.context import on_command_line
from recommender import Facts, Kind, Lookup
from recommender.names import artist_key, song_key
from tests.support.services import ARTISTS, MUSIC, Held, answer

SONG = ARTISTS[0][0]

pytestmark = pytest.mark.usefixtures("online")


def about_artist(kind, **more):
    return Lookup(kind, artist_key(SONG.artist), SONG.artist, **more)


def about_song(kind):
    return Lookup(kind, song_key(SONG.artist, SONG.title), SONG.artist, SONG.title)


def about_text(kind, text):
    return Lookup(kind, text.lower(), title=text)


TOP, RELATED, SIMILAR = about_artist(Kind.TOP_SONGS), about_artist(Kind.RELATED_ARTISTS), about_song(Kind.SIMILAR_SONGS)
EVERY_KIND = [
    TOP,
    RELATED,
    about_artist(Kind.ARTIST_PLAYLISTS),
    about_text(Kind.PLAYLIST_SEARCH, "Workout for Sam"),
    about_text(Kind.ARTIST_SEARCH, SONG.artist),
    about_text(Kind.SONG_SEARCH, SONG.title),
    Lookup(Kind.PLAYLIST_SONGS, "0"),
    SIMILAR,
    about_text(Kind.GENRE_SONGS, "folk"),
    about_song(Kind.LISTENERS),
    about_song(Kind.FACTS),
    about_song(Kind.SOUND),
]


async def ask(app, *lookups, seconds=60):
    async def plan(known):
        return [one for one in lookups if one not in known]

    async with world.fetching(app, seconds) as fetcher:
        known = await world.gather(fetcher, await on_command_line(app, None), plan)
    return [known[one] for one in lookups], fetcher


def titles(songs):
    return [song.title for song in songs]


async def test_every_kind_is_answered_and_then_comes_from_the_cache_until_it_expires(app, services, clock):
    assert {one.kind for one in EVERY_KIND} == set(Kind)
    replies, fetcher = await ask(app, *EVERY_KIND)
    top, related, featuring, searched, artists, songs, listed, similar, genre, listeners, facts, sound = replies
    assert titles(top) == titles(ARTISTS[0]) and top[0].popularity == 0.8
    assert related[0].name == ARTISTS[1][0].artist and artists[0].name == SONG.artist and SONG.title in titles(songs)
    assert len(featuring) == 4 and len(searched) == 3 and titles(listed) == titles(MUSIC.playlist(0))
    assert titles(similar) == titles(MUSIC.similar_to(SONG)) and len(genre) == 36
    assert (listeners, facts, sound["tempo"]) == (1600, Facts(SONG.year, ("folk",)), SONG.tempo)
    assert not fetcher.down and not fetcher.slow

    services.calls.clear()
    clock.advance(days=13)
    assert (await ask(app, *EVERY_KIND))[0] == replies and not services.calls
    clock.advance(days=77)
    assert (await ask(app, *EVERY_KIND, seconds=0))[0] == [None] * len(EVERY_KIND)


async def test_an_id_from_one_reply_spares_the_search_for_the_next(app, services):
    (related, similar), _ = await ask(app, RELATED, SIMILAR)
    services.calls.clear()
    artist, song = related[0], similar[0]
    replies, _ = await ask(
        app, Lookup(Kind.TOP_SONGS, artist.key, artist.name, ref=artist.ref), Lookup(Kind.FACTS, song.key, ref=song.ref)
    )
    assert all(replies) and sorted(call.route for call in services.calls) == ["metadata", "top"]


async def test_only_background_work_fetches_what_is_not_urgent(app, services):
    later = about_artist(Kind.TOP_SONGS, urgent=False)
    assert (await ask(app, later))[0] == [None] and not services.calls
    fetched, _ = await ask(app, later, seconds=None)
    assert fetched[0] and (await ask(app, later))[0] == fetched


async def test_the_cache_holds_no_word_of_a_request_and_no_time_of_day(app, clock):
    await ask(app, *EVERY_KIND, Lookup(Kind.TOP_SONGS, "unheardof", "Unheard Of"))
    with closing(sqlite3.connect(app.settings.data_dir / "world.db")) as conn:
        rows = conn.execute("SELECT * FROM answers").fetchall()
    entries = await AnswerCache(app.settings.data_dir, 10**9, 0).read([row[0] for row in rows], 0)
    said = b"".join(entry.answer for entry in entries.values()).lower()
    assert b"workout" in said and b"sam" not in said and b"unheard" not in said
    assert {expires - clock().toordinal() for _, expires, _ in rows} == {14, 30, 90}


async def test_a_service_that_is_down_is_named_and_is_no_miss(app, services, clock):
    services.always["similar_recordings"] = answer(b"", 503)
    (top, similar), fetcher = await ask(app, TOP, SIMILAR)
    assert top and similar is None and fetcher.down == {"ListenBrainz Labs"}
    services.always.clear()
    clock.advance(seconds=30)
    assert all((await ask(app, TOP, SIMILAR))[0])


async def test_a_slow_service_is_named_and_the_others_answer(app, services):
    await ask(app, TOP)
    services.always["acr_lookup"] = Held()
    (top, similar), fetcher = await ask(app, TOP, SIMILAR, seconds=0.2)
    assert top and similar is None and fetcher.slow == {"ListenBrainz Labs"} and not fetcher.down


async def test_a_regional_gap_is_filled_by_a_search_and_is_not_remembered(app, services):
    services.always.update(top=answer({"data": []}), search=answer({"data": []}))
    assert (await ask(app, TOP))[0] == [()]
    del services.always["search"]
    assert titles((await ask(app, TOP))[0][0]) == titles(ARTISTS[0])
    services.calls.clear()
    assert (await ask(app, TOP))[0][0] and not services.calls
    await ask(app, TOP, seconds=None)
    assert services.called("top")


async def test_lastfm_and_listenbrainz_stand_in_where_the_first_choice_knows_nothing(lastfm_key, app, services):
    services.always.update(similar_recordings=answer([]), related=answer({"data": []}))
    (similar, related), _ = await ask(app, SIMILAR, about_artist(Kind.RELATED_ARTISTS, title=SONG.title), seconds=None)
    assert titles(similar) == titles(MUSIC.similar_to(SONG)) and related[0].name == ARTISTS[1][0].artist


async def test_a_damaged_cache_is_started_anew(app):
    replies, _ = await ask(app, TOP)
    (app.settings.data_dir / "world.db").write_bytes(b"not a database " * 1000)
    assert (await ask(app, TOP))[0] == replies


async def test_the_cache_keeps_within_its_bound_by_dropping_what_expires_first(tmp_path):
    cache = AnswerCache(tmp_path, 200_000, 0)
    for day in range(1, 11):
        await cache.write({100 * day + n: Entry(day, os.urandom(2000)) for n in range(30)}, today=0)
        assert cache.file.stat().st_size <= 200_000
    kept = await cache.read(range(2000), today=0)
    assert set(range(1000, 1030)) <= kept.keys() and min(entry.expires for entry in kept.values()) > 6
