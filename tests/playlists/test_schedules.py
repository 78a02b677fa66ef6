from dataclasses import replace
from datetime import UTC, datetime

import polars as pl
import pytest

from bot.catalog.sql import resolver
from bot.db import backups
from bot.demo.server import populate
from bot.errors import UserError
from bot.members import consent, context, feedback
from bot.members.preferences import configure
from bot.members.sql.opinions import Verdict
from bot.ops.sql.restoring import restore
from bot.playlists import delivery, making, schedules, selecting
from bot.playlists.house import matching, writing
from bot.playlists.options import PlaylistOptions, ScheduleOptions
from bot.playlists.recipes import Every, PlaylistKind
from bot.skips import risks
from tests.support.playlists import GUILD, run_jobs
from tests.support.spotify import quota

DAILY = ScheduleOptions(Every.DAY, 6)


@pytest.fixture
async def ctx(app, house):
    house.stock(await populate(app, GUILD, (1,), days=6))
    return await context.on_discord(app, 1, GUILD)


async def start(app, ctx, of=PlaylistKind.RECOMMENDATIONS, count=10, timing=DAILY, name=None, channel=None):
    scheduled = await schedules.start(app, ctx, PlaylistOptions(of, count, name), replace(timing, channel=channel))
    await run_jobs(app)
    return scheduled.playlist


async def after(app, **wait):
    app.clock.advance(**wait)
    return await run_jobs(app)


async def test_it_runs_once_a_period_at_the_same_link_whatever_the_downtime(app, house, ctx):
    await start(app, ctx)
    first = list(house.made[0]["tracks"])
    assert not await after(app, hours=11, minutes=59)
    assert len(await after(app, minutes=1)) == 1
    assert len(house.made[0]["tracks"]) == 10 and not set(first) & set(house.made[0]["tracks"])
    assert not await after(app, hours=23)
    assert len(await after(app, days=9)) == 1
    assert not await after(app, minutes=40)
    assert len(house.made) == 1 and house.calls.count("PUT playlists/items") == 3


async def test_a_change_of_clock_or_zone_repeats_no_period(app, clock, house, ctx):
    await start(app, ctx)
    assert await after(app, hours=12)
    assert not await after(app, hours=-3) and not await after(app, hours=4)
    await configure(app, ctx, "America/Los_Angeles", {})
    assert not await after(app, hours=7)  # 07:00 there, on the day that has been served
    clock.now = datetime(2026, 6, 3, 12, 59, tzinfo=UTC)
    assert not await run_jobs(app) and await after(app, minutes=1)


async def test_refreshing_fifty_known_songs_costs_one_call_and_a_token(app, house, ctx):
    async with app.db.write() as conn:
        known = [(each["artists"][0]["name"], each["name"], id) for id, each in house.tracks.items()]
        await resolver.resolve(conn, pl.DataFrame(known, ["artist", "title", "spotify_id"], orient="row"), public=True)
    await start(app, ctx, PlaylistKind.RECOMMENDATIONS, 50)
    house.calls.clear()
    (delivered,) = await after(app, days=1)
    assert len(delivered.songs) == 50 and house.calls == ["POST api/token", "PUT playlists/items"]


async def test_likely_skips_are_left_out(app, house, ctx, monkeypatch):
    async def risky(_app, _asker, candidates):
        return {song.id for song in candidates if song.id % 2}

    monkeypatch.setattr(risks, "risky", risky)
    await start(app, ctx)
    (delivered,) = await after(app, days=1)
    assert len(delivered.songs) == 10 and not any(song.id % 2 for song in delivered.songs)


async def test_a_blocked_refresh_is_announced_at_once_and_written_later(app, house, ctx):
    await start(app, ctx)
    house.faults["PUT playlists/items"].append(quota(7200))
    (delivered,) = await after(app, hours=12)
    assert delivered.url is None
    assert not await after(app, hours=2)
    assert house.songs_of(house.made[0]) == [(song.artist, song.title) for song in delivered.songs]


async def test_starting_it_again_changes_it_and_stopping_keeps_its_songs(app, house, ctx):
    await start(app, ctx)
    await start(app, ctx, count=4, timing=ScheduleOptions(Every.WEEK))
    assert [(each["name"], len(each["tracks"])) for each in house.made] == [("Weekly mix", 4)]
    await start(app, ctx, name="Commute")
    playlist = await start(app, ctx, count=6)
    await making.stop(app, playlist)
    assert not await after(app, days=8) and await writing.sweep(app) == 0
    assert [(each["name"], len(each["tracks"])) for each in house.made] == [("Commute", 6)]


async def test_an_edition_that_cannot_be_chosen_on_time_comes_late(app, ctx, monkeypatch):
    async def refuse(*_):
        raise UserError("Not now.")

    await start(app, ctx, timing=ScheduleOptions(Every.WEEK))
    with monkeypatch.context() as patch:
        patch.setattr(selecting, "select_for_schedule", refuse)
        assert not await after(app, days=7)
    assert not await after(app, minutes=29) and await after(app, minutes=1)


async def test_a_slow_write_does_not_overwrite_newer_songs(app, house, ctx, monkeypatch):
    async def overtaken(*arguments):
        monkeypatch.setattr(delivery, "match", matching.match)
        await start(app, ctx, PlaylistKind.TOP, 3)
        return await matching.match(*arguments)

    monkeypatch.setattr(delivery, "match", overtaken)
    await start(app, ctx, PlaylistKind.TOP, 8)
    assert [len(playlist["tracks"]) for playlist in house.made] == [3]


async def test_it_pauses_while_its_owner_is_hidden_and_ends_with_erasure(app, house, ctx):
    await start(app, ctx)
    await consent.hide(app, GUILD, [ctx.id])
    house.calls.clear()
    assert not await after(app, days=2) and not house.calls
    await consent.start(app, ctx.id, GUILD)
    assert len(await after(app, hours=1)) == 1
    await consent.erase(app, ctx.id)
    await writing.sweep(app)
    assert not await after(app, days=2) and house.made[0]["tracks"] == []


async def test_a_deleted_playlist_or_a_new_account_gets_a_new_link(app, house, ctx):
    await start(app, ctx)
    house.playlists.clear()
    (delivered,) = await after(app, days=1)
    assert delivered.url.endswith(house.made[0]["id"])
    house.account = "successor"
    await house.sign_in(app)
    (delivered,) = await after(app, days=1)
    assert delivered.url.endswith(house.made[1]["id"]) and house.made[1]["owner"] == "successor"


async def test_a_member_has_only_so_many(app, ctx, monkeypatch):
    monkeypatch.setattr(schedules, "MOST_SCHEDULES", 1)
    await start(app, ctx)
    await start(app, ctx, count=3)
    with pytest.raises(UserError, match="limit"):
        await start(app, ctx, PlaylistKind.TOP)


async def test_the_server_mix_lets_go_of_whoever_hides(server, house):
    app, people = server.app, [await server.join(name) for name in ("Stays", "Hides")]
    for person, artist in zip(people, ("Foxglen", "Gorran"), strict=True):
        names = [(f"{artist} {number}", "Tune") for number in range(4)]
        for name in names:
            house.add_track(*name)
        await person.listens(*names)

    def artists():
        return {artist.split()[0] for artist, _ in house.songs_of(house.made[0])}

    await schedules.start_server_mix(app, server.id, 1, PlaylistOptions(count=8), ScheduleOptions())
    assert not await run_jobs(app)
    await schedules.announce_server_mix_in(app, server.id, server.channel.id)
    assert len(await run_jobs(app)) == 1 and artists() == {"Foxglen", "Gorran"}
    await consent.hide(app, server.id, [people[1].id])
    assert not await after(app, minutes=30) and artists() == {"Foxglen"}
    assert await after(app, days=7) and artists() == {"Foxglen"}
    await consent.hide(app, server.id, [people[0].id])
    assert not await after(app, days=7) and artists() == set()
    await consent.start(app, people[1].id, server.id)
    assert await after(app, days=7) and artists() == {"Gorran"}


async def test_a_song_marked_not_for_me_leaves_even_a_playlist_of_top_songs(app, house, ctx):
    await start(app, ctx, PlaylistKind.TOP)
    (first,) = await after(app, days=1)
    await feedback.set_verdict(app, ctx, [first.songs[0].id], Verdict.DISLIKED)
    (second,) = await after(app, days=1)
    assert len(second.songs) == 10 and first.songs[0] not in second.songs


async def test_a_playlist_made_after_a_backup_outlasts_its_restore(app, house, ctx, tmp_path):
    await backups.take(app.db, backup := tmp_path / "backup.db")
    await start(app, ctx)
    await restore(app.settings, backup)
    await writing.sweep(app)
    assert len(house.made[0]["tracks"]) == 10
    assert len(await after(app, days=1)) == 1 and len(house.made) == 1
    await consent.erase(app, ctx.id)
    await writing.sweep(app)
    assert house.made[0]["tracks"] == []


async def test_someone_who_joined_after_a_backup_can_still_erase_their_playlists(app, house, tmp_path):
    await backups.take(app.db, backup := tmp_path / "backup.db")
    house.stock(await populate(app, GUILD, (1,), days=2))
    await start(app, await context.on_discord(app, 1, GUILD))
    await restore(app.settings, backup)
    await run_jobs(app)
    await writing.sweep(app)
    assert len(house.made[0]["tracks"]) == 10
    await consent.erase(app, 1)
    await writing.sweep(app)
    assert house.made[0]["tracks"] == []
