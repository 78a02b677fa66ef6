"""Drives the real bot through simcord, checking Discord's limits on every reply."""

import copy
import itertools
import re
import zlib
from contextlib import asynccontextmanager
from dataclasses import dataclass

import simcord
from simcord.results import ResponseMessage

from bot.chat.client import Auxcord
from bot.chat.interactions import SURPRISE
from bot.clock import to_ms
from bot.demo.server import populate
from bot.errors import UserError
from bot.runtime import background_jobs


def spotify_status(artist, title, start_ms, seconds=200, **changes):
    """The activity that Discord relays for a song."""
    return {
        "type": 2,
        "name": "Spotify",
        "id": "spotify:1",
        "flags": 48,
        "sync_id": f"{zlib.crc32(f'{artist}|{title}'.encode(errors='replace')):022}",
        "session_id": "session",
        "details": title,
        "state": artist,
        "assets": {"large_text": f"{title} (album)"[:128], "large_image": "spotify:cover"},
        "timestamps": {"start": start_ms, "end": start_ms + seconds * 1000},
        "party": {"id": "spotify:party"},
        "created_at": start_ms,
    } | changes


def presence(guild, member, *activities, status="online"):
    return {
        "user": {"id": str(member)},
        "guild_id": str(guild),
        "status": status,
        "client_status": {"desktop": status},
        "activities": list(activities),
    }


@dataclass
class Reply:
    """The messages that answered one command or press."""

    messages: list

    def __post_init__(self):
        assert self.messages, "the bot did not answer"
        for message in self.messages:
            assert_within_limits(message)

    @property
    def text(self):
        parts = [message.content for message in self.messages]
        for embed in (embed for message in self.messages for embed in message.embeds):
            parts += [embed.title, embed.description, embed.footer.text]
        return "\n".join(filter(None, parts))

    @property
    def titles(self):
        """The titles of the songs listed."""
        return re.findall(r"\*\*(.+?)\*\* · .*\[▶\]", self.text)

    @property
    def private(self):
        return all(message.ephemeral for message in self.messages)

    @property
    def files(self):
        return [file for message in self.messages for file in message.attachments]

    def control(self, name):
        """The last message and its button or menu whose label is `name`, or else holds it."""
        message = self.messages[-1]
        named = {c.get("label") or c.get("placeholder"): c for c in controls_of(message)}
        (control,) = [named[name]] if name in named else [c for label, c in named.items() if name in label]
        return message, control


def controls_of(message):
    return [control for row in message.components for control in row["components"]]


async def submit(actor, shown, lines):
    fields = [label["component"]["custom_id"] for label in shown.modal["components"]]
    return await actor.submit_modal(shown, dict(zip(fields, lines, strict=False)))


def assert_within_limits(message):
    assert len(message.content or "") <= 2000
    assert len(message.embeds) <= 10 and sum(map(len, message.embeds)) <= 6000
    for embed in message.embeds:
        assert len(embed.title or "") <= 256 and len(embed.description or "") <= 4096
        assert len(embed.footer.text or "") <= 2048
    assert len(message.components) <= 5
    for control in controls_of(message):
        assert len(control.get("custom_id", "")) <= 100 and len(control.get("label", "")) <= 80
        options = control.get("options", [])
        assert len(options) <= 25 and all(
            0 < len(option[part]) <= 100 for option in options for part in ("label", "value")
        )


class Person:
    """A member of one server."""

    def __init__(self, server, actor):
        self.server, self.actor, self.id = server, actor, actor.id

    async def run(self, command, **options):
        return self._reply(await self.actor.slash(self.server.channel, command, **options))

    async def press(self, reply, label):
        message, button = reply.control(label)
        return self._reply(await self.actor.click(message, custom_id=button["custom_id"]))

    async def fill(self, reply, label, *lines):
        """Press a button that opens a form, and send it with these first lines."""
        message, button = reply.control(label)
        return self._reply(
            await submit(self.actor, await self.actor.click(message, custom_id=button["custom_id"]), lines)
        )

    async def choose(self, reply, prompt, *labels):
        message, menu = reply.control(prompt)
        values = [next(o["value"] for o in menu["options"] if label in o["label"]) for label in labels]
        return self._reply(await self.actor.select(message, values, custom_id=menu["custom_id"]))

    async def complete(self, command, option, text):
        choices = await self.actor.autocomplete(self.server.channel, command, option, text)
        assert len(choices) <= 25 and all(0 < len(c["name"]) <= 100 and len(c["value"]) <= 100 for c in choices)
        return {choice["name"]: choice["value"] for choice in choices}

    async def shows(self, *activities, status="online"):
        self.server.env.backend.emit("PRESENCE_UPDATE", presence(self.server.id, self.id, *activities, status=status))
        await self.server.env.settle()

    async def starts(self, artist, title, position=0, seconds=200, **changes):
        start = to_ms(self.server.app.clock()) - position * 1000
        await self.shows(spotify_status(artist, title, start, seconds, **changes))

    async def listens(self, *songs, seconds=200):
        """Play each (artist, title) to its end, then stop."""
        for artist, title in songs:
            await self.starts(artist, title, seconds=seconds)
            self.server.app.clock.advance(seconds=seconds)
        await self.shows()
        await self.server.bot.recorder.flush()

    def _reply(self, result):
        assert result.acknowledged
        reply = Reply([message for message in (result.response, *result.followups) if message])
        assert self.server.expects_faults or SURPRISE not in reply.text
        return reply


class Server:
    def __init__(self, env, app, name="Invented server"):
        self.env, self.app = env, app
        self.guild = env.create_guild(name)
        self.id, self.channel = self.guild.id, self.guild.create_text_channel("music")
        self.expects_faults = False

    @property
    def bot(self):
        return self.env.bot

    @property
    def background(self):
        return background_jobs(self.app, self.bot)

    async def another(self, name="Another server"):
        server = Server(self.env, self.app, name)
        await self.env.settle()
        return server

    async def join(self, who="Invented member", *, start=True, **options):
        """Add a new member by name, or a `Person` from another server."""
        user = who.actor.user if isinstance(who, Person) else self.env.create_user(who)
        person = Person(self, self.guild.add_member(user, **options))
        await self.env.settle()
        if start:
            await person.run("start")
        return person

    async def crowd(self, size=3, days=20):
        """Members with invented histories."""
        people = [await self.join(f"Listener {number}", start=False) for number in range(size)]
        self.catalog = await populate(self.app, self.id, [person.id for person in people], days)
        return people

    def posts(self, channel):
        """The messages that everyone in a channel can see."""
        stored = self.env.backend.messages.get(channel.id, {}).values()
        return [message for each in stored if not (message := ResponseMessage(self.env, each)).ephemeral]

    async def restart(self):
        await self.env.restart_bot(Auxcord(self.app))


def _link_pictures_as_discord_does(backend):
    """In a pressed message, an embed's picture is an address and no attachment. simcord has it the other way round."""
    emit = backend.emit

    def faithful(event, payload):
        if event == "INTERACTION_CREATE" and "message" in payload:
            payload = copy.deepcopy(payload)
            message = payload["message"]
            images = [embed["image"] for embed in message["embeds"] if "image" in embed]
            for image, file in itertools.product(images, list(message["attachments"])):
                if image["url"] == f"attachment://{file['filename']}":
                    image["url"] = file["url"]
                    message["attachments"].remove(file)
        emit(event, payload)

    backend.emit = faithful


@asynccontextmanager
async def running_server(app):
    # Not `simcord.run`, whose context must be left in the task that entered it, which a fixture's is not.
    env = simcord.Env(Auxcord(app), settle_timeout=60)
    await env.start()
    _link_pictures_as_discord_does(env.backend)
    try:
        server = Server(env, app)
        await env.settle()
        yield server
    finally:
        await env.shutdown()
    faults = [error for error in env.errors if not isinstance(getattr(error, "original", error), UserError)]
    assert server.expects_faults or not faults
