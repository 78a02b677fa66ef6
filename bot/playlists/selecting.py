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
from bot.playlists.song_lists import SongList
from bot.recommend.recommending import ADVENTURE, NEW_SHARE
from bot.recommend.suggestions import Suggestion, describe, options_for, too_little
from bot.skips import risks
from bot.stats import listening
from bot.stats.listening import Ranked
from bot.stats.sql import listeners
from bot.taste import clustering, unique
from recommender import Options, Pick, Recommender
from recommender.names import artist_key

FEWEST_SPARES = 10
CLUSTER_ANCHORS = 20
EXTENDED = "Extended playlist"  # its own name may identify its maker


@dataclass(frozen=True)
class Selection:
    songs: Sequence[Song]
    spares: Sequence[Song] = ()  # to stand in for songs that Spotify lacks, best first
    keep_order: bool = False
    fair: bool = False  # a group mix, whose order alternates between members


def implied(cluster: str | None, *, for_group: bool) -> PlaylistKind:
    """The kind of playlist that the other options imply when none is named."""
    return PlaylistKind.GROUP if for_group else PlaylistKind.CLUSTER if cluster else PlaylistKind.RECOMMENDATIONS


async def recipe_for(
    app: App, ctx: RequestContext, of: PlaylistKind, count: int, *, cluster: str | None = None, fresh: bool = False
) -> tuple[Recipe, str]:
    """The recipe, and a name for it that identifies nobody."""
    if cluster and of is not PlaylistKind.CLUSTER:
        raise UserError("A cluster goes only with a playlist of a taste cluster.")
    if fresh and of is not PlaylistKind.GROUP:
        raise UserError("Only a group mix can be fresh. For songs that are new to you, choose discoveries.")
    if of is not PlaylistKind.CLUSTER:
        return Recipe(of, count, fresh), "Fresh group mix" if fresh else of.capitalize()
    clusters, wanted = await clustering.clusters(app, ctx), (cluster or "1").strip().casefold()
    fitting = [each for each in clusters if wanted in (str(each.number), each.name.casefold())]
    if not fitting:
        choices = "; ".join(f"{each.number} for {each.name}" for each in clusters)
        raise UserError(f"Your taste has no such cluster. Choose {choices}.")
    chosen = fitting[0]
    return Recipe(of, count, around=tuple(song.id for song in chosen.songs[:CLUSTER_ANCHORS])), chosen.name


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


async def extend(app: App, ctx: RequestContext, given: SongList, count: int) -> list[Suggestion]:
    """Songs that continue a list. If none of its songs is known here, known songs by its artists are the seeds."""
    if not (seeds := [song.id for song in given.stored]):
        async with app.db.read() as conn:
            seeds = await listeners.one_song_of_each(
                conn, ctx.audience, {artist_key(song.artist) for song in given.songs}
            )
    if not seeds:
        raise UserError("Nobody here has played that playlist's artists yet. Play a few, or import it as a file.")
    if not (picks := await _continuing(app, ctx, seeds, count)):
        raise UserError("No other song known here goes with that playlist. More listening or a catalog would help.")
    return await describe(app, picks, warning=ctx)


async def spares_for(app: App, ctx: RequestContext, songs: Sequence[Song], count: int) -> list[Song]:
    picks = await _continuing(app, ctx, [song.id for song in songs if song.id], count)
    return [each.song for each in await describe(app, picks)]


async def _continuing(app: App, ctx: RequestContext, songs: Sequence[int], count: int) -> list[Pick]:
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

    return [each.song for each in await describe(app, await app.models.ask(ctx.member, ask))]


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
