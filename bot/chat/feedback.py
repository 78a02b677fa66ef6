"""Like, Not for me, Block and Rest, each answered with a way to undo it."""

from collections.abc import Mapping, Sequence

from discord.utils import format_dt

from bot.catalog.sql.songs import Song
from bot.chat.cards import Card, show
from bot.chat.controls import Action, Control, action
from bot.chat.interactions import Interaction, context_of
from bot.chat.text import song_choices, song_label, song_line
from bot.members import feedback
from bot.members.sql.opinions import Verdict

ANSWERS = {
    Verdict.LIKED: ("Liked", "You will get more like this. /like on its own lists your likes."),
    Verdict.DISLIKED: ("Not for you", "You will get less like it. It is not suggested again unless you /unblock it."),
    Verdict.BLOCKED: ("Blocked", "It stays out of your taste, statistics and picks until you /unblock it."),
}


def feedback_menus(songs: Sequence[Song]) -> list[Control]:
    choices = song_choices(songs)
    return [
        give_verdict.menu("👍 Like…", choices, Verdict.LIKED, several=True),
        give_verdict.menu("👎 Not for me…", choices, Verdict.DISLIKED, several=True),
    ]


@action("judge")
async def give_verdict(interaction: Interaction, verdict: Verdict, *songs: int) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    await show(interaction, verdict_card(await feedback.set_verdict(app, ctx, songs, verdict), verdict))


def verdict_card(judged: Mapping[Song, Verdict | None], verdict: Verdict) -> Card:
    """`judged` maps each song to its earlier verdict, to which Undo returns."""
    title, footer = ANSWERS[verdict]
    undo = _undo_control(
        take_back, {song: f"{song.id} {earlier or ''}".strip() for song, earlier in judged.items()}, verdict
    )
    return Card(title, [*map(song_line, judged)], footer, [undo])


@action("take back")
async def take_back(interaction: Interaction, verdict: Verdict, *songs: str) -> None:
    """Each of `songs` is an id and, after a space, any verdict to return to."""
    parts = (song.partition(" ") for song in songs)
    earlier = {int(song): Verdict(before) if before else None for song, _, before in parts}
    freed = await feedback.undo(interaction.client.app, await context_of(interaction), earlier, verdict)
    lines = [song_line(song) + (f" · {earlier[song.id]} again" if earlier[song.id] else "") for song in freed]
    await show(interaction, Card(f"No longer {verdict}", lines))


@action("rest")
async def rest(interaction: Interaction, *songs: int) -> None:
    rested, until = await feedback.rest(interaction.client.app, await context_of(interaction), songs)
    lines = [*map(song_line, rested), f"Out of your picks and automatic playlists until {format_dt(until, 'D')}."]
    await show(
        interaction, Card("Resting", lines, controls=[_undo_control(end_rest, {song: song.id for song in rested})])
    )


@action("end rest")
async def end_rest(interaction: Interaction, *songs: int) -> None:
    freed = await feedback.end_rest(interaction.client.app, await context_of(interaction), songs)
    await show(interaction, Card("No longer resting", [*map(song_line, freed)]))


def _undo_control(undo: Action[...], values: Mapping[Song, object], *arguments: object) -> Control:
    if len(values) == 1:
        return undo.button("Undo", *arguments, *values.values())
    return undo.menu("Undo…", {value: song_label(song) for song, value in values.items()}, *arguments, several=True)
