"""Who is asking, and whose listening their answers may draw on."""

from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from bot.app import App
from bot.db.database import Connection
from bot.errors import UserError
from bot.integrations.song_links import MusicService
from bot.members.sql import members
from bot.members.sql.members import LOCAL_LISTENER, Member


@dataclass(frozen=True)
class RequestContext:
    member: Member
    guild: int | None
    audience: frozenset[int]  # the only members whom an answer may use, count or name; it holds the member

    @property
    def id(self) -> int:
        return self.member.id

    @property
    def service(self) -> MusicService:
        """Where the answer's song links lead."""
        return MusicService(self.member.music_service)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.member.timezone)

    def linking_to(self, service: str) -> "RequestContext":
        return replace(self, member=replace(self.member, music_service=service))


async def on_discord(app: App, member: int, guild: int | None) -> RequestContext:
    """A member on a server where they ran /start, or alone in a direct message."""
    async with app.db.read() as conn:
        stored = await members.get(conn, member)
        audience = frozenset([member]) if guild is None else await members.visible(conn, guild)
    if stored is None or stored.started_at is None or member not in audience:
        raise UserError("Run /start on this server first. Until then, Auxcord records and shows nothing of yours here.")
    return RequestContext(stored, guild, audience)


async def on_command_line(app: App, member: int | None) -> RequestContext:
    """The local listener, or a member together with the people on their servers."""
    member = LOCAL_LISTENER if member is None else member
    async with app.db.read() as conn:
        stored, audience = await members.get(conn, member), await members.audience(conn, member)
    return RequestContext(stored or Member(member), None, audience)


async def of_friend(app: App, ctx: RequestContext, friend: int | None) -> RequestContext:
    """For an answer about another member, who must have public answers on. Song links stay the asker's."""
    if friend is None or friend == ctx.id:
        return ctx
    async with app.db.read() as conn:
        stored = await members.get(conn, friend) if friend in ctx.audience else None
    if stored is None or not stored.public_answers:
        raise UserError("That member does not show their listening here. They can, with /start and /settings public.")
    return replace(ctx, member=stored).linking_to(ctx.service)


async def ensure_member(conn: Connection, ctx: RequestContext) -> None:
    """Add a command-line listener's row if it is missing. A member who ran /start and has none stays erased."""
    if ctx.member.started_at is None:
        await members.ensure(conn, ctx.id)
