"""Time zones from what people type."""

import asyncio
import functools
from zoneinfo import available_timezones

from rapidfuzz import fuzz, process, utils

from bot.errors import UserError


async def search(text: str, count: int) -> list[str]:
    zones = await asyncio.to_thread(_all_time_zones)
    alike = process.extract(text, zones, scorer=fuzz.partial_ratio, processor=utils.default_process, limit=count)
    return [zone for zone, _, _ in alike]


async def named(text: str) -> str:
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
