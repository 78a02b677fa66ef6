import asyncio
import random
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from pydantic import HttpUrl
from sqlalchemy import event

from bot.app import open_app
from bot.clock import wall_clock
from bot.integrations import gate, http, lastfm, listenbrainz
from bot.integrations import sql as states
from bot.integrations.clients import ServiceUnavailable, connect
from bot.integrations.music import Cursor, NamedSong, RecordingFacts
from tests.support.music import Known, Music, letters
from tests.support.services import ARTISTS, DAY_S, KEY, MUSIC, Held, Scrobble, answer

NOW = 1_780_000_000
SONG = ARTISTS[0][0]
TRACK = NamedSong(SONG.artist, SONG.title)
CALLS = {
    "recent": lambda clients: clients.lastfm.history("wren", 0, Cursor(NOW)),
    "tags": lambda clients: clients.lastfm.genres(SONG.artist),
    "alike": lambda clients: clients.lastfm.similar(TRACK, 5),
    "listens": lambda clients: clients.listenbrainz.history("wren", 0, Cursor(NOW)),
    "metadata": lambda clients: clients.listenbrainz.facts([SONG.mbid]),
    "acr_lookup": lambda clients: clients.labs.recordings([TRACK]),
    "spotify_id_from_metadata": lambda clients: clients.labs.spotify_ids([TRACK]),
    "similar_recordings": lambda clients: clients.labs.similar_songs([SONG.mbid]),
    "similar_artists": lambda clients: clients.labs.similar_artists(SONG.artist_mbid),
    "popularity": lambda clients: clients.listenbrainz.listeners([SONG.mbid]),
    "tagged": lambda clients: clients.listenbrainz.tagged(["folk", "indie folk"], 5),
    "track": lambda clients: clients.reccobeats.tracks([SONG.spotify_id]),
    "playlist": lambda clients: clients.deezer.playlist_songs(0, 5),
    "album": lambda clients: clients.deezer.album(0),
    "features": lambda clients: clients.reccobeats.features([SONG.spotify_id]),
    "search": lambda clients: clients.deezer.search_songs(SONG.title, 5),
}
BROKEN = [
    answer(b"<html>Bad gateway</html>", 502),
    answer(b"<html>Sign in to this network</html>"),
    answer(b"<html>No such page</html>", 404),
    answer(b""),
    answer(b'{"a": "\xff'),
    answer(b"[" * 100_000),
    answer({"unexpected": {"shape": 1}}),
    answer([1, "two", None]),
    answer({}, 401),
    answer(b"", 302, Location="/elsewhere"),
]


@pytest.fixture
async def clients(services, lastfm_key, app):
    services.scrobbles["wren"] = [Scrobble(NOW - 10, "Artist", "Song")]
    async with connect(app) as connected:
        yield connected


async def whole(history):
    place, listens = Cursor(NOW), set()
    while place:
        page = await history("wren", NOW - 1000 * DAY_S, place)
        listens |= {(listen.at, listen.track.title) for listen in page.listens}
        place = page.next
    return listens


@pytest.mark.parametrize("route", CALLS)
async def test_every_kind_of_broken_reply_is_a_fault_that_rests_the_endpoint(route, clients, services, clock):
    for failures, broken in enumerate(BROKEN, start=1):
        services.faults[route] = [broken]
        for expected in (failures, 0):
            with pytest.raises(ServiceUnavailable) as raised:
                await CALLS[route](clients)
            assert raised.value.failures == expected and not any(word in str(raised.value) for word in (KEY, "wren"))
        assert len(services.calls) == failures
        assert timedelta(seconds=30) <= raised.value.until - clock() <= timedelta(minutes=64)
        clock.now = raised.value.until
    assert await CALLS[route](clients) is not None


@pytest.mark.parametrize("inclusive", [False, True])
@pytest.mark.parametrize("seed", range(4))
async def test_paging_misses_no_scrobble_even_when_many_share_a_second(seed, inclusive, clients, services, monkeypatch):
    monkeypatch.setattr(lastfm, "PAGE_SIZE", 7)
    monkeypatch.setattr(listenbrainz, "PAGE_SIZE", 25)
    chance, services.to_is_inclusive = random.Random(seed), inclusive
    crowds = {NOW - chance.randrange(1, 15): chance.choice([1, 1, 2, 7, 20]) for _ in range(8)}
    services.scrobbles["wren"] = [Scrobble(at, "A", f"Song {n}") for at, size in crowds.items() for n in range(size)]
    services.playing["wren"] = ("A", "Playing")
    expected = {(one.at, one.title) for one in services.scrobbles["wren"]}
    assert await whole(clients.lastfm.history) == await whole(clients.listenbrainz.history) == expected


async def test_a_lone_row_is_read_and_a_lone_playing_row_is_not(clients, services):
    assert await whole(clients.lastfm.history) == {(NOW - 10, "Song")}
    services.scrobbles["wren"], services.playing["wren"] = [], ("Artist", "Playing")
    assert await whole(clients.lastfm.history) == set()


async def test_an_empty_page_does_not_end_a_history_early(clients, services):
    services.searches_back_s = 30 * DAY_S
    services.scrobbles["wren"].append(Scrobble(NOW - 200 * DAY_S, "Artist", "Long ago"))
    assert len(await whole(clients.listenbrainz.history)) == 2
    services.faults["recent"] = [answer({"recenttracks": {"@attr": {"total": "900", "totalPages": "5"}, "track": []}})]
    with pytest.raises(ServiceUnavailable, match="empty page"):
        await whole(clients.lastfm.history)


async def test_what_players_add_to_a_listen_is_used_only_when_it_makes_sense(clients, services):
    link = f"https://open.spotify.com/track/{SONG.spotify_id}"
    services.scrobbles["wren"] = [
        Scrobble(NOW - 1, "Ivo, Rua", "One", {"artist_names": ["Ivo", "Rua"], "spotify_id": link, "duration": 200}),
        Scrobble(NOW - 2, "Pia, the Builder", "Two", {"artist_names": 5, "spotify_id": "x", "duration_ms": 1e300}),
        Scrobble(NOW - 3, None, "No artist"),
        Scrobble(NOW - 4, "Nul\0", "Unstorable"),
    ]
    assert [listen.track for listen in (await CALLS["listens"](clients)).listens] == [
        NamedSong("Ivo", "One", None, SONG.spotify_id, 200_000),
        NamedSong("Pia, the Builder", "Two"),
    ]


@pytest.mark.parametrize(
    ("route", "sibling", "reply", "seconds"),
    [
        ("tags", "recent", answer({"error": 29, "message": "Rate limit exceeded"}), 60),
        ("search", "search", answer({"error": {"type": "Exception", "code": 4}}), 5),
        ("features", "features", answer({}, 429, Retry_After=7), 7),
        ("features", "features", answer({}, 429, Retry_After="soon"), 60),
        ("features", "features", answer({}, 429, Retry_After="1e99"), 7 * DAY_S),
        ("listens", "metadata", answer({}, 429, X_RateLimit_Reset_In=9), 9),
    ],
)
async def test_a_rate_limit_holds_the_whole_service_in_every_process(
    route, sibling, reply, seconds, clients, services, settings, clock
):
    services.faults[route] = [reply]
    with pytest.raises(ServiceUnavailable, match="rate limit"):
        await CALLS[route](clients)
    async with open_app(settings, clock) as other, connect(other) as others:
        clock.advance(seconds=seconds - 1)
        with pytest.raises(ServiceUnavailable, match="rate limit"):
            await CALLS[sibling](others)
        assert len(services.calls) == 1 and await CALLS["acr_lookup"](others)
        clock.advance(seconds=1)
        assert await CALLS[sibling](others) is not None


async def test_the_last_call_that_the_limit_allows_is_used_and_the_next_is_not_made(clients, services):
    services.faults["metadata"] = [answer({SONG.mbid: {}}, X_RateLimit_Remaining=0, X_RateLimit_Reset_In=8)]
    assert await CALLS["metadata"](clients) == {SONG.mbid: RecordingFacts()}
    with pytest.raises(ServiceUnavailable, match="rate limit"):
        await CALLS["listens"](clients)
    assert len(services.calls) == 1


async def test_one_broken_endpoint_leaves_the_others_working(clients, services):
    services.always["metadata"] = answer({}, 401)
    with pytest.raises(ServiceUnavailable, match="refused access"):
        await CALLS["metadata"](clients)
    assert (await CALLS["listens"](clients)).listens


async def test_slow_huge_and_refused(services, app, clock, monkeypatch):
    monkeypatch.setenv("AUXCORD_SERVICE_TIMEOUT_S", "0.5")
    monkeypatch.setenv("AUXCORD_LASTFM_API_KEY", "mistyped")
    monkeypatch.setattr(http, "REPLY_LIMIT", 1000)
    services.faults.update(features=[Held()], search=[answer(b" " * 2000)])
    async with connect(app) as clients:
        for route, words in (("features", "too long"), ("search", "too large"), ("tags", "AUXCORD_LASTFM_API_KEY")):
            with pytest.raises(ServiceUnavailable, match=words):
                await CALLS[route](clients)


async def test_the_token_goes_to_listenbrainz_alone(services, app, monkeypatch):
    monkeypatch.setenv("AUXCORD_LISTENBRAINZ_TOKEN", "invented")
    async with connect(app) as clients:
        for route in ("metadata", "acr_lookup", "features", "search"):
            await CALLS[route](clients)
    assert [call.headers.get("Authorization") for call in services.calls] == ["Token invented", None, None, None]


async def test_processes_share_one_pace(services, app, settings, clock, monkeypatch):
    monkeypatch.setenv("AUXCORD_SERVICE_PACE", "0.1")
    async with open_app(settings, clock) as other, connect(app) as one, connect(other) as two:
        began = wall_clock()
        await asyncio.gather(*(CALLS["features"](clients) for clients in (one, two, one, two)))
        assert wall_clock() - began > timedelta(seconds=0.29)
    async with app.db.read() as conn:
        assert (await states.get(conn, "ReccoBeats")).next_turn - began > timedelta(seconds=0.39)


async def test_a_request_goes_before_waiting_background_calls(services, app, monkeypatch):
    monkeypatch.setenv("AUXCORD_SERVICE_PACE", "0.2")
    async with connect(app) as background, connect(app, urgent=True) as request:
        await CALLS["features"](background)
        waiting = asyncio.gather(*(CALLS["features"](background) for _ in range(2)))
        await asyncio.gather(*(CALLS["track"](request) for _ in range(3)))
        await waiting
    routes = [call.route for call in services.calls]
    assert routes[routes.index("track") :][:3] == ["track"] * 3 and routes[-1] == "features"


async def test_a_request_keeps_background_calls_from_the_services_that_it_may_need_next(services, app, monkeypatch):
    monkeypatch.setenv("AUXCORD_SERVICE_PACE", "0.1")
    async with connect(app) as background, connect(app, urgent=True) as request:
        began = wall_clock()
        await request.deezer.search_songs("Moss Band 0", 1)
        await CALLS["features"](background)
    assert wall_clock() - began > timedelta(seconds=0.29)


async def test_requests_that_follow_one_another_do_not_stop_background_calls(services, app, monkeypatch):
    monkeypatch.setenv("AUXCORD_SERVICE_PACE", "0.05")
    async with connect(app) as background, asyncio.timeout(20):
        async with app.db.write() as conn:  # as if a new request began every moment
            await states.set_next_turn(conn, gate.BACKGROUND, wall_clock() + timedelta(minutes=1))
        await CALLS["features"](background)
    assert [call.route for call in services.calls] == ["features"]


async def test_unpaced_calls_write_nothing_and_failures_at_once_count_as_one(clients, services, app, clock):
    await CALLS["search"](clients)
    statements = []
    event.listen(app.db.engine.sync_engine, "before_cursor_execute", lambda *given: statements.append(given[2]))
    await asyncio.gather(*(CALLS["search"](clients) for _ in range(20)))
    assert statements and not any("INSERT" in statement for statement in statements)
    services.always["search"] = answer(b"", 503)
    refusals = await asyncio.gather(*(CALLS["search"](clients) for _ in range(20)), return_exceptions=True)
    assert {refusal.until for refusal in refusals} == {clock() + timedelta(seconds=30)}


async def test_the_user_agent_names_the_best_contact_that_there_is(services, server, app, monkeypatch):
    async def contact(app):
        async with connect(app) as clients:
            await CALLS["metadata"](clients)
        return re.fullmatch(r"Auxcord/[\d.]+ \( (\S+) \)", services.calls[-1].headers["User-Agent"])[1]

    assert await contact(app) == f"https://discord.com/users/{server.bot.user.id}"
    public = app.settings.model_copy(update={"public_url": HttpUrl("https://me:hush@bot.example/aux")})
    assert await contact(replace(app, settings=public)) == "https://bot.example/aux"
    monkeypatch.setenv("AUXCORD_SERVICE_CONTACT", "me@bot.example")
    assert await contact(replace(app, settings=public)) == "me@bot.example"


async def test_a_plus_sign_is_encoded_twice_except_in_a_user_name(clients, services):
    services.scrobbles["a+b"] = []
    await clients.lastfm.similar(NamedSong("Moss + Lanterns", "1+1"), 5)
    await clients.lastfm.genres("Moss + Lanterns")
    await clients.lastfm.history("a+b", 0, Cursor(NOW))
    alike, tags, recent = (call.query for call in services.calls)
    assert (alike["track"], tags["artist"], recent["user"]) == ("1%2B1", "Moss %2B Lanterns", "a+b")


@pytest.mark.parametrize(
    ("asked", "credit"),
    [
        (NamedSong("Ivo; Rua", "Duet"), "Ivo & Rua"),
        (NamedSong("Ivo; Rua; Pia", "Duet"), "Ivo, Rua & Pia"),
        (NamedSong("Ivo; Rua", "Duet"), "Ivo feat. Rua"),
        (NamedSong("Ivo", "Duet (feat. Rua) - 2011 Remaster"), "Ivo feat. Rua"),
        (NamedSong("Ivo; Rua", "Duet"), "Ivo"),
    ],
)
async def test_a_collaboration_is_found_by_its_whole_credit_before_its_first_artist(asked, credit, clients, services):
    services.music = Music(artists=1, songs=1)
    solo, duet = Known("Ivo", "Duet"), Known(credit, "Duet")
    services.music.by_letters |= {letters(song.artist + song.title): song for song in (solo, duet)}
    assert (await clients.labs.recordings([asked]))[asked].mbid == duet.mbid


async def test_seeds_asked_about_together_keep_the_similar_songs_that_they_share(clients):
    seeds = [songs[0] for songs in ARTISTS[:6]]
    found = await clients.labs.similar_songs([seed.mbid for seed in seeds])
    got = {(mbid, song.recording) for mbid, songs in found.items() for song in songs}
    true = {(seed.mbid, song.mbid) for seed in seeds for song in MUSIC.similar_to(seed)}
    assert len({song for _, song in true}) < 0.8 * len(true)  # the references alone would lose that many
    assert len(got & true) >= 0.9 * len(true)


async def test_a_private_playlist_is_empty_and_no_fault(clients, services):
    services.faults["playlist"] = [answer({"error": {"type": "OAuthException", "code": 200}})]
    assert await CALLS["playlist"](clients) == [] and len(await CALLS["playlist"](clients)) == 5
