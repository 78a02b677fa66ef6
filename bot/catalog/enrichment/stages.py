"""What is fetched in the background for one member, the most useful first."""

from collections.abc import Awaitable, Callable

from bot.catalog.enrichment.describing import describe
from bot.catalog.sql import lookups
from bot.catalog.world import Fetcher

Stage = Callable[[Fetcher, int], Awaitable[None]]

SONGS_AT_ONCE = 1_000
MOST_SONGS = 20_000  # their audio features take 500 calls


async def _most_played(fetcher: Fetcher, member: int) -> None:
    async with fetcher.app.db.read() as conn:
        songs = await lookups.songs_of(conn, member, SONGS_AT_ONCE)
    await describe(fetcher, {member: songs})


async def _other_songs(fetcher: Fetcher, member: int) -> None:
    async with fetcher.app.db.read() as conn:
        songs = await lookups.songs_of(conn, member, MOST_SONGS)
    for start in range(SONGS_AT_ONCE, len(songs), SONGS_AT_ONCE):
        await describe(fetcher, {member: songs[start : start + SONGS_AT_ONCE]}, thorough=False)


STAGES: tuple[Stage, ...] = (_most_played, _other_songs)
