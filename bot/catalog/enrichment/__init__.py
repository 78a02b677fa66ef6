"""Filling in features, genres and Spotify ids, and fetching similar songs. No service is told of a member."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta

import polars as pl

from bot.app import App
from bot.catalog.enrichment.order import survey
from bot.catalog.enrichment.steps import LOOKUPS, SPOTIFY_IDS, Findings, Lookup, Scope
from bot.catalog.sql import facts as facts_sql
from bot.catalog.sql import lookups, songs
from bot.catalog.sql.lookups import Subject
from bot.db import state
from bot.db.database import Connection
from bot.errors import UserError
from bot.integrations import lastfm
from bot.integrations.clients import Clients, ServiceUnavailable, connect, wait_out
from recommender.names import artist_key

LOOK_EVERY_S = 30
REST_PER_IDLE_SECOND = 50  # finding that there is nothing to do takes at most a fiftieth of the time
BATCHES_A_ROUND = 20  # of each step
SONGS_PER_EXTRA_BATCH = 5_000  # a round begins with a survey, which a large library should pay for less often
REMEMBERED = timedelta(days=90)
SET_ASIDE = timedelta(days=1)
FAILURES_TO_SET_ASIDE = 3
QUICK_S = 5


@dataclass
class EnrichmentProgress:
    """Songs by the name of the endpoint that was asked, and what stood in the way in the latest round."""

    asked: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)
    refusals: list[ServiceUnavailable] = field(default_factory=list)


async def keep_up(app: App) -> None:
    """The running bot's part: work until nothing more can be done for now."""
    progress = EnrichmentProgress()
    while not app.settings.offline:
        began = time.monotonic()
        async with app.db.claim("enrichment") as mine:
            worked = mine and await run_round(app, progress)
        if not worked:
            if not any(refusal.failures for refusal in progress.refusals):  # else the time went on waiting
                await asyncio.sleep(REST_PER_IDLE_SECOND * min(time.monotonic() - began, LOOK_EVERY_S))
            return


async def enrich(
    app: App, minutes: float | None = None, on_round: Callable[[EnrichmentProgress], None] | None = None
) -> EnrichmentProgress:
    """Work until nothing is left, only failing services are, or the time is up."""
    if app.settings.offline:
        raise UserError("AUXCORD_OFFLINE is set, so no service is asked about songs. Unset it to enrich the catalog.")
    progress = EnrichmentProgress()
    with suppress(TimeoutError):
        async with asyncio.timeout(minutes and minutes * 60):
            while await run_round(app, progress) or await wait_out(app, progress.refusals):
                if on_round:
                    on_round(progress)
    return progress


async def find_spotify_ids(app: App, wanted: Sequence[int]) -> None:
    """Look up those of these songs that have no Spotify id, now, as far as a few seconds allow."""
    if not app.settings.offline:
        with suppress(TimeoutError, ServiceUnavailable):
            async with asyncio.timeout(QUICK_S), connect(app) as clients:
                await _run_step(app, clients, SPOTIFY_IDS, wanted, BATCHES_A_ROUND, EnrichmentProgress())


async def run_round(app: App, progress: EnrichmentProgress) -> bool:
    """Take every step for the next few songs. Returns whether any were dealt with."""
    order = await survey(app)
    batches = BATCHES_A_ROUND + len(order[Scope.EVERY_SONG]) // SONGS_PER_EXTRA_BATCH
    asked, similar = progress.asked.total(), _similar_found(progress)
    progress.refusals = []
    try:
        async with connect(app) as clients:
            for step in LOOKUPS:
                if clients.lastfm.has_key or step.endpoint.service != lastfm.SERVICE:
                    try:
                        await _run_step(app, clients, step, order[step.scope], batches, progress)
                    except ServiceUnavailable as refusal:
                        progress.refusals.append(refusal)
    finally:
        if _similar_found(progress) > similar:  # once a round, since it costs a refit
            async with app.db.write() as conn:
                await state.bump(conn, state.Counter.CATALOG)
    return progress.asked.total() > asked


def _similar_found(progress: EnrichmentProgress) -> int:
    return sum(progress.found[step.endpoint.name] for step in LOOKUPS if step.scope is not Scope.EVERY_SONG)


async def _run_step(
    app: App, clients: Clients, step: Lookup, ordered: Sequence[int], batches: int, progress: EnrichmentProgress
) -> None:
    name = step.endpoint.name
    async with app.db.read() as conn:
        due = await lookups.pending(
            conn, name, step.lacks, ordered, app.clock(), batches * step.batch, recorded=step.needs_recording
        )
    if step.about_artist:
        due = list({artist_key(one.artist): one for one in due}.values())
    for start in range(0, len(due), step.batch):
        batch = await _still_stored(app, due[start : start + step.batch])
        if not batch:
            continue
        try:
            findings = await step.ask(clients, batch)
        except ServiceUnavailable as refusal:
            if refusal.failures >= FAILURES_TO_SET_ASIDE:  # it may be these very songs that the service fails on
                async with app.db.write() as conn:
                    await lookups.remember(conn, name, [one.song for one in batch], app.clock() + SET_ASIDE, {})
            raise
        progress.asked[name] += len(batch)
        progress.found[name] += len(findings)
        async with app.db.write() as conn:
            asked = [one.song for one in batch]
            if step.about_artist:
                asked = await lookups.by_same_artist(conn, batch[0].song)
                findings.facts = dict.fromkeys(asked, findings.facts[batch[0].song])
            await _store(conn, findings)
            await lookups.remember(conn, name, asked, app.clock() + REMEMBERED, findings.recordings)


async def _still_stored(app: App, batch: Sequence[Subject]) -> list[Subject]:
    """An erased member's songs are not to be sent anywhere."""
    async with app.db.read() as conn:
        stored = await songs.get(conn, [one.song for one in batch])
    return [one for one in batch if one.song in stored]


async def _store(conn: Connection, findings: Findings) -> None:
    if findings.spotify_ids:
        await lookups.add_spotify_ids(conn, findings.spotify_ids)
    if rows := [{"song": song, **facts} for song, facts in findings.facts.items() if facts]:
        await facts_sql.describe(conn, pl.DataFrame(rows, infer_schema_length=None))
    for song in await songs.get(conn, findings.similar):
        if others := [(*track, score) for track, score in findings.similar[song]]:
            await lookups.relate(
                conn, song, pl.DataFrame(others, {**songs.DESCRIPTION, "score": pl.Float64}, orient="row")
            )
