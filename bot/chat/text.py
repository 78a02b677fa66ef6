"""Other people's words, made safe to show in Discord."""

import re
from collections.abc import Container, Iterable
from dataclasses import replace

from bot.catalog.sql.songs import Song

NAME_LIMIT = 80
CHOICE_LIMIT = 100
ZERO_WIDTH_SPACE = "\u200b"
UNNAMED = "A private listener"

MENTION = re.compile(r"(?P<line_start>^(?:\d+\. |-# )?)?<@(?P<member>\d+)>", re.MULTILINE)
MARKUP = re.compile(r"[\\*_~`|<>\[\]]|^[#-]")
# What makes a ping, a link, an invite or an emoji. Discord honours no backslash in these.
TRIGGERS = re.compile(r"@|<(?=\S)|:(?=\S)|\.(?=(?:gg|com|new)/)", re.IGNORECASE)
CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]")  # all but white space


def shorten(text: str, limit: int = CHOICE_LIMIT) -> str:
    """One line of at most `limit` characters, for labels and choices, where Discord reads no markup."""
    text = " ".join(CONTROLS.sub("", text).split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def escape(text: str, limit: int = NAME_LIMIT) -> str:
    """The text as it reads, with no ping, markdown or link coming out of it."""
    return MARKUP.sub(r"\\\g<0>", TRIGGERS.sub(rf"\g<0>{ZERO_WIDTH_SPACE}", shorten(text, limit)))


def mention(member: int) -> str:
    """Shows the member's name and, like everything that the bot sends, pings nobody."""
    return f"<@{member}>"


def without_names(text: str, private: Container[int]) -> str:
    """The text with each mention of a `private` member put in words that name nobody."""

    def shown(found: re.Match[str]) -> str:
        if int(found["member"]) not in private:
            return found[0]
        return UNNAMED.lower() if found["line_start"] is None else found["line_start"] + UNNAMED

    return MENTION.sub(shown, text)


def song_line(song: Song) -> str:
    url = replace(song, artist=song.artist[:NAME_LIMIT], title=song.title[:NAME_LIMIT]).url  # a search holds the names
    # The link has a label of its own, because Discord shows escapes inside a label as backslashes.
    return f"**{escape(song.title)}** · {escape(song.artist)} [▶]({url})"


def song_label(song: Song) -> str:
    return shorten(f"{shorten(song.title, 60)} · {song.artist}")


def song_choices(songs: Iterable[Song]) -> dict[int, str]:
    """For a menu."""
    return {song.id: song_label(song) for song in songs}
