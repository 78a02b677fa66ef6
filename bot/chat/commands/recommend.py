"""/recommend and /discover, and the buttons that repeat and nudge them."""

from typing import TYPE_CHECKING

from discord import app_commands
from discord.utils import format_dt

from bot.catalog import search
from bot.chat import overview
from bot.chat.cards import TITLE_LIMIT, Card, show
from bot.chat.controls import Control, action
from bot.chat.feedback import feedback_menus
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import suggestion_lines
from bot.chat.options import COUNT_HELP, DEFAULT_COUNT, Count, asking_which_song
from bot.chat.requests import For, Names, framed, request_options, typed_request
from bot.chat.saving import list_controls
from bot.chat.text import escape
from bot.covers import addresses
from bot.members.context import RequestContext
from bot.playlists.options import default_name
from bot.playlists.recipes import PlaylistKind
from bot.recommend import recommending, stored_requests
from bot.recommend.recommending import Recommendations
from bot.recommend.requests import TypedRequest
from bot.recommend.words import gone_quiet, heading, nothing_found
from recommender import Method, Mode, Nudge

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

METHODS = [
    app_commands.Choice(name=f"{words.capitalize()} ({m})", value=m.value) for m, words in overview.METHODS.items()
]
NUDGE_ROW = 3


@app_commands.command(description="Songs for right now, or for whatever you ask")
@app_commands.describe(
    method="For the curious: choose them in one way alone. The default combines all, and is best", count=COUNT_HELP
)
@app_commands.choices(method=METHODS)
@request_options
async def recommend(
    interaction: Interaction,
    for_: For | None = None,
    song: Names | None = None,
    artist: Names | None = None,
    count: Count = DEFAULT_COUNT,
    method: str = Method.RANKER.value,
) -> None:
    asked = typed_request(for_, song, artist)
    if len(asked.songs) == 1 and not (asked.text or asked.artists):
        await from_song.run(interaction, Method(method), count, False, asked.songs[0])
        return
    ctx = await context_of(interaction)
    await _show(
        interaction, ctx, await recommending.recommend(interaction.client.app, ctx, count, Method(method), asked), count
    )


@action("recommend")
async def from_song(interaction: Interaction, method: Method, count: int, more: bool, song: str | None) -> None:
    ctx, asked = await context_of(interaction), TypedRequest(songs=[song] if song else [])
    async with asking_which_song(interaction, from_song, method, count, more):
        found = await recommending.recommend(interaction.client.app, ctx, count, method, asked, more=more)
        await _show(interaction, ctx, found, count)


@app_commands.command(description="Songs that you have never played")
@app_commands.describe(adventure="From 0, your artists' deep cuts, to 10, only new artists. Default: about 3")
@app_commands.describe(count=COUNT_HELP)
@request_options
async def discover(
    interaction: Interaction,
    for_: For | None = None,
    song: Names | None = None,
    artist: Names | None = None,
    adventure: app_commands.Range[int, 0, 10] | None = None,
    count: Count = DEFAULT_COUNT,
) -> None:
    ctx, asked = await context_of(interaction), typed_request(for_, song, artist)
    found = await recommending.discover(interaction.client.app, ctx, count, adventure, asked)
    await _show(interaction, ctx, found, count, adventure)


@action("discover")
async def discover_again(
    interaction: Interaction, adventure: int | None, count: int, stored: int | None = None, nudge: Nudge | None = None
) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    request = await stored_requests.recall(app, ctx, stored, nudge)
    await _show(interaction, ctx, await recommending.discover(app, ctx, count, adventure, request), count, adventure)


@action("recommend again")
async def recommend_again(interaction: Interaction, count: int, stored: int | None, nudge: Nudge | None) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    request = await stored_requests.recall(app, ctx, stored, nudge)
    await _show(interaction, ctx, await recommending.recommend(app, ctx, count, asked=request, more=not nudge), count)


async def _show(
    interaction: Interaction, ctx: RequestContext, found: Recommendations, count: int, adventure: int | None = None
) -> None:
    if not found.suggestions:
        raise nothing_found(found.notes, found.method)
    await show(interaction, await picks_card(interaction, ctx, found, count, adventure))


async def picks_card(
    interaction: Interaction, ctx: RequestContext, found: Recommendations, count: int, adventure: int | None = None
) -> Card:
    songs, request = [each.song for each in found.suggestions], found.notes.understood.request
    lines = framed(found.notes, suggestion_lines(found.suggestions), len(songs))
    if found.quiet_since:
        lines.insert(0, gone_quiet(format_dt(found.quiet_since, "R"), found.method) + "\n")
    kind = PlaylistKind.DISCOVERIES if found.notes.mode is Mode.DISCOVER else PlaylistKind.RECOMMENDATIONS
    conditions = bool(request.wanted or request.unwanted)  # which a replacement might not meet
    controls = [
        *feedback_menus(songs),
        *await _repeat_buttons(interaction, ctx, found, count, adventure),
        *await list_controls(interaction, ctx, default_name(kind, request), songs, as_is=conditions),
    ]
    footer = "For much better picks, bring your history with /import file or /link." if found.thin else ""
    return Card(
        escape(heading(found), TITLE_LIMIT), lines, footer, controls, shareable=True, cover=addresses.beside(songs)
    )


async def _repeat_buttons(
    interaction: Interaction, ctx: RequestContext, found: Recommendations, count: int, adventure: int | None
) -> list[Control]:
    """More and, for the ranker, the nudges that can still go further."""
    request, seeds = found.notes.understood.request, found.notes.understood.seeds
    if found.method is not Method.RANKER:
        return [from_song.button("More", found.method, count, True, search.reference(seeds[0]) if seeds else None)]
    stored = await stored_requests.remember(interaction.client.app, ctx, request)

    def button(label: str, nudge: Nudge | None) -> Control:
        if found.notes.mode is Mode.DISCOVER:
            return discover_again.button(label, adventure, count, stored, nudge)
        return recommend_again.button(label, count, stored, nudge)

    nudges = [button(nudge.capitalize(), nudge) for nudge in Nudge if request.nudged(nudge) != request]
    for each in nudges:
        each.row = NUDGE_ROW
    return [button("More", None), *nudges]


def setup(bot: "Auxcord") -> None:
    bot.add_commands(recommend, discover)
