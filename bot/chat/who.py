"""The `who` option: the server, a voice channel, a role or some members."""

import re

import discord
from discord import app_commands

from bot.chat.interactions import Interaction
from bot.errors import UserError

Who = app_commands.Range[str, 1, 2000]
WHO_HELP = "server (the default), voice, a voice channel, a @role, or @members to join you"
MENTION = re.compile(r"<(@!?|@&|#)(\d{1,20})>")
SEPARATOR = re.compile(r"[,;&+]|\band\b|\s(?=@)", re.IGNORECASE)
WHOLE_SERVER = {"", "server", "everyone", "here", "all"}
OWN_CHANNEL = {"voice", "vc", "voice channel"}
MOST_SEARCHES = 15  # each goes through the whole member list

Voice = discord.VoiceChannel | discord.StageChannel


def members_meant(interaction: Interaction, text: str | None) -> set[int] | None:
    """None is the whole server. The result may hold members who never opted in: the domain drops them."""
    text, user = (text or "").strip(), interaction.user
    if text.casefold().removeprefix("@") in WHOLE_SERVER:
        return None
    if not isinstance(user, discord.Member):
        raise UserError("Groups are only known on a server.")
    if (whole := _named(user, text)) is not None:  # a name may hold a separator, as in "Drum and Bass"
        return whole
    mentions = set(MENTION.findall(text))
    names = dict.fromkeys(filter(None, map(str.strip, SEPARATOR.split(MENTION.sub(",", text)))))
    if len(names) + sum(kind == "@&" for kind, _ in mentions) > MOST_SEARCHES:
        raise UserError(f"Give up to {MOST_SEARCHES} roles and typed names. Members picked with @ have no limit.")
    meant: set[int] = set()
    for kind, number in mentions:
        meant |= _mentioned(user, kind, int(number))
    for name in names:
        if (named := _named(user, name)) is None:
            raise UserError(f"No voice channel, role or member here is called “{name}”. Type @ or #! to pick one.")
        meant |= named
    return meant


def _mentioned(user: discord.Member, kind: str, number: int) -> set[int]:
    if kind == "#":
        return _in_voice(user, user.guild.get_channel(number))
    if kind != "@&":
        return {number, user.id}
    if (role := user.guild.get_role(number)) is None:
        raise UserError("That role is not on this server.")
    return {member.id for member in role.members}


def _named(user: discord.Member, text: str) -> set[int] | None:
    guild, name = user.guild, text.casefold().lstrip("@#")
    if name == "me":
        return {user.id}
    if name in OWN_CHANNEL and user.voice:
        return _in_voice(user, user.voice.channel)
    channels: list[Voice] = [*guild.voice_channels, *guild.stage_channels]
    for channel in channels:
        if channel.name.casefold() == name and channel.permissions_for(user).view_channel:
            return _in_voice(user, channel)
    for role in guild.roles:
        if role.name.casefold() == name:
            return _mentioned(user, "@&", role.id)
    if name in OWN_CHANNEL:
        raise UserError("You are not in a voice channel. Join one, or give its name.")
    namesakes = [member.id for member in guild.members if name in (member.name, member.display_name.casefold())]
    if len(namesakes) > 1:
        raise UserError(f"Several members are called “{text}”. Type @ to pick one.")
    return {user.id, *namesakes} if namesakes else None


def _in_voice(user: discord.Member, channel: object) -> set[int]:
    """Who is in a channel. It is refused if the user cannot see it, since a mix would show who is there.

    A channel that the bot cannot view arrives as denied to everyone, so being in it counts as seeing it.
    """
    if isinstance(channel, Voice) and (user.id in channel.voice_states or channel.permissions_for(user).view_channel):
        return set(channel.voice_states)
    raise UserError("That is not a voice channel that you can see.")
