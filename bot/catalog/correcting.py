"""The operator merges songs that are one, splits a song that is two, and renames one that is misnamed."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from bot.app import App
from bot.catalog.aliases import Alias
from bot.catalog.search import REFERENCE, reference
from bot.catalog.sql import corrections, songs, viewer
from bot.catalog.sql.corrections import Spelling
from bot.catalog.sql.songs import Song
from bot.db.database import Connection
from bot.errors import UserError
from bot.integrations.spotify_links import track_in

MOST_SUGGESTED = 5


@dataclass(frozen=True)
class SongAliases:
    song: Song
    spellings: list[Spelling]


async def look_up(app: App, text: str) -> SongAliases:
    """The song that a reference, a Spotify link or an exact "artist - title" names. A correction never guesses."""
    async with app.db.read() as conn:
        if referred := REFERENCE.fullmatch(text):
            ids = {int(referred[1])}
        elif linked := track_in(text):
            ids = await corrections.linked(conn, linked)
        else:
            cuts = [(text[: dash.start()], text[dash.end() :]) for dash in re.finditer(" [-–—] ", text)]
            ids = await corrections.named(conn, cuts)
        found = await _songs(conn, sorted(ids))
        if len(found) == 1:
            return SongAliases(found[0], await corrections.spellings_of(conn, found[0].id))
    if not found:
        matches = await app.models.names.ask(lambda names: names.index.search(text, MOST_SUGGESTED))
        async with app.db.read() as conn:
            found = await _songs(conn, [match.song for match in matches])
    nearest = "".join(f" {reference(song)} is {song.artist} - {song.title}." for song in found)
    raise UserError(f"“{text}” does not name exactly one song.{nearest}")


async def merge(app: App, text: str, into: str) -> SongAliases:
    going, staying = (await look_up(app, text)).song, (await look_up(app, into)).song
    if going.id == staying.id:
        raise UserError("Those are one song already.")
    async with app.db.write() as conn:
        await corrections.merge(conn, going.id, staying.id)
    return await look_up(app, reference(staying))


async def split(app: App, text: str, numbers: Collection[int]) -> SongAliases:
    """Make a new song of the spellings with these numbers, and of any others of the same Spotify tracks."""
    entry = await look_up(app, text)
    if not numbers or set(numbers) - {spelling.first.id for spelling in entry.spellings}:
        raise UserError("Name the spellings to split off by their numbers, which `auxcord catalog show` lists.")
    every = [alias for spelling in entry.spellings for alias in spelling.aliases]
    chosen = [alias for spelling in entry.spellings if spelling.first.id in numbers for alias in spelling.aliases]
    ids = {alias.spotify_id for alias in chosen} - {None}
    leaving = [alias for alias in every if alias in chosen or alias.spotify_id in ids]
    leaving += _followers(leaving, [alias for alias in every if alias not in leaving])
    staying = [alias for alias in every if alias not in leaving]
    if not staying:
        raise UserError("That would leave nothing of the song. Spellings with one Spotify id stay together.")
    async with app.db.write() as conn:
        new = await corrections.split(conn, entry.song.id, leaving, staying)
    return await look_up(app, f"song#{new}")


async def rename(app: App, text: str, number: int) -> SongAliases:
    entry = await look_up(app, text)
    chosen = [spelling.first for spelling in entry.spellings if spelling.first.id == number]
    if not chosen:
        raise UserError("Name one of the song's spellings by its number, which `auxcord catalog show` lists.")
    async with app.db.write() as conn:
        await corrections.rename(conn, chosen[0])
    return await look_up(app, reference(entry.song))


async def _songs(conn: Connection, ids: list[int]) -> list[Song]:
    return await songs.in_order(conn, ids, await viewer.operator(conn, ids))


def _followers(leaving: list[Alias], others: list[Alias]) -> list[Alias]:
    """Aliases without an id that can only mean a leaving track. Left behind, their plays would count twice."""

    def marks(alias: Alias) -> set[object]:
        return {alias.key, (alias.key, alias.album)}

    only_leaving = {mark for one in leaving if one.spotify_id for mark in marks(one)}
    only_leaving -= {mark for one in others if one.spotify_id for mark in marks(one)}
    following = [one for one in others if not one.spotify_id and marks(one) & only_leaving]
    return following if following != others else []
