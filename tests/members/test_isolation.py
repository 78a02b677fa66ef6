"""What one member supplies never reaches another's data or answers, and leaves no word behind when it goes.

Both properties run on seeded random stories of imports, statuses, likes, undos, hides and erasures. The rows are
hostile: they give real songs other ids, lengths, credits, albums and facts, and real ids other words.
"""

import json
import random
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import polars as pl
import pytest
from sqlalchemy import select

from bot.app import open_app
from bot.catalog import enrichment, search
from bot.catalog.sql import albums, found
from bot.clock import from_ms
from bot.db.tables.music import songs
from bot.errors import UserError
from bot.groups import mixing, similarity
from bot.history.files import importing
from bot.history.ingest import ingest
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members import consent, context, exporting, feedback
from bot.members.sql import members
from bot.recommend import recommending
from bot.stats import listening, who_knows
from bot.stats.listening import Ranked
from bot.stats.periods import ALL_TIME
from bot.taste import clustering, unique
from tests.support import exports
from tests.support.exports import Heard, as_csv
from tests.support.listeners import files_holding

HERE, ELSEWHERE = 1, 2
INSIDERS = ANA, BEN = 101, 102
OUTSIDERS = STRANGER, HIDER, UNSTARTED = 201, 202, 203
SECRET = "zyzzyva"
SONGS = [(artist, title) for artist in ("Ivo", "Moss & the Lanterns", "Rua") for title in ("Intro", "Ebb", "Low Tide")]
IDS = [f"{number:022}" for number in range(len(SONGS))]
KINDS = {"status": 6, "extended": 3, "scrobbles": 3, "table": 3, "found": 2, "like": 2, "undo": 2, "erase": 0.5}
T = 1_770_000_000_000


class Row(NamedTuple):
    artist: str
    title: str
    album: str
    spotify_id: str | None
    duration_ms: int
    ended_ms: int


class Event(NamedTuple):
    member: int
    kind: str
    word: str = ""  # which no other event supplies
    rows: tuple[Row, ...] = ()


def story(seed, people, length):
    rng, events = random.Random(seed), []
    for number in range(length):
        member = rng.choice(people)
        word = f"{SECRET if member in OUTSIDERS else 'quokka'}{number:02}q"
        [kind] = rng.choices(list(KINDS), list(KINDS.values()))
        events.append(Event(member, kind, word, tuple(row(rng, word) for _ in range(8))))
    return events


def row(rng, word):
    artist, title = SONGS[number := rng.randrange(len(SONGS))]
    return Row(
        rng.choice([*[artist] * 6, artist.upper(), f"{artist}; {word}", f"{artist}, {word}", word, "Various Artists"]),
        rng.choice([*[title] * 5, title.lower(), f"{title} (feat. {word})", word]),
        rng.choice(["Tides", "Tides", "", f"for {word}"]),
        rng.choice([IDS[number], IDS[number], None, rng.choice(IDS), word.rjust(22, "0")]),
        rng.choice([200_000, 200_000, 210_000, 420_000]),
        T + rng.randrange(40) * 600_000,
    )


def as_file(event):
    if event.kind == "table":
        header = ("artist", "title", "album", "uri", "duration_ms", "genre", "energy")
        return as_csv([header, *((*one[:5], event.word, 0.5) for one in event.rows)])
    heard = [Heard(*one[:2], from_ms(one.ended_ms), one.duration_ms, "trackdone", *one[2:4]) for one in event.rows]
    return exports.spotify_extended(heard) if event.kind == "extended" else exports.lastfm(heard)


async def import_(app, member, name, data):
    (path := app.settings.data_dir.with_name(name)).write_bytes(data)
    outcome = await importing.import_paths(app, member, [path], lambda _: None)
    assert not outcome.refusals


async def begin(app):
    catalog = [(*SONGS[number], IDS[number], 200_000, "folk") for number in (0, 4)]
    await import_(app, None, "catalog", as_csv([("artist", "title", "uri", "duration_ms", "genre"), *catalog]))


async def happen(app, event):
    """Returns the word of the import that it undid, if any."""
    member = event.member
    async with app.db.write() as conn:
        await members.ensure(conn, member)
    if member != UNSTARTED:
        await consent.start(app, member, ELSEWHERE if member == STRANGER else HERE)
    ctx, rows = await context.on_command_line(app, member), pl.DataFrame(list(event.rows), Row._fields, orient="row")
    latest = [song.id for song, _ in await listening.recent(app, ctx, 3)]
    if event.kind == "status":
        async with app.db.write() as conn:
            player = member, "Spotify"
            origin = (await origins.ensure_named(conn, Source.PRESENCE, {player}, app.clock()))[player]
            more = {"played_ms": pl.col("duration_ms"), "ref": pl.col("ended_ms"), "cover": pl.lit(event.word)}
            await ingest(conn, rows.with_columns(origin=origin, **more))
    elif event.kind == "found":  # a service answers look-ups that were made for this member
        async with app.db.write() as conn:
            await found.store(conn, member, rows.with_columns(cover=pl.lit(event.word), year=1999))
            said = pl.DataFrame({"song": latest}, {"song": pl.Int64})
            await found.attach(conn, member, said.with_columns(spotify_id=pl.lit(event.word), cover=pl.lit(event.word)))
            await albums.fill(conn, member, albums.key("Ivo", "Tides"), event.word)
    elif event.kind == "like" and latest:
        await feedback.set_verdict(app, ctx, latest[:1], feedback.Verdict.LIKED)
    elif event.kind == "undo" and (imported := await importing.imports(app, member)):
        return await importing.undo(app, member, imported[-1].id)
    elif event.kind == "erase":
        await consent.erase(app, member)
    elif event.kind in ("extended", "scrobbles", "table"):
        await import_(app, member, event.word, as_file(event))
    return None


async def own_data(app, member):
    """What must not depend on outsiders at all, ids aside."""
    await consent.start(app, member, HERE)
    ctx = await context.on_discord(app, member, HERE)
    export = json.loads(await exporting.document(app, member))
    records = export.pop("records")
    export |= {name: [one | {"id": 0, "song": 0, "origin": 0} for one in rows] for name, rows in records.items()}
    recent = await listening.recent(app, ctx, 500)
    tops = [
        (replace(entry, id=0) if of is Ranked.SONGS else entry, plays)
        for of in (Ranked.SONGS, Ranked.ARTISTS)
        for everyone in (False, True)
        for entry, plays in (await listening.top(app, ctx, of, ALL_TIME, 500, everyone=everyone)).entries
    ]
    fans = [(await who_knows.fans_of_song(app, ctx, song)).plays for song, _ in recent[:10]]
    return export, [(replace(song, id=0), replace(play, song=0)) for song, play in recent], tops, fans


async def answers(app, member):
    await consent.start(app, member, HERE)
    ctx, said = await context.on_discord(app, member, HERE), []
    for ask in (
        lambda: recommending.recommend(app, ctx, 20),
        lambda: recommending.discover(app, ctx, 20),
        lambda: mixing.mix(app, ctx, 20),
        lambda: similarity.matches(app, ctx, 5),
        lambda: clustering.clusters(app, ctx),
        lambda: unique.of_server(app, ctx, 20),
        lambda: search.search(app, ctx, "zyzyva", 25),
        lambda: search.search(app, ctx, "ivo ebb", 25),
        lambda: search.artists(app, ctx, "zyzyva", 25),
        lambda: who_knows.fans_of_artist(app, ctx, "zyzyva"),
    ):
        with suppress(UserError):
            said.append(await ask())
    return repr(said).lower()


@pytest.mark.parametrize("seed", range(4))
async def test_outsiders_change_nothing_of_a_members_and_show_in_no_answer(app, clock, tmp_path, seed):
    last_words = Event(HIDER, "status", SECRET, (Row(SECRET, SECRET, "", None, 200_000, T - 600_000),))
    apart = app.settings.model_copy(update={"data_dir": tmp_path / "apart", "database_url": None})
    async with open_app(apart, clock) as without_outsiders:
        for world in (app, without_outsiders):
            await begin(world)
        for event in [*story(seed, INSIDERS + OUTSIDERS, 36), last_words]:
            for world in (app, without_outsiders) if event.member in INSIDERS else (app,):
                await happen(world, event)
        await consent.start(app, ANA, HERE)
        assert await search.search(app, await context.on_discord(app, ANA, HERE), SECRET, 1)
        await consent.hide(app, HERE, [HIDER])
        for member in INSIDERS:
            theirs, alone = [await own_data(world, member) for world in (app, without_outsiders)]
            assert theirs == alone
            assert SECRET not in repr(theirs)
    assert SECRET not in await answers(app, ANA)


@pytest.mark.sqlite_only
@pytest.mark.parametrize("seed", range(3))
async def test_no_word_outlasts_the_undo_or_erasure_of_its_source(online, services, app, clock, seed):
    folder, supplied, gone = app.settings.data_dir, {}, []

    async def live_through(events):
        for event in events:
            removed = [word] if (word := await happen(app, event)) else []
            if event.word:
                supplied[event.word] = event.member
            if event.kind == "erase":
                removed = [word for word, member in supplied.items() if member == event.member]
            assert [(word, held) for word in removed if (held := files_holding(folder, word))] == []
            gone.extend(removed)

    await begin(app)
    await live_through(event for event in story(seed, (ANA, BEN, STRANGER), 16) if event.kind != "found")
    await enrichment.enrich(app)
    await answers(app, BEN)
    assert any(word in repr(services.calls) for word in supplied)
    assert any(len(files_holding(folder, word)) > 1 for word in supplied)

    await live_through(Event(member, kind) for kind in ("undo", "erase") for member in (ANA, STRANGER))
    services.calls.clear()
    clock.advance(days=100)
    await enrichment.enrich(app)
    said = await answers(app, BEN) + repr(services.calls)
    assert services.calls and gone
    assert [word for word in gone if word in said or files_holding(folder, word)] == []


async def test_members_who_play_the_same_song_meet_on_it_whatever_a_stranger_said_first(app):
    hostile = Row("Ivo", "Low Tide", "", IDS[0], 420_000, T), Row("Rick", "Never Gonna", "", IDS[1], 200_000, T + 1)
    await happen(app, Event(STRANGER, "status", SECRET, hostile))
    await happen(app, Event(ANA, "status", "a", (Row("Ivo; Rua", "Low Tide", "Tides", IDS[1], 200_000, T),)))
    await happen(app, Event(BEN, "scrobbles", "b", (Row("ivo", "low tide - 2011 remaster", "", None, 0, T),)))
    for member, title in ((ANA, "Low Tide"), (BEN, "low tide - 2011 remaster")):
        fans = await who_knows.fans(app, await context.on_discord(app, member, HERE), song="low tide")
        assert (fans.of.title, fans.plays) == (title, {ANA: 1, BEN: 1})


async def test_a_services_answer_about_a_strangers_other_name_for_a_song_is_not_shared(app):
    rows = Row("Ivo", "Ebb", "", IDS[0], 200_000, T), Row("Wren", "Other", "", IDS[0], 200_000, T + 600_000)
    await happen(app, Event(STRANGER, "status", SECRET, rows))
    answered = pl.DataFrame({"artist": ["Wren", "Ivo"], "title": ["Other", "Ebb"], "genres": [["metal"], ["folk"]]})
    async with app.db.write() as conn:
        assert len(set(await found.store(conn, STRANGER, answered.with_columns(spotify_id=None)))) == 1
        assert (await conn.scalars(select(songs.c.genres))).all() == [["folk"]]
