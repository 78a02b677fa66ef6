"""/healthz, /readyz and /metrics."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import asdict

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, CollectorRegistry, Gauge, generate_latest

from bot.ops.health import Health

Examine = Callable[[], Awaitable[Health]]


def routes(examine: Examine) -> list[web.RouteDef]:
    async def health(_request: web.Request) -> web.Response:
        """The process is alive. A restart would mend none of what readiness adds."""
        return web.json_response({"alive": True})

    async def readiness(_request: web.Request) -> web.Response:
        vitals = await examine()
        return web.json_response({"ready": vitals.ready} | asdict(vitals), status=200 if vitals.ready else 503)

    async def metrics(_request: web.Request) -> web.Response:
        readings = CollectorRegistry()
        for name, meaning, value in _readings(await examine()):
            Gauge(f"auxcord_{name}", meaning, registry=readings).set(value)
        body = generate_latest(REGISTRY) + generate_latest(readings)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    return [web.get("/healthz", health), web.get("/readyz", readiness), web.get("/metrics", metrics)]


def _readings(vitals: Health) -> Iterator[tuple[str, str, float]]:
    yield "ready", "1 while /readyz succeeds", vitals.ready
    yield "database_up", "1 while the database can be read", vitals.database_up
    yield "models_loaded", "1 once the models can answer", vitals.models_loaded
    yield "shards_down", "Shards of this process that are not connected", len(vitals.shards_down)
    yield "recording_backlog", "Status changes waiting to be written", vitals.recording_backlog
    yield "failing_tasks", "Background tasks whose latest round failed", len(vitals.failing_tasks)
    yield "failing_jobs", "Stored jobs whose latest run failed", vitals.failing_jobs
