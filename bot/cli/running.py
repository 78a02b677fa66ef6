"""Calling a domain function with the database open."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec, TypeVar

from bot.app import App, open_app
from bot.members.context import RequestContext, on_command_line
from bot.settings import Settings

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


def run(
    feature: Callable[Concatenate[App, Arguments], Awaitable[Result]],
    *arguments: Arguments.args,
    **options: Arguments.kwargs,
) -> Result:
    """Open the database and call `feature(app, ...)`."""

    async def call() -> Result:
        async with open_app(Settings.load()) as app:
            return await feature(app, *arguments, **options)

    return asyncio.run(call())


def run_as(
    member: int | None,
    feature: Callable[Concatenate[App, RequestContext, Arguments], Awaitable[Result]],
    *arguments: Arguments.args,
    **options: Arguments.kwargs,
) -> Result:
    """Open the database and call `feature(app, ctx, ...)` for `--member`."""

    async def call(app: App) -> Result:
        return await feature(app, await on_command_line(app, member), *arguments, **options)

    return run(call)
