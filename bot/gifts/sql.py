"""Gifts, and members' settings for them."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, func, insert, select, update

from bot.db.database import Connection
from bot.db.statements import among, upsert
from bot.db.tables.gifts import gift_settings, gifts, received_gifts
from bot.db.tables.members import opinions
from bot.db.tables.music import plays


@dataclass(frozen=True)
class GiftSettings:
    accept: bool = True
    tell_givers: bool = False


@dataclass(frozen=True)
class StoredGift:
    id: int
    giver: int
    recipient: int
    song: int
    sent_at: datetime
    seen: bool
    kept: int  # the recipient's plays since
    skipped: int
    verdict: str | None  # the recipient's


async def settings_of(conn: Connection, member: int) -> GiftSettings:
    row = (await conn.execute(select(gift_settings).where(gift_settings.c.member == member))).first()
    return GiftSettings() if row is None else GiftSettings(row.accept, row.tell_givers)


async def save_settings(conn: Connection, member: int, chosen: GiftSettings) -> None:
    await upsert(conn, gift_settings, [{"member": member, **asdict(chosen)}])


async def add(conn: Connection, giver: int, recipient: int, songs: Iterable[int], now: datetime) -> None:
    for song in songs:
        statement = insert(gifts).values(member=giver, recipient=recipient, song=song, sent_at=now)
        number = await conn.scalar(statement.returning(gifts.c.id))
        await conn.execute(insert(received_gifts).values(gift=number, member=recipient, song=song, seen=False))


async def given(conn: Connection, giver: int, recipient: int) -> dict[int, datetime]:
    """When each song was given."""
    query = select(gifts.c.song, gifts.c.sent_at).where(gifts.c.member == giver, gifts.c.recipient == recipient)
    return {row.song: row.sent_at for row in await conn.execute(query)}


async def received(conn: Connection, member: int, givers: Iterable[int], limit: int) -> list[StoredGift]:
    """Those not yet seen come first, then the newest."""
    return await _listed(
        conn, (gifts.c.recipient == member) & among(gifts.c.member + 0, givers), limit, unseen_first=True
    )


async def sent(conn: Connection, member: int, recipients: Iterable[int], limit: int) -> list[StoredGift]:
    """The newest first."""
    return await _listed(conn, (gifts.c.member == member) & among(gifts.c.recipient + 0, recipients), limit)


async def any_unseen(conn: Connection, member: int) -> bool:
    unseen = select(received_gifts.c.gift).where(received_gifts.c.member == member, ~received_gifts.c.seen)
    return await conn.scalar(unseen.limit(1)) is not None


async def mark_seen(conn: Connection, numbers: Iterable[int]) -> None:
    await conn.execute(update(received_gifts).where(among(received_gifts.c.gift, numbers)).values(seen=True))


async def _listed(
    conn: Connection, chosen: ColumnElement[bool], limit: int, *, unseen_first: bool = False
) -> list[StoredGift]:
    since = select(func.count()).where(
        plays.c.song == gifts.c.song, plays.c.member == gifts.c.recipient, plays.c.ended_ms >= gifts.c.sent_at
    )
    verdict = select(opinions.c.verdict).where(opinions.c.member == gifts.c.recipient, opinions.c.song == gifts.c.song)
    outcome = (since.where(plays.c.skipped.is_not(True)), since.where(plays.c.skipped), verdict)
    query = select(gifts, received_gifts.c.seen, *(each.scalar_subquery() for each in outcome))
    query = query.join_from(gifts, received_gifts).where(chosen)
    order = [*([received_gifts.c.seen] if unseen_first else []), gifts.c.sent_at.desc(), gifts.c.id]
    return [StoredGift(*row) for row in await conn.execute(query.order_by(*order).limit(limit))]
