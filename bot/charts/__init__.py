"""Charts as picture files. The libraries are slow to load and to draw, so both happen off the event loop."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from bot.app import App
from bot.members.context import RequestContext
from bot.ops.worker import in_worker
from bot.skips.reports import SkipWeek
from bot.stats.artist_pages import ArtistPage
from bot.stats.pictures import Collage, RecapPoster
from bot.taste.clustering import NamedTaste

Subject = TypeVar("Subject")


async def picture(app: App, ctx: RequestContext, chart: Callable[[Subject], bytes], subject: Subject) -> bytes:
    """Draw one of the charts below.

    A machine with room for only one worker draws in it, so that the libraries are never in memory beside a refit.
    """
    async with app.charts.take(ctx.id):
        if app.settings.workers > 1:
            return await asyncio.to_thread(chart, subject)
        async with app.workers:
            return await in_worker(chart, subject)


def skip_week(week: SkipWeek) -> bytes:
    from bot.charts import canvas
    from bot.skips import charts as skips_charts

    return canvas.png(skips_charts.by_day_and_hour(week))


def taste_map(taste: NamedTaste) -> bytes:
    from bot.charts import canvas
    from bot.taste.charts import taste_map as taste_taste_map

    return canvas.png(taste_taste_map.taste_map(taste))


def elbow(taste: NamedTaste) -> bytes:
    from bot.charts import canvas
    from bot.taste.charts import cluster_count

    return canvas.png(cluster_count.elbow(taste))


def silhouette(taste: NamedTaste) -> bytes:
    from bot.charts import canvas
    from bot.taste.charts import cluster_count

    return canvas.png(cluster_count.silhouette(taste))


def collage(subject: Collage, png: bool = False) -> bytes:
    from bot.charts import posters
    from bot.stats.charts.collage import draw

    return posters.encoded(draw(subject), png=png)


def recap(subject: RecapPoster, png: bool = False) -> bytes:
    from bot.charts import posters
    from bot.stats.charts.recap import draw

    return posters.encoded(draw(subject), png=png)


def artist_timeline(subject: ArtistPage, png: bool = False) -> bytes:
    from bot.charts import posters
    from bot.stats.charts.bars import of_artist

    return posters.encoded(of_artist(subject), png=png)
