"""The log of suggestions, on a server whose members have invented histories."""

import json
from dataclasses import replace
from datetime import timedelta

import polars as pl
import pytest
from sqlalchemy import func, select

from bot.clock import to_ms
from bot.db.tables.suggestions import suggestions
from bot.history.ingest import ingest
from bot.history.sql import origins
from bot.members import consent, context, exporting, feedback
from bot.members.sql.opinions import Verdict
from bot.outcomes import log, records, sql
from bot.outcomes.records import Outcomes
from bot.recommend import recommending
from recommender import Method, Mode, Question, Reception, Tally


@pytest.fixture
async def member(server):
    return (await server.crowd(size=4))[0]


@pytest.fixture
async def ctx(server, member):
    return await context.on_discord(server.app, member.id, server.id)


async def plays(app, ctx, songs, *, skipped=False):
    app.clock.advance(minutes=5 * len(songs) + 5)
    rows = [(*song, to_ms(app.clock() - timedelta(minutes=5 * n)), skipped) for n, song in enumerate(songs)]
    async with app.db.write() as conn:
        origin = await origins.create(conn, ctx.id, "demo", "More", app.clock())
        heard = pl.DataFrame(rows, ["artist", "title", "ended_ms", "skipped"], orient="row")
        await ingest(conn, heard.with_columns(origin=pl.lit(origin)))


def names(found):
    return [(each.song.artist, each.song.title) for each in found]


async def discoveries(app, ctx, adventure=None):
    return (await recommending.discover(app, ctx, 10, adventure)).suggestions


async def logged(app):
    async with app.db.read() as conn:
        return await conn.scalar(select(func.count()).select_from(suggestions))


async def test_what_came_of_a_list_is_shown_exported_and_erased(server, member, ctx):
    app = server.app
    assert "No songs have been suggested" in (await member.run("settings")).text
    found = await discoveries(app, ctx)
    await plays(app, ctx, names(found[:2]))
    await plays(app, ctx, names(found[2:3]), skipped=True)
    await feedback.set_verdict(app, ctx, [found[0].song.id], Verdict.LIKED)
    await feedback.set_verdict(app, ctx, [found[5].song.id], Verdict.DISLIKED)
    app.clock.advance(days=15)
    await plays(app, ctx, names(found[3:4]))  # too late to count

    assert "You tried 3 of 10 discoveries, kept 2, liked 1 and refused 1." in (await member.run("settings")).text
    rows = json.loads(await exporting.document(app, ctx.id))["records"]["suggestions"]
    assert {row["title"] for row in rows if row["kept"]} == {each.song.title for each in found[:2]}
    assert {(row["source"], row["method"]) for row in rows} == {("discover", "ranker")}
    assert {row["title"]: row["reason"] for row in rows} == {each.song.title: each.pick.reason.kind for each in found}
    await consent.erase(app, ctx.id)
    assert await logged(app) == 0


async def test_every_kind_of_list_is_counted_by_source_and_method(server, member, ctx):
    await recommending.recommend(server.app, ctx, 4, Method.MARKOV)
    for command, options in (("recommend", {"for": "punk"}), ("group", {}), ("playlist create", {"count": 7})):
        await member.run(command, **options)
    await member.run("playlist create", cluster="1", count=6)
    counts = {}
    for use in await records.by_source_and_method(server.app, [ctx.id]):
        counts[use.source, use.method] = counts.get((use.source, use.method), 0) + use.outcomes.suggested
    ranked = {"request": 10, "group": 10, "playlist": 7, "daily mix": 6}
    assert counts == {("recommend", "markov"): 4} | {(source, "ranker"): n for source, n in ranked.items()}


async def test_the_log_is_bounded_and_stops_for_a_pause(server, member, ctx, monkeypatch):
    monkeypatch.setattr(sql, "MOST_KEPT", 15)
    await discoveries(server.app, ctx)
    server.app.clock.advance(minutes=1)
    latest = await discoveries(server.app, ctx)
    async with server.app.db.read() as conn:
        kept = set(await conn.scalars(select(suggestions.c.song)))
    assert len(kept) == 15 and kept >= {each.song.id for each in latest}
    server.app.clock.advance(days=182)
    await log.expire(server.app)
    await member.run("privacy pause")
    assert await discoveries(server.app, ctx) and await logged(server.app) == 0


async def test_an_ignored_song_sinks_but_only_if_the_member_was_seen_listening(server, ctx):
    app = server.app
    for _ in range(4):
        first = (await discoveries(app, ctx, 3))[0].song
        app.clock.advance(days=1)
    async with app.db.read() as conn:
        assert await sql.ignored(conn, ctx.id, app.clock()) == {}
    assert (await discoveries(app, ctx, 3))[0].song == first
    await plays(app, ctx, [("Someone", "Something else")])
    app.clock.advance(days=1)
    assert first not in [each.song for each in await discoveries(app, ctx, 3)]
    await plays(app, ctx, [(first.artist, first.title)])
    async with app.db.read() as conn:
        ignored = await sql.ignored(conn, ctx.id, app.clock())
    assert first.id not in ignored and max(ignored.values()) >= 3


@pytest.mark.parametrize(("takes_new_artists", "moved"), [(True, range(5, 8)), (False, range(1, 3))])
async def test_a_members_record_moves_their_adventure(server, ctx, takes_new_artists, moved):
    app = server.app
    assert await records.of_member(app, ctx) == records.Record(Outcomes(), Outcomes(), 3)
    for adventure in (10, 0):
        found = await discoveries(app, ctx, adventure)
        if takes_new_artists == bool(adventure):
            await plays(app, ctx, names(found))
    await plays(app, ctx, [("Someone", "Something else")])
    app.clock.advance(days=2)
    assert (await records.of_member(app, ctx)).adventure in moved
    question = Question(Mode.DISCOVER, (ctx.id,), app.clock())
    assert round(10 * (await records.adapted(app, ctx, question)).adventure) in moved
    assert (await records.adapted(app, ctx, replace(question, adventure=0.9))).adventure == 0.9


def test_the_share_of_new_songs_follows_how_often_they_are_taken_within_bounds():
    shares = [Reception(Tally(taken, 200)).new_share(1 / 3) for taken in (0, 30, 100)]
    assert shares[0] < 0.15 and shares[1] == pytest.approx(1 / 3) and shares[2] > 0.45
    assert Reception(Tally(0, 999), Tally(999, 999)).adventure(0.3) == 0.1
