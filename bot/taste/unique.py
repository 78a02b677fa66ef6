"""The songs that stand out from a history, a server or a list."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from bot.app import App
from bot.catalog.sql import facts, songs
from bot.catalog.sql.songs import Song, Viewer
from bot.errors import BRING_HISTORY, UserError
from bot.history.files import capped
from bot.history.files.parts import File
from bot.history.files.reading import read_songs
from bot.members.context import RequestContext
from bot.members.feedback import blocked_by
from bot.playlists.from_files import from_file
from bot.playlists.numbering import Numbered
from bot.playlists.song_lists import SongList
from bot.recommend.suggestions import ARTIST_CAP, options_for
from bot.stats.sql import rankings
from bot.stats.sql.scopes import Scope
from bot.taste import sql
from recommender import Contrast, Mainstream, OutlierMethod, Recommender, Standout, UniqueSong
from recommender.names import artist_key
from recommender.taste.unique import MOST_COMPARED

FEWEST_SONGS = 5
FAVOURITE_PLAYS = 3
FAVOURITES_SHOWN = 5
FAVOURITES_LOOKED_AT = 200
LOWEST_PERCENTILE = 75
CHOOSE_ONE = "Choose one: your history, the server, or a playlist."


@dataclass(frozen=True)
class OutlierOptions:
    kind: OutlierMethod = OutlierMethod.COMPANY
    clusters: int | None = None  # for K-Prototypes; none leaves it to the elbow


DEFAULT = OutlierOptions()


@dataclass(frozen=True)
class UniqueEntry:
    song: Song
    standout: Standout
    contrast: Contrast | None = None  # none in a list, or by K-Prototypes: then the standout holds the reasons
    others: Sequence[Song] = ()  # the further songs that the entry stands for
    among_top: bool = False  # less played songs were not compared, and may share its artist or genre


@dataclass(frozen=True)
class Unique:
    entries: list[UniqueEntry]  # the furthest out first
    compared: int
    bad_data: Sequence[Song] = ()  # a list's songs with impossible audio features, which would pass for unusual
    theirs_alone: list[tuple[Song, int]] | None = None  # with their plays; none without favourites or other listeners
    mainstream: Mainstream | None = None
    of: Literal["me", "server", "list"] = "list"


async def find(
    app: App, ctx: RequestContext, of: str | None, given: SongList | None, count: int, method: OutlierOptions = DEFAULT
) -> Unique:
    """Of the `given` list, or else of the listening that `of` names: "me", the default, or "server"."""
    if given and of in ("me", "server"):
        raise UserError(CHOOSE_ONE)
    if given:
        return await of_list(app, ctx, given, count, method)
    return await (of_server if of == "server" else of_history)(app, ctx, count, method)


async def of_history(app: App, ctx: RequestContext, count: int, method: OutlierOptions = DEFAULT) -> Unique:
    """The member's unique songs, the favourites that they have to themselves, and how mainstream they are."""
    if method.kind is OutlierMethod.K_PROTOTYPES:
        found = replace(await _of_most_played(app, ctx, [ctx.id], count, method), of="me")
    else:
        found = await of_member(app, ctx, count)
    mainstream = await app.models.ask(ctx.member, lambda model: model.mainstream(ctx.id, ctx.audience))
    others = ctx.audience - {ctx.id}
    async with app.db.read() as conn:
        top = await rankings.most_played(conn, Scope([ctx.id]), 1)
        if all(each.plays < FAVOURITE_PLAYS for each in top.values()) or not await sql.any_listening(conn, others):
            return replace(found, mainstream=mainstream)
        alone = await sql.theirs_alone(conn, ctx.id, others, FAVOURITE_PLAYS, FAVOURITES_LOOKED_AT)
        known = await songs.get(conn, alone, ctx)
    favourites = [(song, alone[song.id]) for song in _varied((known[song] for song in alone), 1)]
    return replace(found, theirs_alone=favourites[: min(count, FAVOURITES_SHOWN)], mainstream=mainstream)


async def of_member(app: App, ctx: RequestContext, count: int) -> Unique:
    options = await options_for(app, ctx)
    async with app.db.read() as conn:
        played = await rankings.most_played(conn, Scope([ctx.id]), MOST_COMPARED)
        own = await facts.own(conn, ctx, played)
    _require_enough(len(played))
    found = await app.models.ask(ctx.member, lambda model: model.knowing(own).unique_songs(ctx.id, count, options))
    return Unique(await _entries(app, ctx, found), len(played), of="me")


async def of_server(app: App, ctx: RequestContext, count: int, method: OutlierOptions = DEFAULT) -> Unique:
    return await _of_most_played(app, ctx, list(ctx.audience), count, method)


async def of_list(
    app: App, ctx: RequestContext, given: SongList, count: int, method: OutlierOptions = DEFAULT
) -> Unique:
    listed = await asyncio.to_thread(Numbered.of, given.rows, given.songs, await blocked_by(app, ctx))
    return await app.models.ask(
        ctx.member, lambda model: _of_numbered(model.knowing(listed.rows), listed, count, method)
    )


async def of_file(path: Path, playlist: str | None, count: int, method: OutlierOptions = DEFAULT) -> Unique:
    """From nothing but what a file says of its songs: all of them, or those of one `playlist` in it."""
    file = File(path.name, path)
    rows = (await capped.read(from_file, file, playlist))[1] if playlist else await capped.read(read_songs, file)
    listed = Numbered.of(rows)
    return _of_numbered(Recommender.fit(listed.rows), listed, count, method)


async def unique_songs(app: App, ctx: RequestContext, count: int) -> list[Song]:
    return [entry.song for entry in (await of_member(app, ctx, count)).entries]


async def _of_most_played(
    app: App, ctx: RequestContext, listeners: list[int], count: int, method: OutlierOptions
) -> Unique:
    blocked = await blocked_by(app, ctx)
    async with app.db.read() as conn:
        played = await rankings.most_played(conn, Scope(listeners, ctx.guild), MOST_COMPARED)
        # One listener of each song is enough to name it, and a large server has hundreds.
        viewer = Viewer(ctx.id, frozenset([ctx.id, *(each.listener for each in played.values())]))
        own = await facts.own(conn, viewer, played)
    plays = {
        song: played[song].plays for song, artist in own.select("song", "artist").rows() if not blocked(song, artist)
    }
    _require_enough(len(plays))
    if method.kind is OutlierMethod.COMPANY:
        found = await app.models.ask(ctx.member, lambda model: model.knowing(own).unique_among(plays, count))
        entries = await _entries(app, ctx, found)
    else:
        ranked = await app.models.ask(
            ctx.member, lambda model: model.knowing(own).standouts(list(plays), method=method.kind, k=method.clusters)
        )
        chosen = {each.song: each for each in ranked if _stands_out(each, method)}
        async with app.db.read() as conn:
            varied = _varied(await songs.in_order(conn, list(chosen), viewer), ARTIST_CAP)[:count]
        entries = [UniqueEntry(song, chosen[song.id]) for song in varied]
    among_top = len(played) == MOST_COMPARED
    return Unique([replace(each, among_top=among_top) for each in entries], len(plays), of="server")


async def _entries(app: App, ctx: RequestContext, found: list[UniqueSong]) -> list[UniqueEntry]:
    async with app.db.read() as conn:
        known = await songs.get(conn, {song for each in found for song in each.contrast.songs}, ctx)
    return [
        UniqueEntry(known[standout.song], standout, contrast, [known[song] for song in contrast.songs[1:]])
        for standout, contrast in found
        if known.keys() >= set(contrast.songs)
    ]


def _require_enough(different_songs: int) -> None:
    if different_songs < FEWEST_SONGS:
        raise UserError(f"It takes {FEWEST_SONGS} songs for one to stand out. Play a few more.", BRING_HISTORY)


def _of_numbered(model: Recommender, listed: Numbered, count: int, method: OutlierOptions) -> Unique:
    known = listed.songs
    if len(known) < FEWEST_SONGS:
        raise UserError(f"It takes {FEWEST_SONGS} different songs for one to stand out, and that has {len(known)}.")
    ranked = model.standouts(list(known), method=method.kind, k=method.clusters)
    chosen = [UniqueEntry(known[each.song], each) for each in ranked if _stands_out(each, method)]
    return Unique(chosen[:count], len(known), [known[each.song] for each in ranked if each.broken])


def _stands_out(standout: Standout, method: OutlierOptions) -> bool:
    """The default method names a song only with a reason. For K-Prototypes, its cost is the reason."""
    has_reason = standout.explained or method.kind is OutlierMethod.K_PROTOTYPES
    return has_reason and not standout.broken and standout.percentile >= LOWEST_PERCENTILE


def _varied(ranked: Iterable[Song], most: int) -> list[Song]:
    """At most that many songs by an artist, so that one album does not fill the list."""
    chosen, by_artist = [], Counter[str]()
    for song in ranked:
        artist = artist_key(song.artist)
        by_artist[artist] += 1
        if by_artist[artist] <= most:
            chosen.append(song)
    return chosen
