"""The latest choice holds through any order of restores."""

import random
from dataclasses import dataclass, field, replace

import pytest
from sqlalchemy import select

from bot.app import open_app
from bot.db import backups
from bot.db.tables.members import members as members_table
from bot.gifts import inbox
from bot.gifts import sql as gifts_sql
from bot.gifts.sql import GiftSettings
from bot.history.accounts import linking, sync
from bot.history.sources import Source
from bot.history.sql import links, pauses, players
from bot.members import consent, context
from bot.members.sql import members
from bot.ops.sql import jobs
from bot.ops.sql.restoring import restore
from bot.playlists.recipes import Weekday
from bot.servers import posts
from bot.servers.posts import Post
from bot.settings import Settings
from bot.skips import notices
from tests.support.listeners import ANA, BEN, CAI, GUILD, MEMBERS, join_with_history, stored_titles

SOURCES = (Source.LASTFM, Source.LISTENBRAINZ)


@dataclass
class Choices:
    servers: set = field(default_factory=set)
    paused: bool = False
    other_players: bool = True
    notices: bool = False
    accounts: dict = field(default_factory=dict)
    tokens: int = 0
    gifts: GiftSettings = field(default_factory=GiftSettings)
    public: bool = True


async def stored_choices(app):
    found = {}
    async with app.db.read() as conn:
        for number in list(await conn.scalars(select(members_table.c.id))):
            member, linked = await members.get(conn, number), await links.of(conn, number)
            assert member.started_at
            assert any(until is None for _, until in await pauses.of(conn, number)) == member.paused
            for source in SOURCES:
                assert bool(await jobs.get(conn, sync.JOB, f"{source} {number}")) == any(
                    link.source == source for link in linked
                )
            found[number] = Choices(
                set(await members.guilds(conn, number)),
                member.paused,
                member.other_players,
                bool(await jobs.get(conn, notices.JOB, str(number))),
                {link.source: link.account for link in linked},
                len(await players.tokens_of(conn, number)),
                await gifts_sql.settings_of(conn, number),
                member.public_answers,
            )
    return found


async def choose(app, services, rng, latest):
    """Some member makes some choice, which is also made in `latest`."""
    app.clock.advance(minutes=1)
    member, guild, yes = rng.choice(MEMBERS), GUILD + rng.randrange(2), rng.random() < 0.5
    kinds = [
        "start",
        "hide",
        "pause",
        "pause",
        "link",
        "link",
        "notices",
        "players",
        "token",
        "gifts",
        "public",
        "erase",
    ]
    kind = rng.choice(kinds) if member in latest else "start"
    theirs = latest.setdefault(member, Choices())
    if kind == "start":
        await consent.start(app, member, guild)
        theirs.servers.add(guild)
    elif kind == "hide":
        await consent.hide(app, guild, [member])
        theirs.servers.discard(guild)
    elif kind == "pause":
        await consent.set_paused(app, member, yes)
        theirs.paused = yes
    elif kind == "players":
        await consent.set_other_players(app, member, yes)
        theirs.other_players = yes
    elif kind == "public":
        await consent.set_public_answers(app, member, yes)
        theirs.public = yes
    elif kind == "notices":
        ctx = await context.on_command_line(app, member)
        await (notices.switch_on(app, ctx) if yes else notices.switch_off(app, member))
        theirs.notices = yes
    elif kind == "gifts":
        theirs.gifts = GiftSettings(yes, rng.random() < 0.5)
        await inbox.configure(app, await context.on_command_line(app, member), yes, theirs.gifts.tell_givers)
    elif kind == "token":
        async with app.db.write() as conn:
            if theirs.tokens:
                await players.revoke(conn, await players.tokens_of(conn, member))
            else:
                await players.issue(conn, member, app.clock())
        theirs.tokens = 1 - theirs.tokens
    elif kind == "erase":
        await consent.erase(app, member)
        del latest[member]
    elif theirs.accounts.pop(source := rng.choice(SOURCES), None):
        await linking.unlink(app, member, source, remove=False)
    else:
        theirs.accounts[source] = name = f"listener{rng.randrange(3)}"
        services.scrobbles[name] = []
        await linking.link(app, await context.on_command_line(app, member), source, name)


async def back_up(app, folder, taken):
    await backups.take(app.db, file := folder / f"{len(taken)}.db")
    taken.append(file)


@pytest.mark.parametrize("seed", range(3))
async def test_the_latest_choices_hold_through_random_backups_and_restores(lastfm_key, app, services, tmp_path, seed):
    rng, latest, taken = random.Random(seed), {}, []
    for _ in range(6):
        await back_up(app, tmp_path, taken)
        for _ in range(rng.randrange(1, 10)):
            await choose(app, services, rng, latest)
        taken.append((await restore(app.settings, rng.choice(taken))).replaced)
        assert await stored_choices(app) == latest


@pytest.mark.parametrize("seed", range(3))
async def test_after_the_database_is_lost_its_backups_give_the_latest_choices_in_any_order(
    lastfm_key, app, services, tmp_path, seed
):
    rng, latest, taken = random.Random(seed), {}, []
    for _ in range(3):
        for _ in range(12):
            await choose(app, services, rng, latest)
        await back_up(app, tmp_path, taken)
    fresh = Settings(data_dir=tmp_path / "another machine", database_url=None)
    for backup in taken[seed:] + taken[:seed]:
        await restore(fresh, backup)
    async with open_app(fresh, app.clock) as rebuilt:
        assert await stored_choices(rebuilt) == {member: replace(each, tokens=0) for member, each in latest.items()}


async def test_someone_whom_the_older_backup_lacks_can_still_pause_hide_and_erase(app, tmp_path):
    await join_with_history(app, ANA)
    await backups.take(app.db, monday := tmp_path / "monday.db")
    await join_with_history(app, BEN)
    await join_with_history(app, CAI)
    await backups.take(app.db, tuesday := tmp_path / "tuesday.db")
    await consent.set_paused(app, BEN, True)
    await consent.hide(app, GUILD, [BEN])

    await restore(app.settings, monday)
    await consent.erase(app, CAI)
    await restore(app.settings, tuesday)
    assert await stored_choices(app) == {ANA: Choices({GUILD}), BEN: Choices(paused=True)}
    assert len(await stored_titles(app.db, BEN)) == 20
    assert await stored_titles(app.db, CAI) == []


async def test_an_erasure_that_only_the_backup_knows_reaches_the_present_members(app, tmp_path):
    await join_with_history(app, CAI)
    await backups.take(app.db, monday := tmp_path / "monday.db")
    await consent.erase(app, CAI)
    await backups.take(app.db, tuesday := tmp_path / "tuesday.db")
    fresh = Settings(data_dir=tmp_path / "another machine", database_url=None)
    for backup in (monday, tuesday, monday):
        await restore(fresh, backup)
    async with open_app(fresh) as rebuilt:
        assert await stored_choices(rebuilt) == {}


async def test_a_servers_weekly_posts_stay_as_they_were_last_set(app, tmp_path):
    await posts.switch_on(app, GUILD, Post.DIGEST, 5, ANA, Weekday.Sunday, 18)
    await backups.take(app.db, monday := tmp_path / "monday.db")
    await posts.switch_off(app, GUILD, Post.DIGEST)
    await posts.switch_on(app, GUILD, Post.RELEASES, 6, ANA, Weekday.Friday, 9)

    await restore(app.settings, monday)
    assert await posts.setting(app, GUILD, Post.DIGEST) is None
    assert (await posts.setting(app, GUILD, Post.RELEASES)).channel == 6
    async with app.db.read() as conn:
        assert await jobs.get(conn, Post.RELEASES, str(GUILD))
