import polars as pl

from bot.catalog.sql import facts
from bot.members import consent, context
from bot.stats import listening, periods, recaps
from bot.stats.listening import Ranked
from tests.support.histories import played, store

GUILD = 7


async def recap(app, text):
    return await recaps.recap(app, await context.on_command_line(app, 1), periods.parse(text, app.clock()))


async def test_a_year(app):
    await store(
        app,
        1,
        played("2024-12-31 23:59", "Ivo", "Low Tide", "Shore"),
        played("2025-01-01", "Ivo", "Low Tide", "Shore", 30),
        played("2025-02-01", "Ivo", "Kiln", "Shore", 3, skipped=True),
        played("2025-03-01", "Ivo", "Kiln", "Shore"),
        played("2025-04-01", "Ivo", "Low Tide", "Shore", 6, skipped=True),  # more skips, but given up
        played("2025-09-01", "Rua; Tarn", "Ember", "Fires", 25),
        played("2026-01-01", "Vetch", "Later", "Next"),
    )
    found = await recap(app, "2025")
    assert (found.plays, found.minutes, found.song_count, found.artist_count) == (56, 170, 3, 3)
    assert found.timeline.plays == [30, 0, 1, 0, 0, 0, 0, 0, 25, 0, 0, 0]
    assert found.artists.entries == [("Ivo", 31), ("Rua", 25), ("Tarn", 25)]
    assert [(album.title, plays) for album, plays in found.albums.entries] == [("Shore", 31), ("Fires", 25)]
    assert found.new_artists == 2 and sorted(found.discoveries) == [("Rua", 25), ("Tarn", 25)]
    assert [(start.month, song.title) for start, song, _ in found.obsessions] == [(1, "Low Tide"), (9, "Ember")]
    assert (found.never_given_up.song.title, *found.never_given_up[1:]) == ("Kiln", 3, 1)
    assert found.shifts[1] == ("Ivo", 1, 1 / 26)

    assert (await recap(app, "2024")).new_artists is None
    assert (await recap(app, "2019")).plays == 0
    assert (await recap(app, "all")).plays == 58


async def test_one_members_repeats_cannot_lead_the_server(app):
    for member in (1, 2):
        await consent.start(app, member, GUILD)
        await store(app, member, played("2025-01-01", "Ivo", "Kiln", "Shore", 3))
    await store(
        app, 1, played("2025-02-01", "Rua", "Ember", "Fires", 90), played("2025-03-01", "Tarn", "Moss", "Hill", 50)
    )
    await store(app, 2, played("2025-02-01", "Rua", "Ember", "Fires"))
    ctx = await context.on_discord(app, 1, GUILD)
    for of in Ranked:
        top = await listening.top(app, ctx, of, periods.ALL_TIME, 10, everyone=True)
        assert ([plays for _, plays in top.entries], top.listeners) == ([6, 91, 50], [2, 2, 1])


async def test_a_servers_year_adds_up_its_members(app):
    for member in (1, 2):
        await consent.start(app, member, GUILD)
        await store(
            app, member, played("2025-02-01", "Ivo", "Kiln", skipped=True), played("2025-05-01", "Rua", "Ember")
        )
    await store(app, 1, played("2024-06-01", "Ivo", "Low Tide"), played("2025-06-01", "Tarn", "Moss", times=9))
    await store(app, 2, played("2025-07-01", "Ivo", "Kiln"))
    await store(app, 3, played("2024-06-01", "Rua", "Ember"))  # not on the server
    ctx = await context.on_discord(app, 1, GUILD)
    found = await recaps.recap(app, ctx, periods.parse("2025", app.clock()), everyone=True)
    assert (found.plays, found.song_count, found.artist_count) == (12, 3, 3)
    assert found.discoveries == [("Rua", 2), ("Tarn", 9)]
    assert (found.never_given_up.song.title, *found.never_given_up[1:]) == ("Kiln", 2, 1)


async def test_the_taste_moves_by_genre_where_most_plays_have_one(app):
    await store(app, 1, played("2025-01-01", "Ivo", "Kiln", times=30), played("2025-09-01", "Rua", "Ember", times=30))
    ids = [song.id for song, _ in (await recap(app, "2025")).songs.entries]
    async with app.db.write() as conn:
        await facts.describe(conn, pl.DataFrame({"song": ids, "genres": [["folk", "pop"], ["forró", "pop"]]}))
    assert (await recap(app, "2025")).shifts == [("forró", 0, 1), ("folk", 1, 0)]
