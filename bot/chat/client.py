"""The Discord client: who is where, and what they are playing."""

import hashlib
import importlib
import json
import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import discord
from discord import app_commands

from bot.app import App
from bot.chat import cards, commands, controls, hidden_channels
from bot.chat.commands import gifts, other_players, welcome
from bot.chat.interactions import Cooldowns, Interaction, Tree, report_error
from bot.chat.presence import statuses
from bot.db import state
from bot.errors import UserError
from bot.history.presence.recorder import Recorder
from bot.integrations import clients
from bot.members import consent

INTENTS = discord.Intents(guilds=True, members=True, presences=True, voice_states=True)
REQUESTS_A_MINUTE = 60
KEYSTROKES_A_MINUTE = 300
FRESH_STARTS_AN_HOUR = 3  # /start after an erasure. Each erasure costs a refit, and is itself never refused
MEMBERS_A_QUERY = 100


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
        hidden_channels.tolerate_missing_fields()
        self.app = app
        self.recorder = Recorder(app.db, app.clock)
        self.cooldowns, self.keystrokes = Cooldowns(REQUESTS_A_MINUTE), Cooldowns(KEYSTROKES_A_MINUTE)
        self.fresh_starts = Cooldowns(FRESH_STARTS_AN_HOUR, seconds=3600)
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            # Installed on an account, /start would work in servers where the bot cannot see who has left.
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.live_shards: set[int] = set()  # connected, and caught up on what happened before
        self._starting_shards: set[int] = set()  # connected, but not yet caught up
        self._unchecked_guilds: set[int] = set()  # their member list did not arrive, so who has left is not known
        self._failed_events = 0  # since every server was last reconciled
        for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
            importlib.import_module(module.name).setup(self)
        self.add_dynamic_items(*(action.dynamic_item() for action in controls.ACTIONS.values()))

    def add_commands(self, *added: app_commands.Command[Any, ..., Any] | app_commands.Group) -> None:
        for command in added:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        """Tell Discord the commands, but only when they changed: it limits how often that may be done."""
        described = [self.application_id, *(command.to_dict(self.tree) for command in self.tree.get_commands())]
        digest = hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()
        async with self.app.db.read() as conn:
            synced = await state.get(conn, "commands")
        if self.user:
            await clients.note_bot_user(self.app, self.user.id)
        if digest != synced:
            await self.tree.sync()
            async with self.app.db.write() as conn:
                await state.put(conn, "commands", digest)

    async def on_interaction(self, interaction: Interaction) -> None:
        """Route a filled form. Answer a press that no dynamic item matches, which Discord would show as a failure."""
        data: Mapping[str, Any] = interaction.data or {}
        if "custom_id" not in data:
            return
        if (action := controls.action_for(data["custom_id"])) is None:
            await report_error(interaction, UserError("That control no longer works. Run the command again."))
        elif interaction.type is discord.InteractionType.modal_submit:
            await action.submit(interaction)

    async def on_app_command_completion(self, interaction: Interaction, _command: object) -> None:
        await other_players.ask_once(interaction)
        await gifts.hand_over(interaction)

    async def first_steps(self, interaction: Interaction) -> discord.ui.View:
        """The buttons under an error that there is too little to go on."""
        consented = await consent.status(self.app, interaction.user.id, interaction.guild_id)
        return cards.view_of(welcome.first_steps(consented))

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """Handle a presence at once. A listener would run later, when the cache has lost the previous status."""
        if event == "raw_presence_update":
            self._record_presence(args[0])
        else:
            super().dispatch(event, *args, **kwargs)

    def _record_presence(self, update: discord.RawPresenceUpdateEvent) -> None:
        shard = self._shard_of(update.guild_id or 0)
        watched = shard in self.live_shards
        if shard in self._starting_shards and update.guild and (before := update.guild.get_member(update.user_id)):
            self.record_statuses([before])  # the cache still holds the status that this one replaces
            watched = True
        self.recorder.see(update.user_id, statuses(update.activities), after_gap=not watched)

    def record_statuses(self, members: Iterable[discord.Member | None]) -> None:
        """Record what these members are playing now. Discord sends no event for a status that was already there."""
        for member in filter(None, members):
            self.recorder.see(member.id, statuses(member.activities), after_gap=True)

    def close_plays(self) -> None:
        """Before stopping, close the plays under way. After a restart they carry on, as after a pause."""
        for guild in self.guilds:
            if guild.shard_id in self.live_shards:
                for member in guild.members:
                    if statuses(member.activities):
                        self.recorder.see(member.id, ())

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
            await self._reconcile_shards({shard})
        finally:
            self.live_shards.add(shard)
            self._starting_shards.discard(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self.live_shards.add(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        self.live_shards.discard(shard)
        self._starting_shards.discard(shard)

    async def on_error(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """Discord does not resend an event that failed, as a departure does while the database is down."""
        self._failed_events += 1
        await super().on_error(event, *args, **kwargs)

    async def _reconcile_shards(self, shards: set[int]) -> None:
        for guild in await consent.servers(self.app):
            if self._shard_of(guild) in shards:
                await self._reconcile(guild)

    async def _reconcile(self, guild_id: int) -> None:
        """Catch up on a server after a gap: who has left it, and what the rest are playing."""
        guild = self.get_guild(guild_id)
        if guild is None:
            await consent.reconcile(self.app, guild_id, present=[])
        elif not guild.unavailable:
            if not guild.chunked:
                self._unchecked_guilds.add(guild_id)
            present = [member.id for member in guild.members] if guild.chunked else None
            self.record_statuses(map(guild.get_member, await consent.reconcile(self.app, guild_id, present)))

    async def check_departures(self) -> None:
        """Look for leavers after an event failed, and on servers whose member list did not arrive."""
        if (failed := self._failed_events) and self.live_shards.issuperset(self.shard_ids or ()):
            await self._reconcile_shards(self.live_shards)
            self._failed_events -= failed
        await self._query_unchecked_guilds()

    async def _query_unchecked_guilds(self) -> None:
        """Ask for their visible members by id.

        Discord refuses a whole list within 30 s of the last, as after a quick restart, and discord.py never asks again.
        """
        for guild_id in list(self._unchecked_guilds):
            guild = self.get_guild(guild_id)
            if guild and not guild.unavailable:
                visible = sorted(await consent.reconcile(self.app, guild_id, present=None))
                for start in range(0, len(visible), MEMBERS_A_QUERY):
                    asked = visible[start : start + MEMBERS_A_QUERY]
                    found = await guild.query_members(user_ids=asked, limit=MEMBERS_A_QUERY, presences=True)
                    await consent.hide(self.app, guild_id, set(asked) - {member.id for member in found})
                    self.record_statuses(found)
            self._unchecked_guilds.discard(guild_id)

    def _shard_of(self, guild: int) -> int:
        return (guild >> 22) % (self.shard_count or 1)
