from datetime import timedelta

import pytest
from simcord import ResponseMessage

from bot.members import context
from bot.members.sql import opinions
from bot.skips import notices
from bot.skips import risks as skips_risks
from tests.support.insights import history, saved_playlist
from tests.support.server import Reply

PALLED, LOVED, FADING = ("Foxglen", "Tin Orchard"), ("Moss", "Low Tide"), ("Rua", "Night Bus")
HABITS = {PALLED: "k" * 6 + "s" * 30, LOVED: "k" * 25, ("Ivo", "Always Skipped"): "s" * 6, ("Pia", "Once"): "k"}


@pytest.fixture
async def member(server):
    person = await server.join()
    person.songs = await history(server.app, person.id, HABITS)
    return person


def messages_to(person):
    env = person.server.env
    return [
        ResponseMessage(env, env.backend.get_message(m.channel.id, m.id))
        for m in person.actor.user.dm_channel.history()
    ]


async def a_week_later(server):
    server.app.clock.advance(days=7)
    await server.background.run_due(notices.JOB)
    await server.env.settle()


async def test_a_song_gets_its_risk_with_evidence_in_the_members_own_time_zone(member):
    reply = await member.run("skips check", song="tin orchard")
    assert reply.private and "Likely skip (" in reply.text
    assert "skipped all of your last 8 times, mostly on weekday evenings, usually within 4 seconds" in reply.text
    await member.run("settings", timezone="Los Angeles")
    assert "mostly on weekday mornings" in (await member.run("skips check", song="tin orchard")).text

    safe = (await member.run("skips check", song="low tide")).text
    assert "% skip risk: skipped none of your last 8 times" in safe


async def test_thin_evidence_gives_no_number(member):
    text = (await member.run("skips check", song="pia once")).text
    assert "Too little to go on" in text and "%" not in text.split("\n")[-1]


async def test_a_file_gets_a_copy_in_its_order_without_likely_skips_or_blocked_songs(member):
    await member.run("block", artist="Rain Loops")
    typed = b"Stranger - Unheard\nFoxglen - Tin Orchard\nRain Loops - Drizzle\nMoss - Low Tide\nFoxglen - Tin Orchard\n"
    reply = await member.run("skips check", file=("mix.txt", typed))
    assert reply.titles == ["Tin Orchard", "Low Tide"]
    assert "1 likely skip among 2 songs" in reply.text and "1 song that you have blocked" in reply.text
    for file in reply.files:
        copy = (await file.read()).decode()
        assert copy.index("Unheard") < copy.index("Low Tide") and "Orchard" not in copy and "Drizzle" not in copy
    assert len(reply.files) == 2


async def test_an_unstored_song_is_judged_by_its_artist(member):
    reply = await member.run("skips check", file=("mix.txt", b"Foxglen - Brand New\nMoss - Brand Newer\n"))
    assert reply.titles == ["Brand New", "Brand Newer"] and "8 of your last 8 by this artist" in reply.text


async def test_a_saved_playlist_with_no_likely_skips_needs_no_copy(server, member):
    await saved_playlist(server.app, member.id, "Calm", [LOVED])
    reply = await member.run("skips check", playlist="calm")
    assert "No likely skips" in reply.text and not reply.files


async def test_check_wants_exactly_one_thing(member):
    assert "one thing" in (await member.run("skips check")).text
    assert "one thing" in (await member.run("skips check", song="low tide", playlist="Calm")).text


async def test_the_report_tells_songs_tired_of_from_songs_never_liked(server, member):
    await history(server.app, member.id, {("Ivo", "Forgiven"): "kkkkksssssk", ("Ivo", "Scrobbled"): "?????"})
    await history(server.app, member.id, {("Ivo", "One Bad Minute"): "kkkkksssss"}, apart=timedelta(minutes=5))
    reply = await member.run("skips report")
    assert reply.titles == ["Tin Orchard", "Low Tide"]
    assert "Skipped the last 30 times, after you let it play 6 times" in reply.text
    (chart,) = reply.files
    assert (await chart.read()).startswith(b"\x89PNG") and "You skipped 52% of your last 89 plays" in chart.description


async def test_one_slip_does_not_end_a_streak(server, member):
    await history(server.app, member.id, {FADING: "kkskkkssssksss"})
    assert "Skipped 7 of the last 8 times, after you let it play 5 times" in (await member.run("skips report")).text


async def test_the_longest_report_of_awkward_names_fits_discord_and_pings_nobody(server):
    member = await server.join()
    names = [(f"@everyone *{n}* " + "_" * 200, f"$^${n} <@1> " + "`" * 200) for n in range(50)]
    await history(server.app, member.id, dict(zip(names, ["kkkkssss", "kkk"] * 25, strict=True)))
    for command, options in (("skips report", {"count": 25}), ("taste", {})):
        reply = await member.run(command, **options)
        assert len(reply.files) == 1 and "@everyone" not in reply.text and "<@1>" not in reply.text


async def test_blocked_songs_leave_the_report_the_check_and_the_marks(server, member):
    await member.choose(await member.run("skips report"), "Block", "Tin Orchard")
    await member.run("block", artist="Moss")
    report = await member.run("skips report")
    assert not report.titles and "of your last 7 plays" in report.text
    assert "blocked" in (await member.run("skips check", song="tin orchard")).text
    ctx = await context.on_discord(server.app, member.id, server.id)
    risks = await skips_risks.risks(server.app, ctx, member.songs.values())
    assert {risk.song.title for risk in risks.values()} == {"Always Skipped", "Once"}


async def test_scrobbles_alone_give_no_report(server):
    member = await server.join()
    assert "No plays yet" in (await member.run("skips report")).text
    await history(server.app, member.id, {LOVED: "????"})
    assert "scrobbles alone never do" in (await member.run("skips report")).text


async def test_warnings_are_off_until_asked_for_and_can_be_stopped(server, member):
    assert "are off" in (await member.run("skips warn")).text
    await a_week_later(server)
    await member.run("skips warn", switch="on")
    await member.run("skips warn", switch="off")
    await a_week_later(server)
    assert not messages_to(member)


async def test_the_notice_names_new_songs_once_with_the_members_own_playlists(server, member):
    await saved_playlist(server.app, member.id, "Commute", [PALLED, LOVED])
    await saved_playlist(server.app, (await server.join("Other")).id, "Secret", [PALLED])
    await member.run("skips warn", switch="on")
    await server.restart()
    await a_week_later(server)
    notice = Reply(messages_to(member))
    assert notice.titles == ["Tin Orchard"] and "Still in “Commute”" in notice.text and "Secret" not in notice.text

    await a_week_later(server)
    assert len(messages_to(member)) == 1
    await history(server.app, member.id, {FADING: "kkkkssss"})
    await a_week_later(server)
    assert Reply(messages_to(member)[1:]).titles == ["Night Bus"]


async def test_the_notices_buttons_rest_block_and_stop(server, member):
    ids = await history(server.app, member.id, {("Rua", f"Faded {n}"): "kkkkssss" for n in range(11)})
    await member.run("skips warn", switch="on")
    await a_week_later(server)
    assert "And 2 more" in Reply(messages_to(member)).text
    notice = messages_to(member)[0]
    buttons = {button["label"]: button["custom_id"] for row in notice.components for button in row["components"]}
    await server.restart()
    for label in ("Rest 1", "Block 2", "Stop these messages"):
        await member.actor.user.click(notice, custom_id=buttons[label])

    async with server.app.db.read() as conn:
        resting = await opinions.resting(conn, [member.id], server.app.clock() + timedelta(days=29))
        blocked = (await opinions.of(conn, [member.id])).blocked_songs
    assert resting == {member.songs["Tin Orchard"]} and blocked == {ids[Reply([notice]).titles[1]]}
    assert "are off" in (await member.run("skips warn")).text


async def test_old_skips_are_no_news(server, member, clock):
    clock.advance(days=60)
    await member.run("skips warn", switch="on")
    await a_week_later(server)
    assert not messages_to(member) and "are on" in (await member.run("skips warn")).text


async def test_a_member_who_has_withdrawn_gets_no_notice(server, member):
    await member.run("skips warn", switch="on")
    await member.run("privacy hide")
    await a_week_later(server)
    assert not messages_to(member)


async def test_closed_direct_messages_switch_warnings_off_quietly(server, member, caplog):
    await member.run("skips warn", switch="on")
    server.env.inject_error("POST", "/channels/*/messages", status=403, code=50007)
    await a_week_later(server)
    assert "are off" in (await member.run("skips warn")).text
    assert not [record for record in caplog.records if record.levelname in ("WARNING", "ERROR")]


async def test_a_notice_that_failed_for_another_reason_is_sent_later(server, member):
    await member.run("skips warn", switch="on")
    server.env.inject_error("POST", "/channels/*/messages", status=400)
    await a_week_later(server)
    assert not messages_to(member)
    server.app.clock.advance(minutes=1)
    await server.background.run_due(notices.JOB)
    assert Reply(messages_to(member)).titles == ["Tin Orchard"]


async def test_a_rest_can_be_undone(server, member):
    resting = await member.choose(await member.run("skips report"), "Rest for a month", "Tin Orchard")
    assert (await member.press(resting, "Undo")).titles == ["Tin Orchard"]
    async with server.app.db.read() as conn:
        assert not await opinions.resting(conn, [member.id], server.app.clock())
