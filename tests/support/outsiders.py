"""A server where two members may be shown and four may not, arranged so that any trace of the four is recognisable."""

import random
import re
from dataclasses import dataclass
from datetime import timedelta

import discord
import polars as pl

from bot.catalog.columns import AUDIO_FEATURES
from bot.catalog.sql import facts, resolver
from bot.clock import to_ms
from bot.history.ingest import ingest
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members.sql import members, opinions
from bot.members.sql.opinions import Verdict
from tests.support.past import played

SECRET = "Zyzzyva"  # in each outsider's name, and in the songs, artists and genres that only outsiders know
MISSPELT_SECRET = "Zyzyva"  # finds those songs, and is harmless when an answer repeats it
ARTISTS = ("Foxglen", "Gorran", "Ivo", "Marlow", "Nettle", "Osprey", "Quill", "Rook", "Sable", "Tarn", "Umber", "Vetch")
TITLES = ("Saltwater", "Kiln", "Ember", "Lantern")
SHARED = [(artist, f"{title} {artist[::-1].lower()}") for artist in ARTISTS for title in TITLES]
NAMESAKES = [("Wick", "Undertow"), ("Yarrow", "Undertow")]
CATALOG = [(f"Public {word}", f"{word} {title}") for word in ("Reed", "Moss", "Fern") for title in TITLES]
HIT, TIRESOME = SHARED[0], SHARED[5]
ALBUM = f"{HIT[0]} collected"  # each artist has one album, so named
DAYS = 12

# What the two insiders could add up to. Any one outsider takes a count far past it.
MOST = {"people": 2, "members": 2, "listeners": 2, "sessions": 2 * DAYS + 5, "plays": 400, "times": 400}


@dataclass
class Cast:
    ctx: object
    friend: object
    hider: object
    leaver: object
    outsiders: list
    role: object
    voice: object
    secret_songs: list

    async def give_secrets(self):
        """The two who will withdraw each give Ana a song that only they know."""
        for giver in (self.hider, self.leaver):
            await giver.choose(await giver.run("gift", to=self.ctx.actor), "Give", SECRET)

    async def withdraw(self):
        await self.hider.run("privacy hide")
        self.leaver.server.guild.remove_member(self.leaver.actor)
        await self.leaver.server.env.settle()

    async def judge_namesakes(self, verdict):
        """So that taking a verdict back has to ask which song."""
        app = self.ctx.server.app
        judged = await _store_songs(app, NAMESAKES, random.Random(0), self.ctx.id)
        async with app.db.write() as conn:
            await opinions.set_verdict(conn, self.ctx.id, judged.values(), verdict)

    def traces(self, text):
        """Whatever in the text shows, names or counts an outsider."""
        found = re.findall("|".join([SECRET, *(str(person.id) for person in self.outsiders)]), text, re.IGNORECASE)
        counts = re.findall(rf"(?<![\d.:])(\d[\d,]*) (?:other )?({'|'.join(MOST)})\b", text)
        return found + [f"{count} {noun}" for count, noun in counts if int(count.replace(",", "")) > MOST[noun]]


async def assemble(server):
    """The outsiders: one who will hide, one who will leave, one who opted in elsewhere and one who never did."""
    role = server.guild.create_role("Regulars")
    voice = server.guild.create_voice_channel("Lounge")
    manager = server.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    ctx, friend = await server.join("Ana", roles=[role, manager]), await server.join("Ben", roles=[role])
    outsiders = [await server.join(f"{SECRET} {n}", start=n < 2, roles=[role]) for n in range(4)]
    await (await server.another()).join(outsiders[2])
    for person in (ctx, friend, *outsiders):
        await person.actor.join_voice(voice)

    rng, secret_songs = random.Random(0), []
    await _store_songs(server.app, CATALOG, rng, None)
    for person, own in ((ctx, SHARED[:28]), (friend, SHARED[16:])):
        days = [[HIT, *rng.sample(own, 9), TIRESOME, rng.choice(NAMESAKES)] for _ in range(DAYS)]
        await _store_days(server.app, person, days, rng)
    for number, person in enumerate(outsiders):
        secrets = [(f"{SECRET} {number}{n % 3}", f"{SECRET} tune {n}") for n in range(9)]
        secrets += [(HIT[0], f"{SECRET} rarity {number}"), (f"{SECRET} {number}", "Undertow")]
        days = [[*rng.sample([*SHARED, *secrets, *secrets], 30), *[HIT] * 12] for _ in range(3 * DAYS)]
        stored = await _store_days(server.app, person, [*days, secrets], rng)
        secret_songs += [stored[song] for song in secrets]
    for person, song in ((ctx, SHARED[40]), *((person, (f"{SECRET} old", "Bygone")) for person in outsiders)):
        await played(server.app, person.id, *song, range(400, 405))
    judged = await _store_songs(server.app, [SHARED[30], *NAMESAKES], rng, ctx.id)
    async with server.app.db.write() as conn:
        for song, number in judged.items():
            await opinions.set_verdict(conn, ctx.id, [number], Verdict.DISLIKED if song in NAMESAKES else Verdict.LIKED)
    return Cast(ctx, friend, *outsiders[:2], outsiders, role, voice, secret_songs)


async def _store_songs(app, named, rng, member):
    """Under the member's names or, for None, the catalog's, with facts as services give them."""
    described = pl.DataFrame(
        {"artist": artist, "title": title, "genres": [SECRET if SECRET in artist else f"genre {len(artist) % 3}"]}
        | {feature: rng.random() for feature in AUDIO_FEATURES}
        | {"loudness": rng.uniform(-20, -3), "tempo": rng.uniform(70, 170)}
        for artist, title in named
    )
    async with app.db.write() as conn:
        if member is None:
            ids = await resolver.resolve(conn, described, public=True)
        else:
            await members.ensure(conn, member)
            origin = await resolver.standing_origin(conn, member, Source.CHOICES)
            ids = (await resolver.identify(conn, described.with_columns(origin=origin)))["song"]
        await facts.describe(conn, described.with_columns(song=ids))
    return dict(zip(named, ids, strict=True))


async def _store_days(app, person, days, rng):
    """One session a day, the last ending now. Everyone has lately taken to skipping one song."""
    ids = await _store_songs(app, sorted({song for day in days for song in day}), rng, person.id)
    rows = [
        {
            "artist": song[0],
            "title": song[1],
            "album": f"{song[0]} collected",
            "ended_ms": to_ms(app.clock() - timedelta(days=ago, minutes=4 * step + 1)),
            "played_ms": 9_000 if skipped else 200_000,
            "skipped": skipped,
        }
        for ago, day in enumerate(reversed(days))
        for step, song in enumerate(day)
        for skipped in [song == TIRESOME and ago < DAYS // 2]
    ]
    async with app.db.write() as conn:
        await members.ensure(conn, person.id)
        origin = await origins.create(conn, person.id, "demo", "Invented listening", app.clock())
        await ingest(conn, pl.DataFrame(rows).with_columns(origin=pl.lit(origin)))
    return ids
