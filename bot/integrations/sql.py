"""Each outside service's limits and health, shared by every process and kept across restarts."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select

from bot.db.database import Connection
from bot.db.statements import upsert
from bot.db.tables.integrations import service_states

LONGEST_QUEUE = timedelta(minutes=2)  # a turn any later was taken before the clock was set back


@dataclass(frozen=True)
class ServiceState:
    name: str
    blocked_until: datetime | None = None
    fault: str | None = None
    failures: int = 0
    answered_at: datetime | None = None
    next_turn: datetime | None = None

    def blocked(self, now: datetime) -> datetime | None:
        """When the service may be called again, if not yet."""
        return self.blocked_until if self.blocked_until and self.blocked_until > now else None


async def get(conn: Connection, name: str) -> ServiceState:
    return (await get_each(conn, [name]))[0]


async def get_each(conn: Connection, names: list[str]) -> list[ServiceState]:
    rows = await conn.execute(select(service_states).where(service_states.c.name.in_(names)))
    stored = {row.name: ServiceState(*row) for row in rows}
    return [stored.get(name) or ServiceState(name) for name in names]


async def block(conn: Connection, name: str, until: datetime, fault: str) -> None:
    """Allow no call before `until`. A longer block stands. `fault` is for the operator, and must name no member."""
    before = await get(conn, name)
    until = max(until, before.blocked_until or until)
    row = {"name": name, "blocked_until": until, "fault": fault, "failures": before.failures + 1}
    await upsert(conn, service_states, [row])


async def answered(conn: Connection, name: str, now: datetime) -> None:
    await upsert(conn, service_states, [{"name": name, "fault": None, "failures": 0, "answered_at": now}])


async def next_turn(conn: Connection, name: str, now: datetime) -> datetime:
    """The first moment, from `now` on, for which no call to the service is booked."""
    return min(max(now, (await get(conn, name)).next_turn or now), now + LONGEST_QUEUE)


async def set_next_turn(conn: Connection, name: str, turn: datetime) -> None:
    await upsert(conn, service_states, [{"name": name, "next_turn": turn}])
