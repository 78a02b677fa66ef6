"""Finding songs and artists from what people type, among those that the member may see."""

import asyncio
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from rapidfuzz import fuzz, process

from bot.app import App
from bot.catalog.sql import songs, visibility
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.members.sql import opinions
from bot.members.sql.opinions import Verdict
from bot.stats.sql import play_counts
from recommender import SongIndex
from recommender.names import Resolution, artist_key

Found = TypeVar("Found")

SHORTLISTS = (50, 1_000)  # the longer one is for when other servers' songs crowd the first
CHOICES = 5
LOOSE_SPELLING, CLOSE_SPELLING = 60, 80  # of 100
REFERENCE = re.compile(r"song#(\d{1,18})")


class Ambiguous(UserError):
    """No song matches clearly best, so a front should ask."""

    def __init__(self, candidates: Sequence[Song]) -> None:
        names = "; ".join(song.title_by_artist for song in candidates)
        super().__init__(f"Which song do you mean? Give its artist and whole title. The nearest are: {names}.")
        self.candidates = candidates


def reference(song: Song) -> str:
    """Text that `one_song` reads as exactly this song."""
    return f"song#{song.id}"


def unnamed(song: int) -> Song:
    """Stands in a list of likes or blocks for a song that the member may see no name of. Its title is its reference."""
    return Song(song, "Name no longer known here", f"song#{song}")


async def search(app: App, ctx: RequestContext, text: str, count: int) -> list[Song]:
    """The best matches or, for no text, the member's latest songs."""
    if text.strip():
        matches = await _among_known(app, ctx, text, count, SongIndex.search)
        return await _songs(app, ctx, [match.song for match in matches])
    async with app.db.read() as conn:
        latest = dict.fromkeys(play.song for play in await play_counts.recent(conn, ctx.id, 2 * count))
    return await _songs(app, ctx, list(latest)[:count])


async def one_song(app: App, ctx: RequestContext, text: str) -> Song:
    """The song meant. Raises `Ambiguous` rather than guess."""
    if referred := REFERENCE.fullmatch(text):
        async with app.db.read() as conn:
            known = await visibility.known_to(conn, ctx.audience, [int(referred[1])])
        resolution = Resolution(min(known, default=None), [])
    else:
        resolution = await _among_known(app, ctx, text, CHOICES, SongIndex.resolve)
    return await _decide(
        app, ctx, resolution, "No song known here matches that. Try its artist and title, or a Spotify link."
    )


async def judged_song(app: App, ctx: RequestContext, text: str, *verdicts: Verdict) -> Song:
    """Like `one_song`, among those that have one of these verdicts from the member. It may be an `unnamed` one."""
    async with app.db.read() as conn:
        among = (await opinions.of(conn, [ctx.id])).songs(*verdicts)
        named = await visibility.names_of(conn, ctx.audience, among)
    if (referred := REFERENCE.fullmatch(text)) and (song := int(referred[1])) in among:
        return next(iter(await _songs(app, ctx, [song])), unnamed(song))
    no_match = f"None of your {verdicts[0]} songs matches that."
    if referred:
        raise UserError(no_match)
    if nameless := among.difference(named["song"]):
        no_match += f" If it is one whose name is no longer known here, give its number, such as song#{min(nameless)}."
    resolution = await asyncio.to_thread(lambda: SongIndex(named).resolve(text, CHOICES))
    return await _decide(app, ctx, resolution, no_match)


async def artists(app: App, ctx: RequestContext, text: str, count: int, least_alike: int = LOOSE_SPELLING) -> list[str]:
    """Known artists, the likeliest first or, for no text, the member's latest."""
    names = {artist_key(artist): artist for song in await search(app, ctx, text, 30) for artist in song.artists}
    if not text.strip():
        return list(names.values())[:count]
    alike = process.extract(artist_key(text), list(names), limit=count, score_cutoff=least_alike)
    return [names[key] for key, _, _ in alike]


async def nearest_artist(app: App, ctx: RequestContext, text: str) -> str | None:
    """The known artist whom the text names, or nearly does."""
    close = await artists(app, ctx, text, CHOICES, CLOSE_SPELLING)  # these rank any name that holds the text highly
    return max(close, key=lambda name: fuzz.ratio(artist_key(text), artist_key(name)), default=None)


async def _decide(app: App, ctx: RequestContext, resolution: Resolution, no_match: str) -> Song:
    if found := await _songs(app, ctx, [resolution.song] if resolution.song else []):
        return found[0]
    if found := await _songs(app, ctx, [match.song for match in resolution.choices]):
        raise Ambiguous(found)
    raise UserError(no_match)


async def _among_known(app: App, ctx: RequestContext, text: str, count: int, look_up: Callable[..., Found]) -> Found:
    """Call a method of `SongIndex` on the names that the member may see.

    The shared index holds everyone's names, so it gives only a shortlist of songs.
    """
    for length in SHORTLISTS:
        shortlist = await app.models.names.ask(lambda names: names.index.search(text, length))  # noqa: B023
        async with app.db.read() as conn:
            known = await visibility.known_to(conn, ctx.audience, [match.song for match in shortlist])
            own = await play_counts.played_by(conn, ctx.id, known)
            named = await visibility.names_of(conn, ctx.audience, known)
        if len(known) >= count or len(shortlist) < length:
            break
    return await asyncio.to_thread(lambda: look_up(SongIndex(named), text, count, own=own))


async def _songs(app: App, ctx: RequestContext, ids: list[int]) -> list[Song]:
    async with app.db.read() as conn:
        return await songs.in_order(conn, ids, ctx)
