import asyncio
import re
from collections import Counter

import discord
import polars as pl
import pytest

from bot.catalog import search
from bot.catalog.sql import resolver
from bot.groups import voting
from bot.members import context, feedback
from tests.support.past import played
from tests.support.server import controls_of


def named(reply):
    return {int(member) for member in re.findall(r"<@(\d+)>", reply.text)}


def ids(*people):
    return {person.id for person in people}


def labels(reply):
    return [option["label"] for option in reply.control("Vote out")[1]["options"]]


@pytest.fixture
async def people(server):
    return await server.crowd(4, days=8)


async def test_the_servers_mix_is_posted_and_says_whom_each_song_is_for(server, people):
    mix = await people[0].run("group", count=12)
    assert not mix.private
    assert len(mix.titles) == mix.text.count("\n-# For <@") == 12 and named(mix) == ids(*people)
    fresh = await people[0].run("group", fresh=True)
    assert len(fresh.titles) == 10 and "played it" not in fresh.text


async def test_who_takes_members_roles_and_voice_channels_by_mention_or_name(server, people):
    ana, ben, cai, dee = people
    role, lounge = server.guild.create_role("Drum and Bass"), server.guild.create_voice_channel("Lounge")
    await server.env.settle()
    for person in (ben, cai):
        await person.actor.member.add_roles(discord.Object(role.id))
    for person in (ana, dee):
        await person.actor.join_voice(lounge)
    for who, meant in {
        f"<@{ben.id}> <@!{cai.id}>": ids(ana, ben, cai),
        "me, listener 1 and @Listener 3": ids(ana, ben, dee),
        role.mention: ids(ben, cai),
        "drum and bass": ids(ben, cai),
        "Voice": ids(ana, dee),
        "#lounge": ids(ana, dee),
        f"{lounge.mention}{role.mention}": ids(*people),
        "@everyone": ids(*people),
    }.items():
        assert named(await ana.run("group", who=who)) == meant, who


async def test_a_group_that_cannot_be_served_gets_a_private_reason(server, people):
    empty, closed = server.guild.create_voice_channel("Empty"), server.guild.create_voice_channel("Closed")
    await people[1].actor.join_voice(closed)
    await server.bot.get_channel(closed.id).set_permissions(people[0].actor.member, view_channel=False)
    await server.env.settle()
    for who, reason in {
        "voice": "not in a voice channel",
        empty.mention: "Nobody in that group",
        closed.mention: "that you can see",
        "closed": "is called",
        server.channel.mention: "not a voice channel",
        "<@&123>": "not on this server",
        ",".join(f"name {number}" for number in range(99)): "Give up to",
    }.items():
        reply = await people[0].run("group", who=who)
        assert reply.private and reason in reply.text, who


async def test_day_one(server):
    member = await server.join()
    assert "too little to go on" in (await member.run("group")).text
    await member.listens(*[(f"Artist {n}", f"Song {n}") for n in range(10)])
    assert len((await member.run("group")).titles) == 10
    assert "new to all of them" in (await member.run("group", fresh=True)).text


async def test_what_anyone_in_the_group_blocks_or_rests_stays_out(server, app):
    ana, ben, cai = [await server.join() for _ in range(3)]
    await ana.listens(("Foxglen", "Saltwater"), ("Gorran", "Low Tide"), ("Ivo", "Kiln"))
    await ben.run("block", artist="foxglen")
    resting = await context.on_discord(app, cai.id, server.id)
    await feedback.rest(app, resting, [(await search.one_song(app, resting, "ivo kiln")).id])
    await ben.run("recommend")  # what was only suggested lately is still welcome
    assert set((await ana.run("group", who=f"<@{ben.id}>")).titles) == {"Low Tide", "Kiln"}
    assert set((await ana.run("group", who=f"<@{cai.id}>")).titles) == {"Low Tide", "Saltwater"}


async def test_enough_votes_replace_a_song_even_across_a_restart(server, people):
    mix = await people[0].run("group")
    before = labels(mix)
    for _ in range(2):
        await people[0].choose(mix, "Vote out", before[2])
    assert labels(mix) == before and mix.text.count("👎 1/2") == 1
    await server.restart()
    await people[1].choose(mix, "Vote out", before[2])
    after = labels(mix)
    assert after[:9] == before[:2] + before[3:] and after[9] not in before
    assert "1 song voted out" in mix.text and "👎" not in mix.text


async def test_only_the_group_votes_and_only_for_a_month(server, people, clock):
    ana, ben, cai, _ = people
    mix = await ana.run("group", who=f"<@{ben.id}>")
    before = mix.text
    assert "Only the people whom" in (await cai.choose(mix, "Vote out", labels(mix)[0])).text
    clock.advance(days=31)
    assert "has closed" in (await ana.choose(mix, "Vote out", labels(mix)[0])).text
    assert mix.text == before


async def test_a_member_who_hides_leaves_the_mix_and_takes_their_vote_along(server, people):
    fifth = await server.join()
    mix = await people[0].run("group")
    first = labels(mix)[0]
    await people[1].choose(mix, "Vote out", first)
    await people[1].run("privacy hide")
    await fifth.choose(mix, "Vote out", first)
    assert first in labels(mix) and "👎 1/2" in mix.text
    assert named(mix) == ids(people[0], *people[2:])


async def test_votes_at_the_same_moment_all_count(server, people, app):
    mix = await people[0].run("group", who=f"<@{people[1].id}>")
    menu = mix.control("Vote out")[1]
    number, songs = int(menu["custom_id"].split(":")[1]), [int(option["value"]) for option in menu["options"]]
    ctx = await context.on_discord(app, people[0].id, server.id)
    await asyncio.gather(*(voting.vote(app, ctx, number, [song]) for song in songs[:4]))
    ballot = await voting.vote(app, ctx, number, [])
    assert [song.id for song in ballot.mix.songs][:6] == songs[4:] and len(ballot.mix.songs) == 10
    assert ballot.voted_out == 4 and not {song.id for song in ballot.mix.songs} & set(songs[:4])


async def test_voting_everything_out_ends_the_mix(server):
    member = await server.join()
    await member.listens(("Foxglen", "Saltwater"))
    mix = await member.run("group")
    await member.choose(mix, "Vote out", "Saltwater")
    assert "has been voted out" in mix.text and not controls_of(mix.messages[0])


async def test_the_longest_mix_of_the_worst_names_is_one_message(server):
    member = await server.join()
    await member.listens(*[(f"{n}{'<' * 120}", f"{n}{'<' * 120}") for n in range(25)])
    mix = await member.run("group", count=25)
    assert len(mix.messages) == 1 and mix.text.count("For <@") == 25


async def test_more_lengthens_the_mix_and_reshuffle_replaces_it_but_never_with_a_song_voted_out(server, people):
    ana, ben, outsider = *people[:2], people[3]
    mix = await ana.run("group", who=f"<@{ben.id}>", count=5)
    first = mix.titles
    await ben.choose(mix, "Vote out", first[0])
    kept = mix.titles
    await server.restart()
    await ben.press(mix, "More")
    longer = mix.titles
    assert len(longer) == 10 and longer[:5] == kept
    assert "Only the people whom this mix is for" in (await outsider.press(mix, "Reshuffle")).text
    assert mix.titles == longer

    seen = set(longer)
    for _ in range(2):
        await ana.press(mix, "Reshuffle")
        assert len(mix.titles) == 10 and seen.isdisjoint(mix.titles) and first[0] not in mix.titles
        assert named(mix) == ids(ana, ben)
        seen.update(mix.titles)


async def test_a_small_servers_mix_comes_round_again_and_says_when_there_is_no_more(server):
    member = await server.join()
    await member.listens(*[(f"Artist {n}", f"Song {n}") for n in range(4)])
    mix = await member.run("group", count=3)
    for _ in range(3):
        before = set(mix.titles)
        await member.press(mix, "Reshuffle")
        assert len(mix.titles) == 3 and set(mix.titles) != before
    await member.press(mix, "More")
    assert len(mix.titles) == 4
    assert "No more songs" in (await member.press(mix, "More")).text
    assert "No other songs" in (await member.press(mix, "Reshuffle")).text
    assert len(mix.titles) == 4


async def test_favourites_give_newcomers_their_share_of_a_mix(online, services, server, app):
    ana, ben, cai = [await server.join(name) for name in ("Ana", "Ben", "Cai")]
    await ana.run("favourites", artist="Moss Band 1")
    await ben.run("favourites", artist="Neon Band 1")
    await ben.run("like", song="Slate Band 1 - Slate Tune 1.0")

    def scenes(reply):
        return Counter(title.split()[0] for title in reply.titles)

    mix = await ana.run("group")
    assert scenes(mix) == {"Moss": 5, "Neon": 5} and named(mix) == ids(ana, ben) and "played" not in mix.text
    first = mix.titles
    longer = (await ben.press(mix, "More")).titles
    assert len(longer) == 15 and longer[:10] == first

    for number in range(10):
        await played(app, cai.id, f"Foxglen {number}", f"Kiln {number}", [1, 2, 3, 4])
    await cai.run("favourites", artist="Slate Band 1")
    shares = scenes(await ana.run("group", count=12))
    assert shares.keys() == {"Moss", "Neon", "Kiln"} and min(shares.values()) >= 3

    await ben.run("privacy hide")
    assert "Neon" not in (await ana.run("group")).text


async def test_no_reason_in_a_mix_names_a_private_members_favourite(online, services, server):
    ana, ben = await server.join("Ana"), await server.join("Ben")
    await ana.run("favourites", artist="Moss Band 1")
    assert "/group" in (await ben.run("favourites", artist="Neon Band 1")).text
    await ben.run("settings", public=False)
    mix = await ana.run("group")
    reasons = " ".join(line for line in mix.text.splitlines() if line.startswith("-#"))
    assert "Neon Tune" in mix.text and "For fans of Moss Band 1" in reasons and "Neon" not in reasons


async def test_offline_a_newcomers_share_is_the_songs_that_stand_for_their_favourites(server, app):
    listed = pl.DataFrame({"artist": "Foxglen", "title": ["Kiln", "Ember", "Shore"]})
    async with app.db.write() as conn:
        await resolver.resolve(conn, listed, public=True)
    ana = await server.join("Ana")
    await ana.run("favourites", artist="Foxglen")
    mix = await ana.run("group")
    assert len(mix.titles) == 2 and set(mix.titles) < set(listed["title"]) and named(mix) == ids(ana)


async def test_a_vote_leaves_the_other_songs_from_the_services_in_their_order(online, services, server):
    ana, ben = await server.join("Ana"), await server.join("Ben")
    await ana.run("favourites", artist="Moss Band 1")
    await ben.run("favourites", artist="Neon Band 1")
    mix = await ana.run("group")
    first, *others = mix.titles
    await ben.run("favourites", artist="Slate Band 1")
    assert (await ana.choose(mix, "Vote out", first)).titles[:-1] == others
