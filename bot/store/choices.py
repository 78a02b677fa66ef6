"""What a restore must not turn back: what people have allowed or withdrawn, and what is on Spotify."""

from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import wall_clock
from bot.store import jobs as job_store
from bot.store import links, origins
from bot.store import members as member_store
from bot.store.sql import among, upsert
from bot.store.tables.house import house_playlists, spotify_playlists
from bot.store.tables.members import members, memberships
from bot.store.tables.outside import pauses
from bot.store.tables.service import jobs, state

ASKED_FOR_JOBS = ("link", "skip notice")
PLAYLIST_JOB = "playlist"
SPOTIFY_SIGN_IN = "spotify account"


async def carry_over(present: AsyncConnection, restored: AsyncConnection) -> None:
    started = select(members.c.id).where(members.c.started_at.is_not(None))
    in_both = set(await present.scalars(started)) & set(await restored.scalars(started))
    paused = await present.scalars(select(members.c.id).where(members.c.paused))
    theirs = update(members).where(among(members.c.id, in_both))
    await restored.execute(theirs.values(paused=among(members.c.id, paused)))
    for table, only in ((memberships, ()), (jobs, (jobs.c.kind.in_(ASKED_FOR_JOBS),))):
        await restored.execute(delete(table).where(among(table.c.member, in_both), *only))
        rows = await present.execute(select(table).where(among(table.c.member, in_both), *only))
        await upsert(restored, table, [row._asdict() for row in rows])
    for table, wanted in ((pauses, among(pauses.c.member, in_both)), (state, state.c.name == SPOTIFY_SIGN_IN)):
        await upsert(restored, table, [row._asdict() for row in await present.execute(select(table).where(wanted))])
    await _carry_links(present, restored, in_both)
    await _carry_playlists(present, restored)


async def _carry_links(present: AsyncConnection, restored: AsyncConnection, in_both: set[int]) -> None:
    wanted = {(link.member, link.source, link.account) for link in await links.of(present) if link.member in in_both}
    for link in await links.of(restored):
        if (account := (link.member, link.source, link.account)) in wanted:
            wanted.remove(account)
        elif link.member in in_both:
            await links.remove(restored, link)
    for member, source, name in wanted:  # read again from the start, since the backup lacks their plays
        origin = await origins.create(restored, member, source, name, wall_clock())
        await links.save(restored, links.Link(member, source, origin, name))


async def _carry_playlists(present: AsyncConnection, restored: AsyncConnection) -> None:
    """They stay on Spotify whatever is restored. One that was forgotten could never be emptied, even by an erasure."""
    await upsert(
        restored, spotify_playlists, [row._asdict() for row in await present.execute(select(spotify_playlists))]
    )
    stored = house_playlists.c
    for row in (await present.execute(select(house_playlists))).all():
        if row.member is not None:
            await member_store.ensure(restored, row.member)
        same = (stored.member == row.member) & (stored.guild == row.guild) & (stored.key == row.key)
        await restored.execute(delete(house_playlists).where(same))
        values = row._asdict()
        if await restored.scalar(select(stored.id).where(stored.id == row.id)):  # the backup is another installation's
            del values["id"]
        number = await restored.scalar(insert(house_playlists).values(values).returning(stored.id))
        if job := await job_store.get(present, PLAYLIST_JOB, str(row.id)):
            await job_store.schedule(restored, PLAYLIST_JOB, str(number), job.due_at, job.member)
