"""Cleaning the names that statuses and players send."""

import re

LINE_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]+")
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
PADDING = " \xa0\u115f\u1160\u180e\u200b\u200c\u200e\u200f\u2800\u3000\u3164\ufeff\uffa0"  # fills out short fields


def clean(text: str | None) -> str:
    """One line that any database can store, with no control characters and no invisible padding."""
    if not text:
        return ""
    if not text.isprintable():
        text = CONTROLS.sub("", LINE_BREAKS.sub(" ", text.encode(errors="replace").decode()))
    return text.strip(PADDING)
