"""A cluster's daily mix: the day's draw from its songs, with new songs like them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.app import App
from bot.catalog import world
from bot.members.context import RequestContext
from bot.members.sql import opinions
from bot.outcomes import log, records
from bot.outcomes.log import ListKind
from bot.recommend import answering
from bot.recommend.answering import Notes
from bot.recommend.recommending import NEW_SHARE
from bot.recommend.requests import Interpretation
from bot.recommend.suggestions import ARTIST_CAP, Suggestion, describe, options_for
from bot.taste.clustering import Cluster
from recommender import Mode, Options, Question, Request
from recommender.reranking.diversity import interleave
from recommender.taste.genres import genres_of, is_well_known

DEFAULT_SIZE = 20
SEEDS = 3
ADVENTURE = 0.5  # without a share for new artists, every new song would be by one of the seeds' artists


@dataclass(frozen=True)
class DailyMix:
    cluster: Cluster
    suggestions: list[Suggestion]
    notes: Notes | None  # of the search for new songs


async def daily_mix(app: App, ctx: RequestContext, cluster: Cluster, count: int = DEFAULT_SIZE) -> DailyMix:
    """The mix, to be shown to the member."""
    mix = await choose(app, ctx, cluster, count)
    await log.record(app, ctx, mix.suggestions, ListKind.DAILY_MIX)
    return mix


async def choose(app: App, ctx: RequestContext, cluster: Cluster, count: int) -> DailyMix:
    """Known songs are those that the cluster's name is true of. Either sort fills in where the other runs out."""
    now, songs = app.clock(), [song.id for song in cluster.typical]
    async with app.db.read() as conn:
        options = replace(await options_for(app, ctx), rested=await opinions.put_aside(conn, [ctx.id], now))
    artists = len({song.artist for song in cluster.typical}) or 1
    roomy = replace(options, artist_cap=max(ARTIST_CAP, math.ceil(count / artists)))
    picks = await app.models.ask(ctx.member, lambda model: model.daily_songs(ctx.id, songs, now, count, roomy))
    if not (known := await describe(app, ctx, picks)):
        return DailyMix(cluster, [], None)
    new, notes = await _new_songs(app, ctx, cluster, known, count, options)
    both, share = [*known, *new], (await records.reception(app, ctx)).new_share(NEW_SHARE)
    order = interleave(np.arange(len(both)) >= len(known), share)[:count]
    return DailyMix(cluster, [both[place] for place in order], replace(notes, shortfall=None))


async def _new_songs(
    app: App, ctx: RequestContext, cluster: Cluster, known: Sequence[Suggestion], count: int, options: Options
) -> tuple[list[Suggestion], Notes]:
    """Songs of the cluster's genre that are like the first few of the day's, which are by different artists."""
    titles: dict[str, str] = {}
    for each in known:
        titles.setdefault(each.song.artist, each.song.title)
    genre = next(filter(is_well_known, genres_of(cluster.genre)), "") if cluster.genre else ""
    request = Request.parse(genre).with_seeds(list(titles.items())[:SEEDS])
    question = Question(Mode.DISCOVER, (ctx.id,), app.clock(), count, options, adventure=ADVENTURE)
    async with world.fetching(app, world.REQUEST_S) as fetcher:
        return await answering.answer(app, ctx, fetcher, question, Interpretation(request))
