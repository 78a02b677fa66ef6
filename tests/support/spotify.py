"""A stand-in for Spotify's accounts service and Web API: a real HTTP server on loopback, with its limits and faults."""

import base64
import json
import re
import secrets
import threading
import zlib
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from bot.playlists.house import sign_in

CLIENT_ID, CLIENT_SECRET = "invented-client", "invented-client-secret"
NOT_REGISTERED = "User not registered in the Developer Dashboard"


@dataclass
class Answer:
    status: int
    body: object = None
    headers: dict = field(default_factory=dict)


def error(status, message="Error", headers=None, **more):
    return Answer(status, {"error": {"status": status, "message": message, **more}}, headers or {})


def rate_limit(seconds):
    return error(429, "Too many requests", {"Retry-After": str(seconds)})


def quota(seconds):
    return error(429, "Too many requests", {"Retry-After": str(seconds)}, reason="QUOTA_EXCEEDED")


@dataclass
class Stall:
    """The request gets no answer. It takes effect at once or, if `late`, on `release`."""

    late: bool = False
    reached: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)
    done: threading.Event = field(default_factory=threading.Event)

    def release(self):
        self.released.set()
        assert self.done.wait(10)


@dataclass
class Applied:
    """The request takes effect, and is then answered with an error."""

    answer: Answer


def track_id(artist, title):
    return f"{zlib.crc32(f'{artist}|{title}'.encode()):022}"


class Spotify:
    def __init__(self):
        self.account, self.allowed = "house", True
        self.tracks, self.playlists = {}, {}
        self.calls = []  # the route of each request, such as "PUT playlists/items"
        self.faults = defaultdict(list)  # by route: what its next requests meet
        self.codes, self.access_tokens, self.refresh_tokens = {}, {}, {}
        self.secrets = [CLIENT_SECRET]  # everything that must never be logged or stored in the clear
        self.stalls = []

    def add_track(self, artist, title, seconds=200, id=None):
        id = id or track_id(artist, title)
        artists = [{"name": name} for name in artist.split("; ")]
        self.tracks[id] = {"id": id, "type": "track", "name": title, "artists": artists, "duration_ms": seconds * 1000}
        return id

    def stock(self, songs):
        for song in songs:
            self.add_track(song.artist, song.title, song.duration_ms // 1000)

    def add_playlist(self, name, tracks, owner="someone", **details):
        id = secrets.token_hex(11)
        self.playlists[id] = {"id": id, "name": name, "tracks": list(tracks), "owner": owner, "public": True} | details
        return id

    @property
    def made(self):
        """The playlists that were created through the API."""
        return [playlist for playlist in self.playlists.values() if playlist["owner"] != "someone"]

    def songs_of(self, playlist):
        return [(self.tracks[id]["artists"][0]["name"], self.tracks[id]["name"]) for id in playlist["tracks"]]

    def stall(self, route, **options):
        stall = Stall(**options)
        self.faults[route].append(stall)
        self.stalls.append(stall)
        return stall

    def consent(self, url):
        """What a person does on the consent page. Returns the address that their browser is sent to."""
        asked, code = dict(parse_qsl(urlsplit(url).query)), self._secret()
        assert (asked["client_id"], asked["response_type"]) == (CLIENT_ID, "code")
        self.codes[code], self.scopes = asked["redirect_uri"], asked["scope"].split()
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    async def sign_in(self, app):
        attempt = sign_in.begin()
        await sign_in.finish(app, attempt, self.consent(attempt.consent_url))
        self.calls.clear()

    def handle(self, method, address, authorization, data):
        path, query = urlsplit(address).path.removeprefix("/v1").strip("/"), dict(parse_qsl(urlsplit(address).query))
        playlist = re.match(r"playlists/(\w+)", path)
        route = f"{method} {path.replace(playlist[0], 'playlists') if playlist else path}"
        self.calls.append(route)

        def apply():
            if route == "POST api/token":
                return self._token(authorization, dict(parse_qsl(data.decode())))
            return self._api(route, playlist and playlist[1], query, authorization, json.loads(data or "{}"))

        match self.faults[route].pop(0) if self.faults[route] else None:
            case Answer() as answer:
                return answer
            case Applied(answer):
                apply()
                return answer
            case Stall() as stall:
                if not stall.late:
                    apply()
                stall.reached.set()
                stall.released.wait()
                if stall.late:
                    apply()
                stall.done.set()
                return error(504)
        return apply()

    def _token(self, authorization, form):
        if authorization != "Basic " + base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode():
            return Answer(400, {"error": "invalid_client"})
        reply = {"access_token": self._secret(), "token_type": "Bearer", "expires_in": 3600}
        if form["grant_type"] == "refresh_token":  # its reply has no refresh token
            account = self.refresh_tokens.get(form["refresh_token"])
        else:
            account = self.codes.pop(form["code"], None) == form["redirect_uri"] and self.account
            reply["refresh_token"] = self._secret()
            self.refresh_tokens[reply["refresh_token"]] = account
        if not account:
            return Answer(400, {"error": "invalid_grant"})
        self.access_tokens[reply["access_token"]] = account
        return Answer(200, reply)

    def _api(self, route, playlist_id, query, authorization, body):
        if not (account := self.access_tokens.get(authorization.removeprefix("Bearer "))):
            return error(401, "The access token expired")
        if not self.allowed:
            return Answer(403, NOT_REGISTERED)
        if playlist_id:
            found = self.playlists.get(playlist_id)
            return self._playlist(route, found, account, query, body) if found else error(404, "Resource not found")
        match route:
            case "GET me":
                return Answer(200, {"id": "user", "account_id": account, "display_name": f"Invented {account}"})
            case "GET search":
                return self._search(query["q"], int(query.get("limit", 5)))
            case "GET me/playlists":
                own = [playlist for playlist in self.playlists.values() if playlist["owner"] == account]
                return self._page(own, query)
            case "POST me/playlists" if "playlist-modify-private" in self.scopes:
                details = {"description": body.get("description"), "public": body.get("public", True)}
                return Answer(201, self.playlists[self.add_playlist(body["name"], [], account, **details)])
        return error(403, "Forbidden")  # as the removed endpoints answer

    def _playlist(self, route, playlist, account, query, body):
        if playlist["owner"] != account and not (route.startswith("GET") and playlist["public"]):
            return error(403, "Forbidden")
        match route:
            case "GET playlists":
                return Answer(200, {"name": playlist["name"]})
            case "PUT playlists":
                playlist.update(body)
                return Answer(200)
            case "GET playlists/items":
                items = [self.tracks.get(each) if isinstance(each, str) else each for each in playlist["tracks"]]
                return self._page([{"item": item} for item in items], query)
            case "PUT playlists/items" | "POST playlists/items":
                if not isinstance(body, dict):
                    return error(400, "Error parsing JSON")
                uris = body["uris"]
                if len(uris) > 100 or not all(re.fullmatch(r"spotify:track:\w{22}", uri) for uri in uris):
                    return error(400, "Invalid or too many uris")
                kept = playlist["tracks"] if route.startswith("POST") else []
                playlist["tracks"] = kept + [uri.removeprefix("spotify:track:") for uri in uris]
                return Answer(200 if route.startswith("PUT") else 201, {"snapshot_id": "snapshot"})
        return error(403, "Forbidden")

    def _search(self, text, limit):
        """As loose as the real one: every track that holds the words, in no helpful order."""
        if limit > 10:
            return error(400, "Invalid limit")
        title, artist = re.fullmatch(r"track:([^:]*) artist:([^:]*)", text.lower()).groups()

        def holds(name, words):
            name = re.sub("['’]", "", name.lower())
            return all(word in name for word in words.split())

        found = [
            track
            for track in self.tracks.values()
            if holds(track["name"], title) and holds(" & ".join(each["name"] for each in track["artists"]), artist)
        ]
        return Answer(200, {"tracks": {"items": found[:limit], "next": None, "total": len(found)}})

    def _page(self, items, query):
        limit, offset = int(query.get("limit", 20)), int(query.get("offset", 0))
        if limit > 50:
            return error(400, "Invalid limit")
        more = f"{self.url}/v1/next" if offset + limit < len(items) else None
        return Answer(200, {"items": items[offset : offset + limit], "total": len(items), "next": more})

    def _secret(self):
        self.secrets.append(secrets.token_hex(16))
        return self.secrets[-1]


class _Request(BaseHTTPRequestHandler):
    def answer(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.spotify.handle(self.command, self.path, self.headers.get("Authorization", ""), data)
        text = answer.body if isinstance(answer.body, str | None) else json.dumps(answer.body)
        with suppress(ConnectionError):  # the caller gave up, or was killed
            self.send_response(answer.status)
            for header in answer.headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write((text or "").encode())

    do_GET = do_POST = do_PUT = answer  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def running_spotify():
    """The stand-in, whose `settings` point Auxcord at it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Request) as server:
        server.spotify = stand_in = Spotify()
        stand_in.url = f"http://127.0.0.1:{server.server_port}"
        stand_in.settings = {
            "AUXCORD_SPOTIFY_CLIENT_ID": CLIENT_ID,
            "AUXCORD_SPOTIFY_CLIENT_SECRET": CLIENT_SECRET,
            "AUXCORD_SPOTIFY_API_URL": f"{stand_in.url}/v1",
            "AUXCORD_SPOTIFY_ACCOUNTS_URL": stand_in.url,
        }
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield stand_in
        finally:
            for stall in stand_in.stalls:
                stall.released.set()
            server.shutdown()


@pytest.fixture
def spotify(own_environment, monkeypatch):
    with running_spotify() as stand_in:
        for name, value in stand_in.settings.items():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture
async def house(spotify, app):
    """The stand-in, with the house account signed in."""
    await spotify.sign_in(app)
    return spotify
