"""Songs that a member has tired of: their lines, the weekly direct message, and its on and off switch."""

from discord.utils import format_dt

from bot.chat.cards import Card, show
from bot.chat.controls import Control, action
from bot.chat.feedback import give_verdict, rest
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import entry
from bot.chat.text import escape
from bot.members.sql.opinions import Verdict
from bot.skips import notices, words
from bot.skips.notices import Notice
from bot.skips.reports import Tired

LINE_LIMIT = 300
BUTTONS_A_ROW = 5


@action("skip notices")
async def switch_notices(interaction: Interaction, switch: str) -> None:
    if switch == "on":
        await notices.switch_on(interaction.client.app, await context_of(interaction))
    else:
        await notices.switch_off(interaction.client.app, interaction.user.id)
    await show_switch(interaction)


def notice_card(notice: Notice) -> Card:
    lines = tired_lines(notice.tired) + [f"And {notice.more:,} more, in /skips report."] * bool(notice.more)
    footer = "Rest keeps a song out of your picks for a month, and Block until you /unblock it."
    return Card("Songs that you have begun to skip", lines, footer, _notice_buttons(notice.tired))


def _notice_buttons(tired: list[Tired]) -> list[Control]:
    """Each Block sits under its Rest."""
    buttons = []
    for place, each in enumerate(tired):
        resting = rest.button(f"Rest {place + 1}", each.song.id)
        blocking = give_verdict.button(f"Block {place + 1}", Verdict.BLOCKED, each.song.id)
        resting.row, blocking.row = 2 * (place // BUTTONS_A_ROW), 2 * (place // BUTTONS_A_ROW) + 1
        buttons += [resting, blocking]
    stop = switch_notices.button("Stop these messages", "off")
    stop.row = 4
    return [*buttons, stop]


def tired_lines(tired: list[Tired]) -> list[str]:
    return [entry(number, each.song, escape(words.tiring(each), LINE_LIMIT)) for number, each in enumerate(tired, 1)]


async def show_switch(interaction: Interaction) -> None:
    due = await notices.next_notice(interaction.client.app, interaction.user.id)
    what = "a weekly direct message names the songs that you have begun to skip, and the playlists that hold them"
    if due:
        lines = [f"From {format_dt(due, 'D')}, {what}. No news, no message."]
        footer = "If your direct messages are closed to the bot, this switches itself off."
        await show(
            interaction, Card("Skip warnings are on", lines, footer, [switch_notices.button("Switch off", "off")])
        )
    else:
        controls = [switch_notices.button("Switch on", "on")]
        await show(interaction, Card("Skip warnings are off", [f"When they are on, {what}."], controls=controls))
