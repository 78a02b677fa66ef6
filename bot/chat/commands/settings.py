"""/settings."""

from typing import TYPE_CHECKING

from discord import app_commands

from bot.app import App
from bot.chat.cards import Card, show
from bot.chat.interactions import Interaction, context_of
from bot.chat.options import MOST_CHOICES, Text, completing
from bot.chat.text import escape
from bot.integrations.song_links import MusicService
from bot.members import consent, preferences
from bot.members.context import RequestContext
from bot.outcomes import records
from bot.outcomes.words import record_sentences

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

PUBLIC = "On: /now, /chart, /recap, /whoknows and the server's /top answer in the channel."
PRIVATE = "Off: your answers are private, with a Share button."

Weight = app_commands.Range[float, 0, 1]


@completing
async def complete_zone(_app: App, _ctx: RequestContext, text: str) -> list[tuple[str, str]]:
    return [(zone, zone) for zone in await preferences.search_time_zones(text, MOST_CHOICES)]


@app_commands.command(description="Your time zone, music service and mood window weights, and your record")
@app_commands.describe(
    timezone="A city or zone, such as Europe/Paris",
    service="Where song links lead",
    public="Whether /now, /chart, /recap and the like answer in the channel, and friends may ask for yours",
    genre="Mood window: how much genre counts (default 0.6)",
    loudness="Mood window: how much loudness counts (default 0.2)",
    tempo="Mood window: how much tempo counts (default 0.2)",
    popularity="Mood window: popularity's share of the score (default 0.2)",
)
@app_commands.autocomplete(timezone=complete_zone)
@app_commands.choices(service=[app_commands.Choice(name=each.label, value=each.value) for each in MusicService])
async def settings(
    interaction: Interaction,
    timezone: Text | None = None,
    service: str | None = None,
    public: bool | None = None,
    genre: Weight | None = None,
    loudness: Weight | None = None,
    tempo: Weight | None = None,
    popularity: Weight | None = None,
) -> None:
    given = {"genre": genre, "loudness": loudness, "tempo": tempo, "popularity": popularity}
    app, ctx = interaction.client.app, await context_of(interaction)
    chosen = await preferences.configure(app, ctx, timezone, given, MusicService(service) if service else None)
    if public is None:
        public = ctx.member.public_answers
    else:
        await consent.set_public_answers(app, ctx.id, public)
    weights = ", ".join(f"{name} {getattr(chosen.mood_weights, name):g}" for name in given)
    lines = [
        f"**Time zone** {escape(chosen.timezone)}",
        f"**Song links** {chosen.service.label}",
        f"**Public answers** {PUBLIC if public else PRIVATE}",
        f"**Mood window** {weights}",
        f"**Your record** {record_sentences(await records.of_member(app, ctx))}",
    ]
    await show(
        interaction, Card("Your settings", lines, "The weights apply to /recommend with the mood window method.")
    )


def setup(bot: "Auxcord") -> None:
    bot.add_commands(settings)
