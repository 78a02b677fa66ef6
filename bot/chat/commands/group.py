"""/group, and the controls under it."""

from functools import partial
from typing import TYPE_CHECKING

from discord import ButtonStyle, app_commands

from bot.chat.cards import PAGE_LIMIT, Card, publish, show
from bot.chat.controls import action
from bot.chat.interactions import Interaction, context_of
from bot.chat.lists import entry, marks
from bot.chat.options import COUNT_HELP, DEFAULT_COUNT, Count
from bot.chat.requests import For, Names, framed, request_options, typed_request
from bot.chat.saving import SAVE, delivery_card
from bot.chat.text import escape, mention, song_choices
from bot.chat.who import WHO_HELP, Who, members_meant
from bot.covers import addresses
from bot.groups import mixing, voting
from bot.groups.voting import Ballot
from bot.groups.words import for_whom, nothing_for
from bot.playlists import making
from bot.playlists.selecting import Selection
from bot.recommend.suggestions import Suggestion
from bot.servers import public
from bot.servers.words import HOW_TO_BE_NAMED
from bot.words import counted

if TYPE_CHECKING:
    from bot.chat.client import Auxcord


@app_commands.command(description="A mix that is fair to everyone in a group, posted to this channel")
@app_commands.describe(who=WHO_HELP, fresh="Only songs that none of them has played", count=COUNT_HELP)
@request_options
async def group(
    interaction: Interaction,
    who: Who | None = None,
    for_: For | None = None,
    song: Names | None = None,
    artist: Names | None = None,
    fresh: bool = False,
    count: Count = DEFAULT_COUNT,
) -> None:
    app, ctx = interaction.client.app, await context_of(interaction)
    meant = members_meant(interaction, who)
    mix = await mixing.suggest(app, ctx, count, meant, typed_request(for_, song, artist), fresh=fresh)
    if not mix.suggestions:
        raise nothing_for(mix)
    ballot = await voting.open_ballot(app, ctx, mix, for_everyone=meant is None)
    await publish(interaction, await _card(interaction, ballot))


@action("vote-out", in_place=True)
async def vote_out(interaction: Interaction, number: int, *songs: int) -> None:
    ctx = await context_of(interaction)
    ballot = await voting.vote(interaction.client.app, ctx, number, songs)
    await show(interaction, await _card(interaction, ballot))


@action("longer-mix", in_place=True)
async def lengthen(interaction: Interaction, number: int) -> None:
    ballot = await voting.lengthen(interaction.client.app, await context_of(interaction), number)
    await show(interaction, await _card(interaction, ballot))


@action("reshuffle", in_place=True)
async def reshuffle(interaction: Interaction, number: int) -> None:
    ballot = await voting.reshuffle(interaction.client.app, await context_of(interaction), number)
    await show(interaction, await _card(interaction, ballot))


@action("save-mix")
async def save_mix(interaction: Interaction, number: int, name: str) -> None:
    """Unlike other lists, a mix takes its replacements from what the whole group would accept."""
    app, ctx = interaction.client.app, await context_of(interaction)
    songs, spares = await voting.with_spares(app, ctx, number)
    await show(interaction, delivery_card(await making.make(app, ctx, name, Selection(songs, spares, fair=True))))


async def _card(interaction: Interaction, ballot: Ballot) -> Card:
    mix = ballot.mix
    name = "Fresh group mix" if mix.fresh else "Group mix"
    whom = "this server" if ballot.for_everyone else counted(len(mix.listeners), "person", "people")
    title = f"{name} for {whom}"
    if not mix.songs:
        return Card(title, ["Every song known here has been voted out."])
    footer = f"A song is replaced at {counted(ballot.needed, 'vote')} against it."
    if ballot.voted_out:
        footer += f" {counted(ballot.voted_out, 'song')} voted out so far."
    menu = vote_out.menu("👎 Vote out…", song_choices(mix.songs), ballot.number, several=True)
    more = [lengthen.button("More", ballot.number)] if len(mix.songs) < voting.LONGEST else []
    save = save_mix.button(SAVE, ballot.number, name, style=ButtonStyle.green)
    controls = [menu, *more, reshuffle.button("Reshuffle", ballot.number), save]
    footer += " Only members who ran /start here are in a mix."
    if private := await public.private_members(interaction.client.app, mix.listeners):
        footer += f" {HOW_TO_BE_NAMED}"
    return Card(title, _lines(ballot, private), footer, controls, cover=addresses.beside(mix.songs))


def _lines(ballot: Ballot, private: frozenset[int]) -> list[str]:
    """The fullest layout that fits one message, since a vote can redraw only the message that it came from."""
    for layout in (_full, partial(_brief, width=40), partial(_brief, width=10)):
        entries = [layout(number, each, ballot, private) for number, each in enumerate(ballot.mix.suggestions, start=1)]
        lines = framed(ballot.mix.notes, entries, len(entries))
        if len("\n".join(lines)) < PAGE_LIMIT:
            break
    return lines


def _full(number: int, suggestion: Suggestion, ballot: Ballot, private: frozenset[int]) -> str:
    shown = marks(suggestion, all_new=ballot.mix.fresh) + _tally(ballot, suggestion)
    return entry(number, suggestion.song, for_whom(suggestion, mention, escape=escape, private=private), shown)


def _brief(number: int, suggestion: Suggestion, ballot: Ballot, private: frozenset[int], width: int) -> str:
    song = f"**{escape(suggestion.song.title, width)}** · {escape(suggestion.song.artist, width)}"
    reason = for_whom(suggestion, mention, 1, partial(escape, limit=width), private)
    return f"{number}. {song}{_tally(ballot, suggestion)}\n-# {reason}"


def _tally(ballot: Ballot, suggestion: Suggestion) -> str:
    votes = ballot.votes.get(suggestion.song.id)
    return f" `👎 {votes}/{ballot.needed}`" if votes else ""


def setup(bot: "Auxcord") -> None:
    bot.add_commands(group)
