"""The one error that is meant for people."""


class UserError(Exception):
    """Its message is a plain sentence that says what went wrong and what to do. Fronts show it as it is."""
