"""Small histories and playlists whose skips and outliers are known."""

import random
from datetime import timedelta

import polars as pl

from bot.catalog.sql import facts, resolver
from bot.clock import to_ms
from bot.history.ingest import ingest
from bot.history.sql import origins
from bot.members.sql import members
from bot.playlists.sql import imported_playlists

OUTCOMES = {"k": (200_000, False), "s": (4_000, True), "?": (None, None)}
ODD_ONE = {"artist": "Ida Marsh Trio", "title": "Slow Snow", "genres": ["jazz"], "tempo": 62.0, "acousticness": 0.95}


async def history(app, member, outcomes, *, apart=timedelta(days=1)):
    """`outcomes` maps (artist, title) to a letter a play, oldest first: kept, skipped or unknown. The last are now."""
    rows = pl.DataFrame(
        {"artist": artist, "title": title, "played_ms": OUTCOMES[letter][0], "skipped": OUTCOMES[letter][1]}
        | {"ended_ms": to_ms(app.clock() - ago * apart - timedelta(minutes=4 * place))}
        for place, ((artist, title), letters) in enumerate(outcomes.items())
        for ago, letter in enumerate(reversed(letters))
    ).cast({"played_ms": pl.Int64, "skipped": pl.Boolean})
    async with app.db.write() as conn:
        await members.ensure(conn, member)
        origin = await origins.create(conn, member, "demo", "Invented listening", app.clock())
        rows = rows.with_columns(origin=origin)
        await ingest(conn, rows)
        ids = await resolver.find(conn, rows, member)
    return dict(zip(rows["title"], ids, strict=True))


async def saved_playlist(app, member, name, listed):
    rows = pl.DataFrame({"playlist": 0, "playlist_name": name, "artist": a, "title": t} for a, t in listed)
    async with app.db.write() as conn:
        origin = await origins.create(conn, member, "demo", name, app.clock())
        rows = imported_playlists.numbered(rows).with_columns(origin=origin)
        await imported_playlists.add(conn, origin, member, rows.hstack(await resolver.identify(conn, rows)))


def punk_with_one_jazz_song(size=24):
    rng = random.Random(0)
    punk = [
        {"artist": f"Band {n % 4}", "title": f"Riot {n}", "genres": ["punk"]}
        | {"tempo": rng.gauss(170, 4), "acousticness": rng.uniform(0.01, 0.06)}
        for n in range(size)
    ]
    return pl.DataFrame([*punk, ODD_ONE])


async def listens_to(app, member, described):
    ids = await history(app, member, dict.fromkeys(described.select("artist", "title").rows(), "kkk"))
    async with app.db.write() as conn:
        await facts.describe(conn, described.with_columns(song=pl.col("title").replace_strict(ids)))


def as_csv(described):
    return described.with_columns(pl.col("genres").list.join(",")).write_csv().encode()
