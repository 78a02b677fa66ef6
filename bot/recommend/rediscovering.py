"""Songs that a member once loved and has not played for a long time."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.app import App
from bot.catalog.sql import songs
from bot.catalog.sql.songs import Song
from bot.errors import BRING_HISTORY, UserError
from bot.members.context import RequestContext
from bot.members.sql import opinions
from bot.recommend.suggestions import ARTIST_CAP
from bot.skips import sql as skips_sql
from bot.stats.sql import past_favourites, play_counts
from bot.stats.sql.past_favourites import PastFavourite
from bot.stats.sql.play_counts import StoredPlay
from recommender.names import artist_key, version_key
from recommender.names.kinds import is_filler, is_holiday, is_holiday_season

LONG_AGO = timedelta(days=180)
FADED_AFTER = timedelta(days=730)  # a longer silence counts no more
FEWEST_PLAYS, FEWEST_DAYS, KEPT_SHARE = 4, 2, 0.6
TIRED = ((2, 3), (3, 6))  # a song that was skipped in 2 of its last 3 plays, or in 3 of its last 6
CANDIDATES_PER_PLACE = 10
SONGS_PER_ROUND = 10  # an artist has `ARTIST_CAP` places in each round


@dataclass(frozen=True)
class Rediscovery:
    song: Song
    past: PastFavourite


def nothing_forgotten() -> UserError:
    return UserError("No song that you played often has gone unplayed for six months yet.", BRING_HISTORY)


async def rediscover(
    app: App, ctx: RequestContext, count: int, *, skip: int = 0, rested: frozenset[int] = frozenset()
) -> list[Rediscovery]:
    """The best `count` after the first `skip`. Songs that the member tired of, turned down or rested are left out."""
    now = app.clock()
    async with app.db.read() as conn:
        found = await past_favourites.unplayed_since(conn, ctx.id, now - LONG_AGO, FEWEST_PLAYS, KEPT_SHARE)
        unwanted = rested | (await opinions.of(conn, [ctx.id])).disliked | await opinions.put_aside(conn, [ctx.id], now)
        found = [each for each in found if each.days >= FEWEST_DAYS and each.song not in unwanted]
        if not found:
            return []
        (latest,) = await play_counts.recent(conn, ctx.id, 1)
        found.sort(key=lambda each: _rank(each, latest.ended_at), reverse=True)
        found = found[: CANDIDATES_PER_PLACE * (skip + max(count, SONGS_PER_ROUND))]
        endings = await skips_sql.latest(conn, ctx.id, [each.song for each in found], max(last for _, last in TIRED))
        found = [each for each in found if not _tired_of(endings[each.song])]
        known = await songs.get(conn, [each.song for each in found], ctx)
    fitting = [Rediscovery(known[each.song], each) for each in found if _fits(known[each.song].title, now)]
    return _varied(fitting, skip + count)[skip:]


def _fits(title: str, now: datetime) -> bool:
    return not is_filler(title) and (is_holiday_season(now) or not is_holiday(title))


def _rank(past: PastFavourite, history_ends: datetime) -> tuple[bool, float]:
    """Silence is measured to the last play of anything: what was current when a history ends was not given up."""
    silence = history_ends - past.last_at
    love = math.sqrt(past.plays * past.days)
    return silence >= LONG_AGO, love * math.sqrt(min(max(silence, LONG_AGO), FADED_AFTER) / FADED_AFTER)


def _tired_of(newest_first: Sequence[StoredPlay]) -> bool:
    return any(sum(bool(play.skipped) for play in newest_first[:last]) >= skips for skips, last in TIRED)


def _varied(ranked: list[Rediscovery], count: int) -> list[Rediscovery]:
    """One version of each song. An artist takes further places in a round only if nobody else can fill them."""
    versions: dict[str, Rediscovery] = {}
    for each in ranked:
        versions.setdefault(version_key(each.song.artist, each.song.title), each)
    waiting, chosen = list(versions.values()), list[Rediscovery]()
    while waiting and len(chosen) < count:
        places, fitting, crowding = Counter[str](), list[Rediscovery](), list[Rediscovery]()
        for each in waiting:
            places[artist := artist_key(each.song.artist)] += 1
            (fitting if places[artist] <= ARTIST_CAP else crowding).append(each)
        chosen += (fitting + crowding)[:SONGS_PER_ROUND]
        taken = {each.song.id for each in chosen}
        waiting = [each for each in waiting if each.song.id not in taken]
    return chosen[:count]
