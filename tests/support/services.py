"""Stand-ins for Last.fm, ListenBrainz, ReccoBeats and Deezer: one real HTTP server on loopback, with invented music."""

import asyncio
import threading
import uuid
import zlib
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import pytest
from aiohttp import web

from bot.integrations.settings import ServiceSettings

KEY = "invented-lastfm-key"
DAY_S = 86_400


@dataclass(frozen=True)
class Known:
    artist: str
    title: str

    @property
    def mbid(self):
        return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{self.artist}|{self.title}"))

    @property
    def spotify_id(self):
        return f"{zlib.crc32(f'{self.artist}|{self.title}'.encode()):022}"


class Scrobble(NamedTuple):
    at: int
    artist: str
    title: str
    more: dict | None = None


class Call(NamedTuple):
    route: str
    query: dict
    body: object
    headers: dict


# Scenes of 12 artists with 6 songs each. Songs and artists are similar within their scene.
SCENES = {
    genre: [[Known(f"{word} Band {a}", f"{word} Tune {a}.{n}") for n in range(6)] for a in range(12)]
    for word, genre in (("Moss", "folk"), ("Neon", "synth-pop"), ("Slate", "doom metal"))
}
ARTISTS = [songs for scene in SCENES.values() for songs in scene]
GENRE = {song: genre for genre, scene in SCENES.items() for songs in scene for song in songs}
BY_NAME = {(song.artist.lower(), song.title.lower()): song for song in GENRE}
BY_MBID = {song.mbid: song for song in GENRE}
BY_SPOTIFY_ID = {song.spotify_id: song for song in GENRE}


def named(artist, title):
    return BY_NAME.get((artist.lower(), title.lower()))


def similar_to(song):
    scene = [other for other in GENRE if GENRE[other] == GENRE[song] and other != song]
    return sorted(scene, key=lambda other: zlib.crc32(f"{song}{other}".encode()))[:8]


def answer(body=None, status=200, **headers):
    """A canned reply for `Services.faults`: JSON, or bytes as they are."""

    async def reply(_usual):
        named_headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
        if isinstance(body, bytes):
            return web.Response(body=body, status=status, headers=named_headers)
        return web.json_response(body, status=status, headers=named_headers)

    return reply


class Held:
    """A fault that keeps the usual reply back until `release`."""

    def __init__(self):
        self._reached, self._released = threading.Event(), threading.Event()

    async def __call__(self, usual):
        self._reached.set()
        while not self._released.is_set():
            await asyncio.sleep(0.01)
        return usual()

    async def reached(self):
        assert await asyncio.to_thread(self._reached.wait, 20)

    def release(self):
        self._released.set()


class Services:
    def __init__(self):
        self.scrobbles = {}  # by user name, on both services
        self.private, self.playing = set(), {}
        self.to_is_inclusive = False  # Last.fm does not say
        self.searches_back_s = None  # ListenBrainz may give up before it finds anything
        self.calls = []
        self.faults = defaultdict(list)  # by route: used up one a call, and None for the usual reply
        self.always = {}  # by route, or "*"

    def called(self, route):
        return [call for call in self.calls if call.route == route]

    async def handle(self, request):
        path = request.match_info["path"]
        route, *arguments = self._route(path.split("/"), request.query)
        call = Call(
            route, dict(request.query), await request.json() if request.can_read_body else None, request.headers
        )
        self.calls.append(call)

        def usual():
            if path.startswith("lastfm") and call.query["api_key"] != KEY:
                return web.json_response({"error": 10, "message": "Invalid API key"}, status=403)
            found = getattr(self, f"_{route}")(call, *arguments)
            return found if isinstance(found, web.Response) else web.json_response(found)

        fault = self.faults[route].pop(0) if self.faults[route] else self.always.get(route) or self.always.get("*")
        return await fault(usual) if fault else usual()

    @staticmethod
    def _route(path, query):
        match path:
            case ["lastfm", ""] if query["format"] == "json":
                methods = {"user.getRecentTracks": "recent", "artist.getTopTags": "tags", "track.getSimilar": "alike"}
                return [methods[query["method"]]]
            case ["listenbrainz", "user", *name, "listens"]:
                return ["listens", "/".join(name)]
            case ["listenbrainz", "metadata", "recording", ""]:
                return ["metadata"]
            case ["labs", name, "json"]:
                return [name.replace("-", "_")]
            case ["reccobeats", "audio-features"]:
                return ["features"]
            case ["deezer", "search"]:
                return ["search"]
            case ["deezer", "artist", number, what]:
                return [what, int(number)]
        raise web.HTTPNotFound

    def _recent(self, call):
        user, limit, page = call.query["user"], int(call.query["limit"]), int(call.query["page"])
        assert limit <= 200
        if user in self.private:
            return web.json_response({"error": 17, "message": "Login: User required to be logged in"}, status=403)
        if user not in self.scrobbles:
            return {"error": 6, "message": "User not found"}
        span = range(int(call.query["from"]), int(call.query["to"]) + self.to_is_inclusive)
        found = sorted((one for one in self.scrobbles[user] if one.at in span), key=lambda one: -one.at)
        rows = [
            {"name": one.title, "artist": {"#text": one.artist}, "album": {"#text": ""}, "date": {"uts": str(one.at)}}
            for one in found[(page - 1) * limit : page * limit]
        ]
        if playing := self.playing.get(user):
            rows.insert(0, {"name": playing[1], "artist": {"#text": playing[0]}, "@attr": {"nowplaying": "true"}})
        paging = {"page": str(page), "total": str(len(found)), "totalPages": str(-(-len(found) // limit))}
        return {"recenttracks": {"@attr": paging, "track": rows[0] if len(rows) == 1 else rows}}

    def _tags(self, call):
        genres = {GENRE[song] for song in GENRE if song.artist == call.query["artist"]}
        if not genres:
            return {"error": 6, "message": "The artist you supplied could not be found"}
        tags = [(genres.pop().title(), 100), ("seen live", 60), ("stray", 1)]
        return {"toptags": {"tag": [{"name": name, "count": count} for name, count in tags]}}

    def _alike(self, call):
        if not (song := named(call.query["artist"], call.query["track"])):
            return {"error": 6, "message": "Track not found"}
        rows = [{"name": other.title, "match": 0.5, "artist": {"name": other.artist}} for other in similar_to(song)]
        return {"similartracks": {"track": rows}}

    def _listens(self, call, user):
        if user not in self.scrobbles:
            return web.json_response({"code": 404, "error": f"Cannot find user: {user}"}, status=404)
        before, count = int(call.query["max_ts"]), int(call.query["count"])
        assert count <= 1000
        span = range(before - (self.searches_back_s or before), before)
        found = sorted((one for one in self.scrobbles[user] if one.at in span), key=lambda one: -one.at)[:count]
        listens = [
            {
                "listened_at": one.at,
                "track_metadata": {"artist_name": one.artist, "track_name": one.title, "additional_info": one.more},
            }
            for one in found
        ]
        oldest = min((one.at for one in self.scrobbles[user]), default=0)
        return {"payload": {"count": len(listens), "listens": listens, "oldest_listen_ts": oldest}}

    def _metadata(self, call):
        def tags(song):
            genre = {"tag": GENRE[song], "count": 3, "genre_mbid": song.mbid}
            return {"artist": [{"tag": "british", "count": 9}, genre], "recording": [], "release_group": []}

        return {mbid: {"tag": tags(BY_MBID[mbid])} for mbid in call.body["recording_mbids"] if mbid in BY_MBID}

    def _acr_lookup(self, call):
        found = [named(row["artist_credit_name"], row["recording_name"]) for row in call.body]
        return [{"index": index, "recording_mbid": song and song.mbid} for index, song in enumerate(found)][::-1]

    def _spotify_id_from_metadata(self, call):
        found = [(row, named(row["artist_name"], row["track_name"])) for row in call.body]
        return [row | {"spotify_track_ids": [song.spotify_id] if song else []} for row, song in found][::-1]

    def _similar_recordings(self, call):
        ((mbid,),) = [row["recording_mbids"] for row in call.body if row["algorithm"]]
        return [
            {"recording_name": other.title, "artist_credit_name": other.artist, "score": 90 - n, "reference_mbid": mbid}
            for n, other in enumerate(similar_to(BY_MBID[mbid]))
        ]

    def _features(self, call):
        ids = call.query["ids"].split(",")
        assert len(ids) <= 40
        shares = dict.fromkeys(("danceability", "energy", "speechiness", "acousticness", "liveness", "valence"), 0.5)
        rows = [
            {"id": song.mbid, "href": f"https://open.spotify.com/track/{track}", "tempo": tempo_of(song), **shares}
            for track in reversed(ids)
            if (song := BY_SPOTIFY_ID.get(track))
        ]
        return {"content": rows}

    def _search(self, call):
        tribute = {"title": "Tribute", "artist": {"id": 999, "name": "Somebody Else"}}
        found = [song for names, song in BY_NAME.items() if call.query["q"].lower() == " ".join(names)]
        return {"data": [tribute, *map(_deezer, found)]}

    def _related(self, _call, number):
        scene = SCENES[GENRE[ARTISTS[number][0]]]
        return {"data": [_deezer(songs[0])["artist"] for songs in scene if songs is not ARTISTS[number]]}

    def _top(self, call, number):
        return {"data": [_deezer(song) for song in ARTISTS[number][: int(call.query["limit"])]]}


def tempo_of(song):
    return 60 + int(song.spotify_id) % 120


def _deezer(song):
    number = next(number for number, songs in enumerate(ARTISTS) if song in songs)
    return {"title": song.title, "duration": 200, "artist": {"id": number, "name": song.artist}}


@contextmanager
def standing_in(set_variable):
    """Points every service at the stand-ins. They have a thread of their own, so the command line can use them too."""
    stand_in, loop = Services(), asyncio.new_event_loop()
    application = web.Application()
    application.router.add_route("*", "/{path:.*}", stand_in.handle)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()

    def there(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()

    there(runner.setup())
    there(web.TCPSite(runner, "127.0.0.1", 0).start())
    for name in (name for name in ServiceSettings.model_fields if name.endswith("_url")):
        path = name.removesuffix("_url").rpartition("_")[2]
        set_variable(f"AUXCORD_{name.upper()}", f"http://127.0.0.1:{runner.addresses[0][1]}/{path}")
    set_variable("AUXCORD_SERVICE_PACE", "0")
    yield stand_in
    there(runner.cleanup())
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.fixture
def services(own_environment, monkeypatch):
    with standing_in(monkeypatch.setenv) as stand_in:
        yield stand_in


@pytest.fixture
def lastfm_key(services, monkeypatch):
    monkeypatch.setenv("AUXCORD_LASTFM_API_KEY", KEY)


@pytest.fixture
def online(services, monkeypatch):
    """Lifts AUXCORD_OFFLINE. It must come before `app` and `server`, which read the settings."""
    monkeypatch.delenv("AUXCORD_OFFLINE")
