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
from benchmarks.scratch import stored_in
from bot.app import open_app
from bot.catalog import enrichment
from bot.integrations.settings import ServiceSettings
from bot.members import consent
from bot.members.context import on_discord
from bot.recommend import recommending, releases
from bot.recommend.requests import TypedRequest
from bot.settings import Settings
from tests.support.music import Music
from tests.support.services import standing_in

PLAYS, ARTISTS, PICKS = size(30_000, 100), size(600, 12), 20
MEMBER, GUILD = 1, 2
PACE, DELAY_S, PAUSE_S = size((1, 0.15, 6), (0, 0, 0))
REQUESTS = {
    "Words": TypedRequest("road trip"),
    "Words with a sound": TypedRequest("workout"),
    "A sound, a decade and a genre": TypedRequest("calm 90s synth-pop"),
    "A decade and a genre": TypedRequest("80s folk"),
    "A song": TypedRequest(songs=["Slate Band 7 - Slate Tune 7.1"]),
    "A song's title in words": TypedRequest(f"Neon Tune {ARTISTS * 2 // 3}.0"),
    "An artist": TypedRequest(artists=[f"Neon Band {ARTISTS - 1}"]),
    "Two artists in words": TypedRequest(f"like Slate Band {ARTISTS // 2} and Neon Band {ARTISTS // 2}"),
    "An artist in words, with a sound": TypedRequest(f"like Slate Band {ARTISTS * 3 // 4} but calm"),
}


def write_history(music, path):
    """Half of the artists in one scene, some far more than others."""
    chance, now = random.Random(0), datetime.now(UTC)
    artists = chance.sample(music.scenes["folk"], ARTISTS // 2)
    played = (artists[int(len(artists) * chance.random() ** 2)][int(30 * chance.random() ** 2)] for _ in range(PLAYS))
    ended = (f"{now - timedelta(minutes=20 * n):%Y-%m-%d %H:%M}" for n in range(PLAYS))
    rows = [
        {"endTime": at, "artistName": song.artist, "trackName": song.title, "msPlayed": 200_000}
        for at, song in zip(ended, played, strict=True)
    ]
    path.write_text(json.dumps(rows))
    return len({row["trackName"] for row in rows})


async def timed(ask):
    """The answer, the seconds waited, and the CPU seconds of this process, which the stand-ins share."""
    began, cpu = time.perf_counter(), time.process_time()
    answer = await ask()
    return answer, time.perf_counter() - began, time.process_time() - cpu


async def report(name, ask, outcome):
    """One row of the table: the first answer, and the median of five more."""
    answer, first, cpu = await timed(ask)
    _, waits, cpus = zip(*[await timed(ask) for _ in range(5)], strict=True)
    again = " | ".join(f"{1000 * statistics.median(seconds):.0f} ms" for seconds in (waits, cpus))
    print(f"| {name} | {first:.1f} s | {cpu:.1f} s | {again} | {outcome(answer)} |", flush=True)


def songs(answer):
    late = answer.notes.slow | answer.notes.down
    return f"{len(answer.suggestions)} songs" + (f", without {' and '.join(sorted(late))}" if late else "")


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
        print("\n| Request | First | Its CPU | Again | Its CPU | First answer |\n|---|--:|--:|--:|--:|---|")
        await report("`/discover`, straight after the import", discover, songs)
        for name, request in REQUESTS.items():
            await asyncio.sleep(PAUSE_S)
            await report(name, partial(recommending.recommend, app, ctx, PICKS, asked=request), songs)
        _, fetching, _ = await background
        await report("`/discover`, after all fetching", discover, songs)
        await report("`/releases`", partial(releases.recent, app, ctx), lambda found: f"{found.checked} artists")
        print(f"\nall fetching: {fetching / 60:.1f} minutes")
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
        os.environ.update(stored_in(folder))
        os.environ["AUXCORD_SERVICE_PACE"] = str(PACE)
        go_online()
        services.music, services.delay_s = (
            Music(ARTISTS, songs=50, playlists=80, similar=50, playlist_size=100),
            DELAY_S,
        )
        history = Path(folder, "StreamingHistory_music_0.json")
        print(f"{PLAYS:,} plays of {write_history(services.music, history):,} songs")
        asyncio.run(measure(services, history))
