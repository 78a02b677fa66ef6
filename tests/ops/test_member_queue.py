import asyncio

import pytest

from bot.errors import UserError
from bot.ops.member_queue import MemberQueue


async def test_a_member_holds_one_place_and_the_queue_has_an_end():
    turns, release, served = MemberQueue("import", places=2), asyncio.Event(), []

    async def work(member):
        async with turns.take(member):
            served.append(member)
            await release.wait()

    waiting = [asyncio.create_task(work(member)) for member in (1, 2)]
    await asyncio.sleep(0)
    assert served == [1]
    with pytest.raises(UserError, match="still under way"):
        await work(1)
    with pytest.raises(UserError, match="Too many"):
        await work(3)
    release.set()
    await asyncio.gather(*waiting)
    await work(1)
    assert served == [1, 2, 1]
