"""Reading and writing aliases, with the artists, albums and credits that follow from them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from operator import attrgetter
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, and_, delete, exists, func, select, union_all

from bot.catalog import names
from bot.catalog.aliases import Alias, Trust, best_credit
from bot.db import bulk
from bot.db.database import Connection
from bot.db.pairs import among_pairs
from bot.db.statements import among, insert
from bot.db.tables.music import albums, aliases, artists, credits, found_facts

TEXTS = ("artist", "title", "album", "spotify_id", "credit")
SCHEMA: dict[str, Any] = {name: pl.String if name in TEXTS else pl.Int64 for name in Alias.__struct_fields__}
SCHEMA["is_split"] = pl.Boolean
ARTIST = pl.Schema({"whole": str, "position": int, "name": str, "key": int})
CLUES = {name: SCHEMA[name] for name in ("member", "key", "stem", "spotify_id")}  # by which aliases are `alike`
HELD = dict.fromkeys(("member", "song"), pl.Int64)
WHOLE_CREDIT = pl.coalesce("credit", "artist").alias("whole")
CREDITED: dict[str, Any] = {**HELD, "whole": pl.String}
CREDIT = dict.fromkeys(("member", "song", "position", "artist"), pl.Int64)


def owned_by(members: Iterable[int]) -> ColumnElement[bool]:
    """A condition on `aliases`: those of these members, and those that belong to nobody."""
    # + 0 hides the column from its index, or each key would be looked up once for every member.
    return aliases.c.member.is_(None) | among(aliases.c.member + 0, members)


async def where(conn: Connection, *conditions: ColumnElement[bool]) -> list[Alias]:
    """Oldest first."""
    found: list[Alias] = []
    async with conn.stream(select(*(aliases.c[name] for name in SCHEMA)).where(*conditions)) as result:
        async for rows in result.partitions(5_000):
            found += [Alias(*row) for row in rows]
    return sorted(found, key=lambda alias: alias.id)


def any_of(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """OR, written so that each condition on `aliases` is searched by its own index."""
    return aliases.c.id.in_(union_all(*(select(aliases.c.id).where(one).correlate(None) for one in conditions)))


def alike(conn: Connection, wanted: pl.DataFrame, *, own: bool = True) -> ColumnElement[bool]:
    """The aliases that share a key, stem or Spotify id with a row: the operator's and, with `own`, its member's."""
    joined = aliases.c.stem.is_not(None)  # as their index asks
    conditions = []
    for column, sought, *only in (
        (aliases.c.key, pl.col("key")),
        (aliases.c.stem, pl.coalesce("stem", "key"), joined),
        (aliases.c.spotify_id, pl.col("spotify_id")),
    ):
        pairs = wanted.select("member", value=sought).drop_nulls("value")
        conditions.append(and_(among(column, pairs["value"].unique()), aliases.c.member.is_(None), *only))
        if own:
            conditions.append(and_(among_pairs(conn, aliases.c.member, column, pairs.drop_nulls()), *only))
    return any_of(*conditions)


def as_frame(listed: Collection[Alias]) -> pl.DataFrame:
    return pl.DataFrame({name: list(map(attrgetter(name), listed)) for name in SCHEMA}, SCHEMA)


async def add(conn: Connection, new: pl.DataFrame, new_songs: Collection[int] = ()) -> None:
    """Store aliases with their artists and credits, given the columns of `SCHEMA`. `new_songs` have no others."""
    counted = new.filter(pl.col("member").is_not_null(), pl.col("trust") > Trust.SERVICE)
    earlier = await _stored_credits(conn, counted.select(*HELD).filter(~pl.col("song").is_in(new_songs)))
    await bulk.append(conn, aliases, new)
    await add_artists(conn, new)

    # Most songs have one credit, however many aliases give it. Only the others need their aliases compared.
    given = counted.select(*HELD, WHOLE_CREDIT)
    corrected = given.select(*HELD).join(earlier.filter(pl.col("member").is_null()).drop("member"), on="song")
    said = pl.concat([given, earlier.drop_nulls(), corrected]).unique()
    is_sole = said.select(*HELD).is_unique()
    first = said.filter(is_sole).join(earlier, on=list(HELD), how="anti")
    await bulk.append(conn, credits, _credit_rows(first))
    await refresh_credits(conn, set(said.filter(~is_sole).select(*HELD).iter_rows()))


async def rewrite_keys(conn: Connection, changed: Sequence[Alias]) -> None:
    """Store these aliases' credits and keys again."""
    rows = as_frame(changed)
    await bulk.overwrite(conn, aliases, rows.select("id", "credit", "is_split", "key", "stem", "album_key"))
    await add_artists(conn, rows)


async def add_artists(conn: Connection, listed: pl.DataFrame) -> None:
    """Note how each origin spells the artists of these aliases."""
    given = listed.select("origin", WHOLE_CREDIT).unique(maintain_order=True)
    spelled = given.join(_artists(given["whole"], names.listed), on="whole", maintain_order="left")
    await bulk.insert(conn, insert(conn, artists).on_conflict_do_nothing(), spelled.sort("key", maintain_order=True))


async def remove(conn: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> int:
    """Delete up to `limit` aliases that no play or playlist refers to any longer. Returns how many."""
    chosen = aliases.c.id.in_(select(aliases.c.id).where(*conditions).limit(limit))
    gone = (await conn.execute(delete(aliases).where(chosen).returning(aliases.c.member, aliases.c.song))).all()
    held = {(member, song) for member, song in gone if member is not None}
    await refresh_credits(conn, held)
    if held:
        still_named = exists().where(aliases.c.song == found_facts.c.song, aliases.c.member == found_facts.c.member)
        theirs = among(found_facts.c.member, {member for member, _ in held})
        await conn.execute(
            delete(found_facts).where(theirs, among(found_facts.c.song, {s for _, s in held}), ~still_named)
        )
    return len(gone)


async def drop_unused_names(conn: Connection, origin: int) -> None:
    """For an origin that outlives some of its aliases: remove the artists and albums that only those had."""
    left = await where(conn, aliases.c.origin == origin)
    await conn.execute(delete(artists).where(artists.c.origin == origin))
    await add_artists(conn, as_frame(left))
    named = among(albums.c.key, {one.album_key for one in left if one.album_key})
    await conn.execute(delete(albums).where(albums.c.origin == origin, ~named))


async def refresh_credits(conn: Connection, held: Collection[tuple[int, int]]) -> None:
    """Make `credits` agree with the aliases, for each member and song."""
    if not held:
        return
    pairs = pl.DataFrame(list(held), HELD, orient="row")
    due = _credit_rows(_best_credits(await where(conn, _bearing_on_credits(conn, pairs))))
    theirs = among_pairs(conn, credits.c.member, credits.c.song, pairs)
    stored = await bulk.read(conn, select(*(credits.c[name] for name in CREDIT)).where(theirs), CREDIT)
    stale = stored.join(due, on=list(CREDIT), how="anti")
    for (member, position), part in stale.group_by("member", "position"):
        place = (credits.c.member == member) & (credits.c.position == position)
        await conn.execute(delete(credits).where(place, among(credits.c.song, part["song"])))
    await bulk.append(conn, credits, due.join(stored, on=list(CREDIT), how="anti").sort("song", "member"))


async def _stored_credits(conn: Connection, held: pl.DataFrame) -> pl.DataFrame:
    """`CREDITED` for each alias that bears on the credit of a row's member and song."""
    if held.is_empty():
        return pl.DataFrame(schema=CREDITED)
    query = select(aliases.c.member, aliases.c.song, func.coalesce(aliases.c.credit, aliases.c.artist))
    counted = _bearing_on_credits(conn, held), aliases.c.trust > Trust.SERVICE
    return await bulk.read(conn, query.where(*counted), CREDITED)


def _bearing_on_credits(conn: Connection, held: pl.DataFrame) -> ColumnElement[bool]:
    """Each member's own aliases of the song, and the operator's corrections."""
    correction = aliases.c.member.is_(None) & (aliases.c.trust == Trust.CORRECTION)
    own = among_pairs(conn, aliases.c.member, aliases.c.song, held)
    return any_of(own, correction & among(aliases.c.song, held["song"].unique()))


def _artists(whole: pl.Series, cut: Callable[[str], tuple[str, ...]]) -> pl.DataFrame:
    """A row for each artist that `cut` finds in each distinct credit."""
    rows = [
        (credit, position, name, names.artist_key(name))
        for credit in whole.unique().to_list()
        for position, name in enumerate(cut(credit))
    ]
    return pl.DataFrame(rows, ARTIST, orient="row")


def _best_credits(listed: Iterable[Alias]) -> pl.DataFrame:
    """`CREDITED` for each member and song, from members' aliases and the operator's corrections."""
    named: defaultdict[tuple[int | None, int], list[Alias]] = defaultdict(list)
    for alias in listed:
        if alias.trust > Trust.SERVICE:
            named[alias.member, alias.song].append(alias)
    rows = [
        (member, song, best_credit(own + named.get((None, song), [])))
        for (member, song), own in named.items()
        if member is not None
    ]
    return pl.DataFrame(rows, CREDITED, orient="row")


def _credit_rows(credited: pl.DataFrame) -> pl.DataFrame:
    """The rows of `credits`, in its order."""
    rows = credited.join(_artists(credited["whole"], names.credited), on="whole")
    return rows.select(*HELD, "position", artist="key").sort("song", "member")
