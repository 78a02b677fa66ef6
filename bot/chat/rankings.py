"""Top lists as lines of a card, and the options that choose whose and when."""

from collections.abc import Collection
from itertools import islice

from bot.app import App
from bot.chat.options import completing
from bot.chat.text import UNNAMED, escape, mention, song_line
from bot.errors import BRING_HISTORY, UserError
from bot.members.context import RequestContext
from bot.servers import crowns
from bot.stats import listening, periods, pictures
from bot.stats.listening import Item, Ranked, Top
from bot.stats.periods import ALL_TIME, Period
from bot.stats.words import nothing_to_rank, period_name, tally
from bot.words import counted

NO_PLAYS = "No plays yet. Play something: /help says why plays may not show."
WHO_HELP = "You (the default) or the whole server"


@completing
async def complete_period(app: App, ctx: RequestContext, text: str) -> list[tuple[str, str]]:
    offers = [(period_name(period), period.name) for period in periods.offered(listening.local_now(app, ctx))]
    return [(label, value) for label, value in offers if text.casefold().strip() in f"{label} {value}".casefold()]


def nothing_to_show(of: Ranked, period: Period, *, friend: bool = False) -> UserError:
    if friend:
        return UserError(nothing_to_rank(of, period, friend=True))
    none_at_all = period == ALL_TIME and of is not Ranked.ALBUMS
    return UserError(NO_PLAYS if none_at_all else nothing_to_rank(of, period), BRING_HISTORY)


def top_lines(ctx: RequestContext, top: Top, most: int | None = None, *, everyone: bool = False) -> list[str]:
    """A server's counts go beneath each name, since a phone has no room for them beside it."""
    gap = "\n-# " if everyone else " · "
    ranked = enumerate(zip(top.entries[:most], top.listeners, strict=False), 1)
    return [
        f"{number}. {item_line(ctx, item)}{gap}{tally(plays, listeners, everyone=everyone)}"
        for number, ((item, plays), listeners) in ranked
    ]


def fan_lines(
    ctx: RequestContext, plays: dict[int, int], count: int, nameable: Collection[int], *, crowned: bool = False
) -> list[str]:
    """The first `count` members, and the asker's place if it is further down. Only an artist has a crown."""
    holder = crowns.holder(plays) if crowned else None
    lines = [
        f"{rank}. {mention(member) if member in nameable else UNNAMED} · {counted(times, 'play')}"
        + " 👑" * (member == holder)
        for rank, (member, times) in enumerate(islice(plays.items(), count), 1)
    ]
    if ctx.id in plays and (rank := list(plays).index(ctx.id) + 1) > count:
        lines.append(f"\n{mention(ctx.id)} is number {rank:,}, with {counted(plays[ctx.id], 'play')}.")
    return lines


def item_line(ctx: RequestContext, item: Item) -> str:
    return f"**{escape(item)}**" if isinstance(item, str) else song_line(listening.as_song(ctx, item))


async def top_cover(app: App, ctx: RequestContext, *tops: Top) -> str | None:
    return await pictures.card_cover(app, ctx, [item for top in tops for item, _ in top.entries])
