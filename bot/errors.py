"""The one error that is meant for people."""

from typing import NamedTuple


class NextStep(NamedTuple):
    """A command to try next, which Discord and the command line spell differently."""

    command: str
    does: str


BRING_HISTORY = NextStep("import file", "brings a whole history")


class UserError(Exception):
    """Its message is a plain sentence that says what went wrong and, unless `step` does, what to do."""

    def __init__(self, message: str, step: NextStep | None = None) -> None:
        super().__init__(message)
        self.step = step

    def worded(self, spelling: str) -> str:
        """`spelling` is the format in which the front writes a command."""
        return f"{self} {spelling.format(self.step.command)} {self.step.does}." if self.step else str(self)
