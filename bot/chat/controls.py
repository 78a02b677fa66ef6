"""Buttons, menus and forms. A custom id names a function and holds its arguments, so it outlasts a restart."""

import inspect
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from types import NoneType
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, Self, get_args

import discord

from bot.chat.interactions import Interaction, acknowledge, report_error

Control = discord.ui.Button[Any] | discord.ui.Select[Any]
Arguments = ParamSpec("Arguments")
Callback = Callable[Concatenate[Interaction, Arguments], Awaitable[None]]

MENU_LIMIT = 25
ID_LIMIT = 100
FIELD_LIMIT = 100


class Field(NamedTuple):
    label: str
    required: bool = False


class Form(NamedTuple):
    """Lines of text that a button asks for before its function runs."""

    title: str
    fields: Sequence[Field]

    def modal(self, custom_id: str) -> discord.ui.Modal:
        modal = discord.ui.Modal(title=self.title, custom_id=custom_id)
        for field in self.fields:
            line = discord.ui.TextInput[discord.ui.Modal](required=field.required, max_length=FIELD_LIMIT)
            modal.add_item(discord.ui.Label(text=field.label, component=line))
        modal.stop()  # the client routes the reply to `Action.submit`, so discord.py need not keep the modal
        return modal


class Action(Generic[Arguments]):
    """A function that controls call. Its annotations say how each argument is read back from text."""

    def __init__(self, name: str, run: Callback[Arguments], in_place: bool, form: Form | None) -> None:
        self.name, self.run, self.in_place, self.form = name, run, in_place, form
        self._parameters = list(inspect.signature(run).parameters.values())[1:]
        # A menu's id holds only the leading arguments. The last argument alone may hold a colon.
        self.template = re.compile(re.escape(name) + "(?::([^:]*))?" * (len(self._parameters) - 1) + "(?::(.*))?", re.S)

    def button(self, label: str, *arguments: object, style: discord.ButtonStyle = discord.ButtonStyle.grey) -> Control:
        return discord.ui.Button(label=label, style=style, custom_id=self._id(arguments))

    def menu(self, prompt: str, choices: Mapping[Any, str], *arguments: object, several: bool = False) -> Control:
        """`choices` maps values to labels. The chosen values follow `arguments` in the call."""
        options = [discord.SelectOption(label=label, value=str(value)) for value, label in choices.items()][:MENU_LIMIT]
        most = len(options) if several else 1
        return discord.ui.Select(placeholder=prompt, options=options, max_values=most, custom_id=self._id(arguments))

    def fits(self, *arguments: object) -> bool:
        """Whether a custom id has room for these arguments."""
        return len(self._id(arguments)) <= ID_LIMIT

    def dynamic_item(self) -> type[discord.ui.DynamicItem[Any]]:
        """The class to register with the client, which then routes matching presses to this action."""
        action = self

        class Item(discord.ui.DynamicItem[Any], template=self.template):
            held: list[str]

            @classmethod
            async def from_custom_id(cls, _interaction: Any, item: Any, match: re.Match[str], /) -> Self:
                pressed = cls(item)
                pressed.held = [text for text in match.groups() if text is not None]
                return pressed

            async def callback(self, interaction: Any) -> None:
                if action.form:
                    await interaction.response.send_modal(action.form.modal(action.name))
                else:
                    await action._press(interaction, [*self.held, *interaction.data.get("values", ())])

        return Item

    async def submit(self, interaction: Interaction) -> None:
        """Run with the lines of a form that was filled in."""
        data: Mapping[str, Any] = interaction.data or {}
        await self._press(interaction, [label["component"].get("value") or "" for label in data["components"]])

    async def _press(self, interaction: Interaction, texts: list[str]) -> None:
        run: Callback[...] = self.run
        last = len(self._parameters) - 1  # which may be *args
        try:
            if await acknowledge(interaction, in_place=self.in_place):
                kinds = [self._parameters[min(place, last)].annotation for place in range(len(texts))]
                await run(interaction, *map(_parse, kinds, texts))
        except Exception as error:
            await report_error(interaction, error)

    def _id(self, arguments: Iterable[object]) -> str:
        return ":".join([self.name, *("" if each is None or each is False else str(each) for each in arguments)])


ACTIONS: dict[str, Action[...]] = {}


def action(
    name: str, *, in_place: bool = False, form: Form | None = None
) -> Callable[[Callback[Arguments]], Action[Arguments]]:
    """Make a function pressable. It answers privately or, `in_place`, by editing the pressed message.

    Its arguments may be `str`, `int`, `bool` or a `StrEnum`, each optionally `| None`. Posted controls outlive a
    release, so keep the name, and add arguments only at the end, with defaults. With a `form`, its lines are the
    only arguments.
    """

    def register(run: Callback[Arguments]) -> Action[Arguments]:
        ACTIONS[name] = registered = Action(name, run, in_place, form)
        return registered

    return register


def action_for(custom_id: str) -> Action[...] | None:
    return next((each for each in ACTIONS.values() if each.template.fullmatch(custom_id)), None)


def _parse(annotation: Any, text: str) -> Any:
    """Empty text is None for an optional argument, and False for a `bool`."""
    kinds = get_args(annotation) or (annotation,)
    return None if NoneType in kinds and not text else kinds[0](text)
