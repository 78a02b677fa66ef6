"""The least of Discord's objects that discord.py accepts."""

BOT_ID = 900_000_000_000_000_001
CHANNEL_ID = 900_000_000_000_000_002
LONG_AGO = "2020-01-01T00:00:00+00:00"
EVERY_PERMISSION = str(2**50 - 1)


class UserId(str):
    """The value of an option that takes a member."""


OPTION_TYPES = {str: 3, int: 4, bool: 5, UserId: 6, float: 10, tuple: 11}


def user(number):
    return {"id": str(number), "username": f"listener{number}", "discriminator": "0", "avatar": None}


BOT = user(BOT_ID) | {"username": "Auxcord", "bot": True}
CHANNEL = {"id": str(CHANNEL_ID), "type": 0, "name": "music", "position": 0, "permission_overwrites": []}
APPLICATION = {
    "id": str(BOT_ID),
    "name": "Auxcord",
    "description": "",
    "icon": None,
    "bot_public": False,
    "bot_require_code_grant": False,
    "owner": user(1),
    "verify_key": "",
    "flags": 1 << 13 | 1 << 15,  # the presence and members intents, as switched on in the portal
}


def member(number):
    return {"user": user(number), "roles": [], "joined_at": LONG_AGO, "deaf": False, "mute": False, "flags": 0}


def ready(guilds, shard, shard_count, gateway_url):
    return {
        "v": 10,
        "user": BOT,
        "guilds": [{"id": str(number), "unavailable": True} for number in guilds],
        "session_id": str(shard),
        "resume_gateway_url": gateway_url,
        "shard": [shard, shard_count],
        "application": {"id": str(BOT_ID), "flags": 0},
    }


def guild(number, members, presences):
    return {
        "id": str(number),
        "name": "Invented server",
        "unavailable": False,
        "owner_id": "1",
        "roles": [{"id": str(number), "name": "@everyone", "permissions": EVERY_PERMISSION}],
        "channels": [CHANNEL],
        "member_count": len(members) + 1,
        "members": [member(each) for each in (BOT_ID, *members)],
        "presences": presences,
    }


def interaction(number, guild, ctx):
    return {
        "id": str(number),
        "token": str(number),
        "application_id": str(BOT_ID),
        "version": 1,
        "guild_id": str(guild),
        "channel": CHANNEL,
        "member": member(ctx) | {"permissions": EVERY_PERMISSION},
        "app_permissions": EVERY_PERMISSION,
        "attachment_size_limit": 20 * 2**20,
    }


def command(words, options, files):
    """`files` has the attachment for each option that is one."""
    name, *subcommands = words.split()
    given = [
        {"name": option, "type": OPTION_TYPES[type(value)], "value": files[option]["id"] if option in files else value}
        for option, value in options.items()
    ]
    for subcommand in subcommands:
        given = [{"name": subcommand, "type": 1, "options": given}]
    users = {value: user(value) for value in options.values() if isinstance(value, UserId)}
    resolved = {"attachments": {file["id"]: file for file in files.values()}, "users": users}
    return {"type": 2, "data": {"id": "1", "name": name, "type": 1, "options": given, "resolved": resolved}}


def press(custom_id, number, sent):
    return {"type": 3, "data": {"component_type": 2, "custom_id": custom_id}, "message": message(number, sent)}


def attachment(number, name, content, url):
    return {"id": str(number), "filename": name, "size": len(content), "url": url, "proxy_url": url}


def message(number, sent):
    return {
        "id": str(number),
        "channel_id": str(CHANNEL_ID),
        "author": BOT,
        "type": 0,
        "content": sent.get("content") or "",
        "embeds": sent.get("embeds") or [],
        "components": sent.get("components") or [],
        "attachments": [],
        "timestamp": LONG_AGO,
    }
