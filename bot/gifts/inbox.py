"""The gifts that a member has received and sent, and their settings. Only gifts within the audience show."""

from dataclasses import dataclass
from datetime import datetime

from bot.app import App
from bot.catalog.sql import songs
from bot.catalog.sql.songs import Song
from bot.db.database import Connection
from bot.gifts import sql
from bot.gifts.sql import GiftSettings, StoredGift
from bot.members import context
from bot.members.context import RequestContext
from bot.members.feedback import blocked_by
from bot.members.sql import choices, members
from bot.members.sql.opinions import KEPT_OUT, Verdict

MOST_LISTED = 10


@dataclass(frozen=True)
class Outcome:
    """What the recipient has done with a song since it was given."""

    kept: int
    skipped: int
    liked: bool
    turned_down: bool


@dataclass(frozen=True)
class Gift:
    song: Song
    giver: int
    recipient: int
    sent_at: datetime
    outcome: Outcome | None  # none for a giver whom the recipient does not tell


@dataclass(frozen=True)
class Inbox:
    received: list[Gift]
    sent: list[Gift]
    settings: GiftSettings


async def read(app: App, ctx: RequestContext) -> Inbox:
    """The latest gifts each way. Those received now count as seen."""
    received = await _open(app, ctx, only_unseen=False)
    async with app.db.read() as conn:
        sent = await sql.sent(conn, ctx.id, ctx.audience, MOST_LISTED)
        return Inbox(received, await _named(conn, ctx, sent), await sql.settings_of(conn, ctx.id))


async def take_unseen(app: App, member: int, guild: int) -> tuple[RequestContext, list[Gift]] | None:
    """The gifts that the member has yet to see from people on this server, if any. They now count as seen."""
    async with app.db.read() as conn:
        waiting = await sql.any_unseen(conn, member) and (await sql.settings_of(conn, member)).accept
        if not (waiting and guild in await members.guilds(conn, member)):
            return None
    ctx = await context.on_discord(app, member, guild)
    gifts = await _open(app, ctx, only_unseen=True)
    return (ctx, gifts) if gifts else None


async def configure(app: App, ctx: RequestContext, accept: bool | None, tell_givers: bool | None) -> None:
    """Change the settings that are given."""
    if accept is None and tell_givers is None:
        return
    async with app.db.write() as conn:
        await context.ensure_member(conn, ctx)
        if await members.get(conn, ctx.id):
            old = await sql.settings_of(conn, ctx.id)
            new = GiftSettings(
                old.accept if accept is None else accept, old.tell_givers if tell_givers is None else tell_givers
            )
            await sql.save_settings(conn, ctx.id, new)
            await choices.note(conn, [ctx.id], "gifts", app.clock())


async def _open(app: App, ctx: RequestContext, *, only_unseen: bool) -> list[Gift]:
    """The latest gifts to the member, less what they have blocked. All now count as seen."""
    blocked = await blocked_by(app, ctx)
    async with app.db.write() as conn:
        latest = await sql.received(conn, ctx.id, ctx.audience, MOST_LISTED)
        await sql.mark_seen(conn, [each.id for each in latest])
        gifts = await _named(conn, ctx, [each for each in latest if not (only_unseen and each.seen)])
    return [each for each in gifts if not blocked(each.song.id, each.song.artist)]


async def _named(conn: Connection, ctx: RequestContext, stored: list[StoredGift]) -> list[Gift]:
    known = await songs.get(conn, [each.song for each in stored], ctx)
    recipients = {each.recipient for each in stored}
    telling = {member for member in recipients if member == ctx.id or (await sql.settings_of(conn, member)).tell_givers}
    return [
        Gift(
            known[each.song],
            each.giver,
            each.recipient,
            each.sent_at,
            _outcome(each) if each.recipient in telling else None,
        )
        for each in stored
        if each.song in known
    ]


def _outcome(gift: StoredGift) -> Outcome:
    return Outcome(gift.kept, gift.skipped, gift.verdict == Verdict.LIKED, gift.verdict in KEPT_OUT)
