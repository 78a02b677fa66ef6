"""The operator's corrections. They last because they change which song a key stands for, for every member."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import polars as pl
from msgspec.structs import replace
from sqlalchemy import delete, func, select, update

from bot.catalog import matching, names
from bot.catalog.aliases import Alias, Trust
from bot.catalog.columns import FACTS
from bot.catalog.sql import aliases as aliases_sql
from bot.catalog.sql import moving, resolver
from bot.catalog.sql.viewer import operator
from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.statements import among, upsert
from bot.db.tables.music import aliases, catalog_songs, plays, song_keys, songs
from bot.history.sources import Source
from bot.members.sql import members


@dataclass(frozen=True)
class Spelling:
    """The aliases of a song that say the same, whoever owns them. The first one's id is its number."""

    aliases: list[Alias]
    plays: int

    @property
    def first(self) -> Alias:
        return self.aliases[0]


async def spellings_of(conn: Connection, song: int) -> list[Spelling]:
    query = select(plays.c.alias, func.count()).where(plays.c.song == song).group_by(plays.c.alias)
    counts = Counter({row[0]: row[1] for row in await conn.execute(query)})
    alike: dict[object, list[Alias]] = {}
    for alias in await aliases_sql.where(conn, aliases.c.song == song, aliases.c.trust != Trust.CORRECTION):
        alike.setdefault((alias.wording, alias.duration_ms and round(alias.duration_ms, -3)), []).append(alias)
    return [Spelling(same, sum(counts[alias.id] for alias in same)) for same in alike.values()]


async def named(conn: Connection, given: Collection[tuple[str, str]]) -> set[int]:
    """Every song that has one of these artists and titles, namesakes included."""
    keys = [names.song_key(artist, names.title_key(title)) for artist, title in given]
    return set(await conn.scalars(select(aliases.c.song).where(among(aliases.c.key, keys))))


async def linked(conn: Connection, spotify_id: str) -> set[int]:
    return set(await conn.scalars(select(aliases.c.song).where(aliases.c.spotify_id == spotify_id)))


async def merge(conn: Connection, song: int, into: int) -> None:
    gone, kept = [(await conn.execute(select(songs).where(songs.c.id == one))).one()._mapping for one in (song, into)]
    staying = await aliases_sql.where(conn, aliases.c.song == into)
    await _forget_name(conn, song)
    await moving.move(conn, dict.fromkeys(await conn.scalars(select(aliases.c.id).where(aliases.c.song == song)), into))
    for _, column in moving.references():
        await moving.repoint(conn, column, song, into)
    await conn.execute(delete(songs).where(songs.c.id == song))

    gaps = {name: gone[name] for name in FACTS if kept[name] is None}
    await conn.execute(update(songs).where(songs.c.id == into).values(**gaps, public=gone["public"] or kept["public"]))
    await rename(conn, max(staying, key=lambda one: (one.trust == Trust.CORRECTION, not one.is_various, one.trust)))


async def split(conn: Connection, song: int, leaving: Sequence[Alias], staying: Sequence[Alias]) -> int:
    """Make a new song of the `leaving` aliases, with their plays and playlist rows. Returns its id."""
    [new] = await bulk.new_ids(conn, songs, 1)
    public = await conn.scalar(select(songs.c.public).where(songs.c.id == song))
    artist = names.artist_key(leaving[0].artists[0])
    await conn.execute(songs.insert().values(id=new, artist=artist, public=public, revision=0))
    await conn.execute(update(songs).where(songs.c.id == song).values(artist=names.artist_key(staying[0].artists[0])))
    await _forget_name(conn, song)

    only_leaving = {alias.key for alias in leaving} - {alias.key for alias in staying}
    await conn.execute(
        update(song_keys).where(song_keys.c.song == song, among(song_keys.c.key, only_leaving)).values(song=new)
    )
    rules = matching.rules({song: staying, new: leaving})
    await upsert(conn, song_keys, [rule._asdict() for rule in rules])
    await moving.move(conn, {alias.id: new for alias in leaving})
    await _announce(conn, song)
    catalogs = await conn.scalars(select(catalog_songs.c.origin).where(catalog_songs.c.song == song))
    await bulk.append(conn, catalog_songs, pl.DataFrame([{"song": new, "origin": one} for one in catalogs]))
    return new


async def rename(conn: Connection, to: Alias) -> None:
    """Show the alias's song to everyone under its artist and title, which become the operator's."""
    await _forget_name(conn, to.song)
    origin = await resolver.standing_origin(conn, None, Source.CORRECTIONS)
    [number] = await bulk.new_ids(conn, aliases, 1)
    name = Alias(number, origin, None, Trust.CORRECTION.value, to.song, to.artist, to.title, "", None, None)
    name = replace(name, credit=to.credit, is_split=to.is_split, key=to.key, stem=to.stem)
    await aliases_sql.add(conn, aliases_sql.as_frame([name]))
    await conn.execute(update(songs).where(songs.c.id == to.song).values(artist=names.artist_key(to.artists[0])))
    await _announce(conn, to.song)


async def _forget_name(conn: Connection, song: int) -> None:
    if await aliases_sql.remove(conn, aliases.c.song == song, aliases.c.trust == Trust.CORRECTION):
        await aliases_sql.drop_unused_names(conn, await resolver.standing_origin(conn, None, Source.CORRECTIONS))


async def _announce(conn: Connection, song: int) -> None:
    """Bring the song's credits up to date, and tell running models."""
    holders = (await operator(conn, [song])).audience
    await aliases_sql.refresh_credits(conn, [(member, song) for member in holders])
    await members.touch(conn, *holders)
    await state.bump(conn, state.Counter.CATALOG)
    revision = await state.bump(conn, state.Counter.SONGS)
    await conn.execute(update(songs).where(songs.c.id == song).values(revision=revision))
