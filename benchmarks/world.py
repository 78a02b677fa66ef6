"""How long people wait for the music services, against loopback stand-ins at the real pace and 150 ms a call.

A member imports a history and asks for discoveries at once. Requests that were never seen follow, while the member's
background fetching goes on. Times are by the wall clock, without Discord. Usage: python -m benchmarks.world
"""

import asyncio
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from bisect import bisect_left
from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.measuring import size
from bot.app import open_app
from bot.catalog import enrichment
from bot.integrations.settings import ServiceSettings
from bot.members import consent
from bot.members.context import on_discord
from bot.recommend import recommending
from bot.recommend.requests import TypedRequest
from bot.settings import Settings
from tests.support.music import Music
from tests.support.services import standing_in

PLAYS, ARTISTS, PICKS = size(30_000, 100), size(600, 12), 20
MEMBER, GUILD = 1, 2
PACE, DELAY_S, PAUSE_S = size((1, 0.15, 6), (0, 0, 0))
REQUESTS = {
    "words": TypedRequest("road trip"),
    "words with conditions": TypedRequest("calm 90s synth-pop"),
    "a song": TypedRequest(songs=["Slate Band 7 - Slate Tune 7.1"]),
    "an artist": TypedRequest(artists=[f"Neon Band {ARTISTS - 1}"]),
    "two artists in words": TypedRequest(f"like Slate Band {ARTISTS // 2} and Neon Band {ARTISTS // 2}"),
}


def write_history(music, path):
    """Half of the artists in one scene, some far more than others."""
    chance, now = random.Random(0), datetime.now(UTC)
    artists = chance.sample(music.scenes["folk"], ARTISTS // 2)
    songs = (artists[int(len(artists) * chance.random() ** 2)][int(30 * chance.random() ** 2)] for _ in range(PLAYS))
    ended = (f"{now - timedelta(minutes=20 * n):%Y-%m-%d %H:%M}" for n in range(PLAYS))
    rows = [
        {"endTime": at, "artistName": song.artist, "trackName": song.title, "msPlayed": 200_000}
        for at, song in zip(ended, songs, strict=True)
    ]
    path.write_text(json.dumps(rows))
    return len({row["trackName"] for row in rows})


async def timed(ask):
    """The answer, the seconds waited, and the CPU seconds of this process, which the stand-ins share."""
    began, cpu = time.perf_counter(), time.process_time()
    answer = await ask()
    return answer, time.perf_counter() - began, time.process_time() - cpu


async def report(name, ask):
    answer, first, _ = await timed(ask)
    _, waits, cpus = zip(*[await timed(ask) for _ in range(5)], strict=True)
    again = f"again {1000 * statistics.median(waits):.0f} ms, of CPU {1000 * statistics.median(cpus):.0f} ms"
    missing = f", without {', '.join(late)}" if (late := answer.notes.slow | answer.notes.down) else ""
    print(f"{name}: {first:.1f} s, {len(answer.suggestions)} songs{missing}; {again}", flush=True)


async def measure(services, history):
    async with open_app(Settings.load(), serving=True) as app:
        await consent.start(app, MEMBER, GUILD)
        for model in (app.models.taste, app.models.names):  # as a running bot has done
            await model.refresh()
        importing = [sys.executable, "-m", "bot", "import", history, "--member", str(MEMBER)]
        await asyncio.to_thread(subprocess.run, importing, check=True, capture_output=True)
        ctx = await on_discord(app, MEMBER, GUILD)
        discover = partial(recommending.discover, app, ctx, PICKS)
        background = asyncio.create_task(timed(enrichment.Enrichment(app).keep_up))
        await report("first discover", discover)
        for name, request in REQUESTS.items():
            await asyncio.sleep(PAUSE_S)
            await report(name, partial(recommending.recommend, app, ctx, PICKS, asked=request))
        _, fetching, _ = await background
        print(f"all fetching: {fetching / 60:.1f} minutes")
        await report("discover after that", discover)
        print(f"cache: {(app.settings.data_dir / 'world.db').stat().st_size / 1e6:.1f} MB")
    for service, count in Counter(call.service for call in services.calls).items():
        times = [call.at for call in services.calls if call.service == service]
        busiest = max(bisect_left(times, at + 4.9) - place for place, at in enumerate(times))
        print(f"{service}: {count} calls, at most {busiest} in 4.9 s")


def go_online():
    """Lift AUXCORD_OFFLINE, once every service's address is known to be a stand-in's."""
    addresses = [value for name, value in ServiceSettings.load() if name.endswith("_url")]
    if any(address.host != "127.0.0.1" for address in addresses):
        sys.exit("A service's address is not on loopback.")
    os.environ["AUXCORD_OFFLINE"] = "0"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, standing_in(os.environ.__setitem__) as services:
        os.environ.update(AUXCORD_DATA_DIR=folder, AUXCORD_DATABASE_URL=f"sqlite:///{folder}/benchmark.db")
        os.environ["AUXCORD_SERVICE_PACE"] = str(PACE)
        go_online()
        services.music, services.delay_s = (
            Music(ARTISTS, songs=50, playlists=80, similar=50, playlist_size=100),
            DELAY_S,
        )
        history = Path(folder, "StreamingHistory_music_0.json")
        print(f"{PLAYS:,} plays of {write_history(services.music, history):,} songs")
        asyncio.run(measure(services, history))
