"""Like, Not for me, Block and Rest, each answered with a way to undo it."""

from collections.abc import Sequence

from discord.utils import format_dt

from bot.chat.cards import Card, show
from bot.chat.controls import Action, Control, action
from bot.chat.guard import Interaction, asker_of
from bot.chat.text import song_choices, song_line
from bot.features import steering
from bot.store.opinions import Verdict
from bot.store.songs import Song

ANSWERS = {
    Verdict.LIKED: ("Liked", "You will get more like this. /like on its own lists your likes."),
    Verdict.DISLIKED: ("Not for you", "You will get less like it. It is not suggested again unless you /unblock it."),
    Verdict.BLOCKED: ("Blocked", "It stays out of your taste, statistics and picks until you /unblock it."),
}


def feedback_menus(songs: Sequence[Song]) -> list[Control]:
    choices = song_choices(songs)
    return [
        judge.menu("👍 Like…", choices, Verdict.LIKED, several=True),
        judge.menu("👎 Not for me…", choices, Verdict.DISLIKED, several=True),
    ]


@action("judge")
async def judge(interaction: Interaction, verdict: str, *songs: str) -> None:
    app, asker = interaction.client.app, await asker_of(interaction)
    judged = await steering.judge(app, asker, map(int, songs), Verdict(verdict))
    title, footer = ANSWERS[Verdict(verdict)]
    await show(interaction, Card(title, [*map(song_line, judged)], footer, [_undoing(take_back, judged, verdict)]))


@action("take back")
async def take_back(interaction: Interaction, verdict: str, *songs: str) -> None:
    app, asker = interaction.client.app, await asker_of(interaction)
    freed = await steering.take_back(app, asker, map(int, songs), Verdict(verdict))
    await show(interaction, Card(f"No longer {verdict}", [*map(song_line, freed)]))


@action("rest")
async def rest(interaction: Interaction, *songs: str) -> None:
    rested, until = await steering.rest(interaction.client.app, await asker_of(interaction), map(int, songs))
    lines = [*map(song_line, rested), f"Out of your picks and automatic playlists until {format_dt(until, 'D')}."]
    await show(interaction, Card("Resting", lines, controls=[_undoing(end_rest, rested)]))


@action("end rest")
async def end_rest(interaction: Interaction, *songs: str) -> None:
    freed = await steering.end_rest(interaction.client.app, await asker_of(interaction), map(int, songs))
    await show(interaction, Card("No longer resting", [*map(song_line, freed)]))


def _undoing(undo: Action, songs: Sequence[Song], *arguments: object) -> Control:
    if len(songs) == 1:
        return undo.button("Undo", *arguments, songs[0].id)
    return undo.menu("Undo…", song_choices(songs), *arguments, several=True)
