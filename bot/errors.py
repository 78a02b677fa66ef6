"""The error whose message is shown to the user."""

from typing import NamedTuple


class NextStep(NamedTuple):
    """A command to try next, which Discord and the command line spell differently."""

    command: str
    does: str


BRING_HISTORY = NextStep("import file", "brings a whole history")


class UserError(Exception):
    """The message says what went wrong. It also says what to do next, unless `step` gives that."""

    def __init__(self, message: str, step: NextStep | None = None) -> None:
        super().__init__(message)
        self.step = step

    def worded(self, command_format: str) -> str:
        """The message and the next step. `command_format` is how the front writes a command, such as "/{}"."""
        return f"{self} {command_format.format(self.step.command)} {self.step.does}." if self.step else str(self)
