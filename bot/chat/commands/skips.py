"""/skips check, report and warn."""

from typing import TYPE_CHECKING, Literal

import discord
from discord import app_commands

from bot import charts
from bot.chat.cards import Attachment, Card, show
from bot.chat.controls import Control, action
from bot.chat.feedback import give_verdict, rest
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import entry, played_lines
from bot.chat.options import Count, Text, asking_which_song, complete_song
from bot.chat.saving import list_controls, song_files
from bot.chat.song_lists import FILE_HELP, PLAYLIST_HELP, complete_playlist, song_list
from bot.chat.text import escape, song_choices, song_line
from bot.chat.tired_songs import LINE_LIMIT, show_switch, switch_notices, tired_lines
from bot.members.sql.opinions import Verdict
from bot.skips import checks, reports, words
from bot.skips.reports import FEWEST_FOR_A_RATE
from bot.words import counted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord

MOST_LISTED = 15
FEWEST_LISTED = 3
REPORTED = 5

skips = app_commands.Group(name="skips", description="What you skip, and what you are likely to")


@skips.command(description="How likely you are to skip a song, or the songs of a playlist")
@app_commands.describe(song="One song", playlist=PLAYLIST_HELP, file=FILE_HELP)
@app_commands.autocomplete(song=complete_song, playlist=complete_playlist)
async def check(
    interaction: Interaction,
    song: Text | None = None,
    playlist: Text | None = None,
    file: discord.Attachment | None = None,
) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    checks.require_one_subject(song, playlist or file)
    if song:
        await check_song.run(interaction, song)
        return
    given = await song_list(interaction, ctx, playlist, file)
    found = await checks.check_list(app, ctx, given)
    shown = [risk for risk in found.risks if not risk.thin][: min(max(len(found.likely), FEWEST_LISTED), MOST_LISTED)]
    lines = [words.summary(found), ""]
    lines += [entry(n, risk.song, escape(words.assessment(risk), LINE_LIMIT)) for n, risk in enumerate(shown, 1)]
    if len(found.likely) > len(shown):
        lines.append(f"And {len(found.likely) - len(shown):,} more.")
    files, controls, footer = [], [], ""
    if 0 < len(found.copy) < len(given.songs):
        files = song_files(f"{found.name} without skips", found.copy)
        # On Spotify the copy goes without the list's own name, which could identify the member.
        controls = await list_controls(
            interaction, ctx, "Without the skips", found.copy, keep_order=True, label="Save the copy"
        )
        footer = f"The copy has the other {counted(len(found.copy), 'song')}, in their order."
    title = f"Skip check of {escape(found.name)}"
    await show(interaction, Card(title, lines, footer, controls, files=files, shareable=True))


@action("skip check")
async def check_song(interaction: Interaction, text: str) -> None:
    async with asking_which_song(interaction, check_song):
        risk = await checks.check_song(interaction.client.app, await context_of(interaction), text)
        song = risk.song
        lines = [song_line(song), escape(f"{words.assessment(risk)}.", LINE_LIMIT)]
        controls = [rest.button("Rest it", song.id), give_verdict.button("Block it", Verdict.BLOCKED, song.id)]
        await show(interaction, Card("Skip check", lines, controls=controls if risk.warn else (), shareable=True))


@skips.command(description="Songs you have tired of, songs you never skip, and when you skip")
@app_commands.describe(count=f"How many songs of each kind (default {REPORTED})")
async def report(interaction: Interaction, count: Count = REPORTED) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    found = await reports.report(app, ctx, count)
    habits = words.habits(found.week)
    lines = [habits, "### Tired of", *(tired_lines(found.tired) or [words.NOTHING_TIRED])]
    lines += ["### Never skipped", *(played_lines(found.never_skipped) or [words.NOTHING_UNSKIPPED])]

    controls: list[Control] = []
    if choices := song_choices(each.song for each in found.tired):
        controls.append(rest.menu("💤 Rest for a month…", choices, several=True))
        controls.append(give_verdict.menu("🚫 Block…", choices, Verdict.BLOCKED, several=True))
    unskipped = [song for song, _ in found.never_skipped]
    controls += await list_controls(interaction, ctx, "Never skipped", unskipped, label="Save the never skipped")
    picture, footer = None, "A chart by hour and day appears once there are more plays."
    if found.week.total >= 3 * FEWEST_FOR_A_RATE:
        chart = await charts.picture(app, ctx, charts.skip_week, found.week)
        picture = Attachment("skips.png", chart, f"A chart of your skip rate by hour and day. {habits}")
        footer = "Hours are in UTC until you give /settings your time zone." if found.week.zone == "UTC" else ""
    await show(interaction, Card("Your skips", lines, footer, controls, picture, shareable=True))


@skips.command(description="A weekly direct message about songs that you have begun to skip")
@app_commands.describe(switch="On or off. Leave it out to see which it is")
async def warn(interaction: Interaction, switch: Literal["on", "off"] | None = None) -> None:
    await context_of(interaction)  # unlike the button in a direct message, the command needs /start here
    if switch:
        await switch_notices.run(interaction, switch)
    else:
        await show_switch(interaction)


def setup(bot: "Auxcord") -> None:
    bot.add_commands(skips)
