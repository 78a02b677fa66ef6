"""Discord on loopback, REST and gateway, for a bot that runs as a real process (see process.py)."""

import asyncio
import itertools
import json
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from aiohttp import web

from tests.support import payloads
from tests.support.server import presence

TOKEN = "an-invented-token"
PATIENCE_S = 120
DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11


@dataclass
class Exchange:
    """One command or press, and what the bot said to it. Times are `time.monotonic()`."""

    guild: int
    member: int
    sent_at: float = field(default_factory=time.monotonic)
    acknowledged_at: float | None = None
    answered_at: float | None = None  # of the first message
    finished_at: float | None = None  # of the latest
    messages: list = field(default_factory=list)  # every version of every message, in order
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def text(self):
        """The latest message."""
        message = self.messages[-1]
        parts = [message.get("content")]
        for embed in message.get("embeds") or []:
            parts += [embed.get("title"), embed.get("description"), embed.get("footer", {}).get("text")]
        return "\n".join(filter(None, parts))

    def control(self, label):
        controls = [control for row in self.messages[-1]["components"] for control in row["components"]]
        return next(control for control in controls if label in control.get("label", ""))

    async def answer(self, holding=""):
        """Wait for a message that holds these words."""
        try:
            async with asyncio.timeout(PATIENCE_S):
                while not (self.messages and holding in self.text):
                    self.changed.clear()
                    await self.changed.wait()
        except TimeoutError:
            raise AssertionError(f"no answer holds {holding!r}: {self.messages}") from None
        return self

    def record(self, message):
        self.finished_at = time.monotonic()
        self.answered_at = self.answered_at or self.finished_at
        self.messages.append(message)
        self.changed.set()


@dataclass
class Session:
    socket: web.WebSocketResponse
    shard: int
    shard_count: int
    sequence: int = 0

    async def dispatch(self, event, data):
        self.sequence += 1
        with suppress(ConnectionResetError):  # the bot has just been killed
            await self.socket.send_json({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})

    def serves(self, guild):
        return (guild >> 22) % self.shard_count == self.shard


class LoopbackDiscord:
    def __init__(self, guilds):
        self.guilds = {guild: list(members) for guild, members in guilds.items()}
        self.url = ""
        self.close_code = None  # answer IDENTIFY by closing with this, as 4014 for an intent that is off
        self.resumable = True
        self.application_flags = payloads.APPLICATION["flags"]
        self.sessions_left = 1000  # each IDENTIFY takes one
        self.command_syncs = []
        self.notices = []  # messages sent to channels and members
        self.connections = 0
        self._sessions, self._statuses, self._exchanges, self._files = {}, {}, {}, {}
        self._ids = itertools.count(10**15)

    @property
    def environment(self):
        return {
            "DISCORD_TOKEN": TOKEN,
            "AUXCORD_DISCORD_API_URL": f"{self.url}/api",
            "AUXCORD_DISCORD_GATEWAY_URL": self._gateway_url,
        }

    def has_bot(self, guild):
        return self._session_of(guild) is not None

    async def show(self, guild, member, *activities):
        """Change a member's status as one server sees it. With no bot connected, the next to connect finds it."""
        status = self._statuses[guild, member] = presence(guild, member, *activities)
        if session := self._session_of(guild):
            await session.dispatch("PRESENCE_UPDATE", status)

    async def send(self, guild, member, command, **options):
        """Send a command, such as "privacy erase", without waiting. A file is `(name, content)`."""
        files = {}
        for name, value in options.items():
            if isinstance(value, tuple):
                file = next(self._ids)
                self._files[file] = value[1]
                files[name] = payloads.attachment(file, *value, url=f"{self.url}/files/{file}")
        return await self._interact(guild, member, payloads.command(command, options, files))

    async def run(self, guild, member, command, **options):
        return await (await self.send(guild, member, command, **options)).answer()

    async def complete(self, guild, member, command, **typed):
        """Ask for the choices of an option that is being typed. The command has no subcommands."""
        fields = payloads.command(command, typed, {}) | {"type": 4}
        fields["data"]["options"][0]["focused"] = True
        return await (await self._interact(guild, member, fields)).answer()

    async def press(self, exchange, label):
        fields = payloads.press(exchange.control(label)["custom_id"], next(self._ids), exchange.messages[-1])
        return await (await self._interact(exchange.guild, exchange.member, fields)).answer()

    async def drop(self, code=4000):
        """Close every gateway connection."""
        for session in list(self._sessions.values()):
            await session.socket.close(code=code)

    def application(self):
        app = web.Application(client_max_size=2**30)
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/files/{id}", self._file),
                web.get("/api/users/@me", self._log_in),
                web.get("/api/oauth2/applications/@me", self._describe_application),
                web.get("/api/gateway/bot", self._describe_gateway),
                web.put("/api/applications/{id}/commands", self._sync),
                web.post("/api/interactions/{id}/{token}/callback", self._callback),
                web.post("/api/webhooks/{id}/{token}", self._reply),
                web.patch("/api/webhooks/{id}/{token}/messages/{message}", self._reply),
                web.delete("/api/webhooks/{id}/{token}/messages/{message}", self._delete),
                web.post("/api/users/@me/channels", self._open_direct_channel),
                web.post("/api/channels/{id}/messages", self._notice),
            ]
        )
        return app

    @property
    def _gateway_url(self):
        return f"{self.url.replace('http', 'ws')}/gateway"

    def _session_of(self, guild):
        return next((s for s in self._sessions.values() if s.serves(guild) and not s.socket.closed), None)

    async def _interact(self, guild, member, fields):
        number = next(self._ids)
        exchange = self._exchanges[str(number)] = Exchange(guild, member)
        event = payloads.interaction(number, guild, member) | fields
        await self._session_of(guild).dispatch("INTERACTION_CREATE", event)
        return exchange

    async def _gateway(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            if frame.type is not web.WSMsgType.TEXT:
                break
            message = frame.json()
            if message["op"] == HEARTBEAT:
                await asyncio.sleep(0.05)  # discord.py takes an instant answer for a late one to the beat before
                await socket.send_json({"op": HEARTBEAT_ACK})
            elif message["op"] == IDENTIFY:
                await self._identify(socket, *message["d"]["shard"])
            elif message["op"] == RESUME:
                await self._resume(socket, int(message["d"]["session_id"]))
        return socket

    async def _identify(self, socket, shard, shard_count):
        self.sessions_left -= 1
        if self.close_code:
            await socket.close(code=self.close_code)
            return
        session = self._sessions[shard] = Session(socket, shard, shard_count)
        guilds = list(filter(session.serves, self.guilds))
        await session.dispatch("READY", payloads.ready(guilds, shard, shard_count, self._gateway_url))
        for guild in guilds:
            statuses = [status for (seen_in, _), status in self._statuses.items() if seen_in == guild]
            await session.dispatch("GUILD_CREATE", payloads.guild(guild, self.guilds[guild], statuses))
        self.connections += 1

    async def _resume(self, socket, shard):
        if not self.resumable:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
            return
        self._sessions[shard].socket = socket
        await self._sessions[shard].dispatch("RESUMED", {})
        self.connections += 1

    async def _file(self, request):
        return web.Response(body=self._files[int(request.match_info["id"])])

    async def _log_in(self, request):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, status=401)
        return _json(payloads.BOT)

    async def _describe_application(self, _request):
        return _json(payloads.APPLICATION | {"flags": self.application_flags})

    async def _describe_gateway(self, _request):
        limit = {"total": 1000, "remaining": self.sessions_left, "reset_after": 3_600_000, "max_concurrency": 1}
        return _json({"url": self._gateway_url, "shards": 1, "session_start_limit": limit})

    async def _sync(self, request):
        self.command_syncs.append(await request.json())
        return _json([])

    async def _callback(self, request):
        exchange = self._exchanges[request.match_info["token"]]
        exchange.acknowledged_at = time.monotonic()
        data = (await _body(request)).get("data") or {}
        if data.keys() - {"flags"}:
            exchange.record(data)
        return _json({"interaction": {"id": request.match_info["id"], "type": 2}})

    async def _reply(self, request):
        message = await _body(request)
        self._exchanges[request.match_info["token"]].record(message)
        return _json(payloads.message(next(self._ids), message))

    async def _delete(self, _request):
        return web.Response(status=204)

    async def _open_direct_channel(self, request):
        member = (await request.json())["recipient_id"]
        return _json({"id": str(member), "type": 1, "recipients": [payloads.user(member)]})

    async def _notice(self, request):
        message = await _body(request)
        self.notices.append(message | {"channel": int(request.match_info["id"])})
        return _json(payloads.message(next(self._ids), message))


@asynccontextmanager
async def loopback_discord(guilds):
    """`guilds` maps each server's id to its members' ids."""
    discord = LoopbackDiscord(guilds)
    runner = web.AppRunner(discord.application(), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    discord.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield discord
    finally:
        await runner.cleanup()


async def _body(request):
    if request.content_type == "application/json":
        return await request.json()
    return json.loads((await request.post())["payload_json"])


def _json(value, status=200):
    # discord.py takes the body for text if the content type names a charset, as aiohttp's own helper does.
    return web.Response(body=json.dumps(value).encode(), status=status, content_type="application/json")
