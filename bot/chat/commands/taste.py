"""/unique and /taste."""

from string import ascii_uppercase
from typing import TYPE_CHECKING, Literal

import discord
from discord import app_commands

from bot import charts
from bot.chat.cards import Attachment, Card, show
from bot.chat.controls import Control, action
from bot.chat.feedback import feedback_menus
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import entry, played_lines, suggestion_lines
from bot.chat.options import COUNT_HELP, DEFAULT_COUNT, Count, Text
from bot.chat.saving import delivery_card, list_controls
from bot.chat.song_lists import FILE_HELP, PLAYLIST_HELP, complete_playlist, song_list
from bot.chat.text import escape, shorten, song_line
from bot.covers import addresses
from bot.errors import UserError
from bot.playlists import schedules
from bot.playlists.options import PlaylistOptions, ScheduleOptions
from bot.playlists.recipes import Every
from bot.playlists.words import when
from bot.taste import clustering as tastes
from bot.taste import mixes, words
from bot.taste import unique as uniques
from bot.taste.clustering import Cluster
from bot.taste.unique import Unique, UniqueEntry
from recommender import OutlierMethod

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

NOTE_LIMIT = 300
ANCHORS = 3  # a menu names a cluster by its top songs, because its number changes as a history grows


@app_commands.command(description="The songs that stand out from your history, a playlist or the server")
@app_commands.describe(of="Your history (the default), the whole server, or a playlist", count=COUNT_HELP)
@app_commands.describe(playlist=PLAYLIST_HELP, file=FILE_HELP, method="How to find them (default: company, the best)")
@app_commands.autocomplete(playlist=complete_playlist)
async def unique(
    interaction: Interaction,
    of: Literal["me", "server", "playlist"] | None = None,
    playlist: Text | None = None,
    file: discord.Attachment | None = None,
    method: Literal["company", "k-prototypes"] = "company",
    count: Count = DEFAULT_COUNT,
) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    if of in ("me", "server") and (playlist or file):
        raise UserError(uniques.CHOOSE_ONE)
    given = await song_list(interaction, ctx, playlist, file) if of == "playlist" or playlist or file else None
    found = await uniques.find(app, ctx, of, given, count, uniques.OutlierOptions(OutlierMethod(method)))
    whose = "This server's" if of == "server" else "Your"
    title = f"What stands out in {escape(given.name)}" if given else f"{whose} unique songs"
    songs = [each.song for each in found.entries]
    controls = await list_controls(interaction, ctx, "Unique songs", songs)
    alone = [song for song, _ in found.theirs_alone or ()]
    controls += await list_controls(interaction, ctx, "Own favourites", alone, label="Save the favourites")
    lines, cover = _unique_lines(found), addresses.beside(songs)
    await show(interaction, Card(title, lines, words.compared(found), controls, shareable=True, cover=cover))


def _unique_lines(found: Unique) -> list[str]:
    lines = []
    if found.theirs_alone is not None:
        alone = played_lines(found.theirs_alone) or [words.NOTHING_ALONE]
        lines += [f"### {words.ALONE}", *alone, "### Unlike the rest of what you play"]
    lines += [
        entry(number, each.song, _why(each, found.of == "me")) for number, each in enumerate(found.entries, 1)
    ] or [words.NOTHING_STANDS_OUT]
    if found.bad_data:
        lines.append("\n" + escape(words.bad_data(found), 2 * NOTE_LIMIT))
    if found.mainstream:
        lines.append("\n" + words.how_mainstream(found.mainstream))
    return lines


@app_commands.command(description="A map of your taste: its kinds of music, each with a daily mix")
async def taste(interaction: Interaction) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    found = await tastes.taste(app, ctx)
    lines = [
        f"{each.number}. **{escape(each.name)}** · {words.share(each)}\n-# {escape(words.about(each), NOTE_LIMIT)}"
        for each in found.clusters
    ]
    if found.outliers:
        lines.append("### Outliers")
    for letter, outlier in zip(ascii_uppercase, found.outliers, strict=False):
        lines.append(f"`{letter}` {song_line(outlier.song)}\n-# {_why(outlier, theirs=True)}")
    chart = await charts.picture(app, ctx, charts.taste_map, found)
    picture = Attachment("taste.png", chart, words.taste_alt_text(found))
    await show(
        interaction, Card("Your taste", lines, words.basis(found), [_menu(found.clusters)], picture, shareable=True)
    )


def _why(each: UniqueEntry, theirs: bool) -> str:
    return escape(words.sentence(words.why_unique(each, theirs=theirs)), NOTE_LIMIT)


def _menu(clusters: list[Cluster]) -> Control:
    choices = {
        ",".join(str(song.id) for song in each.songs[:ANCHORS]): shorten(f"{each.number}. {each.name}")
        for each in clusters
    }
    return open_cluster.menu("Open a cluster's daily mix…", choices)


@action("cluster")
async def open_cluster(interaction: Interaction, anchors: str) -> None:
    ctx = await context_of(interaction)
    cluster = await tastes.cluster_around(interaction.client.app, ctx, map(int, anchors.split(",")))
    mix = await mixes.daily_mix(interaction.client.app, ctx, cluster)
    if not (songs := [each.song for each in mix.suggestions]):
        raise UserError(words.NO_MIX)
    lines = [*suggestion_lines(mix.suggestions), *(f"\n{escape(line, NOTE_LIMIT)}" for line in words.mix_remarks(mix))]
    controls = [
        *feedback_menus(songs),
        *await list_controls(interaction, ctx, cluster.name, songs),
        schedule_mix.button("Get it every day", anchors),
    ]
    title, cover = escape(words.mix_title(mix)), addresses.beside(songs)
    await show(interaction, Card(title, lines, words.MIX_CHANGES, controls, shareable=True, cover=cover))


@action("daily mix")
async def schedule_mix(interaction: Interaction, anchors: str) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    cluster = await tastes.cluster_around(app, ctx, map(int, anchors.split(",")))
    scheduled = await schedules.start(
        app, ctx, PlaylistOptions(cluster=str(cluster.number)), ScheduleOptions(Every.DAY)
    )
    opening = f"It gets new songs {escape(when(scheduled.timing))}. **/playlist stop** ends that.\n"
    await show(interaction, delivery_card(scheduled.delivery, [opening]))


def setup(bot: "Auxcord") -> None:
    bot.add_commands(unique, taste)
