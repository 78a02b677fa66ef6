"""Lists that are kept for their Save buttons."""

import pytest
from sqlalchemy import select

from bot.catalog.sql.songs import UNSTORED, Song
from bot.db.tables.playlists import shown_lists
from bot.members import consent, context
from bot.playlists import shown as playlists_shown

SONGS = [Song(UNSTORED, "Foxglen", "Saltwater")]


@pytest.fixture
async def ctx(app):
    await consent.start(app, 1, guild=1)
    return await context.on_discord(app, 1, 1)


async def test_a_list_is_not_stored_for_a_member_erased_meanwhile(app, ctx):
    await consent.erase(app, ctx.id)
    await playlists_shown.remember(app, ctx, "Mine", SONGS)
    async with app.db.read() as conn:
        assert not (await conn.execute(select(shown_lists))).all()
