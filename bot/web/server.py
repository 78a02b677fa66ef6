"""Listening for HTTP."""

import logging
import socket
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from aiohttp import web

from bot.errors import UserError
from bot.settings import Settings

log = logging.getLogger(__name__)

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def listen(settings: Settings) -> socket.socket:
    """A port that the operator chose must be free. The default gives way, so that it never stops the bot."""
    host, port = settings.web_host, settings.web_port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if {"web_host", "web_port", "public_url"} & settings.model_fields_set:
            advice = "Check AUXCORD_WEB_HOST and AUXCORD_WEB_PORT."
            raise UserError(f"Auxcord cannot listen on {host}, port {port}: {error.strerror}. {advice}") from None
    log.warning("Port %d is taken, so the web pages use another. Set AUXCORD_WEB_PORT to choose one.", port)
    return socket.create_server((host, 0), family=family)


@asynccontextmanager
async def serving_web(listener: socket.socket, routes: Iterable[web.AbstractRouteDef]) -> AsyncIterator[None]:
    site = web.Application()
    site.add_routes(routes)
    site.on_response_prepare.append(_add_headers)
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=0.5)  # an access log would hold members' addresses
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        log.info("Health, metrics and uploads are served on %s, port %d", *listener.getsockname()[:2])
        yield
    finally:
        await runner.cleanup()


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
