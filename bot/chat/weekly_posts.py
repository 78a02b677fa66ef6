"""Sending a server's weekly posts."""

from typing import TYPE_CHECKING

from bot.chat.cards import FOR_ANYONE
from bot.chat.commands.group import save_mix
from bot.chat.notifications import announce
from bot.chat.saving import SAVE
from bot.chat.weekly_cards import digest_card, releases_card
from bot.groups.voting import Ballot
from bot.recommend.releases import Releases
from bot.servers.digest import Digest

if TYPE_CHECKING:
    from bot.chat.client import Auxcord


async def digest(bot: "Auxcord", channel: int, week: Digest, ballot: Ballot) -> None:
    controls = [save_mix.button(SAVE, ballot.number, "Group mix", style=FOR_ANYONE)] if week.mix.songs else []
    await announce(bot, channel, digest_card(week, controls), (channel, week.until.timestamp()))


async def releases(bot: "Auxcord", channel: int, found: Releases) -> None:
    await announce(bot, channel, releases_card("Out this week", found, naming=True), (channel, found.until.toordinal()))
