"""A member's feedback on songs and artists: likes, dislikes, blocks and rests."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.app import App
from bot.catalog import search
from bot.catalog.sql import songs, visibility
from bot.catalog.sql.songs import Song
from bot.db.database import Connection
from bot.errors import NextStep, UserError
from bot.history.sql import origins
from bot.members.context import RequestContext, ensure_member
from bot.members.sql import members, opinions
from bot.members.sql.opinions import KEPT_OUT, MOST_BLOCKED_ARTISTS, Verdict
from recommender.names import artist_key

REST = timedelta(days=30)


@dataclass(frozen=True)
class Blocks:
    artists: list[str]
    songs: list[Song]  # blocked, or marked Not for me


async def set_verdict(
    app: App, ctx: RequestContext, judged: Iterable[int], verdict: Verdict
) -> dict[Song, Verdict | None]:
    """Returns the songs, each with the other verdict that this one replaced."""
    async with app.db.write() as conn:
        found = await _still_known(conn, ctx, judged)
        said = await opinions.of(conn, [ctx.id])
        await ensure_member(conn, ctx)
        await opinions.set_verdict(conn, ctx.id, found, verdict, app.clock())
        if verdict is Verdict.BLOCKED or said.blocked_songs & found.keys():
            await members.touch(conn, ctx.id)
    replaced = {song: other for other in Verdict if other is not verdict for song in said.songs(other)}
    return {song: replaced.get(song.id) for song in found.values()}


async def rest(app: App, ctx: RequestContext, resting: Iterable[int]) -> tuple[list[Song], datetime]:
    """Keep songs out of the member's picks for a while. Returns them, and when the rest ends."""
    now = app.clock()
    async with app.db.write() as conn:
        found = await _still_known(conn, ctx, resting)
        await opinions.rest(conn, ctx.id, found, now, now + REST)
    return list(found.values()), now + REST


async def end_rest(app: App, ctx: RequestContext, resting: Iterable[int]) -> list[Song]:
    async with app.db.write() as conn:
        found = await _still_known(conn, ctx, resting)
        await opinions.end_rest(conn, ctx.id, found)
    return list(found.values())


async def block_artist(app: App, ctx: RequestContext, artist: str) -> None:
    """The artist need not be known yet, so a block can come before an import."""
    if not artist.strip():
        raise UserError("Name the artist to block.")
    async with app.db.write() as conn:
        if len((await opinions.of(conn, [ctx.id])).blocked_artists) >= MOST_BLOCKED_ARTISTS:
            raise UserError(f"You can block up to {MOST_BLOCKED_ARTISTS:,} artists. Unblock one first.")
        await ensure_member(conn, ctx)
        await opinions.block_artist(conn, ctx.id, artist.strip(), app.clock())
        await members.touch(conn, ctx.id)


async def blocks(app: App, ctx: RequestContext) -> Blocks:
    async with app.db.read() as conn:
        said = await opinions.of(conn, [ctx.id])
        return Blocks(sorted(said.blocked_artists), await _by_title(conn, ctx, said.songs(*KEPT_OUT)))


async def likes(app: App, ctx: RequestContext) -> list[Song]:
    async with app.db.read() as conn:
        return await _by_title(conn, ctx, (await opinions.of(conn, [ctx.id])).liked)


async def take_back(app: App, ctx: RequestContext, judged: Iterable[int], *verdicts: Verdict) -> list[Song]:
    return await undo(app, ctx, dict.fromkeys(judged), *verdicts)


async def undo(app: App, ctx: RequestContext, earlier: Mapping[int, Verdict | None], *verdicts: Verdict) -> list[Song]:
    """Withdraw these verdicts, and no later ones, in favour of each song's earlier one.

    A blocked song comes back with all the plays from meanwhile.
    """
    async with app.db.write() as conn:
        said = await opinions.of(conn, [ctx.id])
        if not (standing := said.songs(*verdicts).intersection(earlier)):
            raise UserError("That has been undone or changed already.")
        await opinions.withdraw(conn, ctx.id, standing)
        for verdict in Verdict:
            await opinions.set_verdict(
                conn, ctx.id, [song for song in standing if earlier[song] is verdict], verdict, app.clock()
            )
        if any(song in said.blocked_songs or earlier[song] is Verdict.BLOCKED for song in standing):
            await members.touch(conn, ctx.id)
        freed = await _by_title(conn, ctx, standing)
        await origins.forget_restored_names(conn, ctx.id, [song for song in standing if earlier[song] is None])
        return freed


async def unblock_artist(app: App, ctx: RequestContext, artist: str) -> str:
    """Returns the name as it was blocked."""
    blocked = {artist_key(name): name for name in (await blocks(app, ctx)).artists}
    if artist_key(artist) not in blocked:
        raise UserError("You have not blocked that artist.", NextStep("unblock", "on its own lists your blocks"))
    async with app.db.write() as conn:
        await opinions.unblock_artist(conn, ctx.id, artist)
        await members.touch(conn, ctx.id)
    return blocked[artist_key(artist)]


async def blocked_by(app: App, ctx: RequestContext) -> Callable[[int, str], bool]:
    """A test of a song's id and artist. The song need not be stored."""
    async with app.db.read() as conn:
        said = await opinions.of(conn, [ctx.id])
    artists = set(map(artist_key, said.blocked_artists))
    return lambda song, artist: song in said.blocked_songs or (bool(artists) and artist_key(artist) in artists)


async def _by_title(conn: Connection, ctx: RequestContext, ids: frozenset[int]) -> list[Song]:
    """Songs without a name come last, so that a verdict on one can still be taken back."""
    named = await songs.get(conn, ids, ctx)
    by_title = sorted(named.values(), key=lambda song: (song.title.casefold(), song.artist))
    return by_title + [search.unnamed(song) for song in sorted(ids - named.keys())]


async def _still_known(conn: Connection, ctx: RequestContext, chosen: Iterable[int]) -> dict[int, Song]:
    if found := await visibility.known_songs(conn, ctx, chosen):
        return found
    raise UserError("That song is no longer known here.")
