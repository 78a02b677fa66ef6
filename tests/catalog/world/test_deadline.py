import asyncio

from bot.catalog.world.deadline import Deadline


async def test_a_silent_service_is_given_up_on_and_not_asked_again():
    deadline = Deadline(0.03)
    async with deadline.waiting_for("silent"):
        await asyncio.Event().wait()
    assert not deadline.allows("silent")
    await asyncio.sleep(0.03)
    assert not deadline.allows("innocent") and deadline.missed == {"silent"}


async def test_a_service_that_keeps_answering_gets_all_the_time_and_no_more():
    deadline = Deadline(0.03)
    async with deadline.waiting_for("endless"):
        while True:
            await asyncio.sleep(0)
            deadline.answered("endless")
    assert deadline.missed == {"endless"} and not deadline.allows("other")
