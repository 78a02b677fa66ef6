"""/now, /recent and /top."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from discord import app_commands
from discord.utils import format_dt

from bot.catalog.sql.songs import UNSTORED, Song
from bot.chat.cards import Card, show, show_as_chosen
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import REASON_LIMIT, entry
from bot.chat.options import COUNT_HELP, DEFAULT_COUNT, Count, Text
from bot.chat.rankings import NO_PLAYS, WHO_HELP, complete_period, nothing_to_show, top_cover, top_lines
from bot.chat.saving import list_controls
from bot.chat.text import escape, song_line
from bot.errors import UserError
from bot.integrations.song_links import MusicService
from bot.skips import risks as skip_risks
from bot.skips.words import assessment
from bot.stats import listening
from bot.stats.listening import Playing, Ranked
from bot.stats.sql.play_counts import StoredPlay
from bot.stats.words import PERIOD_HELP, period_name, top_title
from bot.words import minutes, times

if TYPE_CHECKING:
    from bot.chat.client import Auxcord


@app_commands.command(description="What you are playing")
async def now(interaction: Interaction) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    if playing := await listening.playing_now(app, ctx):
        risks = await skip_risks.risks(app, ctx, [playing.song.id]) if playing.song else {}
        lines = _playing_lines(playing, ctx.service)
        lines += [escape(assessment(risk), REASON_LIMIT) for risk in risks.values() if not risk.thin]
        await show(interaction, Card("Now playing", lines, shareable=True))
        return
    last = [f"Last played: {song_line(song)} {_outcome(play)}" for song, play in await listening.recent(app, ctx, 1)]
    paused = "Recording is paused: /privacy resume starts it again."
    footer = paused if ctx.member.paused else "If you are listening, /help says why it may not show."
    await show(interaction, Card("Nothing is playing", last, footer))


@app_commands.command(description="Your latest plays and skips")
@app_commands.describe(count=COUNT_HELP)
async def recent(interaction: Interaction, count: Count = DEFAULT_COUNT) -> None:
    ctx = await context_of(interaction)
    plays = await listening.recent(interaction.client.app, ctx, count)
    if not plays:
        raise UserError(NO_PLAYS)
    lines = [entry(number, song, _outcome(play)) for number, (song, play) in enumerate(plays, 1)]
    controls = await list_controls(interaction, ctx, "Recent plays", list(dict.fromkeys(song for song, _ in plays)))
    await show(interaction, Card("Your recent plays", lines, controls=controls, shareable=True))


@app_commands.command(description="The most played songs, artists or albums")
@app_commands.describe(of="Songs (the default), artists or albums", period=PERIOD_HELP, who=WHO_HELP, count=COUNT_HELP)
@app_commands.autocomplete(period=complete_period)
async def top(
    interaction: Interaction,
    of: Literal["songs", "artists", "albums"] = "songs",
    period: Text | None = None,
    who: Literal["me", "server"] = "me",
    count: Count = DEFAULT_COUNT,
) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    everyone = who == "server"
    found = await listening.top(
        app, ctx, Ranked(of), listening.period_typed(app, ctx, period), count, everyone=everyone
    )
    if not found.entries:
        raise nothing_to_show(Ranked(of), found.period)
    songs = [item for item, _ in found.entries if isinstance(item, Song)]
    controls = await list_controls(interaction, ctx, f"Top songs of {period_name(found.period)}", songs)
    title, lines = top_title(of, found.period, everyone=everyone), top_lines(ctx, found, everyone=everyone)
    footer = "Ranked by listeners. " * everyone + "Skips do not count."
    card = Card(title, lines, footer, controls, cover=top_cover(ctx, found))
    await (show_as_chosen(interaction, ctx, card) if everyone else show(interaction, replace(card, shareable=True)))


def _playing_lines(playing: Playing, service: MusicService) -> list[str]:
    track = playing.track
    if not track.artist:
        return [f"**{escape(track.title)}**", "This is a local file with no artist, so it is not recorded."]
    song = Song(
        UNSTORED, track.artist.replace("; ", ", "), track.title, track.spotify_id, track.duration_ms, service=service
    )
    history = f"played {times(playing.plays)} before" if playing.plays else "your first play"
    length = f" of {minutes(track.duration_ms)}" if track.duration_ms else ""
    position = "" if track.position_ms is None else f"{minutes(track.position_ms)}{length} · "
    return [song_line(song), f"{position}{history} · {escape(track.source)}"]


def _outcome(play: StoredPlay) -> str:
    skipped = " · skipped" + (f" at {minutes(play.played_ms)}" if play.played_ms is not None else "")
    return format_dt(play.ended_at, "R") + (skipped if play.skipped else "")


def setup(bot: "Auxcord") -> None:
    bot.add_commands(now, recent, top)
