"""Storing described rows as aliases of songs, and finding the song that a description means."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import polars as pl
from msgspec import Struct
from sqlalchemy import ColumnElement, insert, select, update

from bot.catalog import names
from bot.catalog.aliases import Alias, Trust
from bot.catalog.columns import DETAILS, descriptions
from bot.catalog.matching import Matcher, SongKey
from bot.catalog.sql import albums as albums_sql
from bot.catalog.sql import aliases as aliases_sql
from bot.catalog.sql import facts, moving
from bot.clock import EPOCH
from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.pairs import among_pairs
from bot.db.statements import among, frame
from bot.db.tables.music import aliases, artists, origins, song_keys, songs
from bot.history.sources import Source

TRUST: dict[str, Trust] = {
    Source.SERVICE: Trust.SERVICE,
    Source.PRESENCE: Trust.SPOTIFY,
    Source.SPOTIFY_EXTENDED: Trust.SPOTIFY,
    Source.CORRECTIONS: Trust.CORRECTION,
}
IDS = {"song": pl.Int64, "alias": pl.Int64}


class Wanted(Struct, gc=False):
    alias: Alias
    title_key: str
    album_artist: str | None = None
    year: int | None = None
    cover: str | None = None


class SongCache:
    """The descriptions that one file's earlier batches resolved. It empties when songs are merged or removed."""

    def __init__(self) -> None:
        self.catalog = -1
        self.known = pl.DataFrame(schema={"hash": pl.UInt64, **IDS})


async def identify(conn: Connection, rows: pl.DataFrame, cache: SongCache | None = None) -> pl.DataFrame:
    """Store each row's description as an alias of its `origin`. Returns columns `song` and `alias`, row for row.

    Rows have origin, artist and title, and may have the rest of `DESCRIPTION` and any of `DETAILS`.
    """
    described, cache = _described(rows), cache or SongCache()
    hashes = described.hash_rows().alias("hash").to_frame()
    catalog = (await state.counts(conn))[state.Counter.CATALOG]
    if cache.catalog != catalog:
        cache.catalog, cache.known = catalog, cache.known.clear()
    new = described.hstack(hashes).filter(pl.col("hash").is_first_distinct())
    new = new.join(cache.known, on="hash", how="anti", maintain_order="left")
    if new.height:
        ids, moved = await _enter(conn, await _wanted(conn, new))
        cache.known = pl.concat([cache.known, new.select("hash").hstack(ids)])
        if moved:  # songs that were found earlier may be among them
            query = select(aliases.c.id, aliases.c.song).where(among(aliases.c.id, cache.known["alias"]))
            now = await frame(conn, query, {"alias": pl.Int64, "song": pl.Int64})
            cache.known = cache.known.update(now, on="alias")
    return hashes.join(cache.known, on="hash", maintain_order="left").select(list(IDS))


async def resolve(conn: Connection, rows: pl.DataFrame, *, public: bool = False) -> pl.Series:
    """The song of each row, under names that belong to no member: the catalog's if `public`, else a service's."""
    origin = await standing_origin(conn, None, Source.CATALOG if public else Source.SERVICE)
    found = (await identify(conn, rows.with_columns(origin=pl.lit(origin))))["song"]
    if public:
        await facts.hold(conn, origin, found)
    return found


async def find(conn: Connection, rows: pl.DataFrame, member: int | None, trust: Trust = Trust.FILE) -> pl.Series:
    """The stored song that each row would be for the member, or null. Writes nothing, and checks no audience."""
    described = _described(rows.with_columns(origin=pl.lit(0)))
    distinct = described.unique(maintain_order=True)
    wanted = _parse(distinct, {0: (member, trust)})
    matcher = await load(conn, wanted)
    found = distinct.with_columns(
        song=pl.Series([matcher.find(one.alias, one.title_key) for one in wanted], dtype=pl.Int64)
    )
    return described.join(found, on=described.columns, nulls_equal=True, maintain_order="left")["song"]


async def standing_origin(conn: Connection, member: int | None, source: Source) -> int:
    """The owner's origin for names that come from no file or account, made on first need."""
    its = (origins.c.member == member, origins.c.source == source, origins.c.digest.is_(None))
    if (origin := await conn.scalar(select(origins.c.id).where(*its))) is None:
        new = insert(origins).values(member=member, source=source, name=source, created_at=EPOCH)
        origin = (await conn.execute(new.returning(origins.c.id))).scalar_one()
    return int(origin)


async def load(conn: Connection, wanted: Sequence[Wanted], *, own: bool = True) -> Matcher:
    """A matcher with all that is stored and bears on these aliases. Without `own`, it leaves members' aliases out."""
    listed = [one.alias for one in wanted]
    keys = {(alias.member, alias.key) for alias in listed} | {
        (one.alias.member, names.song_key(first, one.title_key))
        for one in wanted
        if one.alias.stem
        for first in names.beginnings(one.alias.artists[0])
    }
    alike = [
        *_with_values(conn, aliases.c.key, keys, own),
        *_with_values(conn, aliases.c.stem, [(one.member, one.stem or one.key) for one in listed], own),
        *_with_values(conn, aliases.c.spotify_id, [(one.member, one.spotify_id) for one in listed], own),
    ]
    stored = await aliases_sql.where(conn, aliases_sql.any_of(*alike))
    variants = await conn.execute(select(song_keys).where(among(song_keys.c.key, {key for _, key in keys})))
    return Matcher(stored, variants.all(), await _bands(conn, stored, listed))


def _with_values(
    conn: Connection, column: ColumnElement[Any], wanted: Collection[tuple[int | None, Any]], own: bool
) -> Iterator[ColumnElement[bool]]:
    """Given owners and values: the operator's aliases with any of the values, and each member's with their own."""
    yield among(column, {value for _, value in wanted if value}) & aliases.c.member.is_(None)
    if own:
        theirs = [(member, value) for member, value in wanted if member is not None and value]
        yield among_pairs(conn, aliases.c.member, column, theirs)


async def _bands(conn: Connection, stored: list[Alias], wanted: list[Alias]) -> list[tuple[int | None, int]]:
    """The artists that each member knows, among those that the aliases' joined names could hold."""
    joined = {alias.artists[0] for alias in (*stored, *wanted) if alias.stem}
    if not (possible := {key for name in joined for key in names.possible_artists(name)}):
        return []
    theirs = among(origins.c.member + 0, {alias.member for alias in wanted if alias.member is not None})
    query = select(origins.c.member, artists.c.key).join(origins).where(among(artists.c.key, possible), theirs)
    known = [(member, key) for member, key in await conn.execute(query)]
    return known + [(alias.member, names.artist_key(artist)) for alias in wanted for artist in alias.artists]


async def save_songs(conn: Connection, matcher: Matcher, named: Iterable[int]) -> None:
    """Store the matcher's new songs and keys, and tell running models of the songs that were `named` afresh."""
    revision = await state.bump(conn, state.Counter.SONGS)
    new = pl.DataFrame({"id": list(matcher.new_songs), "artist": list(matcher.new_songs.values())})
    await bulk.append(conn, songs, new.with_columns(public=False, revision=revision))
    keys = pl.DataFrame(sorted(matcher.new_keys), dict.fromkeys(SongKey._fields, pl.Int64), orient="row")
    await bulk.append(conn, song_keys, keys)
    if matcher.new_songs:
        await facts.inherit_genres(conn, matcher.new_songs, revision)
    if renamed := set(named) - matcher.new_songs.keys():
        await conn.execute(update(songs).where(among(songs.c.id, renamed)).values(revision=revision))


def _described(rows: pl.DataFrame) -> pl.DataFrame:
    details = rows.select(pl.col(name).cast(kind) for name, kind in DETAILS.items() if name in rows.columns)
    if "artists" in details.columns:
        details = details.with_columns(pl.col("artists").list.join(names.SEPARATOR))
    return descriptions(rows).with_columns(rows["origin"].cast(pl.Int64), *details)


async def _wanted(conn: Connection, described: pl.DataFrame) -> list[Wanted]:
    its = among(origins.c.id, described["origin"].unique())
    found = await conn.execute(select(origins.c.id, origins.c.member, origins.c.source).where(its))
    owners = {origin: (member, TRUST.get(source, Trust.FILE)) for origin, member, source in found.all()}
    return _parse(described, owners)


def _parse(described: pl.DataFrame, owners: dict[int, tuple[int | None, Trust]]) -> list[Wanted]:
    whole = described.with_columns(pl.lit(None).alias(name) for name in DETAILS if name not in described.columns)
    wanted = []
    for origin, artist, title, album, spotify_id, length, credit, album_artist, number, cover, year in whole.select(
        "origin", "artist", "title", "album", "spotify_id", "duration_ms", *DETAILS
    ).iter_rows():
        member, trust = owners[origin]
        listed = credit if credit and names.listed(credit) != names.listed(artist) else None
        alias = Alias(0, origin, member, int(trust), 0, artist, title, album, spotify_id, length, number, listed)
        alias.set_keys(title_key := names.title_key(title))
        if album:
            alias.album_key = names.album_key(album_artist or alias.artists[0], album)
        wanted.append(Wanted(alias, title_key, album_artist, year, cover))
    return wanted


async def _enter(conn: Connection, wanted: list[Wanted]) -> tuple[pl.DataFrame, bool]:
    """The song and alias of each, and whether placing them moved any of their members' songs."""
    matcher = await load(conn, wanted)
    entered = [matcher.stored(one.alias) for one in wanted]
    new: list[Alias] = []
    if unknown := [index for index, alias in enumerate(entered) if alias is None]:
        song_ids = iter(await bulk.new_ids(conn, songs, len(unknown)))
        alias_ids = iter(await bulk.new_ids(conn, aliases, len(unknown)))
        for index in sorted(unknown, key=lambda index: vagueness(wanted[index].alias)):
            alias = wanted[index].alias
            entered[index] = matcher.stored(alias) or alias
            if entered[index] is alias:
                alias.id = next(alias_ids)
                matcher.place(alias, wanted[index].title_key, song_ids)
                new.append(alias)
        await _save(conn, matcher, new)

    pairs = [(alias, one) for alias, one in zip(entered, wanted, strict=True) if alias]
    news = [(alias, one) for alias, one in pairs if alias.album and (alias is one.alias or one.year or one.cover)]
    await albums_sql.add(conn, (albums_sql.row(alias, one.album_artist, one.year, one.cover) for alias, one in news))
    ids = pl.DataFrame({"song": [alias.song for alias, _ in pairs], "alias": [alias.id for alias, _ in pairs]}, IDS)
    return ids, bool(matcher.moves)


def vagueness(alias: Alias) -> int:
    """Placing plain names before joined ones and "Various Artists" spares moving those afterwards."""
    return names.MOST_ARTISTS + 2 if alias.is_various else len(names.parts(alias.artists[0]))


async def _save(conn: Connection, matcher: Matcher, new: list[Alias]) -> None:
    changed = [*new, *matcher.resplit.values()]
    await save_songs(conn, matcher, {alias.song for alias in changed})
    credited = await aliases_sql.credited_before(conn, [alias for alias in new if alias.song not in matcher.new_songs])
    await aliases_sql.add(conn, new)
    if resplit := list(matcher.resplit.values()):
        await aliases_sql.rewrite_keys(conn, resplit)
        await albums_sql.add(conn, (albums_sql.row(alias) for alias in resplit if alias.album))
    await aliases_sql.add_credits(conn, (alias for alias in new if (alias.member, alias.song) not in credited))
    await moving.move_songs(conn, matcher.moves)
    recredited = [alias for alias in new if (alias.member, alias.song) in credited and matcher.adds_credit(alias)]
    held = {(alias.member, alias.song) for alias in (*recredited, *resplit) if alias.member is not None}
    await aliases_sql.refresh_credits(conn, held)
