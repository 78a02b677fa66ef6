import asyncio
import io
import sys
import threading
import webbrowser
from datetime import timedelta
from pathlib import Path

import pytest
import requests

from bot.app import open_app
from bot.cli.running import run
from bot.clock import wall_clock
from bot.demo.server import populate
from bot.playlists import editions
from bot.playlists.house import sign_in


@pytest.fixture
def catalog(own_environment):
    return run(populate, members=(1,), days=10)


def test_signing_in_without_a_browser_and_out_again(auxcord, spotify, monkeypatch):
    assert "auxcord spotify login" in auxcord("spotify", "status").out
    attempt = sign_in.begin()
    monkeypatch.setattr(sign_in, "begin", lambda: attempt)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("SSH_CONNECTION", "invented")
    monkeypatch.setattr(sys, "stdin", io.StringIO(f" {spotify.consent(attempt.consent_url)}\r\n"))
    outcome = auxcord("spotify", "login")
    assert attempt.consent_url in outcome.err and "Signed in as Invented house" in outcome.out
    assert auxcord("spotify", "status", "--json").json["signed_in"]
    assert auxcord("spotify", "logout").code == 0
    assert not auxcord("spotify", "status", "--json").json["signed_in"]
    assert "No Spotify account" in auxcord("spotify", "logout").err


def test_signing_in_with_a_browser_ignores_other_visits(auxcord, spotify, monkeypatch, unused_tcp_port):
    statuses = []

    def visit(address):
        statuses.extend(requests.get(url, timeout=10).status_code for url in (f"{address}x", address))

    def browse(url):
        threading.Thread(target=visit, args=[spotify.consent(url)]).start()
        return True

    monkeypatch.setenv("AUXCORD_SPOTIFY_REDIRECT_URI", f"http://127.0.0.1:{unused_tcp_port}/callback")
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    monkeypatch.setattr(webbrowser, "open", browse)
    outcome = auxcord("spotify", "login")
    assert "Signed in" in outcome.out and statuses == [400, 200]
    assert not any(secret in outcome.out + outcome.err for secret in spotify.secrets)


def test_login_says_what_to_set_up(auxcord):
    assert "AUXCORD_SPOTIFY_CLIENT_ID" in auxcord("spotify", "login").err


def test_create_and_extend_with_files(auxcord, catalog):
    made = auxcord("playlist", "create", "top", "-n", 6, "--member", 1, "-o", "top.m3u", "--json").json
    assert made["url"] is None and len(made["songs"]) == 6
    more = auxcord("playlist", "extend", "top.m3u", "--member", 1, "-o", "more.csv", "--json").json
    assert len(more) == 10 and not {song["id"] for song in more} & {song["id"] for song in made["songs"]}
    assert len(Path("more.csv").read_text().splitlines()) == 1 + 16
    assert "exists already" in auxcord("playlist", "extend", "top.m3u", "-o", "top.m3u").err
    assert "not set up" in auxcord("playlist", "list", "--member", 1).err
    assert auxcord("playlist", "create", "--cluster", 1, "--member", 1, "--json").json["songs"]
    assert auxcord("playlist", "create", "--who", 2, "--member", 1, "--json").json["name"] == "Group mix"
    assert "only with a group" in auxcord("playlist", "create", "top", "--who", 2).err
    assert "weekly" in auxcord("playlist", "auto", "--every", "day", "--day", "fri").err
    assert "too little" in auxcord("playlist", "create", "top").err


def test_auto_refresh_list_and_stop(auxcord, settings, spotify, catalog):
    spotify.stock(catalog)
    run(spotify.sign_in)
    first = auxcord("playlist", "auto", "discoveries", "--day", "fri", "-n", 5, "--member", 1, "--json").json
    assert auxcord("playlist", "refresh", "--json").json == []

    async def next_week():
        async with open_app(settings, lambda: wall_clock() + timedelta(days=7)) as app:
            return await editions.catch_up(app)

    assert [each.url for each in asyncio.run(next_week())] == [first["url"]]
    (listed,) = auxcord("playlist", "list", "--member", 1, "--json").json
    assert (listed["url"], listed["schedule"]) == (first["url"], "every Friday at 06:00 UTC")
    assert auxcord("playlist", "stop", "weekly discoveries", "--empty", "--member", 1).code == 0
    assert spotify.made[0]["tracks"] == []
