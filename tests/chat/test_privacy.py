import pytest

from bot.chat.client import FRESH_STARTS_AN_HOUR
from bot.members import consent
from bot.members.sql import members

SECRET = ("Zzyzx Quartet", "Qwxyjv Nocturne")


def stored_bytes(settings):
    return b"".join(path.read_bytes() for path in settings.data_dir.rglob("*") if path.is_file())


async def visible(server):
    async with server.app.db.read() as conn:
        return await members.visible(conn, server.id)


@pytest.mark.sqlite_only
async def test_erase_asks_first_and_then_leaves_no_trace_on_disk(server, settings):
    member, friend = await server.crowd(2)
    await member.listens(SECRET)
    await member.run("recommend", song=SECRET[1])
    traces = [SECRET[1].encode(), SECRET[1].lower().encode(), member.id.to_bytes(8), member.id.to_bytes(8, "little")]
    assert all(trace in stored_bytes(settings) for trace in traces)

    await member.press(await member.run("privacy erase"), "Keep my data")
    assert (await member.run("recent")).titles[0] == SECRET[1]

    assert "Erased" in (await member.press(await member.run("privacy erase"), "Erase everything")).text
    assert not any(trace in stored_bytes(settings) for trace in traces)
    assert len((await friend.run("recommend")).titles) == 10
    assert await friend.complete("recommend", "song", SECRET[1]) == {}
    assert not any(trace in stored_bytes(settings) for trace in traces)

    await member.run("start")
    assert "No plays yet" in (await member.run("recent")).text


@pytest.mark.sqlite_only
async def test_an_erasure_cut_short_is_finished_later(server, settings, clock, monkeypatch):
    member = await server.join()
    await member.listens(SECRET)
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(server.app.db, "scrub", None)
        await consent.erase(server.app, member.id)
    assert SECRET[1].encode() in stored_bytes(settings)
    clock.advance(hours=1)
    await server.background.run_due(consent.SCRUB_JOB)
    assert SECRET[1].encode() not in stored_bytes(settings)


async def test_a_song_from_outside_the_audience_is_neither_suggested_nor_completed(server):
    member, stranger = await server.join(), await (await server.another()).join()
    common = [(f"Artist {n}", f"Song {n}") for n in range(7)]
    await member.listens(*common)
    await stranger.listens(*common, SECRET)
    (reference,) = (await stranger.complete("recommend", "song", "qwxyjv")).values()

    assert await member.complete("recommend", "song", "qwxyjv") == {}
    assert await member.complete("block", "artist", "zzyzx") == {}
    assert "No song known here" in (await member.run("recommend", song=reference)).text
    for command in ("recommend", "discover"):
        assert SECRET[1] not in (await member.run(command)).text

    await server.join(stranger)
    assert (await member.run("discover")).titles == [SECRET[1]]


async def test_hiding_everywhere_stops_recording_and_keeps_the_history(server):
    member = await server.join()
    await member.listens(("Foxglen", "Before"))
    await member.run("privacy hide")
    await member.listens(("Foxglen", "Meanwhile"))
    assert "/start" in (await member.run("recent")).text
    assert "Nothing is recorded" in (await member.run("privacy resume")).text
    await member.run("start")
    assert (await member.run("recent")).titles == ["Before"]


async def test_leaving_hides_a_member_even_while_the_bot_is_down(server):
    stays, leaves = await server.join(), await server.join()
    server.guild.remove_member(leaves.actor)
    await server.env.settle()
    assert await visible(server) == {stays.id}

    await consent.start(server.app, leaves.id, server.id)
    await consent.start(server.app, stays.id, guild=12345)
    await server.restart()
    assert await visible(server) == {stays.id}
    assert await consent.servers(server.app) == {server.id}


async def test_an_export_brings_an_erased_history_back(server):
    member = await server.join()
    await member.listens(SECRET, ("Foxglen", "Saltwater"))
    reply = await member.run("privacy export")
    upload = (reply.files[0].filename, await reply.files[0].read())
    await member.press(await member.run("privacy erase"), "Erase everything")
    await member.run("start")
    await member.run("import file", file=upload)
    assert reply.private and (await member.run("recent")).titles == ["Saltwater", SECRET[1]]


async def test_a_block_outlasts_the_hiding_of_the_only_member_who_named_the_song(server):
    member, friend = await server.join(), await server.join()
    await friend.listens(SECRET)
    await member.run("block", song=SECRET[1])
    await friend.run("privacy hide")
    assert "None of your blocked songs" in (await member.run("unblock", song=SECRET[1])).text
    await friend.run("start")
    assert "Unblocked" in (await member.run("unblock", song=SECRET[1])).text


@pytest.mark.parametrize(("give", "take_back"), [("block", "unblock"), ("like", "unlike")])
@pytest.mark.parametrize("erases", [False, True])
async def test_a_verdict_on_a_song_that_lost_its_name_can_be_taken_back(server, give, take_back, erases):
    member, friend = await server.join(), await server.join()
    await friend.listens(SECRET)
    await member.run(give, song=SECRET[1])
    if erases:
        await friend.press(await friend.run("privacy erase"), "Erase everything")
    else:
        await friend.run("privacy hide")

    [(label, reference)] = (await member.complete(take_back, "song", "")).items()
    listed = await member.run("unblock" if give == "block" else "like")
    assert reference in (await member.run(take_back, song=SECRET[1])).text
    taken_back = await member.run(take_back, song=reference)
    for text in (label, listed.text, taken_back.text):
        assert "no longer known" in text and SECRET[0] not in text and SECRET[1] not in text
    assert await member.complete(take_back, "song", "") == {}


async def test_no_command_can_be_installed_on_an_account(server):
    tree = server.bot.tree
    assert {tuple(command.to_dict(tree)["integration_types"]) for command in tree.get_commands()} == {(0,)}


async def test_erasing_is_never_refused_but_starting_over_and_over_is(server, clock):
    member = await server.join(start=False)
    for _ in range(FRESH_STARTS_AN_HOUR):
        await member.run("start")
        assert "Erased" in (await member.press(await member.run("privacy erase"), "Erase everything")).text
    assert "within an hour" in (await member.run("start")).text
    clock.advance(hours=1)
    assert "You're in" in (await member.run("start")).text
