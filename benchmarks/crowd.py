"""A large invented population, written straight into the database."""

import math
from datetime import timedelta

import numpy as np
import polars as pl

from benchmarks.measuring import size
from bot.catalog.sql import resolver
from bot.clock import to_ms, wall_clock
from bot.db import bulk
from bot.db.tables import members as member_tables
from bot.db.tables import music
from bot.history.presence.tracker import SPOTIFY
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members.sql import members

PLAYS_EACH = size(1_000, 100)
SONGS, SONGS_AN_ARTIST, SCENES = 300_000, 10, 60
SONG_MS, RUN, SESSION = 200_000, 4, 20  # a run is songs by one artist, in order
FIRST_MEMBER, SMALL_SERVER = 10**6, 100
EVERYONE = 1 << 22  # the server that they all share
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def member_ids(count):
    return range(FIRST_MEMBER, FIRST_MEMBER + count)


def small_server_of(member):
    return (2 + (member - FIRST_MEMBER) // SMALL_SERVER) << 22


def servers_of(member):
    return EVERYONE, small_server_of(member)


def shard_of(server, shard_count):
    return (server >> 22) % shard_count


def servers(count):
    found = {EVERYONE: list(member_ids(count))}
    for member in member_ids(count):
        found.setdefault(small_server_of(member), []).append(member)
    return found


def word(number):
    return "".join(SYLLABLES[number * 7919 // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(3)).title()


def describe(song):
    """Artist, title and Spotify id."""
    return f"The {word(song // SONGS_AN_ARTIST)}", f"{word(song)} {word(song % 977)}", f"{song:022}"


def listening(member, count=PLAYS_EACH):
    """Songs in the order played: runs by favourite artists, who come from three scenes and are mostly popular ones."""
    rng = np.random.default_rng(member)
    rank = (SONGS // SONGS_AN_ARTIST // SCENES * rng.random(150) ** 3).astype(int)
    favourites = rank * SCENES + rng.choice(rng.integers(SCENES, size=3), len(rank))
    artists = favourites[(len(favourites) * rng.random(math.ceil(count / RUN)) ** 2).astype(int)]
    tracks = (rng.integers(SONGS_AN_ARTIST, size=(len(artists), 1)) + np.arange(RUN)) % SONGS_AN_ARTIST
    return (artists[:, None] * SONGS_AN_ARTIST + tracks).ravel()[:count]


async def populate(db, count):
    now, people = wall_clock(), member_ids(count)
    histories = {member: listening(member) for member in people}
    heard = np.unique(np.concatenate(list(histories.values())))
    described = pl.DataFrame(map(describe, heard.tolist()), ["artist", "title", "spotify_id"], orient="row")
    described = described.with_columns(album=pl.col("artist") + " Collected")
    places = [(guild, member) for guild, present in servers(count).items() for member in present]
    async with db.write() as conn:
        await bulk.append(conn, member_tables.members, pl.DataFrame({"id": people, "started_at": 0, "paused": False}))
        await bulk.append(conn, member_tables.memberships, pl.DataFrame(places, ["guild", "member"], orient="row"))
        await members.touch(conn, *people)
        made = await origins.ensure_named(conn, Source.PRESENCE, {(member, SPOTIFY) for member in people}, now)
    origin = {member: made[member, SPOTIFY] for member in people}
    named = []
    for start in range(0, count, 100):
        rows = pl.concat(
            described[np.searchsorted(heard, histories[member])].with_columns(
                origin=origin[member], duration_ms=SONG_MS
            )
            for member in people[start : start + 100]
        )
        async with db.write() as conn:
            named.append(await resolver.identify(conn, rows))
    known = pl.concat(named)

    # Stored in order of time, as live recording does it, so that one member's rows lie far apart.
    rng, order = np.random.default_rng(0), np.arange(PLAYS_EACH)
    began = to_ms(now - timedelta(days=PLAYS_EACH // SESSION + 2))
    ends = began + order // SESSION * 86_400_000 + order % SESSION * SONG_MS
    played, offsets = np.stack(list(histories.values())), rng.integers(86_400_000, size=count)
    listeners = pl.DataFrame({"member": people, "origin": [origin[member] for member in people]})
    indexes = [*music.plays.indexes, *music.reports.indexes]  # far quicker to build afterwards
    async with db.write() as conn:
        for index in indexes:
            await conn.run_sync(index.drop)
    for session in order.reshape(-1, SESSION):
        async with db.write() as conn:
            for turn in session:
                skipped = rng.random(count) < 0.05 + played[:, turn] % 7 / 20
                ids = pl.Series(await bulk.new_ids(conn, music.plays, count))
                rows = listeners.hstack(known[np.arange(count) * PLAYS_EACH + turn]).with_columns(
                    id=ids,
                    play=ids,
                    ended_ms=ends[turn] + offsets,
                    played_ms=np.where(skipped, 15_000, SONG_MS),
                    skipped=skipped,
                    source=pl.lit(Source.PRESENCE.value),
                )
                await bulk.append(conn, music.plays, rows)
                await bulk.append(conn, music.reports, rows.with_columns(ref=pl.col("ended_ms") - SONG_MS))
    async with db.write() as conn:
        for index in indexes:
            await conn.run_sync(index.create)
