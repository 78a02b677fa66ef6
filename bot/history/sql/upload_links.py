"""Links to the upload page. Only a hash of each link's secret is stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select, update

from bot.db.database import Connection
from bot.db.statements import upsert
from bot.db.tables.operations import upload_links


@dataclass(frozen=True)
class StoredUploadLink:
    member: int
    digest: str
    expires_at: datetime
    used: bool

    def is_open(self, now: datetime) -> bool:
        return not self.used and now < self.expires_at


async def issue(conn: Connection, member: int, expires_at: datetime) -> str:
    """Returns the secret. Any earlier link of the member's stops working."""
    secret = secrets.token_urlsafe(32)
    link = {"member": member, "digest": _digest(secret), "expires_at": expires_at, "used": False}
    await upsert(conn, upload_links, [link])
    return secret


async def find(conn: Connection, secret: str) -> StoredUploadLink | None:
    """The link with this secret, unless a newer one has replaced it or its member is erased."""
    link = upload_links.c
    query = select(link.member, link.digest, link.expires_at, link.used).where(link.digest == _digest(secret))
    row = (await conn.execute(query)).first()
    return None if row is None else StoredUploadLink(*row)


async def spend(conn: Connection, link: StoredUploadLink) -> None:
    await conn.execute(update(upload_links).where(upload_links.c.digest == link.digest).values(used=True))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
