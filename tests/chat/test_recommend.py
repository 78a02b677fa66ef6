import json
from collections import Counter

import pytest

from bot.catalog import search
from bot.chat.lists import suggestion_lines
from bot.members import context, exporting
from bot.recommend.suggestions import describe
from recommender import Method, Pick, Reason, Why


@pytest.fixture
async def member(server):
    return (await server.crowd())[0]


def artists(reply):
    return [line.split(" · ")[1].split(" [▶]")[0] for line in reply.text.splitlines() if "[▶]" in line]


async def test_the_default_list_is_full_varied_partly_new_and_explained(member):
    reply = await member.run("recommend", count=12)
    assert reply.private and len(reply.titles) == 12
    assert max(Counter(artists(reply)).values()) <= 2
    assert reply.text.count("`new`") == 4 and reply.text.count("\n-# ") == 12
    assert "last play was seen" not in reply.text


async def test_every_method_answers(member):
    for method in Method:
        assert len((await member.run("recommend", method=method.value, count=5)).titles) == 5


async def test_after_a_quiet_while_the_answer_says_when_the_last_play_was_seen(member, clock):
    clock.advance(hours=1)
    assert "last play was seen" in (await member.run("recommend")).text


async def test_more_gives_other_songs_even_after_a_restart(server, member):
    first = await member.run("recommend")
    await server.restart()
    second = await member.press(first, "More")
    picked = [set(zip(reply.titles, artists(reply), strict=True)) for reply in (first, second)]
    assert len(picked[1]) == 10 and not picked[0] & picked[1]


async def test_ten_plays_give_an_answer_every_time_and_say_what_would_improve_it(server):
    member = await server.join()
    assert "too little to go on" in (await member.run("recommend")).text
    await member.listens(*[(f"Artist {n}", f"Song {n}") for n in range(10)])
    for _ in range(2):
        reply = await member.run("recommend")
        assert len(reply.titles) >= 5 and "/import" in reply.text


async def test_a_play_changes_the_next_answer_at_once(server, member, clock):
    pair = [("Foxglen", "Saltwater"), ("Gorran", "Low Tide")]
    others = [(song.artist, song.title) for song in server.catalog[:6]]
    await member.listens(*pair, *others, *pair, *others)
    assert (await member.run("recommend", method="markov")).titles[0] != "Low Tide"
    await member.listens(pair[0])
    assert (await member.run("recommend", method="markov")).titles[0] == "Low Tide"


async def test_a_song_is_found_through_typos_and_close_matches_are_asked_about(server, member):
    friend = await server.join()
    await friend.listens(("Foxglen", "Saltwater"), ("Gorran", "Undertow"), ("Ivo", "Undertow"))
    assert next(iter(await member.complete("recommend", "song", "foxgeln saltw"))) == "Saltwater · Foxglen"
    assert "“Saltwater” by Foxglen" in (await member.run("recommend", song="saltwatr foxglen")).text
    question = await member.run("recommend", song="undertow", count=3)
    answer = await member.choose(question, "Choose", "Ivo")
    assert "“Undertow” by Ivo" in answer.text


async def test_a_song_unlike_the_members_own_leads_to_its_kind_and_not_to_their_favourites(server, member):
    hip_hop = [song for song in server.catalog if song.genre == "hip hop"]
    seed = max(hip_hop, key=lambda song: song.appeal)
    reply = await member.run("recommend", song=f"{seed.artist} {seed.title}")
    assert reply.titles and set(artists(reply)) <= {song.artist for song in hip_hop}


async def test_discoveries_are_all_unheard(member):
    reply = await member.run("discover", adventure=8)
    heard = json.loads(await exporting.document(member.server.app, member.id))["plays"]
    assert len(reply.titles) == 10 and {play["title"] for play in heard}.isdisjoint(reply.titles)


async def test_not_for_me_removes_a_song_until_it_is_unblocked(server, member):
    first = await member.run("recommend", method="popular")
    await server.restart()
    await member.choose(first, "Not for me", first.titles[0])
    assert first.titles[0] not in (await member.run("recommend", method="popular")).titles
    (reference,) = (await member.complete("unblock", "song", "")).values()
    await member.run("unblock", song=reference)
    assert first.titles[0] in (await member.run("recommend", method="popular")).titles


async def test_an_artist_blocked_before_being_played_reaches_no_statistics_or_picks(member):
    assert "Nobody here has played" in (await member.run("block", artist="rain loop studio")).text
    await member.listens(*[("Rain Loop Studio", f"Rain {n % 8}") for n in range(40)])
    for command in ("recommend", "recent", "top"):
        assert "Rain" not in (await member.run(command)).text
    assert "rain loop studio" in (await member.run("unblock")).text
    await member.run("unblock", artist="Rain Loop Studio")
    assert "Rain Loop Studio" in (await member.run("recent")).text


async def test_a_blocked_song_leaves_the_statistics(member):
    await member.listens(*[("Foxglen", "Saltwater")] * 30)
    await member.run("block", song="foxglen saltwater")
    assert "Saltwater" not in (await member.run("top")).titles


async def test_settings_are_kept_and_bad_ones_refused(member):
    assert "America/New_York" in await member.complete("settings", "timezone", "new yo")
    await member.run("settings", timezone="new york", tempo=0.5)
    assert "not a time zone" in (await member.run("settings", timezone="../etc")).text
    assert "above 0" in (await member.run("settings", genre=0.0, loudness=0.0, tempo=0.0)).text
    text = (await member.run("settings")).text
    assert "New\\_York" in text and "genre 0.6, loudness 0.2, tempo 0.5" in text


async def test_a_song_that_is_always_skipped_is_marked_in_picks_and_in_now(member, clock):
    for _ in range(8):
        clock.advance(hours=3)
        await member.listens(("Foxglen", "Saltwater"))
        await member.starts("Gorran", "Undertow")
        clock.advance(seconds=5)
        await member.listens(("Ivo", "Low Tide"))
    await member.starts("Gorran", "Undertow")
    assert "Likely skip" in (await member.run("now")).text
    ctx = await context.on_discord(member.server.app, member.id, member.server.id)
    found = [await search.one_song(member.server.app, ctx, name) for name in ("gorran undertow", "ivo low tide")]
    picks = [Pick(song.id, 1.0, Reason(Why.FAVOURITE, count=1)) for song in found]
    lines = suggestion_lines(await describe(member.server.app, ctx, picks, warn=True))
    assert ["likely skip" in line for line in lines] == [True, False]
