"""A player that talks to Auxcord's ListenBrainz routes over HTTP."""

import re
from contextlib import asynccontextmanager
from typing import NamedTuple

import aiohttp
from yarl import URL

from bot.settings import Settings
from bot.web import listenbrainz
from bot.web.server import listen, serving_web


class Answer(NamedTuple):
    status: int
    body: dict
    headers: dict


def listen_of(title, at=None, artist="Foxglen", **extras):
    sent = {"track_metadata": {"artist_name": artist, "track_name": title, "additional_info": extras}}
    return sent if at is None else sent | {"listened_at": at}


class Scrobbler:
    def __init__(self, session, url, token):
        self.session, self.url, self.token = session, url, token

    async def call(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Token {self.token}"} if headers is None else headers
        async with self.session.request(method, URL(self.url + path, encoded=True), headers=headers, **options) as sent:
            return Answer(sent.status, await sent.json(), sent.headers)

    async def submit(self, kind, *listens, path="/1/submit-listens", **options):
        return await self.call("POST", path, json={"listen_type": kind, "payload": list(listens)}, **options)

    async def scrobbles(self, title, at, **extras):
        assert (await self.submit("single", listen_of(title, at, **extras))).body == {"status": "ok"}

    async def announces(self, title, **extras):
        assert (await self.submit("playing_now", listen_of(title, **extras))).body == {"status": "ok"}

    async def user_name(self):
        return (await self.call("GET", "/1/validate-token")).body["user_name"]


@asynccontextmanager
async def serving_players(app):
    """Yields a function that runs /link player for a `Person`, and gives a `Scrobbler` with the token."""
    with listen(Settings(web_port=0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        async with serving_web(listener, listenbrainz.routes(app)), aiohttp.ClientSession() as session:

            async def link(person):
                reply = await person.run("link player")
                assert reply.private
                return Scrobbler(session, url, re.search(r"```\n(.+)\n```", reply.text)[1])

            yield link
