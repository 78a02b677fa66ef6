"""Stand-ins for Last.fm, ListenBrainz, ReccoBeats and Deezer: one real HTTP server on loopback, with invented music."""

import asyncio
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from typing import NamedTuple

import pytest
from aiohttp import web

from bot.integrations.settings import ServiceSettings
from tests.support.music import Music
from tests.support.services import covers, deezer, lastfm, listenbrainz, reccobeats
from tests.support.services.lastfm import KEY

DAY_S = 86_400


class Scrobble(NamedTuple):
    at: int
    artist: str
    title: str
    more: dict | None = None


class Call(NamedTuple):
    route: str
    query: dict  # a repeated parameter's values are joined by commas
    body: object
    headers: dict
    service: str
    at: float


MUSIC = Music()
SCENES, ARTISTS, GENRE, similar_to = MUSIC.scenes, MUSIC.artists, MUSIC.genre, MUSIC.similar_to


def answer(body=None, status=200, **headers):
    """A canned reply for `Services.faults`: JSON, or bytes as they are."""

    async def reply(_usual):
        named_headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
        if isinstance(body, bytes):
            return web.Response(body=body, status=status, headers=named_headers)
        return web.json_response(body, status=status, headers=named_headers)

    return reply


class Held:
    """A fault that keeps the usual reply back until `release`."""

    def __init__(self):
        self._reached, self._released = threading.Event(), threading.Event()

    async def __call__(self, usual):
        self._reached.set()
        while not self._released.is_set():
            await asyncio.sleep(0.01)
        return usual()

    async def reached(self):
        assert await asyncio.to_thread(self._reached.wait, 20)

    def release(self):
        self._released.set()


class Services:
    def __init__(self):
        self.music = MUSIC
        self.address = None  # once it is serving
        self.delay_s = 0  # before each reply
        self.scrobbles = {}  # by user name, on both services
        self.private, self.playing = set(), {}
        self.to_is_inclusive = False  # Last.fm does not say
        self.searches_back_s = None  # ListenBrainz may give up before it finds anything
        self.calls = []
        self.faults = defaultdict(list)  # by route: used up one a call, and None for the usual reply
        self.always = {}  # by route, or "*"

    def called(self, route):
        return [call for call in self.calls if call.route == route]

    async def handle(self, request):
        path = request.match_info["path"]
        reply, *arguments = _route(path.split("/"), request.query)
        route = reply.__name__
        body = await request.json() if request.can_read_body else None
        query = {name: ",".join(request.query.getall(name)) for name in request.query}
        call = Call(route, query, body, request.headers, path.partition("/")[0], time.monotonic())
        self.calls.append(call)
        await asyncio.sleep(self.delay_s)

        def usual():
            if path.startswith("lastfm") and call.query["api_key"] != KEY:
                return web.json_response({"error": 10, "message": "Invalid API key"}, status=403)
            found = reply(self, call, *arguments)
            return found if isinstance(found, web.Response) else web.json_response(found)

        fault = self.faults[route].pop(0) if self.faults[route] else self.always.get(route) or self.always.get("*")
        return await fault(usual) if fault else usual()


def _route(path, query):
    """The function that answers a path, and its arguments. Tests know a route by that function's name."""
    for service in (lastfm, listenbrainz, reccobeats, deezer, covers):
        if found := service.route(path, query):
            return found
    raise web.HTTPNotFound


@contextmanager
def standing_in(set_variable):
    """Points every service at the stand-ins. They have a thread of their own, so the command line can use them too."""
    stand_in, loop = Services(), asyncio.new_event_loop()
    application = web.Application()
    application.router.add_route("*", "/{path:.*}", stand_in.handle)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    def there(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()

    there(runner.setup())
    there(web.TCPSite(runner, "127.0.0.1", 0).start())
    stand_in.address = f"http://127.0.0.1:{runner.addresses[0][1]}"
    for name in (name for name in ServiceSettings.model_fields if name.endswith("_url")):
        path = name.removesuffix("_url").rpartition("_")[2]
        set_variable(f"AUXCORD_{name.upper()}", f"{stand_in.address}/{path}")
    set_variable("AUXCORD_SERVICE_PACE", "0")
    yield stand_in
    there(runner.cleanup())
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.fixture
def services(own_environment, monkeypatch):
    with standing_in(monkeypatch.setenv) as stand_in:
        yield stand_in


@pytest.fixture
def lastfm_key(services, monkeypatch):
    monkeypatch.setenv("AUXCORD_LASTFM_API_KEY", KEY)


@pytest.fixture
def online(services, monkeypatch):
    """Lifts AUXCORD_OFFLINE. It must come before `app` and `server`, which read the settings."""
    monkeypatch.delenv("AUXCORD_OFFLINE")
