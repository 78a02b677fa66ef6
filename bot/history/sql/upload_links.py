"""Links to the upload page. Only a hash of each link's secret is stored."""

import hashlib
import secrets
from datetime import datetime

from sqlalchemy import select, update

from bot.db.database import Connection
from bot.db.statements import upsert
from bot.db.tables.operations import upload_links


async def issue(conn: Connection, member: int, expires_at: datetime) -> str:
    """Returns the secret. Any earlier link of the member's stops working."""
    secret = secrets.token_urlsafe(32)
    link = {"member": member, "digest": _digest(secret), "expires_at": expires_at, "used": False}
    await upsert(conn, upload_links, [link])
    return secret


async def owner(conn: Connection, secret: str, now: datetime) -> int | None:
    """Whose link it is, if it can still be used."""
    link = upload_links.c
    usable = (link.digest == _digest(secret), link.expires_at > now, ~link.used)
    member: int | None = await conn.scalar(select(link.member).where(*usable))
    return member


async def mark(conn: Connection, secret: str, *, used: bool) -> bool:
    """Returns whether that changed a link."""
    link = upload_links.c
    statement = update(upload_links).where(link.digest == _digest(secret), link.used != used).values(used=used)
    return bool((await conn.execute(statement)).rowcount)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
