"""Placing aliases as whole frames gives what matching each of them does."""

import random

import polars as pl
import pytest
from sqlalchemy import select

from bot.catalog.sql import corrections, resolver, usual
from bot.clock import EPOCH
from bot.db.tables.music import albums, aliases, artists, credits, song_keys, songs
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members.sql import members

ARTISTS = ["Ivo", "IVO", "Rua", "Wren", "Ivo; Rua", "Rua feat. Wren", "Ivo & Rua", "Wren, Ivo", "Various Artists"]
SOURCES = [Source.PRESENCE, Source.TABLE, Source.SPOTIFY_EXTENDED, Source.SERVICE]
SCHEMA = {"origin": int, "artist": str, "title": str, "album": str, "spotify_id": str, "duration_ms": int, "year": int}


def described(rng, origin):
    title = f"Song {rng.randrange(15)}"
    spotify_id = rng.choice([None, f"{title} {rng.randrange(3)}", f"any {rng.randrange(20)}"])
    album, length = rng.choice([None, "Tides", title]), rng.choice([None, 200_000, 200_000, 90_000])
    return origin, rng.choice(ARTISTS), title, album, spotify_id, length, rng.choice([None, 1999])


async def fill(conn, seed):
    """A catalog, then batches of three members' rows, with the operator's corrections between them."""
    rng, found = random.Random(seed), []
    for owners in ([None], [1, 2, 3], [1, 2, 3], [1], [1, 2, 3]):
        rows = []
        for member in owners:
            if member:
                await members.ensure(conn, member)
            origin = await origins.create(conn, member, rng.choice(SOURCES) if member else Source.CATALOG, "", EPOCH)
            rows += [described(rng, origin) for _ in range(15)]
        ids = await resolver.identify(conn, pl.DataFrame(rows, SCHEMA, orient="row"))
        found += ids["alias"].to_list()
        gone, kept, renamed = rng.sample(ids["song"].unique(maintain_order=True).to_list(), 3)
        await corrections.merge(conn, gone, kept)
        spellings = await corrections.spellings_of(conn, renamed)
        await corrections.rename(conn, min((one.first for one in spellings), key=lambda alias: repr(alias.wording)))
    return found


async def stored(conn, found):
    """All that was stored, with each song numbered by the first row that means it."""
    by_id = {row.id: row._asdict() for row in await conn.execute(select(aliases))}
    numbers = {song: n for n, song in enumerate(dict.fromkeys(by_id[alias]["song"] for alias in found))}
    return (
        [by_id[alias] | {"id": 0, "origin": 0, "song": numbers[by_id[alias]["song"]]} for alias in found],
        {(numbers[row.song], *row[1:]) for row in await conn.execute(select(credits))},
        {(row.key, numbers.get(row.song)) for row in await conn.execute(select(song_keys))},
        {(numbers.get(row.id), row.artist) for row in await conn.execute(select(songs))},
        sorted(await conn.scalars(select(artists.c.key))),
        sorted((row.key, row.year or 0) for row in await conn.execute(select(albums))),
    )


@pytest.mark.parametrize("seed", range(3))
async def test_frames_store_what_matching_does(db, monkeypatch, seed):
    place, taken, outcomes = usual.place, [], []

    async def counting(conn, wanted):
        taken.append(await place(conn, wanted))
        return taken[-1]

    monkeypatch.setattr(usual, "place", counting)
    for least in (10**9, 0):
        monkeypatch.setattr(resolver, "FRAMES_FROM_ROWS", least)
        async with db.write() as conn:
            outcomes.append(await stored(conn, await fill(conn, seed)))
            await conn.rollback()
    assert sum(len(placed) for placed, _ in taken) > 30
    for matched, framed in zip(*outcomes, strict=True):
        assert framed == matched


async def test_another_name_of_a_merged_song_gives_the_member_one_credit(db, monkeypatch):
    async def song(member, artist, title):
        await members.ensure(conn, member)
        origin = await origins.create(conn, member, Source.TABLE, "", EPOCH)
        rows = pl.DataFrame({"origin": origin, "artist": artist, "title": title})
        return (await resolver.identify(conn, rows))["song"].item()

    monkeypatch.setattr(resolver, "FRAMES_FROM_ROWS", 0)
    async with db.write() as conn:
        misspelled, kept = await song(1, "Ivo", "Lo Tide"), await song(2, "Ivo", "Low Tide")
        await corrections.merge(conn, misspelled, kept)
        assert await song(2, "Ivo; Rua", "Lo Tide") == kept
        assert sorted(await conn.scalars(select(credits.c.position).where(credits.c.member == 2))) == [0, 1]


async def test_a_name_is_stored_once_for_each_origin_and_credited_once(db, monkeypatch):
    monkeypatch.setattr(resolver, "FRAMES_FROM_ROWS", 0)
    async with db.write() as conn:
        await members.ensure(conn, 1)
        one, other = [await origins.create(conn, 1, Source.TABLE, "", EPOCH) for _ in range(2)]
        rows = (pl.DataFrame({"origin": origin, "artist": "Ivo", "title": "Low Tide"}) for origin in (one, other, one))
        first, elsewhere, again = [(await resolver.identify(conn, each)).row(0, named=True) for each in rows]
        assert again == first
        assert elsewhere["song"] == first["song"] and elsewhere["alias"] != first["alias"]
        assert list(await conn.scalars(select(credits.c.song))) == [first["song"]]
