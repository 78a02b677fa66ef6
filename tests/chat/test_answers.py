"""What members see of their own listening, and how it is shown."""

import re

import pytest

from bot.chat.client import REQUESTS_A_MINUTE, Auxcord
from bot.chat.interactions import SURPRISE
from bot.history.presence import recorder
from bot.stats import listening
from tests.support.server import controls_of


@pytest.fixture
async def member(server):
    return await server.join()


async def test_now_shows_the_song_its_position_and_its_history(member, clock):
    await member.listens(("Foxglen", "Saltwater"))
    assert "Nothing is playing" in (await member.run("now")).text
    await member.starts("Foxglen", "Saltwater")
    clock.advance(seconds=75)
    reply = await member.run("now")
    assert reply.titles == ["Saltwater"] and "1:15 of 3:20" in reply.text and "your 2nd play" in reply.text
    assert "skip" not in reply.text  # one play is too little to go on


async def test_a_pause_does_not_make_a_first_play_a_second(member, clock):
    await member.starts("Foxglen", "Saltwater")
    clock.advance(seconds=75)
    await member.shows()
    await member.starts("Foxglen", "Saltwater", position=75)
    assert "your first play" in (await member.run("now")).text


async def test_top_counts_a_play_that_has_only_just_ended(member):
    await member.starts("Foxglen", "Saltwater", position=200)
    await member.shows()
    assert (await member.run("top")).titles == ["Saltwater"]


async def test_an_answer_does_not_wait_for_recording_while_the_database_is_busy(server, member, monkeypatch):
    monkeypatch.setattr(recorder, "ANSWER_PATIENCE_S", 0.01)
    await member.listens(("Foxglen", "Saltwater"))
    await member.starts("Gorran", "Low Tide", position=200)
    await member.shows()
    async with server.app.db.write():
        await server.bot.recorder.catch_up()
        assert server.bot.recorder.backlog == 2
    assert (await member.run("recent")).titles == ["Low Tide", "Saltwater"]


async def test_recent_is_newest_first_and_marks_skips(member, clock):
    await member.starts("Foxglen", "Skipped")
    clock.advance(seconds=12)
    await member.listens(("Foxglen", "Kept"))
    reply = await member.run("recent")
    assert reply.private and reply.titles == ["Kept", "Skipped"] and reply.text.count("skipped at 0:12") == 1


async def test_top_counts_kept_plays_within_the_period(member, clock):
    await member.listens(*[("Foxglen", "Old")] * 3)
    clock.advance(days=10)
    await member.listens(("Gorran", "New"), ("Gorran", "New"), ("Foxglen", "Newer"))
    assert (await member.run("top", period="week")).titles == ["New", "Newer"]
    assert (await member.run("top", period="month")).titles == ["Old", "New", "Newer"]
    assert "1. **Foxglen** · 4 plays" in (await member.run("top", of="artists")).text
    clock.advance(days=100)
    assert "all time" in (await member.run("top")).text
    assert "longer period" in (await member.run("top", period="week")).text


async def test_the_servers_top_counts_only_those_visible_there(server, member):
    friend, stranger = await server.join(), await (await server.another()).join()
    for person, title in ((member, "Mine"), (friend, "Theirs"), (stranger, "Elsewhere")):
        await person.listens(("Foxglen", title))
    assert set((await member.run("top", who="server")).titles) == {"Mine", "Theirs"}
    await friend.run("privacy hide")
    assert (await member.run("top", who="server")).titles == ["Mine"]


@pytest.mark.parametrize("command", ["now", "recent", "top", "recommend"])
async def test_names_make_no_ping_markdown_or_link(member, command):
    hostile = "@everyone <@1> [x](https://a.example) **b** `c` discord.gg/d\n# e"
    await member.listens(*[(f"{hostile} {n}", f"{hostile} {n}") for n in range(8)])
    await member.starts(hostile, hostile)
    text = re.sub(r"\[▶\]\(https://open\.spotify\.com/[\w/%.~-]+\)", "", (await member.run(command)).text)
    assert "everyone" in text
    assert not re.search(r"@everyone|<@1|://|discord\.gg|(?<!\\)[\[\]]|\*\*b|`c`|\n# e", text)


async def test_the_longest_names_still_fit(member):
    await member.listens(*[(f"{n}" + "界" * 125, f"{n}" + "*界" * 62) for n in range(25)])
    for command in ("recent", "top"):
        assert len((await member.run(command, count=25)).titles) == 25


async def test_share_posts_a_private_answer_to_the_channel(member):
    await member.listens(("Foxglen", "Saltwater"))
    shared = (await member.press(await member.run("top"), "Share")).messages[-1]
    assert not shared.ephemeral and "Saltwater" in shared.embeds[0].description
    assert [control["label"] for control in controls_of(shared)] == ["Save as playlist"]


async def test_an_unexpected_fault_gets_a_private_plain_reply(server, member, monkeypatch, caplog):
    monkeypatch.setattr(listening, "recent", None)
    server.expects_faults = True
    reply = await member.run("recent")
    assert reply.private and reply.text == SURPRISE and "TypeError" in caplog.text


async def test_one_members_flood_is_refused_for_a_minute(server, member, clock):
    for _ in range(REQUESTS_A_MINUTE):
        reply = await member.run("help")
    assert "Try again in a minute" in reply.text
    assert "You're in" in (await (await server.join(start=False)).run("start")).text
    clock.advance(minutes=1)
    assert "What is stored" in (await member.run("help")).text


async def test_commands_are_synced_only_when_they_change(server):
    def syncs():
        return sum(entry.method == "PUT" and entry.path.endswith("/commands") for entry in server.env.http_requests)

    await server.restart()
    assert syncs() == 1
    changed = Auxcord(server.app)
    changed.tree.remove_command("now")
    await server.env.restart_bot(changed)
    assert syncs() == 2
