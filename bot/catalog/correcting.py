"""The operator merges songs that are one, splits a song that is two, and renames one that is misnamed."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from bot.app import App
from bot.catalog.search import REFERENCE, reference
from bot.catalog.sql import corrections, resolver, songs
from bot.catalog.sql.resolver import Spelling
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.integrations.spotify_links import track_in

MOST_SUGGESTED = 5


@dataclass(frozen=True)
class SongAliases:
    song: Song
    spellings: list[tuple[Spelling, int]]  # each with its plays


async def look_up(app: App, text: str) -> SongAliases:
    """The song that a reference, a Spotify link or an exact "artist - title" names. A correction never guesses."""
    async with app.db.read() as conn:
        if referred := REFERENCE.fullmatch(text):
            ids = {int(referred[1])}
        elif linked := track_in(text):
            ids = set((await resolver.find(conn, _linked(linked))).drop_nulls())
        else:
            cuts = [(text[: dash.start()], text[dash.end() :]) for dash in re.finditer(" [-–—] ", text)]
            ids = await corrections.named(conn, cuts)
        found = list((await songs.get(conn, ids)).values())
        if len(found) == 1:
            return SongAliases(found[0], await corrections.spellings_of(conn, found[0].id))
    if not found:
        matches = await app.models.names.ask(lambda names: names.index.search(text, MOST_SUGGESTED))
        async with app.db.read() as conn:
            found = await songs.in_order(conn, [match.song for match in matches])
    nearest = "".join(f" {reference(song)} is {song.artist} - {song.title}." for song in found)
    raise UserError(f"“{text}” does not name exactly one song.{nearest}")


async def merge(app: App, text: str, into: str) -> SongAliases:
    going, staying = (await look_up(app, text)).song, (await look_up(app, into)).song
    if going == staying:
        raise UserError("Those are one song already.")
    async with app.db.write() as conn:
        await corrections.merge(conn, going.id, staying.id)
    return await look_up(app, reference(staying))


async def split(app: App, text: str, numbers: Collection[int]) -> SongAliases:
    """Make a new song of the spellings with these numbers, and of any others of the same Spotify tracks."""
    entry = await look_up(app, text)
    every = [spelling for spelling, _ in entry.spellings]
    if not numbers or set(numbers) - {spelling.id for spelling in every}:
        raise UserError("Name the spellings to split off by their numbers, which `auxcord catalog show` lists.")
    ids = {spelling.spotify_id for spelling in every if spelling.id in numbers} - {None}
    leaving = [spelling for spelling in every if spelling.id in numbers or spelling.spotify_id in ids]
    leaving += _followers(leaving, [spelling for spelling in every if spelling not in leaving])
    staying = [spelling for spelling in every if spelling not in leaving]
    if not staying:
        raise UserError("That would leave nothing of the song. Spellings with one Spotify id stay together.")
    async with app.db.write() as conn:
        new = await corrections.split(conn, entry.song.id, leaving, staying)
    return await look_up(app, f"song#{new}")


async def rename(app: App, text: str, number: int) -> SongAliases:
    entry = await look_up(app, text)
    chosen = [spelling for spelling, _ in entry.spellings if spelling.id == number]
    if not chosen:
        raise UserError("Name one of the song's spellings by its number, which `auxcord catalog show` lists.")
    async with app.db.write() as conn:
        await corrections.rename(conn, chosen[0])
    return await look_up(app, reference(entry.song))


def _followers(leaving: list[Spelling], others: list[Spelling]) -> list[Spelling]:
    """Spellings without an id that can only mean a leaving track. Left behind, their plays would count twice."""

    def marks(spelling: Spelling) -> set[object]:
        return {spelling.key, (spelling.key, spelling.album)}

    only_leaving = {mark for one in leaving if one.spotify_id for mark in marks(one)}
    only_leaving -= {mark for one in others if one.spotify_id for mark in marks(one)}
    following = [one for one in others if not one.spotify_id and marks(one) & only_leaving]
    return following if following != others else []


def _linked(spotify_id: str) -> pl.DataFrame:
    return pl.DataFrame({"artist": [""], "title": [""], "spotify_id": [spotify_id]})
