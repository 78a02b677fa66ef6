"""The state of an installation. What is said of each service is how it last answered, unless the check is live."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum

from sqlalchemy.exc import DBAPIError

from bot.app import App, open_app
from bot.catalog.world.sql import FILE_NAME as WORLD_CACHE
from bot.clock import time_text
from bot.db import versions
from bot.db.database import Connection, database_url
from bot.db.faults import explain
from bot.errors import UserError
from bot.history.accounts.sync import HISTORIES
from bot.integrations import clients, lastfm, live_check
from bot.integrations import sql as integrations_sql
from bot.integrations.http import Endpoint
from bot.integrations.settings import ServiceSettings
from bot.ops.sql import counts as counts_sql
from bot.ops.sql.counts import Covered
from bot.playlists.house import health
from bot.settings import Environment, Settings

LITTLE_SPACE = 500_000_000


class Level(StrEnum):
    OK = "ok"
    OFF = "off"  # not set up or not used yet, which may be as intended
    WARNING = "warning"
    PROBLEM = "problem"  # Auxcord cannot run


@dataclass(frozen=True)
class Finding:
    name: str
    level: Level
    detail: str


@dataclass
class Report:
    ok: bool = True
    setup: list[Finding] = field(default_factory=list)
    services: list[Finding] = field(default_factory=list)
    live: list[Finding] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    coverage: dict[str, Covered] = field(default_factory=dict)


async def examine(*, live: bool = False) -> Report:
    """A fault that would stop any other command is part of the report."""
    report, stage = Report(), "Settings"
    try:
        for group in Environment.__subclasses__():
            group.load()
        settings, keys = Settings.load(), ServiceSettings.load()
        report.setup += _settings(settings, keys)
        stage = "Data folder"
        report.setup.append(_folder(settings))
        stage = "Database"
        async with open_app(settings) as app:
            if live:
                report.live = await _ask_services(app)
            await _look_inside(app, keys, report)
    except (UserError, OSError, DBAPIError) as error:
        words = explain(error) or str(error.orig if isinstance(error, DBAPIError) else error)
        report.setup.append(Finding(stage, Level.PROBLEM, words))
    report.ok = all(check.level is not Level.PROBLEM for check in report.setup)
    return report


def _settings(settings: Settings, keys: ServiceSettings) -> Iterator[Finding]:
    offline = " AUXCORD_OFFLINE is set, so no service is asked about songs." if settings.offline else ""
    yield Finding("Settings", Level.OK, f"Valid. Shards run here: {len(settings.shard_ids)}.{offline}")
    for name, secret, without in (
        ("DISCORD_TOKEN", settings.discord_token, "`auxcord run` needs it; the other commands do not."),
        ("AUXCORD_LASTFM_API_KEY", keys.lastfm_api_key, "Linking Last.fm needs it."),
        ("AUXCORD_LISTENBRAINZ_TOKEN", keys.listenbrainz_token, "It is needed only if ListenBrainz refuses access."),
    ):
        yield Finding(name, Level.OK, "Set.") if secret else Finding(name, Level.OFF, f"Not set. {without}")


def _folder(settings: Settings) -> Finding:
    folder = settings.data_dir
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        return Finding("Data folder", Level.PROBLEM, f"{folder} cannot be written to. Check its owner and permissions.")
    if os.name == "posix" and folder.stat().st_mode & 0o022:
        return Finding("Data folder", Level.WARNING, f"Other users can write to {folder}. Run `chmod 700` on it.")
    free = shutil.disk_usage(folder).free
    return Finding("Data folder", Level.WARNING if free < LITTLE_SPACE else Level.OK, f"{folder}, {_size(free)} free.")


async def _look_inside(app: App, keys: ServiceSettings, report: Report) -> None:
    where, version = _database(app), await versions.stored(app.db)
    async with app.db.read() as conn:
        report.counts, report.coverage = await counts_sql.counts(conn), await counts_sql.coverage(conn)
        report.setup += [Finding("Database", Level.OK, f"{where}, schema version {version}."), *_models(app.settings)]
        for kind, count in (await counts_sql.failing_jobs(conn)).items():
            report.setup.append(
                Finding("Background work", Level.WARNING, f"Failing {kind} jobs: {count}. See the log.")
            )
        for endpoint in sorted(clients.ENDPOINTS, key=lambda one: one.name):
            report.services.append(await _service(app, conn, keys, endpoint))
    report.setup += [_world_cache(app.settings, keys), _contact(await clients.contact(app, keys))]
    spotify = await health.state(app)
    untroubled = Level.OK if spotify.signed_in else Level.OFF
    level = untroubled if spotify.ok and not spotify.blocked_until else Level.WARNING
    report.services.append(Finding("Spotify playlists", level, spotify.summary))


async def _ask_services(app: App) -> list[Finding]:
    if app.settings.offline:
        return [Finding("Services", Level.OFF, "AUXCORD_OFFLINE is set, so none was called.")]
    levels = {True: Level.OK, False: Level.WARNING, None: Level.OFF}
    return [Finding(probe.name, levels[probe.worked], probe.detail) for probe in await live_check.probe_all(app)]


def _world_cache(settings: Settings, keys: ServiceSettings) -> Finding:
    file = settings.data_dir / WORLD_CACHE
    if not file.exists():
        return Finding("World cache", Level.OFF, "Nothing has been fetched yet.")
    return Finding("World cache", Level.OK, f"{_size(file.stat().st_size)} of {keys.world_cache_mb:,} MB.")


def _contact(contact: str | None) -> Finding:
    if contact:
        return Finding("Contact for services", Level.OK, contact)
    advice = "ListenBrainz may block a client with none. Set AUXCORD_SERVICE_CONTACT to your e-mail or web address."
    return Finding("Contact for services", Level.WARNING, advice)


def _database(app: App) -> str:
    if file := app.db.file:
        with_log = (part for part in (file, file.with_name(f"{file.name}-wal")) if part.exists())
        return f"{file}, {_size(sum(part.stat().st_size for part in with_log))}"
    return database_url(app.settings).set(query={}).render_as_string(hide_password=True)


def _models(settings: Settings) -> Iterator[Finding]:
    saved = sorted((settings.data_dir / "models").glob("*.pickle"))
    for path in saved:
        stat = path.stat()
        when = time_text(datetime.fromtimestamp(stat.st_mtime, UTC))
        yield Finding("Saved model", Level.OK, f"{path.name}, {_size(stat.st_size)}, built {when}.")
    if not saved:
        yield Finding("Saved model", Level.OFF, "None yet. Models are built when first needed.")


async def _service(app: App, conn: Connection, keys: ServiceSettings, endpoint: Endpoint) -> Finding:
    name, now = endpoint.name, app.clock()
    if endpoint.service == lastfm.SERVICE and not keys.lastfm_api_key:
        return Finding(name, Level.OFF, "No key is set.")
    if app.settings.offline and endpoint not in HISTORIES.values():
        return Finding(name, Level.OFF, "AUXCORD_OFFLINE is set.")
    state = await integrations_sql.get(conn, name)
    if until := (await integrations_sql.get(conn, endpoint.service.name)).blocked(now):
        return Finding(name, Level.WARNING, f"Its rate limit was reached. Waiting until {time_text(until)}.")
    if state.fault:
        waiting = f" Waiting until {time_text(until)}." if (until := state.blocked(now)) else ""
        return Finding(
            name, Level.WARNING, f"Failed calls in a row: {state.failures}. Last time, {state.fault}.{waiting}"
        )
    if state.answered_at:
        return Finding(name, Level.OK, f"Last answered {time_text(state.answered_at)}.")
    return Finding(name, Level.OFF, "Not asked yet.")


def _size(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"
