"""The Discord client: who is where, and what they are playing."""

import hashlib
import importlib
import json
import pkgutil
from collections.abc import Iterable, Sequence
from typing import Any

import discord
from discord import app_commands

from bot.app import App
from bot.chat import commands, controls
from bot.chat.interactions import Cooldowns, Interaction, Tree
from bot.chat.presence import spotify_track
from bot.db import state
from bot.history.presence.recorder import Recorder
from bot.members import consent
from bot.ops.background import Background

INTENTS = discord.Intents(guilds=True, members=True, presences=True, voice_states=True)
REQUESTS_A_MINUTE = 60
KEYSTROKES_A_MINUTE = 300
FRESH_STARTS_AN_HOUR = 3  # an erasure is never refused, but costs everyone a refit, so coming back is rationed


class Auxcord(discord.AutoShardedClient):
    def __init__(self, app: App, shard_count: int = 1, shard_ids: Sequence[int] | None = None) -> None:
        super().__init__(
            intents=INTENTS,
            enable_raw_presences=True,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=shard_count,
            shard_ids=list(shard_ids or range(shard_count)),
        )
        self.app = app
        self.recorder = Recorder(app.db, app.clock)
        self.background = Background(app)
        self.cooldowns, self.keystrokes = Cooldowns(REQUESTS_A_MINUTE), Cooldowns(KEYSTROKES_A_MINUTE)
        self.fresh_starts = Cooldowns(FRESH_STARTS_AN_HOUR, seconds=3600)
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            # Installed on an account, /start would work in servers where the bot cannot see who has left.
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.live_shards: set[int] = set()  # those whose events arrive as they happen
        self._starting_shards: set[int] = set()  # likewise, but what happened before they connected is not yet noted
        for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
            importlib.import_module(module.name).setup(self)

    def add_commands(self, *added: app_commands.Command[Any, ..., Any] | app_commands.Group) -> None:
        for command in added:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        """Tell Discord the commands, but only when they changed: it limits how often that may be done."""
        described = [self.application_id, *(command.to_dict(self.tree) for command in self.tree.get_commands())]
        digest = hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()
        async with self.app.db.read() as conn:
            synced = await state.get(conn, "commands")
        if digest != synced:
            await self.tree.sync()
            async with self.app.db.write() as conn:
                await state.put(conn, "commands", digest)

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await controls.press(interaction)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """Presence is nearly all the traffic, and noting it takes less than the task that a listener would get."""
        if event == "raw_presence_update":
            self._note(args[0])
        else:
            super().dispatch(event, *args, **kwargs)

    def _note(self, update: discord.RawPresenceUpdateEvent) -> None:
        shard = self._shard_of(update.guild_id or 0)
        watched = shard in self.live_shards
        if shard in self._starting_shards and update.guild and (before := update.guild.get_member(update.user_id)):
            self.look_at([before])  # the cache still holds the status that this one replaces
            watched = True
        self.recorder.see(update.user_id, spotify_track(update.activities), after_gap=not watched)

    def look_at(self, members: Iterable[discord.Member | None]) -> None:
        """Note what these members are playing now. Discord sends no event for a status that was already there."""
        for member in filter(None, members):
            self.recorder.see(member.id, spotify_track(member.activities), after_gap=True)

    def look_away(self) -> None:
        """Before stopping, close the plays under way. After a restart they carry on, as after a pause."""
        for guild in self.guilds:
            if guild.shard_id in self.live_shards:
                for member in guild.members:
                    if spotify_track(member.activities):
                        self.recorder.see(member.id, None)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if guild.shard_id in self.live_shards:
            await self._reconcile(guild.id)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._reconcile(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._reconcile(guild.id)

    async def on_raw_member_remove(self, event: discord.RawMemberRemoveEvent) -> None:
        await consent.hide(self.app, event.guild_id, [event.user.id])

    async def on_shard_connect(self, shard: int) -> None:
        self._starting_shards.add(shard)

    async def on_shard_ready(self, shard: int) -> None:
        try:
            for guild in await consent.servers(self.app):
                if self._shard_of(guild) == shard:
                    await self._reconcile(guild)
        finally:
            self.live_shards.add(shard)
            self._starting_shards.discard(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self.live_shards.add(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        self.live_shards.discard(shard)
        self._starting_shards.discard(shard)

    async def _reconcile(self, guild_id: int) -> None:
        """Catch up on a server that was out of sight: who has left it, and what the rest are playing."""
        guild = self.get_guild(guild_id)
        if guild is None:
            await consent.reconcile(self.app, guild_id, present=[])
        elif not guild.unavailable:
            present = [member.id for member in guild.members] if guild.chunked else None
            self.look_at(map(guild.get_member, await consent.reconcile(self.app, guild_id, present)))

    def _shard_of(self, guild: int) -> int:
        return (guild >> 22) % (self.shard_count or 1)
