"""Sending the operator to Spotify's consent page, and getting back the address that it redirects to."""

import os
import sys
import time
import webbrowser
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

from bot.cli.output import note
from bot.errors import UserError
from bot.playlists.house.sign_in import Attempt

TIMEOUT_S = 600


def redirected_address(attempt: Attempt, *, paste: bool) -> str:
    note("Open this page, and sign in with the account that is to hold everyone's playlists:")
    note(attempt.consent_url)
    if not paste and _has_a_screen() and (server := _listener(attempt)):
        with server:
            if webbrowser.open(attempt.consent_url):
                note("Waiting for the browser. To use one on another device, press Ctrl-C and add --paste.")
                return server.wait()
    note("The browser then goes to a page that does not load. Paste that page's whole address here:")
    return sys.stdin.readline()


class _Listener(HTTPServer):
    timeout = 1

    def __init__(self, attempt: Attempt, port: int) -> None:
        super().__init__(("127.0.0.1", port), _RedirectHandler)
        self.attempt = attempt
        self.address: str | None = None

    def wait(self) -> str:
        deadline = time.monotonic() + TIMEOUT_S
        while self.address is None:
            if time.monotonic() > deadline:
                raise UserError("The browser did not come back from Spotify. Try again with --paste.")
            self.handle_request()
        return self.address


class _RedirectHandler(BaseHTTPRequestHandler):
    server: _Listener
    timeout = 2  # browsers open spare connections that say nothing

    def do_GET(self) -> None:
        if not self.server.attempt.answered_by(self.path):
            self.send_error(400, "This is not the sign-in that Auxcord is waiting for")
            return
        self.server.address = self.path
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(b"You can close this page and go back to the terminal.")

    def log_message(self, format: str, *args: object) -> None:
        """The address holds the code, which must not be printed."""


def _listener(attempt: Attempt) -> _Listener | None:
    redirect = urlsplit(attempt.redirect_uri)
    with suppress(OSError):  # the port is taken
        if (redirect.scheme, redirect.hostname) == ("http", "127.0.0.1"):
            return _Listener(attempt, redirect.port or 80)
    return None


def _has_a_screen() -> bool:
    graphical = sys.platform in ("darwin", "win32") or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    return bool(graphical) and "SSH_CONNECTION" not in os.environ
