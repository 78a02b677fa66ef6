"""The songs that stand out from a history, a server or a list."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from bot.app import App
from bot.catalog.sql import facts, songs
from bot.catalog.sql.songs import Song
from bot.clock import EPOCH
from bot.errors import BRING_HISTORY, UserError
from bot.history.files import capped
from bot.history.files.parts import File
from bot.history.files.reading import read_songs
from bot.members.context import RequestContext
from bot.members.feedback import blocked_by
from bot.playlists.from_files import from_file
from bot.playlists.numbering import Numbered
from bot.playlists.song_lists import SongList
from bot.recommend.suggestions import ARTIST_CAP
from bot.stats.sql import play_counts
from bot.taste import sql
from recommender import OutlierMethod, Recommender, Standout
from recommender.names import artist_key

FEWEST_SONGS = 5
MOST_COMPARED = 3_000  # of a history or a server, the most played
ENOUGH_REPEATED = 50  # with this many songs played twice, one heard once is not called anyone's own
FEW_ENOUGH_FOR_A_LONE_ARTIST = 100  # songs; a longer history has many artists of one song, so that is no reason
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
About = TypeVar("About")


@dataclass(frozen=True)
class Unique:
    standouts: list[tuple[Song, Standout]]  # the furthest out first
    compared: int
    bad_data: Sequence[Song] = ()  # a list's songs with impossible audio features, which would pass for unusual
    theirs_alone: list[tuple[Song, int]] | None = None  # with their plays; none without favourites or other listeners
    has_favourites: bool = False  # whether or not they are shared
    from_listening: bool = False  # as opposed to a list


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
    found = await of_listening(app, ctx, [ctx.id], count, method)
    others = ctx.audience - {ctx.id}
    async with app.db.read() as conn:
        if not found.has_favourites or not await sql.any_listening(conn, others):
            return found
        alone = await sql.theirs_alone(conn, ctx.id, others, FAVOURITE_PLAYS, FAVOURITES_LOOKED_AT)
        known = await songs.get(conn, alone, ctx)
    varied = _varied((known[song], plays) for song, plays in alone.items())
    return replace(found, theirs_alone=varied[: min(count, FAVOURITES_SHOWN)])


async def of_server(app: App, ctx: RequestContext, count: int, method: OutlierOptions = DEFAULT) -> Unique:
    return await of_listening(app, ctx, list(ctx.audience), count, method)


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
    return [song for song, _ in (await of_listening(app, ctx, [ctx.id], count, DEFAULT)).standouts]


async def of_listening(
    app: App, ctx: RequestContext, listeners: list[int], count: int, method: OutlierOptions = DEFAULT
) -> Unique:
    blocked = await blocked_by(app, ctx)
    async with app.db.read() as conn:
        played = dict(await play_counts.top_songs(conn, listeners, EPOCH, MOST_COMPARED))
        known = {n: song for n, song in (await songs.get(conn, played, ctx)).items() if not blocked(n, song.artist)}
        own = await facts.own(conn, ctx, known)
    if len(known) < FEWEST_SONGS:
        raise UserError(f"It takes {FEWEST_SONGS} songs for one to stand out. Play a few more.", BRING_HISTORY)
    owner = listeners[0] if len(listeners) == 1 else None
    fewest_plays = 2 if sum(plays > 1 for plays in played.values()) >= ENOUGH_REPEATED else 1

    def ask(model: Recommender) -> list[tuple[Song, Standout]]:
        ranked = model.knowing(own).standouts(list(known), method=method.kind, k=method.clusters, member=owner)
        if len(known) > FEW_ENOUGH_FOR_A_LONE_ARTIST:
            ranked = [each._replace(only_of_artist=False) for each in ranked]
        return _varied((known[x.song], x) for x in ranked if _stands_out(x, method) and played[x.song] >= fewest_plays)

    standouts = (await app.models.ask(ctx.member, ask))[:count]
    return Unique(standouts, len(known), has_favourites=max(played.values()) >= FAVOURITE_PLAYS, from_listening=True)


def _of_numbered(model: Recommender, listed: Numbered, count: int, method: OutlierOptions) -> Unique:
    known = listed.songs
    if len(known) < FEWEST_SONGS:
        raise UserError(f"It takes {FEWEST_SONGS} different songs for one to stand out, and that has {len(known)}.")
    ranked = model.standouts(list(known), method=method.kind, k=method.clusters)
    chosen = [(known[each.song], each) for each in ranked if _stands_out(each, method)]
    return Unique(chosen[:count], len(known), [known[each.song] for each in ranked if each.broken])


def _stands_out(standout: Standout, method: OutlierOptions) -> bool:
    """The default method names a song only with a reason. For K-Prototypes, its cost is the reason."""
    has_reason = standout.explained or method.kind is OutlierMethod.K_PROTOTYPES
    return has_reason and not standout.broken and standout.percentile >= LOWEST_PERCENTILE


def _varied(entries: Iterable[tuple[Song, About]]) -> list[tuple[Song, About]]:
    """So that one odd album does not fill the list."""
    chosen, by_artist = [], Counter[str]()
    for song, about in entries:
        artist = artist_key(song.artist)
        by_artist[artist] += 1
        if by_artist[artist] <= ARTIST_CAP:
            chosen.append((song, about))
    return chosen
