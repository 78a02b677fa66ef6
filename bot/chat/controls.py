"""Buttons and menus. Each carries all it needs in its id, so it still works after a restart."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Concatenate

import discord

from bot.chat.interactions import Interaction, acknowledge, report_error
from bot.errors import UserError

Control = discord.ui.Button[Any] | discord.ui.Select[Any]
Press = Callable[Concatenate[Interaction, ...], Awaitable[None]]

MENU_LIMIT = 25
ID_LIMIT = 100
SEPARATOR = ":"


@dataclass(frozen=True)
class Action:
    name: str
    run: Press
    in_place: bool

    def button(self, label: str, *arguments: object, style: discord.ButtonStyle = discord.ButtonStyle.grey) -> Control:
        return discord.ui.Button(label=label, style=style, custom_id=self._id(arguments))

    def menu(self, prompt: str, choices: Mapping[Any, str], *arguments: object, several: bool = False) -> Control:
        """`choices` maps values to labels. The chosen values follow `arguments` in the call."""
        options = [discord.SelectOption(label=label, value=str(value)) for value, label in choices.items()][:MENU_LIMIT]
        most = len(options) if several else 1
        return discord.ui.Select(placeholder=prompt, options=options, max_values=most, custom_id=self._id(arguments))

    def fits(self, *arguments: object) -> bool:
        """Whether a control's id has room for these arguments."""
        return len(self._id(arguments)) <= ID_LIMIT

    def _id(self, arguments: tuple[object, ...]) -> str:
        return SEPARATOR.join([self.name, *("" if argument is None else str(argument) for argument in arguments)])


ACTIONS: dict[str, Action] = {}


def action(name: str, *, in_place: bool = False) -> Callable[[Press], Action]:
    """Make a function pressable. It gets its arguments as text, and answers privately or, `in_place`, by an edit."""

    def register(run: Press) -> Action:
        ACTIONS[name] = Action(name, run, in_place)
        return ACTIONS[name]

    return register


async def press(interaction: Interaction) -> None:
    data: Mapping[str, Any] = interaction.data or {}
    name, *arguments = data["custom_id"].split(SEPARATOR)
    try:
        if name not in ACTIONS:
            raise UserError("That control no longer works. Run the command again.")
        if await acknowledge(interaction, in_place=ACTIONS[name].in_place):
            await ACTIONS[name].run(interaction, *arguments, *data.get("values", ()))
    except Exception as error:
        await report_error(interaction, error)
