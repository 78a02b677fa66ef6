"""Storing described rows as aliases of songs, and finding the song that a description means."""

from collections.abc import Sequence
from itertools import starmap

import polars as pl
from msgspec import Struct
from sqlalchemy import insert, select

from bot.catalog import names
from bot.catalog.aliases import Alias, Trust
from bot.catalog.columns import DETAILS, descriptions
from bot.catalog.keying import with_keys
from bot.catalog.matching import Matcher
from bot.catalog.sql import albums as albums_sql
from bot.catalog.sql import aliases as aliases_sql
from bot.catalog.sql import facts, moving, song_keys, usual
from bot.clock import EPOCH
from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import aliases, artists, origins, songs
from bot.history.sources import Source

TRUST: dict[str, Trust] = {
    Source.SERVICE: Trust.SERVICE,
    Source.PRESENCE: Trust.SPOTIFY,
    Source.SPOTIFY_EXTENDED: Trust.SPOTIFY,
    Source.CORRECTIONS: Trust.CORRECTION,
}
IDS = {"song": pl.Int64, "alias": pl.Int64}
OWNER = {"origin": pl.Int64, "member": pl.Int64, "source": pl.String}
FRAMES_FROM_ROWS = 1_000  # with fewer descriptions, placing the `usual` ones apart costs more than it saves


class Wanted(Struct, gc=False):
    alias: Alias
    title_key: str


class SongCache:
    """The descriptions that one file's earlier batches resolved. It empties when songs are merged or removed."""

    def __init__(self) -> None:
        self.catalog = -1
        self.known = pl.DataFrame(schema={"hash": pl.UInt64, **IDS})


async def identify(conn: Connection, rows: pl.DataFrame, cache: SongCache | None = None) -> pl.DataFrame:
    """Store each row's description as an alias of its `origin`. Returns columns `song` and `alias`, row for row.

    Rows have origin, artist and title, and may have the rest of `DESCRIPTION` and any of `DETAILS`.
    """
    return await identify_owned(conn, await with_owners(conn, rows), cache)


async def with_owners(conn: Connection, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows whose origin still exists, with its `member` and `source`."""
    query = select(origins.c.id, origins.c.member, origins.c.source).where(among(origins.c.id, rows["origin"].unique()))
    given = rows.drop("member", "source", strict=False).cast({"origin": pl.Int64})
    return given.join(await bulk.read(conn, query, OWNER), on="origin", maintain_order="left")


async def identify_owned(conn: Connection, rows: pl.DataFrame, cache: SongCache | None = None) -> pl.DataFrame:
    """`identify`, for rows that are already `with_owners`."""
    described, cache = _described(rows), cache or SongCache()
    hashes = described.hash_rows().alias("hash").to_frame()
    catalog = (await state.counts(conn))[state.Counter.CATALOG]
    if cache.catalog != catalog:
        cache.catalog, cache.known = catalog, cache.known.clear()
    new = described.with_columns(*hashes, rows["member"], rows["source"]).filter(pl.col("hash").is_first_distinct())
    new = new.join(cache.known, on="hash", how="anti", maintain_order="left")
    if new.height:
        trust = pl.col("source").replace_strict(TRUST, default=Trust.FILE, return_dtype=pl.Int64)
        ids, moved = await _enter(conn, with_keys(new.with_columns(trust=trust)))
        cache.known = pl.concat([cache.known, ids])
        if moved:  # songs that were found earlier may be among them
            query = select(aliases.c.id, aliases.c.song).where(among(aliases.c.id, cache.known["alias"]))
            now = await bulk.read(conn, query, {"alias": pl.Int64, "song": pl.Int64})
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
    wanted = _parse(with_keys(distinct).with_columns(member=pl.lit(member, pl.Int64), trust=int(trust)))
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
    sought = [(alias.member, alias.key, alias.stem, alias.spotify_id) for alias in listed] + [
        (one.alias.member, names.song_key(first, one.title_key), one.alias.stem, None)
        for one in wanted
        if one.alias.stem
        for first in names.beginnings(one.alias.artists[0])
    ]
    rows = pl.DataFrame(sought, aliases_sql.CLUES, orient="row")
    stored = await aliases_sql.where(conn, aliases_sql.alike(conn, rows, own=own))
    variants = await song_keys.variants(conn, rows["key"].unique())
    return Matcher(stored, variants.iter_rows(), await _bands(conn, stored, listed))


async def _bands(conn: Connection, stored: list[Alias], wanted: list[Alias]) -> list[tuple[int | None, int]]:
    """The artists that each member knows, among those that the aliases' joined names could hold."""
    joined = {alias.artists[0] for alias in (*stored, *wanted) if alias.stem}
    if not (possible := {key for name in joined for key in names.possible_artists(name)}):
        return []
    theirs = among(origins.c.member + 0, {alias.member for alias in wanted if alias.member is not None})
    query = select(origins.c.member, artists.c.key).join(origins).where(among(artists.c.key, possible), theirs)
    known = [(member, key) for member, key in await conn.execute(query)]
    return known + [(alias.member, names.artist_key(artist)) for alias in wanted for artist in alias.artists]


def _described(rows: pl.DataFrame) -> pl.DataFrame:
    details = rows.select(pl.col(name).cast(kind) for name, kind in DETAILS.items() if name in rows.columns)
    if "artists" in details.columns:
        details = details.with_columns(pl.col("artists").list.join(names.SEPARATOR))
    return descriptions(rows).with_columns(rows["origin"].cast(pl.Int64), *details)


def _parse(wanted: pl.DataFrame) -> list[Wanted]:
    unplaced = wanted.with_columns(id=0, song=0, is_split=False).select(*aliases_sql.SCHEMA)
    return list(map(Wanted, starmap(Alias, unplaced.iter_rows()), wanted["title_key"].to_list()))


async def _enter(conn: Connection, wanted: pl.DataFrame) -> tuple[pl.DataFrame, bool]:
    """The hash, song and alias of each row, and whether placing them moved any of their members' songs."""
    if wanted.height < FRAMES_FROM_ROWS:
        return await _match(conn, wanted)
    placed, new_songs = await usual.place(conn, wanted)
    if placed.is_empty():
        return await _match(conn, wanted)
    placed = placed.with_columns(id=await bulk.new_id_column(conn, aliases, placed.height), is_split=False)
    await _save(conn, placed, new_songs)
    await albums_sql.add(conn, placed)
    stored = placed.select("hash", "song", alias="id")
    if stored.height == wanted.height:
        return stored, False
    matched, moved = await _match(conn, wanted.join(stored, on="hash", how="anti", maintain_order="left"))
    return pl.concat([stored, matched]), moved


async def _match(conn: Connection, rows: pl.DataFrame) -> tuple[pl.DataFrame, bool]:
    """`_enter`, comparing each row with the aliases that it could be."""
    wanted = _parse(rows)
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
        await _save(conn, aliases_sql.as_frame(new), song_keys.as_frame(matcher.new_songs))
        await _revise(conn, matcher)

    placed = [alias for alias in entered if alias]
    is_new = pl.Series([alias is one.alias for alias, one in zip(placed, wanted, strict=True)])
    albums = albums_sql.as_frame(placed).with_columns(rows.select("album_artist", "year", "cover"))
    await albums_sql.add(conn, albums.filter(is_new | (pl.col("year") != 0) | (pl.col("cover") != "")))
    ids = pl.DataFrame({"song": [alias.song for alias in placed], "alias": [alias.id for alias in placed]}, IDS)
    return rows.select("hash").hstack(ids), bool(matcher.moves)


def vagueness(alias: Alias) -> int:
    """Placing plain names before joined ones and "Various Artists" spares moving those afterwards."""
    return names.MOST_ARTISTS + 2 if alias.is_various else len(names.parts(alias.artists[0]))


async def _save(conn: Connection, new: pl.DataFrame, new_songs: pl.DataFrame) -> None:
    await song_keys.add(conn, new_songs, named=new["song"].to_list())
    await aliases_sql.add(conn, new, new_songs["song"].to_list())


async def _revise(conn: Connection, matcher: Matcher) -> None:
    """Store what the new aliases have shown about earlier ones."""
    if resplit := list(matcher.resplit.values()):
        await song_keys.touch(conn, {alias.song for alias in resplit}, await state.bump(conn, state.Counter.SONGS))
        await aliases_sql.rewrite_keys(conn, resplit)
        await albums_sql.add(conn, albums_sql.as_frame(resplit))
    await moving.move_songs(conn, matcher.moves)
    await aliases_sql.refresh_credits(conn, {(one.member, one.song) for one in resplit if one.member is not None})
