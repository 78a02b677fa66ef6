"""A member's history with one artist."""

from dataclasses import dataclass
from datetime import datetime

from bot.app import App
from bot.catalog import world
from bot.catalog.sql import artists, songs
from bot.catalog.sql.songs import UNSTORED, Song
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.members.feedback import blocked_by
from bot.stats import listening, timeline, who_knows
from bot.stats.listening import Ranked, Top
from bot.stats.periods import ALL_TIME
from bot.stats.sql import timelines
from bot.stats.sql.scopes import Scope
from bot.stats.timeline import Timeline
from recommender.names import version_key

SHOWN = 5
WAIT_S = 2
MOST_FROM_FRIENDS = 100


@dataclass(frozen=True)
class ArtistPage:
    artist: str
    plays: int
    first_play: tuple[datetime, Song] | None
    timeline: Timeline
    songs: Top
    albums: Top
    unheard: list[Song]  # the best known; failing the services, the most played here
    listeners: dict[int, int]  # plays by member, the most first
    blocked: bool  # by the member, whose plays then do not count


async def page(app: App, ctx: RequestContext, text: str | None) -> ArtistPage:
    """For the artist nearest to `text`, or by default the one that the member last played."""
    fans = await who_knows.fans_of_artist(app, ctx, text)
    artist = str(fans.of)
    own, everyones = (Scope(who, ctx.guild, artist=artists.key(artist)) for who in ([ctx.id], ctx.audience))
    async with app.db.read() as conn:
        steps = await timeline.of(conn, own, listening.local_now(app, ctx))
        heard = await songs.get(conn, await timelines.songs_heard(conn, own), ctx)
        first = await timelines.edge(conn, own)
        top_songs = await listening.top_within(conn, ctx, Ranked.SONGS, ALL_TIME, own, SHOWN)
        top_albums = await listening.top_within(conn, ctx, Ranked.ALBUMS, ALL_TIME, own, SHOWN)
        shared = await listening.top_within(conn, ctx, Ranked.SONGS, ALL_TIME, everyones, MOST_FROM_FRIENDS)
    here = [song for song, _ in shared.entries if isinstance(song, Song)]
    async with world.fetching(app, WAIT_S) as fetcher:
        tracks = await world.top_songs(fetcher, artist, here[0].title if here else "")
    best_known = [Song(UNSTORED, track.artist, track.title, service=ctx.service) for track in tracks] or here
    blocked = await blocked_by(app, ctx)
    is_blocked = blocked(UNSTORED, artist)
    if not best_known and not is_blocked:
        raise UserError(f"Nobody here has listened to {artist} yet, and no songs of theirs were found.")

    unheard = []
    seen = {version_key(artist, song.title) for song in heard.values()}
    for song in best_known:
        if (key := version_key(artist, song.title)) not in seen and not blocked(song.id, artist):
            seen.add(key)
            unheard.append(song)
    first_play = first and (first[0].astimezone(ctx.zone), heard[first[1]])
    plays = sum(steps.plays)
    return ArtistPage(artist, plays, first_play, steps, top_songs, top_albums, unheard[:SHOWN], fans.plays, is_blocked)
