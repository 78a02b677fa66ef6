"""What a restore must not turn back: members, what they have allowed or withdrawn, and what is on Spotify.

Every member of the present database stays a member, so their choices outlive a backup that does not know them.
The present choice holds, unless the backup has a later one, as it can once a database has been lost.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, ColumnElement, Select, Table, delete, select, true, update

from bot.clock import wall_clock
from bot.db.database import Connection
from bot.db.statements import insert, upsert
from bot.db.tables.choices import choices
from bot.db.tables.gifts import gift_settings
from bot.db.tables.integrations import pauses
from bot.db.tables.members import listening, members, memberships
from bot.db.tables.music import origins as origins_table
from bot.db.tables.players import account_owners, player_tokens
from bot.db.tables.playlists import house_playlists, spotify_playlists
from bot.db.tables.servers import weekly_posts
from bot.db.tables.service import jobs, state
from bot.history.sql import links, origins, shared_accounts
from bot.members.sql import choices as choices_sql
from bot.ops.sql import jobs as jobs_sql

PLAYLIST_JOB = "playlist"


@dataclass(frozen=True)
class Choice:
    """A column of `members`, or the rows of a table that has a `member` and refers to nothing else."""

    stored_in: Column[Any] | Table
    topic: str  # for `choices.note`. Braces take a row's values, so that each server, say, is a topic of its own
    only: ColumnElement[bool] | None = None  # of a table's rows


CHOICES = (
    Choice(members.c.paused, "pause"),
    Choice(listening, "pause"),
    Choice(members.c.other_players, "other players"),
    Choice(members.c.public_answers, "public answers"),
    Choice(gift_settings, "gifts"),
    Choice(memberships, "server {guild}"),
    Choice(jobs, "{kind} {key}", only=jobs.c.kind.in_(("link", "skip notice"))),
)

# Rows that belong to no member. Each of the present database's replaces the backup's of the same key.
SHARED: tuple[Select[Any], ...] = (
    select(state).where(state.c.name == "spotify account"),
    select(spotify_playlists),
    select(weekly_posts),
    select(jobs).where(jobs.c.kind.in_(select(weekly_posts.c.kind))),
)


@dataclass(frozen=True)
class Precedence:
    """Says whose choices the present database decides."""

    members: set[int]
    later_in_backup: set[tuple[int, str]]  # members and topics

    def is_present(self, member: int, topic: str) -> bool:
        return member in self.members and (member, topic) not in self.later_in_backup


async def copy_choices(present: Connection, restored: Connection) -> None:
    precedence = Precedence(await _carry_members(present, restored), await _merge_times(present, restored))
    for choice in CHOICES:
        if isinstance(choice.stored_in, Table):
            await _carry_rows(present, restored, precedence, choice.stored_in, choice)
        else:
            await _carry_column(present, restored, precedence, choice.stored_in, choice.topic)
    for query in SHARED:
        (table,) = query.get_final_froms()
        assert isinstance(table, Table)
        await upsert(restored, table, await _rows(present, query))
    await _carry_pauses(present, restored, precedence)
    await _carry_links(present, restored, precedence)
    await _carry_account_owners(present, restored)
    await _carry_tokens(present, restored)
    await _carry_playlists(present, restored)


async def _carry_members(present: Connection, restored: Connection) -> set[int]:
    """Returns the present members, but for any whose /start only the backup knows."""
    now = {row["id"]: row for row in await _rows(present, select(members))}
    started = {row["id"]: row["started_at"] for row in await _rows(restored, select(members))}
    await upsert(restored, members, [row for member, row in now.items() if not started.get(member)])
    return {member for member, row in now.items() if row["started_at"] or not started.get(member)}


async def _merge_times(present: Connection, restored: Connection) -> set[tuple[int, str]]:
    """Keep the later time of each choice. Returns the choices for which that is the backup's."""
    now, then = await choices_sql.times(present), await choices_sql.times(restored)
    later = {choice for choice, made_at in then.items() if choice not in now or made_at > now[choice]}
    rows = await _rows(present, select(choices))
    await upsert(restored, choices, [row for row in rows if (row["member"], row["topic"]) not in later])
    return later


async def _carry_column(
    present: Connection, restored: Connection, precedence: Precedence, column: Column[Any], topic: str
) -> None:
    rows = await _rows(present, select(members.c.id, column))
    await upsert(restored, members, [row for row in rows if precedence.is_present(row["id"], topic)])


async def _carry_rows(
    present: Connection, restored: Connection, precedence: Precedence, table: Table, choice: Choice
) -> None:
    def is_present(row: Mapping[str, Any]) -> bool:
        return precedence.is_present(row["member"], choice.topic.format(**row))

    wanted = true() if choice.only is None else choice.only
    kept = [row for row in await _rows(restored, select(table).where(wanted)) if not is_present(row)]
    carried = [row for row in await _rows(present, select(table).where(wanted)) if is_present(row)]
    await restored.execute(delete(table).where(wanted))
    await upsert(restored, table, kept + carried)


async def _carry_pauses(present: Connection, restored: Connection, precedence: Precedence) -> None:
    """The pauses of both stay, so that no link or file fills one in."""
    rows = await _rows(present, select(pauses))
    if rows:
        await restored.execute(insert(restored, pauses).on_conflict_do_nothing(), rows)
    await upsert(restored, pauses, [row for row in rows if precedence.is_present(row["member"], "pause")])
    resumed = pauses.c.member.in_(select(members.c.id).where(~members.c.paused))
    await restored.execute(update(pauses).where(pauses.c.until.is_(None), resumed).values(until=wall_clock()))


async def _carry_links(present: Connection, restored: Connection, precedence: Precedence) -> None:
    async def accounts(conn: Connection) -> dict[tuple[int, str, str], links.Link]:
        return {
            (link.member, link.source, link.account): link
            for link in await links.of(conn)
            if precedence.is_present(link.member, f"link {link.source} {link.member}")  # the topic of its job
        }

    now, then = await accounts(present), await accounts(restored)
    for account in then.keys() - now.keys():
        await links.remove(restored, then[account])
    for member, source, name in sorted(now.keys() - then.keys()):  # read from the start: the backup lacks their plays
        origin = await origins.create(restored, member, source, name, wall_clock())
        await links.save(restored, links.Link(member, source, origin, name))


async def _carry_account_owners(present: Connection, restored: Connection) -> None:
    """By the account's name, since a link that is carried over has a new origin."""
    linked = origins_table.c
    query = select(account_owners.c.guild, linked.member, linked.source, linked.name).join(origins_table)
    for guild, member, source, name in (await present.execute(query)).all():
        visible = await restored.scalars(select(memberships.c.member).where(memberships.c.guild == guild))
        for account in await shared_accounts.among_members(restored, list(visible), guild):
            if (account.source, account.name) == (source, name.casefold()) and member in account.members.values():
                await shared_accounts.choose(restored, guild, account, member)


async def _carry_tokens(present: Connection, restored: Connection) -> None:
    """None comes from the backup: once a database is lost, nothing says which of them were revoked since."""
    await restored.execute(delete(player_tokens))
    await upsert(restored, player_tokens, await _rows(present, select(player_tokens)))


async def _carry_playlists(present: Connection, restored: Connection) -> None:
    """They stay on Spotify whatever is restored. One that was forgotten could never be emptied, even by an erasure."""
    stored = house_playlists.c
    for row in (await present.execute(select(house_playlists))).all():
        same = (stored.member == row.member) & (stored.guild == row.guild) & (stored.key == row.key)
        await restored.execute(delete(house_playlists).where(same))
        values = row._asdict()
        if await restored.scalar(select(stored.id).where(stored.id == row.id)):  # the backup is another installation's
            del values["id"]
        number = await restored.scalar(house_playlists.insert().values(values).returning(stored.id))
        if job := await jobs_sql.get(present, PLAYLIST_JOB, str(row.id)):
            await jobs_sql.schedule(restored, PLAYLIST_JOB, str(number), job.due_at, job.member)


async def _rows(conn: Connection, query: Select[Any]) -> list[dict[str, Any]]:
    return [dict(row) for row in (await conn.execute(query)).mappings()]
