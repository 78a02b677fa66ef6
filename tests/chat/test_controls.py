"""Controls outlive a release. The ids and menu values here are written out as the first release posted them."""

import discord
import pytest

from bot.catalog import search
from bot.groups import mixing, voting
from bot.members import context
from bot.playlists import shown

# custom id, chosen values (None for a button), and words that the answer holds
RELEASED = [
    ("judge:liked", ["{a}", "{b}"], "Liked"),
    ("take back:liked:{a}", None, "No longer liked"),
    ("judge:disliked", ["{a}"], "Not for you"),
    ("judge:blocked:{a}", None, "Blocked"),
    ("take back:blocked:{a} disliked", None, "disliked again"),
    ("take back:liked", ["{b}"], "No longer liked"),
    ("unblock", ["song#{a}"], "Unblocked"),
    ("like", ["song#{a}"], "Liked"),
    ("unlike", ["song#{a}"], "No longer liked"),
    ("rest:{a}", None, "Resting"),
    ("end rest:{a}", None, "No longer resting"),
    ("rest", ["{a}", "{b}"], "Resting"),
    ("end rest", ["{a}", "{b}"], "No longer resting"),
    ("recommend:ranker:3:more:", None, "For you right now"),
    ("recommend:co-occurrence:3:more:song#{a}", None, "co-occurrence"),
    ("recommend:ranker:3:", ["song#{a}"], "{title}"),
    ("discover::3", None, "New to you"),
    ("discover:0:3", None, "New to you"),
    ("save:{list}:", None, "{title}"),
    ("save:{list}:in order", None, "{title}"),
    ("vote-out:{mix}", ["{mixed}"], "voted out"),
    ("save-mix:{mix}:Group mix", None, "Group mix"),
    ("playlist files:999", None, "no longer available"),
    ("playlist files", ["999"], "no longer available"),
    ("whoknows:10", ["song#{a}"], "Who knows"),
    ("skip check", ["song#{a}"], "Skip check"),
    ("skip notices:on", None, "Skip warnings are on"),
    ("skip notices:off", None, "Skip warnings are off"),
    ("cluster", ["{a},{b}"], "▶"),
    ("block artist", ["Re: Tide"], "Blocked"),
    ("unblock artist:Re: Tide", None, "Unblocked"),
    ("block", ["song#{b}"], "Blocked"),
    ("links", None, "No account is linked"),
    ("unlink:lastfm", None, "link"),
    ("import-page:25", None, "imported nothing"),
    ("import-undo", ["999"], "import"),
    ("share:{audience}", None, "Shared by"),
    ("share:", None, "has changed"),
    ("keep", None, "Nothing was erased"),
    ("erase", None, "Erased"),
]


async def use(person, custom_id, values=None):
    """Have the bot post a control with this id, and use it."""
    view = discord.ui.View(timeout=None)
    if values is None:
        view.add_item(discord.ui.Button(label="Old", custom_id=custom_id))
    else:
        options = [discord.SelectOption(label=value) for value in values]
        view.add_item(discord.ui.Select(custom_id=custom_id, options=options, max_values=len(options)))
    view.stop()
    channel = person.server.channel
    await person.server.bot.get_channel(channel.id).send(embed=discord.Embed(title="Earlier"), view=view)
    message = channel.history()[-1]
    if values is None:
        return person._reply(await person.actor.click(message, custom_id=custom_id))
    return person._reply(await person.actor.select(message, values, custom_id=custom_id))


async def test_every_control_of_the_first_release_still_works(server):
    member, *_ = await server.crowd(3, days=8)
    app = server.app
    ctx = await context.on_discord(app, member.id, server.id)
    a, b = await search.search(app, ctx, "", 2)
    mix = await mixing.mix(app, ctx, 5)
    known = {
        "a": a.id,
        "b": b.id,
        "title": a.title,
        "list": await shown.remember(app, ctx, "Old list", [a, b]),
        "mix": (await voting.open_ballot(app, ctx, mix, for_everyone=True)).number,
        "mixed": mix.songs[0].id,
        "audience": hash(ctx.audience),
    }
    for custom_id, values, expected in RELEASED:
        reply = await use(member, custom_id.format(**known), values and [value.format(**known) for value in values])
        assert expected.format(**known) in reply.text, custom_id


@pytest.mark.parametrize("custom_id", ["withdrawn:1", "erase-all"])
async def test_an_unknown_control_says_so(server, custom_id):
    assert "no longer works" in (await use(await server.join(), custom_id)).text
