from bot.recommend import retention
from tests.support.listeners import every_row
from tests.support.samples import fill

KEPT_FOR_A_MONTH = ["mixes", "requests", "shown_lists", "spotify_searches"]


async def test_answers_expire_though_nobody_asks_for_another(app, clock):
    await fill(app)
    before = await every_row(app.db)
    assert all(before[table] for table in KEPT_FOR_A_MONTH)
    clock.advance(days=31)
    await retention.trim(app)
    rows = await every_row(app.db)
    assert [table for table in KEPT_FOR_A_MONTH if rows[table]] == []
