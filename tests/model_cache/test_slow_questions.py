"""A slow question is answered in a worker, as it would be in the bot, and holds up no other."""

import asyncio
import multiprocessing
from functools import partial

import pytest

from bot.app import open_app
from bot.members import consent, exporting
from bot.members.sql.members import Member
from tests.support import work
from tests.support.listeners import ANA, BEN, join_with_history
from tests.support.process import eventually


@pytest.fixture
async def bot(app, clock):
    await join_with_history(app, ANA)
    await join_with_history(app, BEN)
    await app.models.taste.refresh()
    async with open_app(app.settings, clock, serving=True) as serving:
        yield serving


async def test_others_are_answered_meanwhile_and_it_knows_the_latest_plays(bot, tmp_path):
    await join_with_history(bot, ANA, 21)
    member, started, released = Member(ANA, bot.clock()), tmp_path / "started", tmp_path / "released"
    slow = asyncio.create_task(bot.models.ask(member, partial(work.hold_until, started, released), slow=True))
    try:
        await eventually(started.exists)
        assert await asyncio.wait_for(bot.models.ask(member, lambda model: "answered"), 30) == "answered"
        assert not slow.done()
    finally:
        released.touch()
    assert await slow == {ANA: 21, BEN: 20}


async def test_it_is_answered_without_an_erased_member_before_any_refit(bot, tmp_path):
    await bot.models.taste.refresh()
    await consent.erase(bot, BEN)
    question = partial(work.hold_until, tmp_path / "started", tmp_path)
    assert await bot.models.ask(Member(ANA, bot.clock()), question, slow=True) == {ANA: 20}


async def test_with_one_worker_an_export_waits_for_it(bot, tmp_path):
    started, released = tmp_path / "started", tmp_path / "released"
    async with open_app(bot.settings.model_copy(update={"workers": 1}), bot.clock, serving=True) as small:
        question = partial(work.hold_until, started, released)
        slow = asyncio.create_task(small.models.ask(Member(ANA, bot.clock()), question, slow=True))
        try:
            await eventually(started.exists)
            workers = multiprocessing.active_children()
            export = asyncio.create_task(exporting.zipped(small, BEN))
            await asyncio.wait([export], timeout=0.3)
            assert multiprocessing.active_children() == workers
            assert not export.done()
        finally:
            released.touch()
        assert all(await asyncio.gather(slow, export))
