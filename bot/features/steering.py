"""A member's say in what they are offered: likes, rests, blocks and settings."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import Step, UserError
from bot.features import time_zones
from bot.features.app import App
from bot.features.askers import Asker
from bot.store import members, opinions, songs, visibility
from bot.store.opinions import KEPT_OUT, MOST_BLOCKED_ARTISTS, Verdict
from bot.store.songs import Song
from recommender import MoodWeights
from recommender.names import artist_key

REST = timedelta(days=30)


@dataclass(frozen=True)
class Blocks:
    artists: list[str]
    songs: list[Song]  # blocked, or marked Not for me


@dataclass(frozen=True)
class Preferences:
    timezone: str
    mood_weights: MoodWeights


async def judge(app: App, asker: Asker, judged: Iterable[int], verdict: Verdict) -> dict[Song, Verdict | None]:
    """Returns the songs, each with the other verdict that this one replaced."""
    async with app.db.write() as conn:
        found = await _still_known(conn, asker, judged)
        said = await opinions.of(conn, [asker.id])
        await _make_room(conn, asker)
        await opinions.judge(conn, asker.id, found, verdict)
        if verdict is Verdict.BLOCKED or said.blocked_songs & found.keys():
            await members.touch(conn, asker.id)
    replaced = {song: other for other in Verdict if other is not verdict for song in said.songs(other)}
    return {song: replaced.get(song.id) for song in found.values()}


async def rest(app: App, asker: Asker, resting: Iterable[int]) -> tuple[list[Song], datetime]:
    """Keep songs out of the asker's picks for a while. Returns them, and when the rest ends."""
    now = app.clock()
    async with app.db.write() as conn:
        found = await _still_known(conn, asker, resting)
        await opinions.rest(conn, asker.id, found, now, now + REST)
    return list(found.values()), now + REST


async def end_rest(app: App, asker: Asker, resting: Iterable[int]) -> list[Song]:
    async with app.db.write() as conn:
        found = await _still_known(conn, asker, resting)
        await opinions.end_rest(conn, asker.id, found)
    return list(found.values())


async def block_artist(app: App, asker: Asker, artist: str) -> None:
    """The artist need not be known yet, so a block can come before an import."""
    if not artist.strip():
        raise UserError("Name the artist to block.")
    async with app.db.write() as conn:
        if len((await opinions.of(conn, [asker.id])).blocked_artists) >= MOST_BLOCKED_ARTISTS:
            raise UserError(f"You can block up to {MOST_BLOCKED_ARTISTS:,} artists. Unblock one first.")
        await _make_room(conn, asker)
        await opinions.block_artist(conn, asker.id, artist.strip())
        await members.touch(conn, asker.id)


async def blocks(app: App, asker: Asker) -> Blocks:
    async with app.db.read() as conn:
        said = await opinions.of(conn, [asker.id])
        return Blocks(sorted(said.blocked_artists), await _by_title(conn, said.songs(*KEPT_OUT)))


async def likes(app: App, asker: Asker) -> list[Song]:
    async with app.db.read() as conn:
        return await _by_title(conn, (await opinions.of(conn, [asker.id])).liked)


async def take_back(app: App, asker: Asker, judged: Iterable[int], *verdicts: Verdict) -> list[Song]:
    return await undo(app, asker, dict.fromkeys(judged), *verdicts)


async def undo(app: App, asker: Asker, earlier: Mapping[int, Verdict | None], *verdicts: Verdict) -> list[Song]:
    """Withdraw these verdicts, and no later ones, in favour of each song's earlier one.

    A blocked song comes back with all the plays from meanwhile.
    """
    async with app.db.write() as conn:
        said = await opinions.of(conn, [asker.id])
        if not (standing := said.songs(*verdicts).intersection(earlier)):
            raise UserError("That has been undone or changed already.")
        await opinions.withdraw(conn, asker.id, standing)
        for verdict in Verdict:
            await opinions.judge(conn, asker.id, [song for song in standing if earlier[song] is verdict], verdict)
        if any(song in said.blocked_songs or earlier[song] is Verdict.BLOCKED for song in standing):
            await members.touch(conn, asker.id)
        return await _by_title(conn, standing)


async def unblock_artist(app: App, asker: Asker, artist: str) -> str:
    """Returns the name as it was blocked."""
    blocked = {artist_key(name): name for name in (await blocks(app, asker)).artists}
    if artist_key(artist) not in blocked:
        raise UserError("You have not blocked that artist.", Step("unblock", "on its own lists your blocks"))
    async with app.db.write() as conn:
        await opinions.unblock_artist(conn, asker.id, artist)
        await members.touch(conn, asker.id)
    return blocked[artist_key(artist)]


async def configure(app: App, asker: Asker, timezone: str | None, weights: Mapping[str, float | None]) -> Preferences:
    """Change what is given, and return all the member's settings."""
    changed = {name: weight for name, weight in weights.items() if weight is not None}
    zone = await time_zones.named(timezone) if timezone else asker.member.timezone
    try:
        mood_weights = MoodWeights(**(asker.member.mood_weights or {}) | changed)
    except ValueError as error:
        raise UserError(str(error)) from None
    if timezone or changed:
        async with app.db.write() as conn:
            await _make_room(conn, asker)
            await members.change(conn, asker.id, timezone=zone, mood_weights=asdict(mood_weights))
            await members.touch(conn, asker.id)
    return Preferences(zone, mood_weights)


async def _by_title(conn: AsyncConnection, ids: Iterable[int]) -> list[Song]:
    return sorted((await songs.get(conn, ids)).values(), key=lambda song: song.title.casefold())


async def _still_known(conn: AsyncConnection, asker: Asker, chosen: Iterable[int]) -> dict[int, Song]:
    if found := await visibility.known_songs(conn, asker.audience, chosen):
        return found
    raise UserError("That song is no longer known here.")


async def _make_room(conn: AsyncConnection, asker: Asker) -> None:
    """A command-line listener may have no row yet. One who ran /start and has none was erased, and stays so."""
    if asker.member.started_at is None:
        await members.ensure(conn, asker.id)
