import numpy as np
import polars as pl
import pytest

from bot.catalog.enrichment import enrich
from bot.members import context
from bot.taste import clustering, unique
from bot.taste.charts.taste_map import taste_map
from tests.support.insights import ODD_ONE, as_csv, history, listens_to, punk_with_one_jazz_song
from tests.support.services import MUSIC

PUNK = punk_with_one_jazz_song()
JAZZ = (ODD_ONE["artist"], ODD_ONE["title"])


@pytest.fixture
async def member(server):
    person = await server.join()
    await listens_to(server.app, person.id, PUNK)
    return person


async def test_the_odd_song_of_a_history_comes_first_with_what_sets_it_apart(member):
    reply = await member.run("unique")
    assert reply.private and reply.titles == ["Slow Snow"]
    assert "Your only jazz · 3 plays" in reply.text
    assert not any(words in reply.text for words in ("nobody else", "mainstream", "beyond"))


@pytest.mark.parametrize(("size", "named"), [(24, ["Stray"]), (120, [])])
async def test_a_lone_artist_stands_out_only_from_a_short_history(server, size, named):
    member, punk = await server.join(), punk_with_one_jazz_song(size).head(size)
    stray = punk.head(1).with_columns(artist=pl.lit("Passer-by"), title=pl.lit("Stray"))
    await listens_to(server.app, member.id, pl.concat([punk, stray]))
    reply = await member.run("unique")
    assert [title for title in reply.titles if title == "Stray"] == named
    assert ("only song by this artist" in reply.text) == bool(named)


@pytest.mark.parametrize(("most", "where"), [(3_000, "here"), (25, "among the most played")])
async def test_a_servers_only_song_is_said_to_be_so_among_those_compared(server, monkeypatch, most, where):
    monkeypatch.setattr(unique, "MOST_COMPARED", most)
    member, punk = await server.join(), punk_with_one_jazz_song(24).head(24)
    stray = punk.head(1).with_columns(artist=pl.lit("Passer-by"), title=pl.lit("Stray"))
    await listens_to(server.app, member.id, pl.concat([punk, stray]))
    await history(server.app, member.id, {("Band 3", "Heard once"): "k"})
    assert f"The only song by this artist {where} ·" in (await member.run("unique", of="server")).text


async def test_k_prototypes_can_be_chosen(member):
    reply = await member.run("unique", method="k-prototypes", count=3)
    assert len(reply.titles) == 3 and reply.titles[0] == "Slow Snow"


async def test_favourites_are_ones_own_only_against_the_people_on_this_server(server, member):
    friend, stranger = await server.join("Friend"), await (await server.another()).join("Stranger")
    shared = [song for song in PUNK.select("artist", "title").rows() if song[1] != "Riot 7"]
    await history(server.app, friend.id, dict.fromkeys(shared, "k"))
    await history(server.app, stranger.id, {("Band 3", "Riot 7"): "kkk"})
    alone, rest = (await member.run("unique")).text.split("Unlike the rest")
    assert "100% of your recent plays are by artists that someone else here plays" in rest
    assert alone.count("[▶]") == 1 and "Riot 7" in alone and "3 plays" in alone


async def test_the_servers_songs_are_those_of_its_visible_members(server):
    member, friend = await server.join(), await server.join("Friend")
    await listens_to(server.app, member.id, PUNK.head(-1))
    await listens_to(server.app, friend.id, PUNK.tail(1))
    assert (await member.run("unique", of="server")).titles[0] == "Slow Snow"
    await friend.run("privacy hide")
    assert "Slow Snow" not in (await member.run("unique", of="server")).text


async def test_blocks_stay_out_of_every_answer(server, member):
    await history(server.app, (await server.join("Friend")).id, {JAZZ: "kkk"})
    await member.run("block", artist=ODD_ONE["artist"])
    for options in ({}, {"of": "server"}, {"file": ("punk.csv", as_csv(PUNK))}):
        text = (await member.run("unique", **options)).text
        assert "Slow Snow" not in text and "Among 24" in text
    assert "Slow Snow" not in (await member.run("taste")).text


async def test_a_file_of_unstored_songs_is_judged_by_its_own_columns_and_a_repeat_listed_once(server):
    reply = await (await server.join()).run("unique", file=("punk.csv", as_csv(pl.concat([PUNK, PUNK.tail(1)]))))
    assert reply.titles == ["Slow Snow"] and "Among 25" in reply.text
    assert all(words in reply.text for words in ("The only jazz here", "far ", "slower (62 bpm)", "more acoustic"))


async def test_too_few_songs_and_muddled_options_get_a_sentence(server):
    member = await server.join()
    for command in ("unique", "taste"):
        assert "It takes 5 songs" in (await member.run(command)).text
    assert "Give a playlist" in (await member.run("unique", of="playlist")).text
    assert (
        "Choose one" in (await member.run("unique", of="server", file=("mix.txt", b"Ivo - Low Tide\nRua - Ebb"))).text
    )


async def test_ten_plays_with_no_features_give_a_map_and_say_what_would_improve_it(server):
    member = await server.join()
    await member.listens(*[(f"Artist {n % 3}", f"Song {n}") for n in range(10)])
    reply = await member.run("taste")
    assert len(reply.files) == 1 and "Artist 0" in reply.text and "import a history" in reply.text
    assert "more listening" in (await member.run("unique")).text


async def test_the_map_has_alt_text_and_its_clusters_open(server):
    member = (await server.crowd(days=30))[0]
    reply = await member.run("taste")
    found = await clustering.clusters(server.app, await context.on_discord(server.app, member.id, server.id))
    (chart,) = reply.files
    assert len(found) >= 2 and (await chart.read()).startswith(b"\x89PNG")
    for cluster in found:
        assert cluster.name in chart.description and cluster.name in reply.text and cluster.artists[0] in reply.text
    await server.restart()
    opened = await member.choose(reply, "Open a cluster", f"2. {found[1].name}")
    assert f"Daily mix: {found[1].name}" in opened.text
    assert len(set(opened.titles) & {song.title for song in found[1].typical}) >= 10


async def test_a_daily_mix_has_known_and_new_songs_of_its_kind_and_changes_overnight(online, server):
    member = await server.join()
    heard = [song for scene in MUSIC.scenes.values() for songs in scene[:2] for song in songs[:6]]
    await history(server.app, member.id, {(song.artist, song.title): "kk" for song in heard})
    await enrich(server.app)
    genres, titles = {song.title: genre for song, genre in MUSIC.genre.items()}, {song.title for song in heard}
    ctx = await context.on_discord(server.app, member.id, server.id)
    cluster = (await clustering.clusters(server.app, ctx))[0]
    assert cluster.genre

    async def mix():
        return await member.choose(await member.run("taste"), "Open a cluster", f"1. {cluster.name}")

    today = await mix()
    assert len({genres[title] for title in today.titles}) == 1
    assert today.text.count("`new`") == len(set(today.titles) - titles) >= 5 <= len(set(today.titles) & titles)
    assert (await mix()).titles == today.titles
    assert "as links and files" in (await member.press(today, "Save as playlist")).text
    assert "It gets new songs every day" in (await member.press(today, "Get it every day")).text
    assert f"Daily {cluster.name}" in (await member.run("playlist list")).text
    server.app.clock.advance(days=1)
    assert (await mix()).titles != today.titles


async def test_no_lettering_on_the_map_lies_on_a_dot(server):
    member = (await server.crowd(days=30))[0]
    found = await clustering.taste(server.app, await context.on_discord(server.app, member.id, server.id))
    figure = taste_map(found)
    (axes,) = figure.axes
    dots = axes.transData.transform(np.vstack([each.get_offsets() for each in axes.collections]))
    assert len(dots) == len(found.map.songs) and axes.bbox.count_contains(dots) == len(dots)
    assert not any(text.get_window_extent().padded(5).count_contains(dots) for text in figure.texts)
    written = " ".join(text.get_text().replace("\u200e", "") for text in figure.texts)
    assert all(cluster.name in written for cluster in found.clusters if cluster.genre)


async def test_now_counts_plays_as_top_does(server):
    member = await server.join()
    await history(server.app, member.id, {JAZZ: "kkkss"})
    await member.starts(*JAZZ)
    assert (
        "3 plays" in (await member.run("top", period="all time")).text
        and "your 4th play" in (await member.run("now")).text
    )


async def test_unique_songs_can_fill_a_playlist(server, member):
    ctx = await context.on_discord(server.app, member.id, server.id)
    assert [song.title for song in await unique.unique_songs(server.app, ctx, 50)] == ["Slow Snow"]
