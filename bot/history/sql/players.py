"""Players' tokens, of which only hashes are stored, the songs that players announce, and what they read back."""

import hashlib
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete, exists, func, insert, or_, select, update

from bot.db.database import Connection
from bot.db.statements import among, upsert
from bot.db.tables.members import members, memberships
from bot.db.tables.music import origins, plays
from bot.db.tables.players import announced_songs, player_tokens
from bot.history.sources import LONGEST_PLAY_MS


@dataclass(frozen=True)
class Token:
    hash: str
    member: int
    created_at: datetime
    client: str | None
    used_at: datetime | None

    @property
    def label(self) -> str:
        """Tells it from the member's other tokens."""
        return self.hash[:6]


async def issue(conn: Connection, member: int, now: datetime) -> str:
    """Returns the secret. It is a random UUID, the form that clients know from ListenBrainz."""
    secret = str(uuid.uuid4())
    await conn.execute(insert(player_tokens).values(token_hash=_hash(secret), member=member, created_at=now))
    return secret


async def find(conn: Connection, secret: str) -> Token | None:
    row = (await conn.execute(select(player_tokens).where(player_tokens.c.token_hash == _hash(secret)))).first()
    return None if row is None else Token(*row)


async def tokens_of(conn: Connection, member: int) -> list[Token]:
    query = select(player_tokens).where(player_tokens.c.member == member)
    return [Token(*row) for row in await conn.execute(query.order_by(player_tokens.c.created_at))]


async def revoke(conn: Connection, tokens: Iterable[Token]) -> None:
    await conn.execute(delete(player_tokens).where(among(player_tokens.c.token_hash, (one.hash for one in tokens))))


async def consenting(conn: Connection, hashes: Iterable[str]) -> dict[str, bool]:
    """For each of the tokens that still exists: false if its member has withdrawn from every server."""
    visible = or_(members.c.started_at.is_(None), exists().where(memberships.c.member == members.c.id))
    query = select(player_tokens.c.token_hash, visible).join_from(player_tokens, members)
    rows = await conn.execute(query.where(among(player_tokens.c.token_hash, hashes)))
    return {token: bool(allowed) for token, allowed in rows}


async def mark_used(conn: Connection, clients: dict[str, str], now: datetime) -> None:
    """`clients` has the name of the client that used each token, by the token's hash."""
    if clients:
        statement = update(player_tokens).where(player_tokens.c.token_hash == bindparam("used"))
        await conn.execute(statement, [{"used": one, "client": name, "used_at": now} for one, name in clients.items()])


async def announced(conn: Connection, listeners: Iterable[int]) -> dict[tuple[int, str], str]:
    """The stored state for each member and client."""
    query = select(origins.c.member, origins.c.name, announced_songs.c.state).join_from(origins, announced_songs)
    rows = await conn.execute(query.where(among(origins.c.member, listeners)))
    return {(member, client): state for member, client, state in rows}


async def save_announced(conn: Connection, states: dict[int, str]) -> None:
    """`states` is by origin."""
    await upsert(conn, announced_songs, [{"origin": origin, "state": state} for origin, state in states.items()])


async def clear_announced(conn: Connection, member: int) -> None:
    theirs = select(origins.c.id).where(origins.c.member == member)
    await conn.execute(delete(announced_songs).where(announced_songs.c.origin.in_(theirs)))


async def listens(
    conn: Connection, member: int, after_s: int | None, before_s: int | None, limit: int
) -> list[tuple[int, int]]:
    """The start in seconds and the song of unskipped plays, newest first: the latest, or the first after `after_s`."""
    started_s = (plays.c.ended_ms - func.coalesce(plays.c.played_ms, 0)) // 1000
    query = select(started_s, plays.c.song).where(plays.c.member == member, plays.c.skipped.is_not(True))
    # The bounds on `ended_ms` only let the index narrow the search.
    if after_s is not None:
        query = query.where(started_s > after_s, plays.c.ended_ms > after_s * 1000)
    if before_s is not None:
        query = query.where(started_s < before_s, plays.c.ended_ms < before_s * 1000 + LONGEST_PLAY_MS)
    order = plays.c.ended_ms.desc() if after_s is None else plays.c.ended_ms.asc()
    rows = await conn.execute(query.order_by(order).limit(limit))
    return sorted(((started, song) for started, song in rows), key=lambda row: -row[0])


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
