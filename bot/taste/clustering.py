"""A member's taste as named clusters."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.app import App
from bot.catalog import world
from bot.catalog.sql import artists, facts, songs
from bot.catalog.sql.songs import Song
from bot.errors import BRING_HISTORY, UserError
from bot.members.context import RequestContext
from bot.recommend.suggestions import options_for
from bot.taste import unique
from bot.taste.cluster_names import cluster_names
from bot.taste.unique import FEWEST_SONGS, UniqueEntry
from recommender import Lookup, TasteMap, World

OUTLIERS_SHOWN = 5
THIN_TASTE = 50


@dataclass(frozen=True)
class Cluster:
    number: int  # from 1, the most played first
    name: str
    artists: list[str]  # the most played of those whom the name fits
    share: float  # of the member's listening
    songs: list[Song]  # the most played first
    typical: list[Song]  # those that the name is true of
    genre: str | None
    sounds: tuple[str, ...]
    remainder: bool  # it holds what fits no other


@dataclass(frozen=True)
class NamedTaste:
    clusters: list[Cluster]
    outliers: list[UniqueEntry]
    map: TasteMap

    @property
    def thin(self) -> bool:
        return len(self.map.songs) < THIN_TASTE


async def taste(app: App, ctx: RequestContext) -> NamedTaste:
    mapped = await _mapped(app, ctx)
    on_the_map = set(mapped.songs.tolist())
    found = await unique.of_member(app, ctx, 2 * OUTLIERS_SHOWN)
    outliers = [entry for entry in found.entries if entry.song.id in on_the_map]
    return NamedTaste(await _named(app, ctx, mapped), outliers[:OUTLIERS_SHOWN], mapped)


async def clusters(app: App, ctx: RequestContext) -> list[Cluster]:
    return await _named(app, ctx, await _mapped(app, ctx))


async def cluster_around(app: App, ctx: RequestContext, song_ids: Iterable[int]) -> Cluster:
    """The cluster that now holds most of these songs. Numbers and names shift as a history grows; songs do not."""
    wanted = set(song_ids)
    return max(await clusters(app, ctx), key=lambda cluster: sum(song.id in wanted for song in cluster.songs))


async def cluster_called(app: App, ctx: RequestContext, text: str) -> Cluster:
    """The cluster with that number or name."""
    found = await clusters(app, ctx)
    for each in found:
        if text.strip().casefold() in (str(each.number), each.name.casefold()):
            return each
    choices = "; ".join(f"{each.number} for {each.name}" for each in found)
    raise UserError(f"Your taste has no such cluster. Choose {choices}.")


async def _mapped(app: App, ctx: RequestContext) -> TasteMap:
    """Related artists come from the cache alone, so that a map never waits for a service."""
    options = await options_for(app, ctx)

    async def plan(known: World) -> list[Lookup]:
        return [] if known else await app.models.ask(ctx.member, lambda model: model.taste_lookups(ctx.id, options))

    async with world.fetching(app, 0) as fetcher:
        known = await world.gather(fetcher, ctx, plan)
    async with app.db.read() as conn:
        own = await facts.own(conn, ctx, (await facts.of_member(conn, ctx.id))["song"])
    mapped = await app.models.ask(ctx.member, lambda m: m.knowing(own).member_taste(ctx.id, None, options, known))
    if len(mapped.songs) < FEWEST_SONGS:
        raise UserError(f"It takes {FEWEST_SONGS} songs to map a taste. Play a few more.", BRING_HISTORY)
    return mapped


async def _named(app: App, ctx: RequestContext, mapped: TasteMap) -> list[Cluster]:
    async with app.db.read() as conn:
        known = await songs.get(conn, mapped.songs.tolist(), ctx)
        spelled = await artists.respell(conn, {name for each in mapped.clusters for name in each.artists}, ctx)
    found = [replace(each, artists=[spelled[a] for a in each.artists if a in spelled]) for each in mapped.clusters]

    def named(ids: list[int]) -> list[Song]:
        return [known[song] for song in ids if song in known]

    return [
        Cluster(number, name, c.artists, c.share, named(c.songs), named(c.typical), c.genre, c.sounds, c.remainder)
        for number, (name, c) in enumerate(zip(cluster_names(found), found, strict=True), 1)
    ]
