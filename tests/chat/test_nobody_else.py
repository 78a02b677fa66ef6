"""Nobody is shown, named or counted on a server where they have not opted in, or have since hidden or left.

The walk finds commands, options, choices and controls by itself, and reads all that the bot sends. It fails when a
command, a control or a kind of reason never gave a real answer, so a new one must be made reachable from `samples`.
"""

import random
from collections import defaultdict

from discord import AppCommandOptionType as Kind
from discord import app_commands
from simcord.results import ResponseMessage

from bot.catalog.sql.songs import Song
from bot.chat.controls import ACTIONS
from bot.chat.interactions import SURPRISE
from bot.members.sql.opinions import Verdict
from bot.model_cache.models import RecommenderModel
from bot.playlists import schedules
from bot.recommend.suggestions import Suggestion
from bot.recommend.words import why
from bot.servers.posts import Post
from recommender import Pick, Why
from recommender.explain.explainer import Explainer
from recommender.picks import KINDS
from tests.support import outsiders
from tests.support.outsiders import ALBUM, HIT, MISSPELT_SECRET, SECRET, SHARED, TIRESOME
from tests.support.server import controls_of, submit
from tests.support.services import Scrobble

# What undoes the scene waits until the end, in this order.
LAST_COMMANDS = ["unblock", "unlink", "import undo", "admin stop", "playlist stop", "privacy hide"]
LAST_ACTION = "erase"
UNREACHED_ACTIONS = {"import-page"}  # needs over 25 imports; /import undo runs the same function
UNREACHED_ACTIONS |= {"other-players"}  # is for members from before other players; /privacy players runs the same
UNREACHED_ACTIONS |= {"go public"}  # is for members with private answers, and shows a fixed text
UNREACHED_ACTIONS |= {"rediscover"}  # needs over 10 forgotten songs; /rediscover runs the same function


def samples(cast):
    """The values to try for each option, by its name or else its kind. The first serves where it is required."""
    listed = "\n".join(f"{artist} - {title}" for artist, title in SHARED[:20])
    mentions = " ".join(f"<@{person.id}>" for person in (cast.friend, *cast.outsiders))
    return {
        "song": [
            " ".join(TIRESOME),
            " ".join(HIT),
            "undertow",
            f"{MISSPELT_SECRET} tune 1",
            f"song#{cast.secret_songs[0]}",
        ],
        "artist": [SHARED[9][0], MISSPELT_SECRET],
        "who": [mentions, f"<@{cast.hider.id}>", cast.role.mention, "voice"],
        "for": ["calm folk", f"like {MISSPELT_SECRET}"],
        "playlist": ["mix"],
        "period": ["year", "2026-05"],
        "album": [ALBUM, MISSPELT_SECRET],
        "genre": ["genre 1", MISSPELT_SECRET],
        "cluster": ["1"],
        "name": ["mix"],
        "username": ["ana"],
        "timezone": ["Paris"],
        Kind.user: [cast.friend.actor, *(person.actor.user for person in cast.outsiders)],
        Kind.channel: [cast.ctx.server.channel],
        Kind.attachment: [("mix.txt", f"{listed}\n{MISSPELT_SECRET} 00 - {MISSPELT_SECRET} tune 0".encode())],
        Kind.boolean: [True],
    }


def uses(command, values):
    """The command with only what it requires, and then with each value of each option in turn."""

    def tried(option):
        if option.choices:
            return [choice.value for choice in option.choices]
        if option.type in (Kind.integer, Kind.number):
            return [(int if option.type is Kind.integer else float)(option.max_value)]
        key = option.display_name if option.type is Kind.string else option.type
        assert key in values, f"Give `samples` a value for the {option.display_name} of /{command.qualified_name}"
        return values[key]

    required = {option.display_name: tried(option)[0] for option in command.parameters if option.required}
    varied = [required | {option.display_name: value} for option in command.parameters for value in tried(option)]
    return [required, *(options for options in varied if options != required)]


class Walk:
    def __init__(self, server, cast):
        self.server, self.cast, self.actor = server, cast, cast.ctx.actor
        self.answered, self.leaks = set(), defaultdict(set)
        self._read, self._rng = {}, random.Random(0)

    async def commands(self, commands, *, pressing=True):
        """Returns every message that came back, beside what brought it."""
        brought = []
        for command in commands:
            name, tried = command.qualified_name, set()
            for options in uses(command, samples(self.cast)):
                step = f"/{name} {' '.join(f'{key}:{str(value)[:20]}' for key, value in options.items())}"
                messages = await self.watch(step, self.actor.slash(self.server.channel, name, **options), f"/{name}")
                brought += [(step, message) for message in messages]
                for message in messages if pressing else ():
                    await self.controls(step, message, tried)
            for option in (option.display_name for option in command.parameters if option.autocomplete):
                for text in ("", MISSPELT_SECRET, HIT[0], "undertow"):
                    offered = await self.actor.autocomplete(self.server.channel, name, option, text)
                    self.check(f"/{name}, completing {option}", str(offered))
        return brought

    async def controls(self, step, message, tried, only=None):
        """Press each control of a kind not yet `tried`, and those on what it brings."""
        for control in controls_of(message):
            name = control.get("custom_id", "").split(":")[0]
            kind = name, control.get("placeholder")
            wanted = name == only if only else name not in ("", LAST_ACTION)
            if wanted and kind not in tried and control in controls_of(message):
                tried.add(kind)
                for brought in await self.watch(f"{step} > {name}", self._press(message, control), name):
                    await self.controls(f"{step} > {name}", brought, tried)

    async def jobs(self):
        self.server.app.clock.advance(days=8)
        for kind in self.server.background._handlers:
            for message in await self.watch(f"the {kind} job", self.server.background.run_due(kind), kind):
                await self.controls(f"the {kind} job", message, set())

    async def watch(self, step, doing, name):
        """Check every message that is sent or edited, in any channel or direct message."""
        self.server.app.clock.advance(seconds=2)  # under the rate limit
        await doing
        env, changed = self.server.env, []
        for stored in (message for channel in env.backend.messages.values() for message in channel.values()):
            version = stored.edited_timestamp, stored.content, stored.embeds[:]
            if self._read.get(stored.id) != version:
                self._read[stored.id] = version
                changed.append(ResponseMessage(env, stored))
        for message in changed:
            files = [await file.read() for file in message.attachments if file.filename[-4:] not in (".png", ".jpg")]
            described = [(file.filename, file.description) for file in message.attachments]
            embeds = [embed.to_dict() for embed in message.embeds]
            self.check(step, str([message.content, embeds, message.components, described, files]))
            if embeds:  # an error is plain text
                self.answered.add(name)
        return changed

    def check(self, step, text):
        assert SURPRISE not in text, step
        if traces := self.cast.traces(text):
            self.leaks[step].update(traces)

    async def _press(self, message, control):
        if "options" not in control:
            pressed = await self.actor.click(message, custom_id=control["custom_id"])
            return await submit(self.actor, pressed, [SHARED[9][0], MISSPELT_SECRET]) if pressed.modal else pressed
        telling = [option for option in control["options"] if self.cast.traces(option["label"])]
        chosen = self._rng.choice(telling or control["options"])
        return await self.actor.select(message, [chosen["value"]], custom_id=control["custom_id"])


def in_order(bot):
    """Imports come first, since other commands take their playlists."""
    commands = [command for command in bot.tree.walk_commands() if isinstance(command, app_commands.Command)]
    places = {"import file": -1} | {name: place for place, name in enumerate(LAST_COMMANDS, start=1)}
    return sorted(commands, key=lambda command: places.get(command.qualified_name, 0))


def possible_reasons(monkeypatch):
    """Gathers every kind of reason that each pick could be given, not only the one that is shown."""
    found, gather = set(), Explainer.__init__

    def gather_all(explainer, query, rows):
        gather(explainer, query, rows)
        for kind in (kind for kind in KINDS if kind is not Why.LIKED or len(query.liked)):
            found.update(filter(None, map(getattr(explainer, kind.value), range(len(rows)))))

    monkeypatch.setattr(Explainer, "__init__", gather_all)
    return found


async def test_every_command_control_and_reason(online, lastfm_key, services, server, monkeypatch):
    monkeypatch.setattr(RecommenderModel, "is_stale", lambda *_: False)  # as between two refits, when it knows the most
    services.scrobbles["ana"] = [Scrobble(1_700_000_000, *HIT)]
    cast, commands = await outsiders.assemble(server), in_order(server.bot)
    named = {command.qualified_name: command for command in commands}
    walk = Walk(server, cast)

    # While two of the outsiders are still visible, the same walk must notice them.
    social = [
        "group",
        "whoknows",
        "match",
        "crowns",
        "digest",
        "gift",
        "top",
        "recap",
        "chart",
        "artist",
        "discover",
        "unique",
        "playlist create",
        "playlist auto",
        "admin schedule",
    ]
    earlier = await walk.commands([named[name] for name in social], pressing=False)
    assert {step.split()[0] for step in walk.leaks} >= {"/group", "/whoknows", "/match", "/top", "/discover"}
    assert {"4 listeners", str(cast.hider.id), SECRET} <= set().union(*walk.leaks.values())
    assert {step.split()[0] for step in walk.leaks} >= {"/recap", "/chart", "/artist"}
    stale = [(step, message) for step, message in earlier if step in walk.leaks]

    await walk.watch("gifts to Ana", cast.give_secrets(), "/gift")
    await cast.withdraw()
    walk.leaks.clear()
    walk.answered.clear()
    reasons = possible_reasons(monkeypatch)

    tried = defaultdict(set)
    for step, message in stale:
        await walk.controls(f"an older {step}", message, tried[step.split()[0]])
    await walk.commands(commands[: -len(LAST_COMMANDS)])
    monkeypatch.setattr(schedules, "MOST_SCHEDULES", schedules.MOST_SCHEDULES + 1)  # /playlist auto took every place
    await walk.commands([named["taste"]])
    await cast.ctx.run("admin channel")  # the walk left announcements off
    await cast.ctx.run("admin digest")
    await cast.ctx.run("admin releases")
    await walk.jobs()
    await cast.judge_namesakes(Verdict.LIKED)
    await walk.commands([named["unlike"]])
    await cast.judge_namesakes(Verdict.DISLIKED)
    await walk.commands(commands[-len(LAST_COMMANDS) :])
    for step, message in await walk.commands([named["privacy erase"]], pressing=False):
        await walk.controls(step, message, set(), only=LAST_ACTION)

    for reason in reasons:
        worded = why(Suggestion(Song(0, *HIT), Pick(0, 0, reason), None))
        walk.check(
            f"the reason {reason.kind}", f"{worded} {reason.members} {SECRET * (reason.song in cast.secret_songs)}"
        )
    expected = {f"/{name}" for name in named} | ACTIONS.keys() - UNREACHED_ACTIONS | set(KINDS) | {Post.DIGEST}
    uncovered = expected - walk.answered - {reason.kind for reason in reasons}
    assert not walk.leaks and not uncovered, f"Leaks: {dict(walk.leaks)}. Never reached: {sorted(uncovered)}."
