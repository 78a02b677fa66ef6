"""Choosing a playlist's songs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.app import App
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.groups import mixing
from bot.members.context import RequestContext
from bot.members.sql import opinions
from bot.playlists.recipes import PlaylistKind, Recipe
from bot.recommend.recommending import ADVENTURE, NEW_SHARE
from bot.recommend.suggestions import describe, options_for, too_little
from bot.skips import risks
from bot.stats import listening
from bot.stats.listening import Ranked
from bot.taste import clustering, unique
from recommender import Options, Pick, Recommender
from recommender.names import artist_key

FEWEST_SPARES = 10


@dataclass(frozen=True)
class Selection:
    songs: Sequence[Song]
    spares: Sequence[Song] = ()  # to stand in for songs that Spotify lacks, best first
    keep_order: bool = False
    fair: bool = False  # a group mix, whose order alternates between members


def nothing_for(recipe: Recipe) -> UserError:
    if recipe.fresh:
        return UserError(mixing.NOTHING_FRESH)
    if recipe.of is PlaylistKind.DISCOVERIES:
        return UserError("No song known here is new to you yet. More come with other listeners, look-ups or a catalog.")
    if recipe.of is PlaylistKind.UNIQUE:
        return UserError("None of your songs stands out from the rest yet.")
    return too_little()


async def select(app: App, ctx: RequestContext, recipe: Recipe, who: set[int] | None = None) -> Selection:
    return _split(await _candidates(app, ctx, recipe, who, frozenset()), recipe)


async def select_for_schedule(app: App, ctx: RequestContext, recipe: Recipe, last_time: frozenset[int]) -> Selection:
    """For a schedule: without likely skips and, where there is a choice, without the songs of `last_time`."""
    # Top songs, unique songs and clusters may repeat the last edition's songs.
    rested = (
        last_time
        if recipe.of in (PlaylistKind.RECOMMENDATIONS, PlaylistKind.DISCOVERIES, PlaylistKind.GROUP)
        else frozenset()
    )
    candidates = await _safe_candidates(app, ctx, recipe, rested)
    if rested and len(candidates) < recipe.count:
        candidates += await _safe_candidates(app, ctx, recipe, frozenset())
    return _split(list(dict.fromkeys(candidates)), recipe)


async def spares_for(app: App, ctx: RequestContext, songs: Sequence[Song], count: int) -> list[Song]:
    picks = await continuing(app, ctx, [song.id for song in songs if song.id], count)
    return [each.song for each in await describe(app, ctx, picks)]


async def continuing(app: App, ctx: RequestContext, songs: Sequence[int], count: int) -> list[Pick]:
    options = await _options(app, ctx, frozenset())
    return await app.models.ask(ctx.member, lambda model: model.continue_playlist(songs, count, options))


async def _safe_candidates(app: App, ctx: RequestContext, recipe: Recipe, rested: frozenset[int]) -> list[Song]:
    candidates = await _candidates(app, ctx, replace(recipe, count=2 * recipe.count), None, rested)
    if recipe.of is PlaylistKind.GROUP:  # a group mix already avoids what any of its listeners skips
        return candidates
    options = await _options(app, ctx, frozenset())
    unwanted = options.rested | options.disliked | await risks.risky(app, ctx, candidates)
    return [song for song in candidates if song.id not in unwanted]


async def _candidates(
    app: App, ctx: RequestContext, recipe: Recipe, who: set[int] | None, rested: frozenset[int]
) -> list[Song]:
    """More than the recipe asks for, best first."""
    count = recipe.count + max(FEWEST_SPARES, recipe.count // 2)
    match recipe.of:
        case PlaylistKind.GROUP:
            return (await mixing.mix(app, ctx, count, who, fresh=recipe.fresh, rested=rested)).songs
        case PlaylistKind.UNIQUE:
            return await unique.unique_songs(app, ctx, count)
        case PlaylistKind.CLUSTER:
            return list((await clustering.cluster_around(app, ctx, recipe.around)).songs[:count])
        case PlaylistKind.TOP:
            top = await listening.top(app, ctx, Ranked.SONGS, None, count)
            return [song for song, _ in top.entries if isinstance(song, Song)]
    options = await _options(app, ctx, rested)

    def ask(model: Recommender) -> list[Pick]:
        if recipe.of is PlaylistKind.DISCOVERIES:
            return model.discover(ctx.id, app.clock(), count, options, adventure=ADVENTURE)
        return model.next_songs(ctx.id, app.clock(), count, replace(options, new_share=NEW_SHARE))

    return [each.song for each in await describe(app, ctx, await app.models.ask(ctx.member, ask))]


async def _options(app: App, ctx: RequestContext, rested: frozenset[int]) -> Options:
    async with app.db.read() as conn:
        put_aside = await opinions.put_aside(conn, [ctx.id], app.clock())
    return replace(await options_for(app, ctx), rested=rested | put_aside)


def _split(candidates: list[Song], recipe: Recipe) -> Selection:
    """Split candidates into songs and spares. One artist gets at most half the places if others can fill the rest."""
    taken, count = Counter[str](), recipe.count

    def crowds(song: Song) -> bool:
        taken[artist_key(song.artist)] += 1
        return taken[artist_key(song.artist)] > (count + 1) // 2

    ranked = sorted(candidates, key=crowds)
    return Selection(ranked[:count], ranked[count:], fair=recipe.of is PlaylistKind.GROUP)
