"""/now."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import discord
from discord import app_commands

from bot.chat.cards import Card, show, show_as_chosen
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import REASON_LIMIT, outcome
from bot.chat.text import escape, mention, song_line
from bot.covers import addresses, fetching
from bot.members import context
from bot.members.context import RequestContext
from bot.servers import public
from bot.skips import risks as skip_risks
from bot.skips.words import assessment
from bot.stats import listening, now_listening, who_knows
from bot.stats.listening import Playing
from bot.stats.words import ordinal
from bot.words import counted, listed, minutes

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

OTHERS_NAMED = 3


@app_commands.command(description="What you, a friend or everyone is playing")
@app_commands.describe(who="You (the default) or everyone who is listening")
@app_commands.describe(member="Another member, if their answers are public")
async def now(
    interaction: Interaction, who: Literal["me", "everyone"] = "me", member: discord.User | None = None
) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    if who == "everyone" and not member:
        await _show_everyone(interaction, ctx)
        return
    about = await context.of_friend(app, ctx, member.id if member else None)
    playing = await listening.playing_now(app, about)
    if playing and playing.track.artist:
        card = await _card(interaction, ctx, about, playing)
        title = f"{escape((member or interaction.user).display_name)} is playing"
        await show_as_chosen(interaction, ctx, replace(card, title=title, about=about.id))
    elif about.id != ctx.id:
        await show(interaction, Card("Nothing is playing", [f"Auxcord sees no song for {mention(about.id)}."]))
    elif playing:
        lines = [f"**{escape(playing.track.title)}**", "This is a local file with no artist, so it is not recorded."]
        await show(interaction, Card("Now playing", lines))
    else:
        last = [f"Last played: {song_line(song)} {outcome(play)}" for song, play in await listening.recent(app, ctx, 1)]
        paused = "Recording is paused: /privacy resume starts it again."
        footer = paused if ctx.member.paused else "If you are listening, /help says why it may not show."
        await show(interaction, Card("Nothing is playing", last, footer))


async def _card(interaction: Interaction, ctx: RequestContext, about: RequestContext, playing: Playing) -> Card:
    """A skip risk is shown only when the member asks about themselves."""
    app, track, own = interaction.client.app, playing.track, about.id == ctx.id
    song = now_listening.as_song(track, about, playing.song)
    length = f" of {minutes(track.duration_ms)}" if track.duration_ms else ""
    position = "" if track.position_ms is None else f"{minutes(track.position_ms)}{length} · "
    lines = [song_line(song), *([f"*{escape(song.album)}*"] if song.album else [])]
    which = "" if playing.plays is None else f"{'your' if own else 'their'} {ordinal(playing.plays + 1)} play · "
    lines.append(f"{position}{which}{escape(track.source)}")
    if playing.song:
        fans = (await who_knows.fans_of_song(app, about, playing.song)).plays
        if others := {fan: plays for fan, plays in fans.items() if fan != about.id}:
            lines.append(_also_played(others, await public.nameable(app, ctx)))
        risks = await skip_risks.risks(app, about, [playing.song.id]) if own else {}
        lines += [f"-# {escape(assessment(risk), REASON_LIMIT)}" for risk in risks.values() if not risk.thin]
    return Card("", lines, cover=await fetching.address_of(app, replace(song, artist=track.artist.split("; ")[0])))


def _also_played(others: dict[int, int], nameable: frozenset[int]) -> str:
    named = [f"{mention(fan)} ({plays:,})" for fan, plays in others.items() if fan in nameable][:OTHERS_NAMED]
    rest = len(others) - len(named)
    return f"Also played by {listed(named + [counted(rest, 'other') + ' here'] * bool(rest))}"


async def _show_everyone(interaction: Interaction, ctx: RequestContext) -> None:
    found = await now_listening.everyone(interaction.client.app, ctx)
    lines = [f"{mention(member)}\n{song_line(song)}" for member, song in found.items()]
    footer = "Only members with public answers are shown. For a song on Last.fm or ListenBrainz, name its listener."
    if lines:
        card = Card("Listening now", lines, footer, cover=addresses.beside(found.values()))
        await show_as_chosen(interaction, ctx, card)
    else:
        await show(interaction, Card("Nobody is listening right now", footer=footer))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(now)
