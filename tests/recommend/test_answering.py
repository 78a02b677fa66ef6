from bot.app import open_app
from tests.support import exports
from tests.support.music import Known
from tests.support.server import running_server
from tests.support.services import answer


async def test_a_repeated_request_reuses_a_complete_answer_for_ten_minutes(online, services, server, app):
    member = await server.join()

    async def calls_with_no_cache():
        (app.settings.data_dir / "world.db").unlink(missing_ok=True)
        services.calls.clear()
        assert (await member.run("recommend", **{"for": "evening"})).titles
        return len(services.calls)

    services.faults["acr_lookup"] = [answer(b"", 503)]
    assert await calls_with_no_cache()
    app.clock.advance(minutes=1)
    assert await calls_with_no_cache() and not await calls_with_no_cache()
    app.clock.advance(minutes=10)
    assert await calls_with_no_cache()


async def test_a_repeat_obeys_a_block_made_meanwhile(online, server):
    member = await server.join()
    first = (await member.run("recommend", song="Moss Band 1 - Moss Tune 1.1")).titles
    assert (await member.run("recommend", song="Moss Band 1 - Moss Tune 1.1")).titles == first
    await member.run("block", song=first[0])
    again = (await member.run("recommend", song="Moss Band 1 - Moss Tune 1.1")).titles
    assert again and first[0] not in again


async def test_a_discovery_that_follows_another_needs_no_look_ups_for_two_minutes(online, services, server, app):
    async def discover_with_no_cache():
        (app.settings.data_dir / "world.db").unlink(missing_ok=True)
        services.calls.clear()
        titles = (await member.run("discover", count=5)).titles
        assert len(titles) == 5 and not shown.intersection(titles)
        shown.update(titles)
        return len(services.calls)

    member, shown = await server.join(), set()
    await member.listens(*[(f"Moss Band {number}", f"Moss Tune {number}.0") for number in range(5)])
    assert await discover_with_no_cache() and not await discover_with_no_cache()
    app.clock.advance(minutes=2)
    assert await discover_with_no_cache()


async def test_a_discovery_follows_an_imported_playlist_after_the_refit(online, app):
    await app.models.taste.refresh()
    async with open_app(app.settings, app.clock, serving=True) as bot, running_server(bot) as server:
        member = await server.join()

        async def scenes():
            return {title.split()[0] for title in (await member.run("discover", count=5)).titles}

        await member.listens(("Moss Band 0", "Moss Tune 0.0"), ("Moss Band 1", "Moss Tune 1.0"))
        songs = [Known(f"Slate Band {number}", f"Slate Tune {number}.0") for number in range(6)]
        await member.run("import file", file=("heavy.txt", exports.typed(songs)))
        assert await scenes() == {"Moss"}
        await bot.models.taste.refresh()
        assert "Slate" in await scenes()


async def test_a_discovery_that_follows_another_obeys_a_block_made_meanwhile(online, server):
    async def bands():
        return {title.split(".")[0] for title in (await member.run("discover", count=5, adventure=0)).titles}

    member = await server.join()
    await member.listens(*[(f"Moss Band {number}", f"Moss Tune {number}.0") for number in range(4)])
    assert "Moss Tune 1" in await bands()
    await member.run("block", artist="Moss Band 1")
    assert await bands() == {"Moss Tune 0", "Moss Tune 2", "Moss Tune 3"}


async def test_nothing_explicit_leaves_out_explicit_songs_their_edits_and_the_servers_own(online, server):
    async def numbers(text):
        return {title.split(".")[1] for title in (await member.run("recommend", **{"for": text})).titles}

    member = await server.join()
    await member.listens(("Moss Band 1", "Moss Tune 1.0"), ("Moss Band 1", "Moss Tune 1.1"))
    assert await numbers("songs by Moss Band 1") >= {"0", "1"}
    clean = await numbers("songs by Moss Band 1, nothing explicit")
    assert clean and not clean & {"0", "1"}
