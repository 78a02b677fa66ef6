"""Charts as PNG files. matplotlib is slow to load and to draw, so both happen in a thread, one chart at a time."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from bot.app import App
from bot.members.context import RequestContext
from bot.skips.reports import SkipWeek
from bot.taste.clustering import NamedTaste

Subject = TypeVar("Subject")


async def picture(app: App, ctx: RequestContext, chart: Callable[[Subject], bytes], subject: Subject) -> bytes:
    """Draw one of the charts below."""
    async with app.charts.take(ctx.id):
        return await asyncio.to_thread(chart, subject)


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
