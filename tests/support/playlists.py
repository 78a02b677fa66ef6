"""Small steps that the tests of playlists share."""

import polars as pl

from bot.catalog.sql import resolver, songs
from bot.members import consent, context
from bot.ops.background import Background
from bot.playlists import delivery, editions
from tests.support.spotify import track_id

GUILD, MEMBER = 1, 7_654_321_098_765


async def member_of(app, member=MEMBER):
    await consent.start(app, member, GUILD)
    return await context.on_discord(app, member, GUILD)


async def stored(app, names, *, linked=True, seconds=200):
    """Public songs from (artist, title) pairs. `linked` ones have their Spotify id."""
    rows = pl.DataFrame(
        {"artist": artist, "title": title, "spotify_id": track_id(artist, title) if linked else None}
        | {"duration_ms": seconds and seconds * 1000}
        for artist, title in names
    )
    async with app.db.write() as conn:
        ids = await resolver.resolve(conn, rows, public=True)
        known = await songs.get(conn, ids, songs.Viewer(None, frozenset()))
    return [known[song] for song in ids]


def numbered(count):
    return [(f"Band {number % 20}", f"Tune {number}") for number in range(count)]


async def run_jobs(app):
    """Run the playlist jobs that are due. Returns each announcement's delivery."""
    announced, background = [], Background(app)

    async def announce(_playlist, delivered, _channel):
        announced.append(delivered)

    async def tend(job):
        try:
            return await editions.run_due(app, announce, int(job.key))
        except Exception as error:
            failures.append(error)
            raise

    failures = []
    background.handle(delivery.JOB, tend)
    await background.run_due(delivery.JOB)
    if failures:
        raise failures[0]
    return announced
