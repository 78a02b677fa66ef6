"""A member's settings: their time zone, their music service, and the weights of the mood window method."""

import asyncio
import functools
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from zoneinfo import available_timezones

from rapidfuzz import fuzz, process, utils

from bot.app import App
from bot.errors import UserError
from bot.integrations.song_links import MusicService
from bot.members.context import RequestContext, ensure_member
from bot.members.sql import members
from recommender import MoodWeights


@dataclass(frozen=True)
class Preferences:
    timezone: str
    mood_weights: MoodWeights
    service: MusicService


async def configure(
    app: App,
    ctx: RequestContext,
    timezone: str | None,
    weights: Mapping[str, float | None],
    service: MusicService | None = None,
) -> Preferences:
    """Change what is given, and return all the member's settings."""
    changed = {name: weight for name, weight in weights.items() if weight is not None}
    zone = await time_zone_named(timezone) if timezone else ctx.member.timezone
    try:
        mood_weights = MoodWeights(**(ctx.member.mood_weights or {}) | changed)
    except ValueError as error:
        raise UserError(str(error)) from None
    if timezone or changed:
        async with app.db.write() as conn:
            await ensure_member(conn, ctx)
            await members.change(conn, ctx.id, timezone=zone, mood_weights=asdict(mood_weights))
            await members.touch(conn, ctx.id)
    if service:
        async with app.db.write() as conn:
            await ensure_member(conn, ctx)
            await members.change(conn, ctx.id, music_service=service)
    return Preferences(zone, mood_weights, service or ctx.service)


async def search_time_zones(text: str, count: int) -> list[str]:
    zones = await asyncio.to_thread(_all_time_zones)
    alike = process.extract(text, zones, scorer=fuzz.partial_ratio, processor=utils.default_process, limit=count)
    return [zone for zone, _, _ in alike]


async def time_zone_named(text: str) -> str:
    """A zone by its whole name or its city, in any letter case."""
    wanted = text.strip().replace(" ", "_").casefold()
    zones = await asyncio.to_thread(_all_time_zones)
    exact = [zone for zone in zones if zone.casefold() == wanted]
    if matches := exact or [zone for zone in zones if zone.casefold().endswith(f"/{wanted}")]:
        return matches[0]
    raise UserError("That is not a time zone. Give the nearest capital, or a name such as America/Los_Angeles.")


@functools.cache
def _all_time_zones() -> list[str]:
    # The Etc/GMT+2 family is two hours behind, not ahead, so it would only mislead.
    return sorted(zone for zone in available_timezones() if not zone.startswith("Etc/") and zone != "localtime")
