"""What is fetched in the background for one member, the most useful first."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.catalog.enrichment.describing import describe
from bot.catalog.sql import lookups
from bot.catalog.world import Fetcher, gather_for
from bot.members.context import on_command_line
from bot.members.sql.members import LOCAL_LISTENER
from bot.recommend.suggestions import options_for
from recommender import Mode, Question, Rounds

Stage = Callable[[Fetcher, int], Awaitable[None]]

SONGS_AT_ONCE = 1_000
MOST_SONGS = 20_000  # their audio features take 500 calls


async def _discoveries(fetcher: Fetcher, member: int, *, urgent_only: bool = False) -> None:
    app = fetcher.app
    ctx = await on_command_line(app, member)
    async with app.db.read() as conn:
        if not await lookups.songs_of(conn, member, 1):
            return
    if app.serving and ctx.member.started_at is None and member != LOCAL_LISTENER:
        return  # until they run /start they cannot ask, and would need a model of their own
    question = Question(Mode.DISCOVER, (member,), app.clock(), options=await options_for(app, ctx))
    await gather_for(fetcher, ctx, Rounds(question), urgent_only=urgent_only)


async def _most_played(fetcher: Fetcher, member: int) -> None:
    async with fetcher.app.db.read() as conn:
        songs = await lookups.songs_of(conn, member, SONGS_AT_ONCE)
    await describe(fetcher, {member: songs})


async def _other_songs(fetcher: Fetcher, member: int) -> None:
    async with fetcher.app.db.read() as conn:
        songs = await lookups.songs_of(conn, member, MOST_SONGS)
    for start in range(SONGS_AT_ONCE, len(songs), SONGS_AT_ONCE):
        await describe(fetcher, {member: songs[start : start + SONGS_AT_ONCE]}, thorough=False)


STAGES: tuple[Stage, ...] = (partial(_discoveries, urgent_only=True), _most_played, _discoveries, _other_songs)
DAILY = (_discoveries,)  # new plays change what it needs, while their own facts are fetched as they arrive
