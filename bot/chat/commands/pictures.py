"""/chart, /recap and /artist."""

from typing import TYPE_CHECKING, Literal

import discord
from discord import app_commands
from discord.utils import format_dt

from bot import charts
from bot.chat.cards import Attachment, Card, show, show_as_chosen
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import REASON_LIMIT
from bot.chat.options import Text, complete_artist
from bot.chat.rankings import WHO_HELP, complete_period, fan_lines, nothing_to_show, top_cover, top_lines
from bot.chat.text import escape, song_line
from bot.errors import UserError
from bot.members import context
from bot.members.context import RequestContext
from bot.stats import artist_pages, listening, pictures, recaps, words
from bot.stats.listening import Ranked
from bot.stats.pictures import LARGEST_GRID, SMALLEST_GRID
from bot.stats.words import PERIOD_HELP
from bot.words import counted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

MEMBER_HELP = "Another member, if their answers are public"
LISTED = 3
OBSESSION_LIMIT = 60  # characters


@app_commands.command(description="A collage of the most played albums")
@app_commands.describe(size="Albums on each side (default 3)", period=PERIOD_HELP, who=WHO_HELP, member=MEMBER_HELP)
@app_commands.autocomplete(period=complete_period)
async def chart(
    interaction: Interaction,
    size: app_commands.Range[int, SMALLEST_GRID, LARGEST_GRID] = SMALLEST_GRID,
    period: Text | None = None,
    who: Literal["me", "server"] = "me",
    member: discord.User | None = None,
) -> None:
    app, ctx, everyone = interaction.client.app, await context_of(interaction), who == "server"
    about, whose = await _subject(interaction, ctx, member, everyone)
    chosen = listening.period_typed(app, ctx, period)
    top = await listening.top(app, about, Ranked.ALBUMS, chosen, size * size, everyone=everyone)
    if not top.entries:
        raise nothing_to_show(Ranked.ALBUMS, top.period, friend=about.id != ctx.id)
    tiles, name = await pictures.tiles(app, top), words.period_name(top.period)
    drawn = await charts.picture(app, ctx, charts.collage, pictures.Collage(whose, top.period, tiles))
    alt_text = "; ".join(f"{album.title} by {album.artist}" for album, _, _ in tiles.albums)
    title, lines = f"{escape(whose)} · top albums of {name}", top_lines(ctx, top, LISTED, everyone=everyone)
    footer, picture = words.covers_to_come(tiles.pending), Attachment("chart.jpg", drawn, alt_text)
    await show_as_chosen(interaction, ctx, Card(title, lines, footer, picture=picture, about=about.id))


@app_commands.command(description="A week, a month or a year of listening, as one picture")
@app_commands.describe(period=PERIOD_HELP, who=WHO_HELP, member=MEMBER_HELP)
@app_commands.autocomplete(period=complete_period)
async def recap(
    interaction: Interaction,
    period: Text | None = None,
    who: Literal["me", "server"] = "me",
    member: discord.User | None = None,
) -> None:
    app, ctx, everyone = interaction.client.app, await context_of(interaction), who == "server"
    about, whose = await _subject(interaction, ctx, member, everyone)
    found = await recaps.recap(app, about, listening.period_typed(app, ctx, period), everyone=everyone)
    if not found.plays:
        raise nothing_to_show(Ranked.SONGS, found.period, friend=about.id != ctx.id)
    poster = await pictures.poster(app, whose, found)
    totals = " · ".join(map(" ".join, words.totals(found)))
    lines = [totals]
    for heading, top in (("Songs", found.songs), ("Artists", found.artists), ("Albums", found.albums)):
        lines += _section(heading, top_lines(ctx, top, LISTED, everyone=everyone))
    obsessions = [
        f"{words.step_name(start, found.timeline)}: {escape(song.title_by_artist, OBSESSION_LIMIT)} · {plays:,}×"
        for start, song, plays in found.obsessions[-recaps.OBSESSIONS_SHOWN :]
    ]
    lines += _section(f"Each {found.timeline.unit}'s obsession", obsessions)
    for heading, first, second in words.highlights(found):
        lines += _section(heading, [escape(first, REASON_LIMIT), f"-# {second}"])
    picture = Attachment("recap.jpg", await charts.picture(app, ctx, charts.recap, poster), f"A recap: {totals}")
    title = f"{escape(whose)} · recap of {words.period_name(found.period)}"
    footer = words.covers_to_come(poster.tiles.pending)
    await show_as_chosen(interaction, ctx, Card(title, lines, footer, picture=picture, about=about.id))


@app_commands.command(name="artist", description="Your history with an artist, and what you have yet to hear")
@app_commands.describe(artist="Default: the one that you are playing")
@app_commands.autocomplete(artist=complete_artist)
async def artist_(interaction: Interaction, artist: Text | None = None) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    page = await artist_pages.page(app, ctx, artist)
    lines, picture = [words.BLOCKED_ARTIST if page.blocked else "You have not played them yet."], None
    if page.first_play:
        when, song = page.first_play
        lines = [f"{counted(page.plays, 'play')}. The first was on {format_dt(when, 'D')}:", song_line(song)]
    if len(page.timeline.plays) > 1:
        drawn = await charts.picture(app, ctx, charts.artist_timeline, page)
        picture = Attachment("timeline.jpg", drawn, f"Plays by {page.timeline.unit}")
    lines += _section("Your top songs", top_lines(ctx, page.songs))
    lines += _section("Your top albums", top_lines(ctx, page.albums))
    lines += _section("Not heard yet", [f"- {song_line(song)}" for song in page.unheard])
    fans = fan_lines(ctx, page.listeners, artist_pages.SHOWN, ctx.audience, crowned=True)
    lines += _section("Who knows them here", fans)
    cover = await top_cover(app, ctx, page.albums, page.songs)
    await show(interaction, Card(escape(page.artist), lines, picture=picture, shareable=True, cover=cover))


async def _subject(
    interaction: Interaction, ctx: RequestContext, member: discord.User | None, everyone: bool
) -> tuple[RequestContext, str]:
    """Whom a picture is about, and the name on it."""
    if everyone and member:
        raise UserError("Choose a member or the server, not both.")
    if everyone:
        return ctx, interaction.guild.name if interaction.guild else "This server"
    about = await context.of_friend(interaction.client.app, ctx, member.id if member else None)
    return about, (member or interaction.user).display_name


def _section(heading: str, lines: list[str]) -> list[str]:
    return [f"\n**{heading}**", *lines] if lines else []


def setup(bot: "Auxcord") -> None:
    bot.add_commands(chart, recap, artist_)
