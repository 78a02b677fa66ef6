"""Charts as PNG files. matplotlib is slow to load and to draw, so both happen in a thread, one chart at a time."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from bot.features.app import App
from bot.features.askers import Asker
from bot.features.skip_report import SkipWeek
from bot.features.taste import Taste

Subject = TypeVar("Subject")


async def picture(app: App, asker: Asker, chart: Callable[[Subject], bytes], subject: Subject) -> bytes:
    """Draw one of the charts below."""
    async with app.charts.take(asker.id):
        return await asyncio.to_thread(chart, subject)


def skip_week(week: SkipWeek) -> bytes:
    from bot.charts import canvas, skips

    return canvas.png(skips.by_day_and_hour(week))


def taste_map(taste: Taste) -> bytes:
    from bot.charts import canvas, clusters

    return canvas.png(clusters.taste_map(taste))


def elbow(taste: Taste) -> bytes:
    from bot.charts import canvas, cluster_count

    return canvas.png(cluster_count.elbow(taste))


def silhouette(taste: Taste) -> bytes:
    from bot.charts import canvas, cluster_count

    return canvas.png(cluster_count.silhouette(taste))
