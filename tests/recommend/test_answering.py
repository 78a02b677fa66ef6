from tests.support.services import answer


async def test_a_repeated_request_reuses_what_was_gathered_in_full_for_ten_minutes(online, services, server, app):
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
