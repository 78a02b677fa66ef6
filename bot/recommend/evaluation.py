"""Measuring every method on the operator's own database."""

import asyncio

import polars as pl

from bot.app import App
from bot.db.database import Connection
from bot.errors import UserError
from bot.members.sql.members import LOCAL_LISTENER, Member
from bot.model_cache import sql as model_cache_sql
from bot.outcomes import records
from bot.outcomes.records import Use
from recommender.evaluation import evaluate


async def measure(app: App, member: int | None, cases: int, seed: int) -> pl.DataFrame:
    """Figures for one member's history, or for everyone who ran /start and the local listener."""
    async with app.db.read() as conn:
        data = await model_cache_sql.everything(conn, None, await _listeners(conn, member))
    figures = await asyncio.to_thread(evaluate, *data, cases=cases, seed=seed)
    if figures.is_empty():
        raise UserError("There is too little listening to measure. Bring a history with `auxcord import FILE`.")
    return figures


async def real_use(app: App, member: int | None) -> list[Use]:
    """What came of the suggestions that the same people were given."""
    async with app.db.read() as conn:
        listeners = await _listeners(conn, member)
    return await records.by_source_and_method(app, listeners)


async def _listeners(conn: Connection, member: int | None) -> dict[int, Member]:
    listeners = await model_cache_sql.members(conn, member)
    return listeners | await model_cache_sql.members(conn, LOCAL_LISTENER) if member is None else listeners
