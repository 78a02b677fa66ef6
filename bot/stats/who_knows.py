"""Who on a server plays an artist, a song, an album or a genre most."""

import asyncio
import json
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from bot.app import App
from bot.catalog import search
from bot.catalog.sql import albums, artists, songs
from bot.catalog.sql.songs import Song
from bot.errors import BRING_HISTORY, UserError
from bot.members.context import RequestContext
from bot.stats import listening
from bot.stats.listening import Item
from bot.stats.sql import listeners
from recommender.names.keys import lowered, words
from recommender.request import vocabulary

MOST_NAMESAKES = 25


@dataclass(frozen=True)
class Fans:
    of: Item  # text is an artist or a genre
    plays: dict[int, int]  # by member, the most first; skips do not count


async def fans(
    app: App,
    ctx: RequestContext,
    artist: str | None = None,
    song: str | None = None,
    album: str | None = None,
    genre: str | None = None,
) -> Fans:
    """Of the song, album or genre if one is typed, or else of the artist, who also narrows a song's or album's name."""
    if sum(map(bool, (song, album, genre))) > 1 or (artist and genre):
        raise UserError("Ask about one thing: an artist, a song, an album or a genre.")
    if genre:
        return await fans_of_genre(app, ctx, genre)
    if album:
        return await fans_of_album(app, ctx, f"{artist or ''} {album}")
    if not song:
        return await fans_of_artist(app, ctx, artist)
    text = f"{artist} {song}" if artist and not search.REFERENCE.fullmatch(song) else song
    return await fans_of_song(app, ctx, await search.one_song(app, ctx, text))


async def fans_of_song(app: App, ctx: RequestContext, song: Song) -> Fans:
    async with app.db.read() as conn:
        counted = await listeners.of_song(conn, ctx.audience, song.id, ctx.guild)
    return Fans(song, counted)


async def fans_of_genre(app: App, ctx: RequestContext, text: str) -> Fans:
    """A genre is read as in a request: under its usual name, and with its subgenres."""
    named = vocabulary.terms(text)
    genre = named[0] if len(named) == 1 and named[0] in vocabulary.GENRES else lowered(text)
    async with app.db.read() as conn:
        lists = await asyncio.to_thread(_holding, genre, await listeners.tag_lists(conn))
        return Fans(genre, await listeners.of_tag_lists(conn, ctx.audience, lists, ctx.guild))


def _holding(genre: str, tag_lists: list[str]) -> list[str]:
    tags = {listed: json.loads(listed) for listed in tag_lists}
    wanted = {tag for tag in set().union(*tags.values()) if vocabulary.is_within(tag, genre)}
    return [listed for listed in tag_lists if not wanted.isdisjoint(tags[listed])]


async def fans_of_album(app: App, ctx: RequestContext, text: str) -> Fans:
    """Of the album whose title, with or without its artist, is nearest to `text`. Of namesakes, the most played."""
    async with app.db.read() as conn:
        nearest = await asyncio.to_thread(_nearest_albums, text, await listeners.album_names(conn, ctx.audience))
        named = await albums.get(conn, nearest, ctx)
        found = [Fans(named[key], await listeners.of_album(conn, ctx.audience, key, ctx.guild)) for key in nearest]
    if not found:
        raise UserError("No album played here matches that. Try its artist and title.")
    return max(found, key=lambda each: sum(each.plays.values()))


def _nearest_albums(text: str, names: dict[int, tuple[str, str]]) -> list[int]:
    """The keys of the best matches, or else of the albums whose names hold every word. "(Deluxe)" need not be typed."""
    keys, spellings = [], []
    for key, (artist, title) in names.items():
        for form in {title, title.partition(" (")[0]}:
            plain = _plain(form)
            keys += [key, key]
            spellings += [plain, f"{_plain(artist)} {plain}"]
    typed = _plain(text)
    alike = process.extract(
        typed, spellings, scorer=fuzz.token_sort_ratio, score_cutoff=search.CLOSE_SPELLING, limit=None
    )
    best = [keys[place] for _, score, place in alike if score == alike[0][1]]
    wanted = set(typed.split())
    holding = (key for key, spelling in zip(keys, spellings, strict=True) if wanted.issubset(spelling.split()))
    return list(dict.fromkeys(best or holding))[:MOST_NAMESAKES]


def _plain(name: str) -> str:
    """Without case, accents or punctuation. Symbols that stand alone stay, since "÷" and "=" are titles."""
    return " ".join(word for part in lowered(name).split() for word in words(part))


async def fans_of_artist(app: App, ctx: RequestContext, text: str | None = None) -> Fans:
    """Listeners of the artist nearest to `text`, or by default of the one that the member last played."""
    artist = text.strip() if text else await _current_artist(app, ctx)
    found = await _fans_of_exactly(app, ctx, artist)
    if not found.plays and (known := await search.nearest_artist(app, ctx, artist)):
        return await _fans_of_exactly(app, ctx, known)
    return found


async def _fans_of_exactly(app: App, ctx: RequestContext, artist: str) -> Fans:
    async with app.db.read() as conn:
        counted = await listeners.of_artist(conn, ctx.audience, artists.key(artist), ctx.guild)
        spelled = (await artists.respell(conn, [artist], ctx)).get(artist, artist)
    return Fans(spelled, counted)


async def _current_artist(app: App, ctx: RequestContext) -> str:
    playing = await listening.playing_now(app, ctx)
    if playing and playing.track.artist:
        return playing.song.artist if playing.song else songs.first_artist(playing.track.artist)
    for song, _ in await listening.recent(app, ctx, 1):
        return song.artist
    raise UserError("Name an artist. You have no plays yet to take one from.", BRING_HISTORY)
