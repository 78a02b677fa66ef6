"""Top lists and their options, in the terminal and as JSON."""

from typing import Annotated, Literal

import typer

from bot.catalog.sql.albums import Album
from bot.catalog.sql.songs import Song
from bot.cli.output import BRING_HISTORY, print_table
from bot.cli.songs import linked_title, song_json
from bot.stats.listening import Item, Ranked, Top
from bot.stats.periods import ALL_TIME, Period
from bot.stats.words import PERIOD_HELP, nothing_to_rank

PeriodOption = Annotated[str | None, typer.Option(help=f"{PERIOD_HELP}.")]
WhoOption = Annotated[Literal["me", "server"], typer.Option(help="You, or everyone on your servers.")]

COLUMNS = {Ranked.SONGS: ["Song", "Artist"], Ranked.ALBUMS: ["Album", "Artist"], Ranked.ARTISTS: ["Artist"]}


def nothing_to_show(of: Ranked, period: Period) -> str:
    message = nothing_to_rank(of, period)
    return f"{message} {BRING_HISTORY}" if period == ALL_TIME else message


def top_json(top: Top, *, everyone: bool = False) -> list[dict[str, object]]:
    return [
        _item_json(item) | {"plays": plays} | ({"listeners": listeners} if everyone else {})
        for (item, plays), listeners in zip(top.entries, top.listeners, strict=True)
    ]


def print_top(title: str, of: Ranked, top: Top, *, everyone: bool = False) -> None:
    rows = [
        (*_cells(item), *[listeners] * everyone, plays)
        for (item, plays), listeners in zip(top.entries, top.listeners, strict=True)
    ]
    if rows:
        print_table(title, [*COLUMNS[of], *["Listeners"] * everyone, "Plays"], rows)


def _item_json(item: Item) -> dict[str, object]:
    if isinstance(item, Song):
        return song_json(item)
    return {"artist": item.artist, "album": item.title} if isinstance(item, Album) else {"artist": item}


def _cells(item: Item) -> tuple[object, ...]:
    if isinstance(item, str):
        return (item,)
    return linked_title(item) if isinstance(item, Song) else item.title, item.artist
