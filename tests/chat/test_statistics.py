import io

import polars as pl
import pytest
from PIL import Image

from bot.catalog.sql import facts
from bot.covers import fetching
from bot.stats.sql import play_counts
from tests.support.histories import played, store


@pytest.fixture
async def pair(server):
    ana, ben = await server.join("Ana"), await server.join("Ben")
    await store(
        server.app,
        ana.id,
        played("2026-04-02", "Ivo", "Kiln", "Shore (Deluxe)", 2, cover="spotify:shore"),
        played("2026-05-20", "Ivo", "Low Tide", "Shore (Deluxe)", 18, cover="spotify:shore"),
        played("2026-05-21", "宇多田 Rua", "Ember " * 30, "Огни 🔥 $x$"),
    )
    await store(
        server.app, ben.id, played("2026-05-22", "Ivo", "Low Tide", "Live", 4), played("2026-05-23", "Ivo", "Moss")
    )
    return ana, ben


def is_public(reply):
    return not reply.messages[-1].ephemeral


async def test_now_for_oneself_a_friend_and_everyone(pair):
    ana, ben = pair
    await ana.starts("Ivo", "Low Tide")
    reply = await ana.run("now")
    assert "your 19th play" in reply.text and f"<@{ben.id}> (4)" in reply.text and "Low Tide (album)" in reply.text
    assert reply.messages[-1].embeds[0].thumbnail.url == "https://i.scdn.co/image/cover"
    assert "their 19th play" in (await ben.run("now", member=ana.actor)).text
    everyone = await ben.run("now", who="everyone")
    assert everyone.titles == ["Low Tide"] and "Last.fm or ListenBrainz, name its listener" in everyone.text

    await ana.run("settings", public=False, service="tidal")
    assert not (await ana.run("now")).messages[-1].embeds[0].thumbnail.url  # nothing would link back to Spotify
    assert not (await ben.run("now", who="everyone")).titles
    for command in ("now", "chart", "recap"):
        assert "does not show their listening" in (await ben.run(command, member=ana.actor)).text


async def test_answers_are_public_until_that_is_turned_off(pair):
    ana, _ = pair
    await ana.starts("Ivo", "Low Tide")
    asked = {"now": {}, "chart": {}, "recap": {}, "whoknows": {}, "top": {"who": "server"}}
    for command, options in asked.items():
        assert is_public(await ana.run(command, **options))
    assert (await ana.run("top")).private and (await ana.run("recap", period="soon")).private
    await ana.run("settings", public=False)
    await ana.run("start")
    for command, options in asked.items():
        reply = await ana.run(command, **options)
        assert reply.private and reply.control("Share")


async def test_pictures(pair):
    ana, _ = pair
    for command, options in (("chart", {"size": 10}), ("recap", {"who": "server"}), ("artist", {"artist": "ivo"})):
        reply = await ana.run(command, **options)
        assert Image.open(io.BytesIO(await reply.files[0].read())).width > 700 and "Shore" in reply.text
    assert "20 plays" in reply.text and "**Not heard yet**\n- **Moss**" in reply.text


async def test_a_card_asks_deezer_for_a_cover_that_no_file_gave(online, services, server, monkeypatch):
    monkeypatch.setattr(fetching, "CARD_WAIT_S", 60)
    member = await server.join()
    await store(server.app, member.id, played("2026-05-20", "Moss Band 1", "Moss Tune 1.0", "Moss Tune 1.0"))
    asked = [("top", {"of": of}) for of in ("songs", "artists", "albums")] + [("artist", {}), ("whoknows", {})]
    for command, options in asked:
        thumbnail = (await member.run(command, **options)).messages[-1].embeds[0].thumbnail
        assert thumbnail.url == f"{services.address}/covers/1.jpg", command


async def test_who_knows_an_album_or_a_genre(pair, app):
    ana, ben = pair
    reply = await ben.run("whoknows", album="shore")
    assert f"1. <@{ana.id}> · 20 plays" in reply.text and "1 listener" in reply.text
    assert "👑" not in reply.text and "20 plays 👑" in (await ben.run("whoknows", artist="Ivo")).text
    async with app.db.write() as conn:
        (moss,) = await play_counts.recent(conn, ben.id, 1)
        await facts.describe(conn, pl.DataFrame({"song": [moss.song], "genres": [["indie rock", "folk"]]}))
    assert f"1. <@{ben.id}> · 1 play" in (await ana.run("whoknows", genre="Rock")).text
    assert "No song played here is known to be roc" in (await ana.run("whoknows", genre="roc")).text


async def test_a_genre_is_found_however_it_is_spelled(server, app):
    tags = [["Hip-Hop"], ["Rap/Hip Hop"], ["trap", "pop"], ["post-rock"], ["Électronique"], ["k-pop"], ["r&b", "soul"]]
    member = await server.join()
    await store(app, member.id, *(played(f"2026-05-0{day}", "Ivo", f"Song {day}") for day in range(1, 8)))
    async with app.db.write() as conn:
        songs = [play.song for play in await play_counts.recent(conn, member.id, 7)]
        await facts.describe(conn, pl.DataFrame({"song": songs, "genres": tags}))
    for genre, plays in {"hip hop": 3, "HipHop": 3, "rock": 1, "électronique": 1, "kpop": 1, "rnb": 1}.items():
        assert f"1 listener and {plays} play" in (await member.run("whoknows", genre=genre)).text, genre
    for genre in (",", "%", '"'):
        assert "No song played here" in (await member.run("whoknows", genre=genre)).text


async def test_an_album_is_found_by_symbols_by_part_of_its_title_and_among_many_namesakes(server, app):
    albums = [("Ivo", "÷"), ("Ivo", "="), ("Rua", "(Where Is the) Évening Tide?")]
    albums += [(f"Band {letter}", "Hits") for letter in "ABCDEFGH"]
    member = await server.join()
    runs = [played(f"2026-05-{n:02}", artist, f"Song {n}", album, n) for n, (artist, album) in enumerate(albums, 1)]
    await store(app, member.id, *runs)
    for options, plays in (
        ({"album": "÷"}, 1),
        ({"album": "÷", "artist": "ivo"}, 1),
        ({"album": "evening tide"}, 3),
        ({"album": "hits"}, 11),
    ):
        assert f"1 listener and {plays} play" in (await member.run("whoknows", **options)).text, options
    assert "No album" in (await member.run("whoknows", album="???")).text


async def test_a_blocked_artist_is_not_called_unplayed(pair):
    ana, _ = pair
    await ana.run("block", artist="Ivo")
    await ana.starts("Ivo", "Low Tide")
    assert "0:00 of 3:20 · Spotify" in (await ana.run("now")).text
    assert "You have blocked them" in (await ana.run("artist", artist="Ivo")).text


async def test_a_friends_recap_links_to_the_askers_service(pair):
    ana, ben = pair
    await ana.run("settings", service="tidal")
    text = (await ana.run("recap", member=ben.actor)).text
    assert text.count("tidal.com") == text.count("▶") > 0


async def test_a_friends_empty_picture_does_not_ask_for_ones_own_history(server, pair):
    newcomer = await server.join("Cai")
    for command in ("chart", "recap"):
        reply = await pair[0].run(command, member=newcomer.actor)
        assert reply.text.startswith("That member has no plays") and not reply.messages[-1].components


async def test_a_public_answer_counts_a_private_member_without_naming_them(pair):
    ana, ben = pair
    await ana.run("settings", public=False)
    await ben.starts("Ivo", "Low Tide")
    now, fans = await ben.run("now"), await ben.run("whoknows", artist="Ivo")
    assert is_public(now) and is_public(fans) and str(ana.id) not in now.text + fans.text
    assert "Also played by 1 other here" in now.text
    assert f"1. A private listener · 20 plays 👑\n2. <@{ben.id}>" in fans.text
    own = await ana.run("now", member=ben.actor)
    assert own.private and f"<@{ana.id}> (18)" in own.text


async def test_a_recaps_card_lists_each_months_obsession(pair):
    text = (await pair[0].run("recap", period="2026")).text
    assert "**Each month's obsession**\nApr: Kiln by Ivo · 2×\nMay: Low Tide by Ivo · 18×" in text
