import asyncio
from datetime import timedelta

import pytest

from bot.app import open_app
from bot.members import consent
from bot.playlists import making
from bot.playlists.house import calls, writing
from tests.support.playlists import MEMBER, member_of, numbered, run_jobs, stored
from tests.support.spotify import Answer, Applied, error, quota, rate_limit

CREATE, REPLACE, APPEND = "POST me/playlists", "PUT playlists/items", "POST playlists/items"


@pytest.fixture
def impatient(monkeypatch):
    return lambda seconds=0.3: monkeypatch.setenv("AUXCORD_SPOTIFY_TIMEOUT_S", str(seconds))


async def save(app, count=5, name="Mix"):
    return await making.save(app, await member_of(app), name, await stored(app, numbered(count)))


async def test_a_playlist_is_unlisted_and_costs_two_calls(app, house):
    delivered = await save(app, 50)
    (playlist,) = house.made
    assert house.calls == [CREATE, REPLACE]
    assert delivered.url.endswith(playlist["id"]) and playlist["public"] is False
    assert playlist["tracks"] == [song.spotify_id for song in delivered.songs] and len(playlist["tracks"]) == 50
    assert str(MEMBER) not in str(playlist)


async def test_saving_the_same_list_again_gives_the_same_playlist(app, house):
    assert (await save(app)).url == (await save(app)).url
    assert len(house.calls) == 2


async def test_two_presses_at_once_make_one_playlist(app, house):
    ctx, songs = await member_of(app), await stored(app, numbered(5))
    outcomes = await asyncio.gather(*(making.save(app, ctx, "Mix", songs) for _ in range(4)))
    assert any(each.url for each in outcomes) and [len(playlist["tracks"]) for playlist in house.made] == [5]


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("route", [CREATE, REPLACE, APPEND])
async def test_a_timeout_doubles_nothing(app, clock, house, impatient, route, late):
    for number in range(60):  # the lost playlist is not on the first page
        house.add_playlist(f"Older {number}", [], "house")
    impatient()
    stall = house.stall(route, late=late)
    delivered = await save(app, 230)
    assert delivered.url is None and len(delivered.songs) == 230 and stall.reached.wait(10)

    impatient(10)
    clock.advance(seconds=70)
    assert (await save(app, 230)).url is None  # the request could still land
    stall.release()
    clock.advance(minutes=2)
    await run_jobs(app)
    (playlist,) = house.made[60:]
    assert playlist["tracks"] == [song.spotify_id for song in delivered.songs]


@pytest.mark.parametrize("fault", [Applied(error(502)), error(502), Applied(Answer(200, "<html>"))])
async def test_a_failed_creation_ends_in_one_playlist(app, clock, house, fault):
    house.faults[CREATE].append(fault)
    assert (await save(app)).url is None and house.calls == [CREATE]
    clock.advance(minutes=3)
    assert (await save(app)).url and len(house.made) == 1


@pytest.mark.parametrize("limit", [rate_limit, quota])
async def test_a_long_429_is_stored_and_never_slept_on(app, settings, clock, house, limit):
    """https://github.com/Yooooomi/your_spotify/issues/619"""
    house.faults[CREATE].append(limit(60_000))
    until = clock() + timedelta(seconds=60_000)
    assert (await save(app)).retry_at == until

    clock.advance(hours=16)
    async with open_app(settings, clock) as restarted:
        delivered = await save(restarted, name="Another")
        await run_jobs(restarted)
    assert (delivered.retry_at, len(delivered.songs), house.calls) == (until, 5, [CREATE])
    assert "40 minutes" in delivered.obstacle

    clock.now = until
    await run_jobs(app)
    assert [len(playlist["tracks"]) for playlist in house.made] == [5, 5] and "GET me/playlists" not in house.calls


async def test_retries_thin_out_in_a_long_outage(app, clock, house):
    house.faults[CREATE] = [error(503)] * 100
    await save(app)
    for _ in range(60):
        clock.advance(minutes=2)
        await run_jobs(app)
    assert 3 < house.calls.count(CREATE) < 10


async def test_a_member_makes_only_so_many_a_day(app, clock, house, monkeypatch):
    monkeypatch.setattr(making, "MOST_A_DAY", 2)
    outcomes = [await save(app, name=name) for name in "ABCA"]
    assert [bool(each.url) for each in outcomes] == [True, True, False, True] and "limit" in outcomes[2].obstacle
    clock.advance(days=1)
    assert (await save(app, name="C")).url


async def test_one_member_cannot_use_up_everyones_quota(app, clock, house, monkeypatch):
    monkeypatch.setattr(calls, "CALLS_A_DAY", 3)
    first, second, third = [await save(app, name=name) for name in "ABC"]
    assert first.url and second.url and "your share" in third.obstacle and len(house.calls) == 4
    assert (await making.save(app, await member_of(app, 2), "Other", first.songs)).url
    clock.now = third.retry_at
    await run_jobs(app)
    assert len(house.made) == 4


@pytest.mark.sqlite_only
async def test_erasure_empties_playlists_even_if_spotify_is_down(app, clock, house):
    await save(app, name="Marigold's songs")
    other = await making.save(app, await member_of(app, 2), "Other", await stored(app, numbered(3)))
    house.faults[REPLACE].append(error(503))
    await consent.erase(app, MEMBER)
    assert await writing.sweep(app) == 1
    left = b"".join(path.read_bytes() for path in app.settings.data_dir.glob("auxcord.db*"))
    assert b"Marigold" not in left and MEMBER.to_bytes(6) not in left and str(MEMBER).encode() not in left

    clock.advance(minutes=16)
    assert await writing.sweep(app) == 0
    assert [(each["name"], len(each["tracks"])) for each in house.made] == [(writing.EMPTIED, 0), (other.name, 3)]
    house.calls.clear()
    assert await writing.sweep(app) == 0 and not house.calls


@pytest.mark.parametrize("route", [CREATE, REPLACE])
async def test_erasure_outlasts_a_write_that_lands_after_it(app, clock, house, impatient, route):
    impatient()
    stall = house.stall(route, late=True)
    await save(app, name="Marigold's songs")
    assert stall.reached.wait(10)
    impatient(10)
    await consent.erase(app, MEMBER)
    clock.advance(seconds=70)
    assert await writing.sweep(app) == 1
    stall.release()
    clock.advance(minutes=2)
    await run_jobs(app)
    assert await writing.sweep(app) == 0
    assert [(each["name"], each["tracks"]) for each in house.made] == [(writing.EMPTIED, [])]


async def test_a_playlist_waits_to_be_emptied_by_the_account_that_made_it(app, clock, house):
    await save(app)
    await consent.erase(app, MEMBER)
    for account, waiting in (("successor", 1), ("house", 0)):
        clock.advance(seconds=1)
        house.account = account
        await house.sign_in(app)
        assert await writing.sweep(app) == waiting
    assert house.made[0]["tracks"] == []
