"""What a restore must not turn back: what people have allowed or withdrawn, and what is on Spotify."""

from sqlalchemy import delete, insert, select, update

from bot.clock import wall_clock
from bot.db.database import Connection
from bot.db.statements import among, upsert
from bot.db.tables.integrations import pauses
from bot.db.tables.members import members, memberships
from bot.db.tables.playlists import house_playlists, spotify_playlists
from bot.db.tables.service import jobs, state
from bot.history.sql import links, origins
from bot.members.sql import members as members_sql
from bot.ops.sql import jobs as jobs_sql

ASKED_FOR_JOBS = ("link", "skip notice")
PLAYLIST_JOB = "playlist"
SPOTIFY_SIGN_IN = "spotify account"


async def copy_choices(present: Connection, restored: Connection) -> None:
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


async def _carry_links(present: Connection, restored: Connection, in_both: set[int]) -> None:
    wanted = {(link.member, link.source, link.account) for link in await links.of(present) if link.member in in_both}
    for link in await links.of(restored):
        if (account := (link.member, link.source, link.account)) in wanted:
            wanted.remove(account)
        elif link.member in in_both:
            await links.remove(restored, link)
    for member, source, name in wanted:  # read again from the start, since the backup lacks their plays
        origin = await origins.create(restored, member, source, name, wall_clock())
        await links.save(restored, links.Link(member, source, origin, name))


async def _carry_playlists(present: Connection, restored: Connection) -> None:
    """They stay on Spotify whatever is restored. One that was forgotten could never be emptied, even by an erasure."""
    await upsert(
        restored, spotify_playlists, [row._asdict() for row in await present.execute(select(spotify_playlists))]
    )
    stored = house_playlists.c
    for row in (await present.execute(select(house_playlists))).all():
        if row.member is not None:
            await members_sql.ensure(restored, row.member)
        same = (stored.member == row.member) & (stored.guild == row.guild) & (stored.key == row.key)
        await restored.execute(delete(house_playlists).where(same))
        values = row._asdict()
        if await restored.scalar(select(stored.id).where(stored.id == row.id)):  # the backup is another installation's
            del values["id"]
        number = await restored.scalar(insert(house_playlists).values(values).returning(stored.id))
        if job := await jobs_sql.get(present, PLAYLIST_JOB, str(row.id)):
            await jobs_sql.schedule(restored, PLAYLIST_JOB, str(number), job.due_at, job.member)
