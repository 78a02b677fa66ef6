"""/recommend and /discover."""

from typing import TYPE_CHECKING

from discord import app_commands
from discord.utils import format_dt

from bot.catalog import search
from bot.chat.cards import TITLE_LIMIT, Card, show
from bot.chat.controls import Control, action
from bot.chat.feedback import feedback_menus
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import suggestion_lines
from bot.chat.options import COUNT_HELP, DEFAULT_COUNT, Count, Text, asking_which_song, complete_song
from bot.chat.saving import list_controls
from bot.chat.text import escape
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.recommend import recommending
from bot.recommend.recommending import Recommendations
from bot.recommend.suggestions import too_little
from bot.recommend.words import gone_quiet, heading
from recommender import Method

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

NOT_BY_THAT_METHOD = "That method has too little to go on yet. Leave the method out, or /import a history."
METHODS = [app_commands.Choice(name=method.value, value=method.value) for method in Method]


@app_commands.command(description="Songs for right now, or starting from a song")
@app_commands.describe(method="How to choose them (default: ranker, the best)", song="Start from this song")
@app_commands.describe(count=COUNT_HELP)
@app_commands.choices(method=METHODS)
@app_commands.autocomplete(song=complete_song)
async def recommend(
    interaction: Interaction, method: str = Method.RANKER.value, song: Text | None = None, count: Count = DEFAULT_COUNT
) -> None:
    await answer.run(interaction, Method(method), count, False, song)


@action("recommend")
async def answer(interaction: Interaction, method: Method, count: int, more: bool, song: str | None) -> None:
    ctx, seed = await context_of(interaction), None
    async with asking_which_song(interaction, answer, method, count, more):
        seed = await search.one_song(interaction.client.app, ctx, song) if song else None
    if song and not seed:
        return
    found = await recommending.recommend(interaction.client.app, ctx, count, method, seed, more=more)
    if not found.suggestions:
        raise too_little() if method == Method.RANKER else UserError(NOT_BY_THAT_METHOD)
    title = escape(heading(seed, found.method), TITLE_LIMIT)
    again = answer.button("More", method, count, True, seed and search.reference(seed))
    await _show(interaction, ctx, title, f"From {seed.title}" if seed else "Recommendations", found, again)


@app_commands.command(description="Songs that you have never played")
@app_commands.describe(
    adventure="From 0, your artists' deep cuts, to 10, only new artists. Default: 3", count=COUNT_HELP
)
async def discover(
    interaction: Interaction, adventure: app_commands.Range[int, 0, 10] | None = None, count: Count = DEFAULT_COUNT
) -> None:
    await discoveries.run(interaction, adventure, count)


@action("discover")
async def discoveries(interaction: Interaction, adventure: int | None, count: int) -> None:
    ctx = await context_of(interaction)
    dial = None if adventure is None else adventure / 10
    found = await recommending.discover(interaction.client.app, ctx, count, dial)
    if not found.suggestions:
        fetching = "" if interaction.client.app.settings.offline else " Songs like yours are being looked up, too."
        raise UserError(f"No song known here is new to you yet. More arrive as friends join or /import.{fetching}")
    await _show(interaction, ctx, "New to you", "Discoveries", found, discoveries.button("More", adventure, count))


async def _show(
    interaction: Interaction, ctx: RequestContext, title: str, name: str, found: Recommendations, more: Control
) -> None:
    songs = [suggestion.song for suggestion in found.suggestions]
    lines = suggestion_lines(found.suggestions)
    if found.quiet_since:
        lines.insert(0, gone_quiet(format_dt(found.quiet_since, "R"), found.method) + "\n")
    controls = [*feedback_menus(songs), more, *await list_controls(interaction, ctx, name, songs)]
    footer = "For much better picks, /import your Spotify history or /link Last.fm." if found.thin else ""
    await show(interaction, Card(title, lines, footer, controls, shareable=True))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(recommend, discover)
