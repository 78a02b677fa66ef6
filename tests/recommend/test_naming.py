import polars as pl
import pytest

from bot.catalog import search, world
from bot.catalog.sql import resolver
from bot.members.context import on_command_line
from bot.recommend import naming
from tests.support.services import answer


async def test_a_longer_title_known_here_does_not_hide_the_song_of_that_very_name(online, services, app):
    async with app.db.write() as conn:
        await resolver.resolve(
            conn, pl.DataFrame({"artist": ["Rua"], "title": ["Moss Tune 1.1 Forever More"]}), public=True
        )
    ctx = await on_command_line(app, None)
    async with world.fetching(app, 60) as fetcher:
        with pytest.raises(search.Ambiguous) as asked:
            await naming.song(app, ctx, fetcher, "Moss Tune 1.1")
    assert [song.title for song in asked.value.candidates] == ["Moss Tune 1.1 Forever More", "Moss Tune 1.1"]


async def test_the_only_song_found_is_not_taken_if_it_is_merely_similar(online, services, app):
    row = {"artist": {"id": 1, "name": "Rua"}, "title": "Saltwater Once More"}
    services.always["search"] = answer({"data": [row]})
    ctx = await on_command_line(app, None)
    async with world.fetching(app, 60) as fetcher:
        with pytest.raises(search.Ambiguous, match="Saltwater Once More"):
            await naming.song(app, ctx, fetcher, "Saltwater")


@pytest.mark.parametrize(
    ("text", "listed", "meant"),
    [
        ("Rua - Saltwater", ["Saltwater"], "Saltwater"),
        ("Rua - Saltwater acoustic", ["Saltwater"], "Saltwater - Acoustic"),
        ("Rua - Saltwater", [], "Saltwater - Acoustic"),
    ],
)
async def test_a_version_known_here_stands_in_only_for_a_song_that_the_services_lack(
    online, services, app, text, listed, meant
):
    async with app.db.write() as conn:
        await resolver.resolve(conn, pl.DataFrame({"artist": ["Rua"], "title": ["Saltwater - Acoustic"]}), public=True)
    services.always["search"] = answer({"data": [{"artist": {"id": 1, "name": "Rua"}, "title": one} for one in listed]})
    ctx = await on_command_line(app, None)
    async with world.fetching(app, 60) as fetcher:
        assert (await naming.song(app, ctx, fetcher, text)).title == meant


async def test_a_song_known_here_is_named_without_its_subtitle(online, services, app):
    async with app.db.write() as conn:
        await resolver.resolve(conn, pl.DataFrame({"artist": ["Rua"], "title": ["Saltwater (Tell Me)"]}), public=True)
    services.always["search"] = answer({"data": [{"artist": {"id": 1, "name": "Ivo"}, "title": "Saltwater"}]})
    ctx = await on_command_line(app, None)
    async with world.fetching(app, 60) as fetcher:
        assert (await naming.song(app, ctx, fetcher, "Saltwater")).artist == "Rua"
