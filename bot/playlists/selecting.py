"""Choosing a playlist's songs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.app import App
from bot.catalog import world
from bot.catalog.sql.songs import Song
from bot.errors import UserError
from bot.groups import mixing
from bot.members.context import RequestContext
from bot.members.sql import opinions
from bot.outcomes import log
from bot.outcomes.log import ListKind
from bot.playlists.recipes import PlaylistKind, Recipe
from bot.recommend import answering, rediscovering
from bot.recommend.answering import Notes
from bot.recommend.recommending import NEW_SHARE
from bot.recommend.requests import Interpretation
from bot.recommend.suggestions import ARTIST_CAP, Suggestion, options_for, too_little
from bot.skips import risks
from bot.stats import listening
from bot.stats.listening import Ranked
from bot.taste import clustering, mixes, unique
from recommender import Mode, Options, Question, Request
from recommender.names import artist_key

FEWEST_SPARES = 10
SONGS_PER_REPEAT = 10  # a long playlist may give an artist one place in this many
MODES = {
    PlaylistKind.RECOMMENDATIONS: Mode.NEXT,
    PlaylistKind.DISCOVERIES: Mode.DISCOVER,
    PlaylistKind.GROUP: Mode.GROUP,
}


@dataclass(frozen=True)
class Selection:
    songs: Sequence[Song]
    spares: Sequence[Song] = ()  # to stand in for songs that Spotify lacks, best first
    keep_order: bool = False
    fair: bool = False  # a group mix, whose order alternates between members
    notes: Notes | None = None  # from the recommender, if that chose the songs
    suggested: Sequence[Suggestion] = ()  # the picks behind the songs and spares, for the member's log


def nothing_for(recipe: Recipe) -> UserError:
    if recipe.request:
        return UserError("No songs were found for that request. Try other words, or leave out a condition.")
    if recipe.fresh:
        return UserError(mixing.NOTHING_FRESH)
    if recipe.of is PlaylistKind.DISCOVERIES:
        return UserError("No song that is new to you was found yet. Play or like a few more, or ask for a genre.")
    if recipe.of is PlaylistKind.REDISCOVERIES:
        return rediscovering.nothing_forgotten()
    if recipe.of is PlaylistKind.UNIQUE:
        return UserError("None of your songs stands out from the rest yet.")
    return too_little()


async def select(app: App, ctx: RequestContext, recipe: Recipe, who: set[int] | None = None) -> Selection:
    return await _logged(app, ctx, recipe, await _candidates(app, ctx, recipe, who, frozenset()))


async def select_for_schedule(app: App, ctx: RequestContext, recipe: Recipe, last_time: frozenset[int]) -> Selection:
    """For a schedule: without likely skips and, where there is a choice, without the songs of `last_time`."""
    rotating = recipe.of in (*MODES, PlaylistKind.REDISCOVERIES)  # the other kinds may repeat songs
    rested = last_time if rotating else frozenset()
    candidates = await _safe_candidates(app, ctx, recipe, rested)
    if rested and len(candidates.songs) < recipe.count:
        repeats = await _safe_candidates(app, ctx, recipe, frozenset())
        songs = list(dict.fromkeys([*candidates.songs, *repeats.songs]))
        candidates = replace(repeats, songs=songs, suggested=[*candidates.suggested, *repeats.suggested])
    return await _logged(app, ctx, recipe, candidates)


async def _logged(app: App, ctx: RequestContext, recipe: Recipe, candidates: Selection) -> Selection:
    """Split the candidates, and log the songs that were picked for the member."""
    selection, picks = _split(candidates, recipe), {each.song: each for each in candidates.suggested}
    source = ListKind.DAILY_MIX if recipe.of is PlaylistKind.CLUSTER else ListKind.PLAYLIST
    await log.record(app, ctx, [picks[song] for song in selection.songs if song in picks], source)
    return selection


async def _safe_candidates(app: App, ctx: RequestContext, recipe: Recipe, rested: frozenset[int]) -> Selection:
    candidates = await _candidates(app, ctx, recipe, None, rested, times=2)
    if recipe.of is PlaylistKind.GROUP:  # a group mix already avoids what any of its listeners skips
        return candidates
    options = await personal_options(app, ctx)
    unwanted = options.rested | options.disliked | await risks.risky(app, ctx, candidates.songs)
    return replace(candidates, songs=[song for song in candidates.songs if song.id not in unwanted])


async def _candidates(
    app: App, ctx: RequestContext, recipe: Recipe, who: set[int] | None, rested: frozenset[int], times: int = 1
) -> Selection:
    """More songs than the recipe asks for, best first."""
    count = times * recipe.count + max(FEWEST_SPARES, recipe.count // 2)
    artist_cap = max(ARTIST_CAP, recipe.count // SONGS_PER_REPEAT)
    request = Request.from_json(recipe.request) if recipe.request else Request()
    match recipe.of:
        case PlaylistKind.GROUP:
            mix = await mixing.mix(
                app, ctx, count, who, request, fresh=recipe.fresh, rested=rested, artist_cap=artist_cap
            )
            return Selection(mix.songs, notes=mix.notes)
        case PlaylistKind.REDISCOVERIES:
            return Selection([each.song for each in await rediscovering.rediscover(app, ctx, count, rested=rested)])
        case PlaylistKind.UNIQUE:
            return Selection(await unique.unique_songs(app, ctx, count))
        case PlaylistKind.CLUSTER:
            daily = await mixes.choose(app, ctx, await clustering.cluster_around(app, ctx, recipe.around), count)
            return Selection([each.song for each in daily.suggestions], suggested=daily.suggestions)
        case PlaylistKind.TOP:
            top = await listening.top(app, ctx, Ranked.SONGS, None, count)
            return Selection([song for song, _ in top.entries if isinstance(song, Song)])
    options = replace(await personal_options(app, ctx, rested), new_share=NEW_SHARE, artist_cap=artist_cap)
    question = Question(MODES[recipe.of], (ctx.id,), app.clock(), count, options)
    async with world.fetching(app, answering.time_allowed(question.mode)) as fetcher:
        suggestions, notes = await answering.answer(app, ctx, fetcher, question, Interpretation(request))
    return Selection([each.song for each in suggestions], notes=notes, suggested=suggestions)


async def personal_options(app: App, ctx: RequestContext, rested: frozenset[int] = frozenset()) -> Options:
    """The member's options, with the songs that they have rested left out, and those of `rested`."""
    async with app.db.read() as conn:
        put_aside = await opinions.put_aside(conn, [ctx.id], app.clock())
    return replace(await options_for(app, ctx), rested=rested | put_aside)


def _split(candidates: Selection, recipe: Recipe) -> Selection:
    """Split candidates into songs and spares. One artist gets at most half the places if others can fill the rest."""
    taken, count = Counter[str](), recipe.count

    def crowds(song: Song) -> bool:
        taken[artist_key(song.artist)] += 1
        return taken[artist_key(song.artist)] > (count + 1) // 2

    ranked = sorted(candidates.songs, key=crowds)
    notes = candidates.notes
    if notes and len(ranked) >= count:  # only the spares fell short
        notes = replace(notes, shortfall=None)
    return Selection(ranked[:count], ranked[count:], fair=recipe.of is PlaylistKind.GROUP, notes=notes)
