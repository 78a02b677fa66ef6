"""Who is asking, and whose listening their answers may draw on."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from bot.errors import UserError
from bot.features.app import App
from bot.store import members
from bot.store.members import LOCAL_LISTENER, Member


@dataclass(frozen=True)
class Asker:
    member: Member
    guild: int | None
    audience: frozenset[int]  # the only members whom an answer may use, count or name; it holds the asker

    @property
    def id(self) -> int:
        return self.member.id

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.member.timezone)


async def on_discord(app: App, member: int, guild: int | None) -> Asker:
    """A member on a server where they ran /start, or alone in a direct message."""
    async with app.db.read() as conn:
        stored, visible = await members.get_with_visible(conn, member, guild)
    audience = frozenset([member]) if guild is None else visible
    if stored is None or stored.started_at is None or member not in audience:
        raise UserError("Run /start on this server first. Until then, Auxcord records and shows nothing of yours here.")
    return Asker(stored, guild, audience)


async def on_command_line(app: App, member: int | None) -> Asker:
    """The local listener, or a member together with the people on their servers."""
    member = LOCAL_LISTENER if member is None else member
    audience = frozenset([member])
    async with app.db.read() as conn:
        stored = await members.get(conn, member)
        for guild in await members.guilds(conn, member):
            audience |= await members.visible(conn, guild)
    return Asker(stored or Member(member), None, audience)
