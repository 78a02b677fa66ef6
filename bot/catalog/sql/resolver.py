"""Which stored song a description means, and storing the songs and spellings that are new."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl
from sqlalchemy import delete, select, update

from bot.catalog.sql import facts
from bot.catalog.sql.songs import DESCRIPTION, NAMESAKE_GAP_MS, Song, descriptions, first_artist, get
from bot.db import bulk, state
from bot.db.database import Connection
from bot.db.statements import among
from bot.db.tables.music import songs, spellings, spotify_ids
from recommender.names import artist_key, song_key

MOST_COMPARED = 200  # spellings of one key, which keeps a file with thousands of them linear
NOBODY = artist_key("Various Artists")  # what Spotify's histories credit for a compilation


async def resolve(conn: Connection, rows: pl.DataFrame, *, public: bool = False) -> pl.Series:
    """The song of each row, stored if it is new. Columns: artist, title, and any others of `DESCRIPTION`."""
    return (await identify(conn, rows, public=public))["song"]


class Cache:
    """The descriptions that one file's earlier batches resolved. It empties when songs are merged or removed."""

    def __init__(self) -> None:
        self.catalog = 0
        self.known = pl.DataFrame(schema={**DESCRIPTION, "song": pl.Int64, "spelling": pl.Int64})


async def identify(
    conn: Connection, rows: pl.DataFrame, *, public: bool = False, live: bool = False, cache: Cache | None = None
) -> pl.DataFrame:
    """Like `resolve`, as columns `song` and `spelling`. Store both, so that a later split can move the row.

    `live` rows come from a Spotify status, whose word on a track id overrules what any member's file said.
    """
    if cache is None:
        register, found = await _look_up(conn, rows, create=True, live=live)
        await register.save(conn, public)
        return found
    if cache.catalog != (catalog := (await state.counts(conn))[state.Counter.CATALOG]):
        cache.catalog, cache.known = catalog, cache.known.clear()
    described, on = descriptions(rows), list(DESCRIPTION)
    new = described.unique(maintain_order=True).join(
        cache.known, on=on, how="anti", nulls_equal=True, maintain_order="left"
    )
    cache.known = pl.concat([cache.known, new.hstack(await identify(conn, new, public=public, live=live))])
    return described.join(cache.known, on=on, nulls_equal=True, maintain_order="left").select("song", "spelling")


async def find(conn: Connection, rows: pl.DataFrame) -> pl.Series:
    """The stored song of each row, or null. Writes nothing."""
    return (await _look_up(conn, rows, create=False))[1]["song"]


class Spelling(NamedTuple):
    id: int
    song: int
    key: str
    artist: str
    title: str
    album: str
    spotify_id: str | None
    duration_ms: int | None

    @property
    def wording(self) -> tuple[str, str, str, str | None]:
        return self.artist, self.title, self.album, self.spotify_id


async def _look_up(
    conn: Connection, rows: pl.DataFrame, create: bool, live: bool = False
) -> tuple["_Resolver", pl.DataFrame]:
    described = descriptions(rows)
    distinct = described.unique(maintain_order=True)
    wanted = [Spelling(0, 0, song_key(row[0], row[1]), *row) for row in distinct.iter_rows()]
    register = _Resolver()
    await register.load(conn, wanted)
    if live:
        await register.free_misfiled_ids(conn, wanted)
    if create:
        ids = await register.enter(conn, wanted)
    else:
        ids = [(register.song_of(spelling), None) for spelling in wanted]
    if live:
        await register.confirm(conn, wanted)
    found = distinct.hstack(pl.DataFrame(ids, schema={"song": pl.Int64, "spelling": pl.Int64}, orient="row"))
    joined = described.join(found, on=list(DESCRIPTION), how="left", nulls_equal=True, maintain_order="left")
    return register, joined.select("song", "spelling")


class _Resolver:
    """The stored songs that some descriptions could mean, and what those descriptions add to them."""

    def __init__(self) -> None:
        self.by_spotify_id: dict[str, int] = {}
        self.by_key: defaultdict[str, list[Spelling]] = defaultdict(list)
        self.by_wording: defaultdict[tuple[str | None, ...], list[Spelling]] = defaultdict(list)
        self.songs: dict[int, Song] = {}
        self.met: set[int] = set()
        self.new_songs: set[int] = set()
        self.new_spellings: list[Spelling] = []
        self.new_spotify_ids: list[tuple[str, int]] = []
        self.changed: set[int] = set()
        self.confirmed: set[int] = set()

    async def load(self, conn: Connection, wanted: list[Spelling]) -> None:
        with_id = among(spotify_ids.c.spotify_id, {one.spotify_id for one in wanted if one.spotify_id})
        self.by_spotify_id = {row[0]: row[1] for row in await conn.execute(select(spotify_ids).where(with_id))}
        with_key = among(spellings.c.key, {one.key for one in wanted})
        stored = sorted(Spelling(*row) for row in await conn.execute(select(spellings).where(with_key)))
        for spelling in stored:
            self._index(spelling)
        self.songs = await get(conn, {*self.by_spotify_id.values(), *(spelling.song for spelling in stored)})

    def _index(self, spelling: Spelling) -> None:
        self.by_key[spelling.key].append(spelling)
        self.by_wording[spelling.wording].append(spelling)

    def song_of(self, wanted: Spelling) -> int | None:
        """By Spotify id, else by key and length. The closest spelling decides, which is why a split lasts."""
        if wanted.spotify_id in self.by_spotify_id:
            return self.by_spotify_id[wanted.spotify_id]
        if wanted.spotify_id and wanted.key.startswith(f"{NOBODY}|"):
            return None
        alike = [*self.by_wording.get(wanted.wording, ()), *self.by_key.get(wanted.key, [])[:MOST_COMPARED]]
        fitting = [known for known in alike if self._fits(known, wanted.duration_ms)]
        if not fitting:
            return None
        return max(fitting, key=lambda known: _closeness(known, wanted)).song

    def _fits(self, known: Spelling, duration_ms: int | None) -> bool:
        length = known.duration_ms or self.songs[known.song].duration_ms
        return not length or not duration_ms or abs(length - duration_ms) <= NAMESAKE_GAP_MS

    async def enter(self, conn: Connection, wanted: list[Spelling]) -> list[tuple[int | None, int | None]]:
        """The song and spelling of each description."""
        found = [self._stored(one) for one in wanted]
        if unknown := found.count(None):
            song_ids = iter(await bulk.new_ids(conn, songs, unknown))
            spelling_ids = iter(await bulk.new_ids(conn, spellings, unknown))
            for index, one in enumerate(wanted):
                found[index] = found[index] or self._stored(one) or self._add(one, next(song_ids), next(spelling_ids))
        self.met = {spelling.song for spelling in found if spelling}
        return [(spelling.song, spelling.id) for spelling in found if spelling]

    def _stored(self, wanted: Spelling) -> Spelling | None:
        """The spelling that already says all that this description does."""
        same = self.by_wording.get(wanted.wording)
        if not same:
            return None
        song = self.song_of(wanted)
        same = [known for known in same if known.song == song and (known.duration_ms or not wanted.duration_ms)]
        return same[0] if same else None

    def _add(self, wanted: Spelling, spare_song_id: int, spelling_id: int) -> Spelling:
        song = self.song_of(wanted) or spare_song_id
        if song not in self.songs:
            self.new_songs.add(song)
        before = self.songs.get(song) or Song(song, first_artist(wanted.artist), wanted.title)
        self.songs[song] = Song(
            song,
            first_artist(wanted.artist) if artist_key(before.artist) == NOBODY else before.artist,
            before.title,
            before.spotify_id or wanted.spotify_id,
            before.duration_ms or wanted.duration_ms,
        )
        if wanted.spotify_id and wanted.spotify_id not in self.by_spotify_id:
            self.by_spotify_id[wanted.spotify_id] = song
            self.new_spotify_ids.append((wanted.spotify_id, song))
        spelling = Spelling(spelling_id, song, *wanted[2:])
        self._index(spelling)
        self.new_spellings.append(spelling)
        self.changed.add(song)
        return spelling

    async def free_misfiled_ids(self, conn: Connection, wanted: list[Spelling]) -> None:
        """Take from a song the further ids that turn out to be those of other titles."""
        for one in wanted:
            if one.spotify_id not in self.by_spotify_id:
                continue
            holder = self.songs[self.by_spotify_id[one.spotify_id]]
            spelled_so = any(known.song == holder.id for known in self.by_key.get(one.key, ()))
            if not spelled_so and holder.spotify_id != one.spotify_id and song_key(one.artist, holder.title) != one.key:
                del self.by_spotify_id[one.spotify_id]
                await conn.execute(delete(spotify_ids).where(spotify_ids.c.spotify_id == one.spotify_id))

    async def confirm(self, conn: Connection, entered: list[Spelling]) -> None:
        """Give songs the name, link and length that they have here, unless theirs are confirmed already."""
        said = {self.by_spotify_id[one.spotify_id]: one for one in entered if one.spotify_id in self.by_spotify_id}
        settled = await conn.scalars(select(songs.c.id).where(among(songs.c.id, said), songs.c.confirmed))
        self.confirmed = said.keys() - set(settled)
        self.changed |= self.confirmed
        for song in self.confirmed:
            one = said[song]
            length = one.duration_ms or self.songs[song].duration_ms
            self.songs[song] = Song(song, first_artist(one.artist), one.title, one.spotify_id, length)

    async def save(self, conn: Connection, public: bool) -> None:
        private = select(songs.c.id).where(among(songs.c.id, self.met - self.new_songs), ~songs.c.public)
        published = list(await conn.scalars(private)) if public else []
        if not self.changed and not published:
            return
        revision = await state.bump(conn, state.Counter.SONGS)
        new = self._frame(self.new_songs, revision).with_columns(public=pl.lit(public))
        await bulk.append(conn, songs, new)
        await facts.inherit_genres(conn, self.new_songs, revision)
        await bulk.overwrite(conn, songs, self._frame(self.changed - self.new_songs, revision))
        await bulk.append(conn, spotify_ids, _rows(self.new_spotify_ids, ["spotify_id", "song"]))
        await bulk.append(conn, spellings, _rows(self.new_spellings, list(Spelling._fields)))
        if self.confirmed:
            await conn.execute(update(songs).where(among(songs.c.id, self.confirmed)).values(confirmed=True))
        if published:
            chosen = update(songs).where(among(songs.c.id, published))
            await conn.execute(chosen.values(public=True, revision=revision))

    def _frame(self, ids: set[int], revision: int) -> pl.DataFrame:
        chosen = (self.songs[song] for song in sorted(ids))
        rows = [(s.id, s.artist, s.title, artist_key(s.artist), s.spotify_id, s.duration_ms, revision) for s in chosen]
        return _rows(rows, ["id", "artist", "title", "artist_key", "spotify_id", "duration_ms", "revision"])


def _closeness(known: Spelling, wanted: Spelling) -> tuple[bool, ...]:
    same_names = (known.artist, known.title) == (wanted.artist, wanted.title)
    same_album = known.album == wanted.album
    return same_names, same_album, known.spotify_id == wanted.spotify_id, known.duration_ms == wanted.duration_ms


def _rows(rows: Iterable[tuple[object, ...]], columns: list[str]) -> pl.DataFrame:
    return pl.DataFrame([tuple(row) for row in rows], schema=columns, orient="row", infer_schema_length=None)
