"""Measuring every method on the operator's own database."""

import asyncio

import polars as pl

from bot.app import App
from bot.errors import UserError
from bot.members.sql.members import LOCAL_LISTENER
from bot.model_cache import sql as model_cache_sql
from recommender.evaluation import evaluate


async def measure(app: App, member: int | None, cases: int, seed: int) -> pl.DataFrame:
    """Figures for one member's history, or for everyone who ran /start and the local listener."""
    async with app.db.read() as conn:
        listeners = await model_cache_sql.members(conn, member)
        if member is None:
            listeners |= await model_cache_sql.members(conn, LOCAL_LISTENER)
        data = await model_cache_sql.everything(conn, None, listeners)
    figures = await asyncio.to_thread(evaluate, *data, cases=cases, seed=seed)
    if figures.is_empty():
        raise UserError("There is too little listening to measure. Bring a history with `auxcord import FILE`.")
    return figures
