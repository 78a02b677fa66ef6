"""A list is shown first and stored afterwards."""

import asyncio

import pytest
from sqlalchemy import select

from bot.catalog.sql.songs import UNSTORED, Song
from bot.chat import cards
from bot.db.tables.playlists import shown_lists
from bot.members import consent, context
from bot.playlists import shown as playlists_shown

SONGS = [Song(UNSTORED, "Foxglen", "Saltwater")]


@pytest.fixture
async def ctx(app):
    await consent.start(app, 1, guild=1)
    return await context.on_discord(app, 1, 1)


async def test_a_list_is_shown_before_it_is_stored(server, monkeypatch):
    member = await server.join()
    await member.listens(("Foxglen", "Saltwater"))
    steps, edit, remember = [], cards.Interaction.edit_original_response, playlists_shown.remember

    def noting(step, call):
        return lambda *arguments, **options: steps.append(step) or call(*arguments, **options)

    monkeypatch.setattr(cards.Interaction, "edit_original_response", noting("shown", edit))
    monkeypatch.setattr(playlists_shown, "remember", noting("stored", remember))
    reply = await member.run("recent")
    assert steps == ["shown", "stored"]
    assert (await member.press(reply, "Save to Spotify")).titles == ["Saltwater"]


async def test_a_press_waits_for_a_list_that_another_writer_holds_up(app, ctx):
    shown = playlists_shown.new_id()
    async with app.db.write():
        waiting = asyncio.gather(
            playlists_shown.remember(app, ctx, shown, "Mine", SONGS), playlists_shown.recall(app, ctx, shown)
        )
        await asyncio.sleep(0.05)
    assert (await waiting)[1] == ("Mine", SONGS)


async def test_a_list_is_not_stored_for_a_member_erased_meanwhile(app, ctx):
    await consent.erase(app, ctx.id)
    await playlists_shown.remember(app, ctx, playlists_shown.new_id(), "Mine", SONGS)
    async with app.db.read() as conn:
        assert not (await conn.execute(select(shown_lists))).all()
