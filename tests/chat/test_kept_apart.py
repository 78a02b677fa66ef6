"""Particular ways in which one member's data could reach another's. tests/members/test_isolation.py has random ones."""

import asyncio
from datetime import timedelta

import pytest

from bot.catalog import enrichment
from bot.history.files import importing
from bot.members import context
from bot.playlists import shown
from tests.support import exports
from tests.support.exports import Heard, as_csv
from tests.support.listeners import every_row, files_holding

NEVER_GONNA, LOW_TIDE = ("Rick", "Never Gonna"), ("Ivo", "Low Tide")
TRACK = "4" * 22
WORDS = "zyzzyva"
SONGS = [(artist, f"{title} {artist[::-1]}") for artist in ("Ivo", "Rua", "Pia") for title in ("Kiln", "Ebb", "Ember")]


@pytest.fixture
async def ben(server):
    return await server.join("Ben")


@pytest.fixture
async def mal(server):
    return await (await server.another()).join("Mal")


async def imports(member, data):
    reply = await member.run("import file", file=("songs.csv", data))
    assert "rows read" in reply.text or "row read" in reply.text
    return reply


async def plays(member, artist, title, **status):
    await member.starts(artist, title, **status)
    member.server.app.clock.advance(seconds=status.get("seconds", 200))
    await member.listens()


async def erases(member):
    assert "Erased" in (await member.press(await member.run("privacy erase"), "Erase everything")).text


async def undoes(member):
    assert "Undone" in (await member.choose(await member.run("import undo"), "Choose", "songs")).text


async def answers(member):
    return "\n".join([(await member.run(command)).text for command in ("recent", "top", "taste", "recommend")])


@pytest.mark.parametrize("withdraws", [False, True])
async def test_a_strangers_row_with_another_songs_id_redirects_no_play(ben, mal, withdraws):
    await plays(ben, *NEVER_GONNA, sync_id=TRACK)
    await imports(mal, as_csv([("artist", "title", "uri"), (*LOW_TIDE, f"spotify:track:{TRACK}")]))
    if withdraws:
        await undoes(mal)
        await erases(mal)
    await ben.listens(LOW_TIDE)
    assert (await ben.run("recent")).titles == ["Low Tide", "Never Gonna"]


async def test_a_column_of_ids_that_slipped_by_a_row_redirects_no_play(ben, mal):
    songs, ids = SONGS[:6], [f"{number:022}" for number in range(7)]
    slipped = [(*song, f"spotify:track:{track}") for song, track in zip(songs, ids[1:], strict=True)]
    await imports(mal, as_csv([("artist", "title", "uri"), *slipped]))
    for member in (ben, mal):
        for song, track in zip(songs, ids, strict=False):
            await plays(member, *song, sync_id=track)
        assert (await member.run("recent")).titles == [title for _, title in reversed(songs)]


@pytest.mark.sqlite_only
@pytest.mark.parametrize("withdraws", [erases, undoes])
async def test_a_strangers_words_for_a_song_never_show_and_go_with_her(online, services, app, ben, mal, withdraws):
    hers = [(artist.upper(), f"{title} (feat. {WORDS})", f"for {WORDS}", WORDS, 0.5) for artist, title in SONGS]
    await imports(mal, as_csv([("artist", "title", "album", "genre", "energy"), *hers]))
    await ben.listens(*SONGS, *SONGS)
    await enrichment.enrich(app)
    await answers(mal)
    seen = await answers(ben)
    assert SONGS[0][1] in seen and WORDS not in seen and "IVO" not in seen
    assert files_holding(app.settings.data_dir, WORDS)

    await withdraws(mal)
    assert files_holding(app.settings.data_dir, WORDS) == []
    services.calls.clear()
    app.clock.advance(days=100)
    await enrichment.enrich(app)
    assert WORDS not in await answers(ben) + repr(services.calls)
    assert services.calls and files_holding(app.settings.data_dir, WORDS) == []


async def test_genres_imported_for_someone_who_has_not_started_reach_nobody(server, app, ben, tmp_path):
    unstarted = await server.join(start=False)
    tables = {
        tmp_path / "songs.csv": [("artist", "title", "genre"), *((*song, WORDS) for song in SONGS)],
        tmp_path / "artists.csv": [("artist", "genres"), *((artist, WORDS) for artist, _ in SONGS)],
    }
    for path, rows in tables.items():
        await asyncio.to_thread(path.write_bytes, as_csv(rows))
    outcome = await importing.import_paths(app, unstarted.id, list(tables), lambda _: None)
    assert outcome.tally.added == len(SONGS) and "catalog import" in outcome.refusals[0]

    await ben.listens(*SONGS, *SONGS)
    assert "Ivo" in (await ben.run("taste")).text
    assert WORDS not in (await answers(ben)).lower()


async def test_guessing_shows_nothing_of_what_a_hidden_member_played(server, clock):
    ana, eve = await server.join("Ana"), await server.join("Eve")
    await plays(ana, *LOW_TIDE, sync_id=TRACK)
    await ana.run("privacy hide")
    guesses = [Heard("ivo", "low tide", clock() - timedelta(hours=2)), Heard("ivo", "high tide", clock())]
    await imports(eve, exports.lastfm(guesses))
    reply = await eve.run("recent")
    assert reply.titles == ["high tide", "low tide"]
    assert TRACK not in reply.text and "Ivo" not in reply.text and reply.text.count("/search/") == 2


async def test_a_status_with_a_catalog_songs_id_renames_it_only_for_its_sender(app, ben, mal, tmp_path):
    (catalog := tmp_path / "catalog.csv").write_bytes(as_csv([("artist", "title", "uri"), (*LOW_TIDE, TRACK)]))
    await importing.import_paths(app, None, [catalog], lambda _: None)
    await plays(mal, WORDS, WORDS, sync_id=TRACK)
    assert (await mal.run("recent")).titles == [WORDS]
    assert list(await ben.complete("like", "song", "low tide")) == ["Low Tide · Ivo"]
    assert WORDS not in repr(await ben.complete("like", "song", WORDS))
    await plays(ben, *LOW_TIDE, sync_id=TRACK)
    assert (await ben.run("recent")).titles == ["Low Tide"]


async def test_a_strangers_longer_namesake_doubles_no_play(ben, mal, clock):
    await plays(mal, "Gorran", "Intro", seconds=420, sync_id=TRACK)
    heard = []
    for _ in range(5):
        await ben.listens(("Gorran", "Intro"))
        heard.append(Heard("Gorran", "Intro", clock()))
        clock.advance(hours=1)
    assert "0 added, 5 already known" in (await imports(ben, exports.lastfm(heard))).text
    reply = await ben.run("top")
    assert reply.titles == ["Intro"] and "5 plays" in reply.text and TRACK not in reply.text


@pytest.mark.parametrize("withdraws", [erases, undoes])
async def test_a_friends_requests_for_her_songs_go_with_her(server, app, ben, withdraws):
    ana = await server.join("Ana")
    hers = [Heard(WORDS, "Kiln"), Heard("Ivo", f"{WORDS} rarity"), *(Heard(*song) for song in SONGS)]
    await imports(
        ana, exports.lastfm([one._replace(ended=app.clock() - timedelta(hours=n)) for n, one in enumerate(hers)])
    )
    await ben.listens(*SONGS[:2])
    for options in ({"artist": WORDS}, {"song": f"{WORDS} rarity"}, {"song": SONGS[0][1]}):
        await ben.run("recommend", **options)
    await ben.run("group", artist=WORDS)
    await ben.run("recommend", song=f"{WORDS} Kiln", method="co-occurrence")  # it stores a list, and no request
    await shown.remember(app, await context.on_discord(app, ben.id, server.id), f"Mix by {WORDS}", [])
    assert len((await every_row(app.db))["requests"]) == 4
    assert sum(WORDS in row.name for row in (await every_row(app.db))["shown_lists"]) == 3

    await withdraws(ana)
    assert files_holding(app.settings.data_dir, WORDS) == []
    assert WORDS not in repr(await every_row(app.db))
    [kept] = (await every_row(app.db))["requests"]
    assert SONGS[0][1] in kept.request
