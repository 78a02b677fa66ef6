"""The saved model is a cache: reused, kept current, rebuilt, and never a way round consent or erasure."""

import asyncio
import sys
from pathlib import Path

import polars as pl
import pytest
from sqlalchemy import update

from bot.app import open_app
from bot.catalog.sql import resolver
from bot.clock import to_ms
from bot.db.tables import music
from bot.demo.server import populate
from bot.errors import UserError
from bot.history.ingest import ingest
from bot.history.sql import origins
from bot.members import consent, context
from bot.members.sql import members
from bot.model_cache import cache, files
from bot.model_cache import sql as model_cache_sql
from bot.model_cache.models import RecommenderModel
from bot.recommend import recommending
from recommender import Recommender

SECRET = "Qwxyjv Nocturne"


@pytest.fixture
def fits(monkeypatch):
    """The plays that each fit in this process was given."""
    given, fit = [], Recommender.fit

    def counting(songs, plays, *rest):
        given.append(plays)
        return fit(songs, plays, *rest)

    monkeypatch.setattr(Recommender, "fit", counting)
    return given


@pytest.fixture
async def populated(app):
    await populate(app, members=[1, 2], days=10)


async def store_plays(app, member, *titles):
    async with app.db.write() as conn:
        await members.ensure(conn, member)
        origin = await origins.create(conn, member, "demo", "test", app.clock())
        ended = [to_ms(app.clock()) - 200_000 * step for step in range(len(titles), 0, -1)]
        rows = pl.DataFrame(
            {"artist": titles, "title": titles, "ended_ms": ended, "played_ms": 200_000, "origin": origin}
        )
        await ingest(conn, rows)
        ids = await resolver.find(conn, rows, member)
    return ids.to_list()


async def recommended(app, member):
    found = await recommending.recommend(app, await context.on_command_line(app, member), 10)
    return [suggestion.song.title for suggestion in found.suggestions]


async def knows(app, member, song):
    return await app.models.taste.ask(lambda taste: taste.recommender.visible([song], frozenset([member]))[0])


@pytest.mark.usefixtures("populated")
async def test_a_saved_model_is_reused_caught_up_and_refitted_once_much_has_changed(app, settings, clock, fits):
    await recommended(app, 1)
    await consent.start(app, 3, guild=1)
    (song,) = await store_plays(app, 3, SECRET)
    async with open_app(settings, clock) as later:
        assert await knows(later, 3, song) and len(fits) == 1
        await store_plays(app, 3, *(f"Song {n}" for n in range(100)))
        await recommended(later, 1)
    assert len(fits) == 2


@pytest.mark.usefixtures("populated")
@pytest.mark.parametrize("damage", [lambda saved: saved[: len(saved) // 2], lambda saved: b"other code" + saved])
async def test_a_damaged_or_foreign_model_is_rebuilt(app, settings, clock, fits, damage):
    await recommended(app, 1)
    saved = settings.data_dir / "models" / "taste.pickle"
    saved.write_bytes(damage(saved.read_bytes()))
    async with open_app(settings, clock) as later:
        assert len(await recommended(later, 1)) == 10
    assert len(fits) == 2


@pytest.mark.usefixtures("populated")
async def test_a_serving_app_refits_a_model_that_is_damaged_inside(app, settings, clock):
    await recommended(app, 1)
    saved = settings.data_dir / "models" / "taste.pickle"
    times = files.load(saved).recommender.corpus.history(1).ended.tobytes()
    (damaged := saved.with_name("damaged")).write_bytes(saved.read_bytes().replace(times, bytes(len(times))))
    damaged.replace(saved)
    async with open_app(settings, clock, serving=True) as bot:
        assert await bot.models.taste.ask(lambda taste: taste.recommender.corpus.history(1).ended.tobytes()) == times


@pytest.mark.usefixtures("populated")
async def test_a_history_imported_before_start_informs_only_its_owner(app, fits):
    await store_plays(app, 3, *(f"Song {n}" for n in range(12)))
    assert "Song 0" in await recommended(app, 3)
    await recommended(app, 1)
    assert [set(given["member"]) for given in fits] == [{3}, {1, 2}]
    await consent.start(app, 3, guild=1)
    assert await app.models.taste.ask(lambda taste: 3 in taste.members)


@pytest.mark.usefixtures("populated")
async def test_a_fit_under_way_during_an_erasure_is_thrown_away(app, settings, monkeypatch):
    await store_plays(app, 2, SECRET)
    build, erased = RecommenderModel.build, []

    async def build_then_erase(*arguments):
        model = await build(*arguments)
        if not erased:
            erased.append(await consent.erase(app, 2))
        return model

    monkeypatch.setattr(RecommenderModel, "build", build_then_erase)
    await recommended(app, 1)
    saved = settings.data_dir / "models" / "taste.pickle"
    assert set(files.load(saved).members) == {1} and SECRET.encode() not in saved.read_bytes()


@pytest.mark.usefixtures("populated")
async def test_a_serving_app_forgets_at_once_and_answers_while_a_worker_refits(app, settings, clock, fits):
    (song,) = await store_plays(app, 2, SECRET)
    assert await knows(app, 2, song)
    async with open_app(settings, clock, serving=True) as bot:
        assert await knows(bot, 2, song)
        await consent.erase(app, 2)
        refit = asyncio.create_task(bot.models.taste.refresh())
        assert not await knows(bot, 2, song)
        assert len(await recommended(bot, 1)) == 10 and not refit.done()
        await refit
    assert len(fits) == 1
    assert set(files.load(settings.data_dir / "models" / "taste.pickle").members) == {1}


@pytest.mark.usefixtures("populated")
async def test_a_refit_that_an_erasure_spoils_gives_up_its_worker_before_starting_over(settings, clock, monkeypatch):
    turns, in_worker = [], cache.in_worker

    async def other_work():
        async with bot.workers:
            turns.append("other")

    async def refit_then_erase(*arguments):
        version = await in_worker(*arguments)
        turns.append("refit")
        if len(turns) == 1:
            tasks.create_task(other_work())
            await consent.erase(bot, 2)
        return version

    monkeypatch.setattr(cache, "in_worker", refit_then_erase)
    async with open_app(settings.model_copy(update={"workers": 1}), clock, serving=True) as bot:
        bot.models.purge()
        async with asyncio.TaskGroup() as tasks:
            assert await bot.models.taste.ask(lambda taste: set(taste.members)) == {1}
    assert turns == ["refit", "other", "refit"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.usefixtures("populated")
async def test_the_refit_after_an_erasure_lets_go_of_the_deleted_file(app, settings, clock):
    def mapped():
        return {line.rpartition("/")[2] for line in Path("/proc/self/maps").read_text().splitlines() if folder in line}

    folder = str(settings.data_dir / "models")
    async with open_app(settings, clock, serving=True) as bot:
        await recommended(bot, 2)
        await consent.erase(app, 2)
        assert mapped() == {"taste.pickle (deleted)"}
        await bot.models.taste.refresh()
        assert mapped() == {"taste.pickle"}


async def test_training_takes_the_recent_plays_and_one_of_each_older_song(app, monkeypatch):
    monkeypatch.setattr(model_cache_sql, "RECENT_PLAYS", 3)
    ids = await store_plays(app, 1, *"AABACCDC")
    async with app.db.read() as conn:
        history = await model_cache_sql.histories(conn, [1])
    assert history["song"].to_list() == [ids[position] for position in (2, 3, 5, 6, 7)]


async def test_an_older_song_that_was_always_skipped_does_not_pass_for_kept(app, monkeypatch):
    monkeypatch.setattr(model_cache_sql, "RECENT_PLAYS", 1)
    await store_plays(app, 1, *"AABBC")
    async with app.db.write() as conn:
        await conn.execute(update(music.plays).where(music.plays.c.id <= 3).values(skipped=True))
        assert (await model_cache_sql.histories(conn, [1]))["skipped"].to_list()[:2] == [True, None]


async def test_a_bot_whose_code_changed_under_it_says_so_and_does_not_refit_without_end(settings, clock, monkeypatch):
    monkeypatch.setattr(files, "code_version", lambda: b"as it was at start-up")
    async with open_app(settings, clock, serving=True) as bot:
        for _ in range(2):
            with pytest.raises(UserError, match="restart it"):
                await bot.models.names.refresh()
            monkeypatch.setattr(cache, "in_worker", None)


@pytest.mark.usefixtures("populated")
async def test_a_member_who_erases_and_starts_again_unseen_brings_nothing_back(app, settings, clock):
    (old,) = await store_plays(app, 2, SECRET)
    await store_plays(app, 1, SECRET)  # so that the song stays stored
    async with open_app(settings, clock, serving=True) as bot:
        assert await knows(bot, 2, old)
        await consent.erase(app, 2)
        await consent.start(app, 2, guild=1)
        (new,) = await store_plays(app, 2, "Afresh")
        assert await knows(bot, 2, new) and not await knows(bot, 2, old)
