"""/now, /recent and /top."""

from typing import TYPE_CHECKING, Literal

from discord import app_commands
from discord.utils import format_dt

from bot.catalog.sql.songs import UNSTORED, Song
from bot.chat.cards import Card, show
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import REASON_LIMIT, entry
from bot.chat.options import COUNT_HELP, DEFAULT_COUNT, Count
from bot.chat.saving import list_controls
from bot.chat.text import escape, song_line
from bot.errors import UserError
from bot.integrations.song_links import MusicService
from bot.skips import risks as skip_risks
from bot.skips.words import assessment
from bot.stats import listening
from bot.stats.listening import Period, Playing, Ranked
from bot.stats.sql.play_counts import StoredPlay
from bot.stats.words import none_lately, span, top_title
from bot.words import counted, minutes, times

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

NO_PLAYS = "No plays yet. Play something on Spotify, or /import your history. /help says why plays may not show."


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


@app_commands.command(description="The most played songs or artists")
@app_commands.describe(of="Songs (the default) or artists", period="How far back (default: a month)")
@app_commands.describe(who="You (the default) or the whole server", count=COUNT_HELP)
async def top(
    interaction: Interaction,
    of: Literal["songs", "artists"] = "songs",
    period: Literal["week", "month", "year", "all time"] | None = None,
    who: Literal["me", "server"] = "me",
    count: Count = DEFAULT_COUNT,
) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    everyone = who == "server"
    found = await listening.top(app, ctx, Ranked(of), period and Period(period), count, everyone=everyone)
    if not found.entries:
        raise UserError(NO_PLAYS if found.period is Period.ALL else none_lately(found.period))
    lines = [
        f"{number}. {song_line(item) if isinstance(item, Song) else f'**{escape(item)}**'} · {counted(plays, 'play')}"
        for number, (item, plays) in enumerate(found.entries, 1)
    ]
    songs = [item for item, _ in found.entries if isinstance(item, Song)]
    controls = await list_controls(interaction, ctx, f"Top songs {span(found.period)}", songs)
    title = top_title(of, found.period, everyone=everyone)
    await show(interaction, Card(title, lines, "Skips do not count.", controls, shareable=True))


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
