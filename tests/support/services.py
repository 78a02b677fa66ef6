"""Stand-ins for Last.fm, ListenBrainz, ReccoBeats and Deezer: one real HTTP server on loopback, with invented music."""

import asyncio
import io
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from typing import NamedTuple

import pytest
from aiohttp import web
from PIL import Image

from bot.integrations.settings import ServiceSettings
from tests.support.music import Music, letters

KEY = "invented-lastfm-key"
DAY_S = 86_400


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
    service: str
    at: float


MUSIC = Music()
SCENES, ARTISTS, GENRE, similar_to = MUSIC.scenes, MUSIC.artists, MUSIC.genre, MUSIC.similar_to
NO_DATA = {"error": {"type": "DataException", "message": "no data", "code": 800}}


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
        self.music = MUSIC
        self.address = None  # once it is serving
        self.delay_s = 0  # before each reply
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
        body = await request.json() if request.can_read_body else None
        call = Call(route, dict(request.query), body, request.headers, path.partition("/")[0], time.monotonic())
        self.calls.append(call)
        await asyncio.sleep(self.delay_s)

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
            case ["listenbrainz", "user", *name, "playing-now"]:
                return ["playing_now", "/".join(name)]
            case ["listenbrainz", "metadata", "recording", ""]:
                return ["metadata"]
            case ["listenbrainz", "popularity", "recording"]:
                return ["popularity"]
            case ["listenbrainz", "lb-radio", "tags"]:
                return ["tagged"]
            case ["labs", name, "json"]:
                return [name.replace("-", "_")]
            case ["reccobeats", "audio-features"]:
                return ["features"]
            case ["reccobeats", "artist"]:
                return ["linked_artist"]
            case ["reccobeats", "track"]:
                return ["track"]
            case ["deezer", "search", *what]:
                return ["_".join(["search", *what])]
            case ["deezer", "artist", number, what]:
                return [what, int(number)]
            case ["deezer", "playlist", number, "tracks"]:
                return ["playlist", int(number)]
            case ["deezer", "album", number]:
                return ["album", int(number)]
            case ["covers", _] | ["art", "release", _, "front-500"]:
                return ["cover"]
        raise web.HTTPNotFound

    def _cover(self, _call):
        picture = io.BytesIO()
        Image.new("RGB", (500, 500), "teal").save(picture, "JPEG")
        return web.Response(body=picture.getvalue(), content_type="image/jpeg")

    def _recent(self, call):
        user, limit, page = call.query["user"], int(call.query["limit"]), int(call.query["page"])
        assert limit <= 200
        if user in self.private:
            return web.json_response({"error": 17, "message": "Login: User required to be logged in"}, status=403)
        if user not in self.scrobbles:
            return {"error": 6, "message": "User not found"}
        span = range(int(call.query.get("from", 0)), int(call.query.get("to", 2**32)) + self.to_is_inclusive)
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
        genres = {genre for song, genre in self.music.genre.items() if song.artist == call.query["artist"]}
        if not genres:
            return {"error": 6, "message": "The artist you supplied could not be found"}
        tags = [(genres.pop().title(), 100), ("seen live", 60), ("stray", 1)]
        return {"toptags": {"tag": [{"name": name, "count": count} for name, count in tags]}}

    def _alike(self, call):
        if not (song := self.music.named(call.query["artist"], call.query["track"])):
            return {"error": 6, "message": "Track not found"}
        rows = [
            {"name": other.title, "match": 0.5, "artist": {"name": other.artist}}
            for other in self.music.similar_to(song)
        ]
        return {"similartracks": {"track": rows}}

    def _playing_now(self, call, user):
        named = (
            [dict(zip(("artist_name", "track_name"), self.playing[user], strict=True))] if user in self.playing else []
        )
        return {"payload": {"listens": [{"playing_now": True, "track_metadata": names} for names in named]}}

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
        def described(song):
            genre = {"tag": self.music.genre[song], "count": 3, "genre_mbid": song.mbid}
            parts = {
                "recording": {"name": song.title, "length": 200_000},
                "artist": {"name": song.artist},
                "release": {"name": song.album, "year": song.year, "caa_release_mbid": song.artist_mbid},
                "tag": {"artist": [{"tag": "british", "count": 9}, genre], "recording": [], "release_group": []},
            }
            return {name: parts[name] for name in ("recording", *call.body["inc"].split())}

        assert len(call.body["recording_mbids"]) <= 1000
        return {
            mbid: described(song) for mbid in call.body["recording_mbids"] if (song := self.music.by_mbid.get(mbid))
        }

    def _popularity(self, call):
        assert len(call.body["recording_mbids"]) <= 1000
        songs = {mbid: self.music.by_mbid.get(mbid) for mbid in call.body["recording_mbids"]}
        return [
            {"recording_mbid": mbid, "total_user_count": song and round(2000 * self.music.popularity[song])}
            for mbid, song in songs.items()
        ]

    def _tagged(self, call):
        scene = self.music.scenes.get(call.query["tag"], [])
        rows = [{"recording_mbid": song.mbid, "source": "artist"} for songs in scene for song in songs[:3]]
        return rows[: int(call.query["count"])]

    def _acr_lookup(self, call):
        found = [self.music.named(row["artist_credit_name"], row["recording_name"]) for row in call.body]
        return [
            {"index": index, "recording_mbid": song.mbid, "artist_mbids": [song.artist_mbid]}
            for index, song in enumerate(found)
            if song
        ][::-1]

    def _spotify_id_from_metadata(self, call):
        found = [(row, self.music.named(row["artist_name"], row["track_name"])) for row in call.body]
        return [row | {"spotify_track_ids": [song.spotify_id] if song else []} for row, song in found][::-1]

    def _similar_recordings(self, call):
        """Like the real one, this gives a song that several seeds share the score and reference of the last."""
        assert call.body[0]["algorithm"]
        listed = [
            (other, {"score": 90 - place, "reference_mbid": mbid})
            for mbid in sorted(call.body[0]["recording_mbids"])
            for place, other in enumerate(self.music.similar_to(self.music.by_mbid[mbid]))
        ]
        last = dict(listed)
        return [
            {"recording_mbid": song.mbid, "recording_name": song.title, "artist_credit_name": song.artist} | last[song]
            for song, _ in listed
        ]

    def _similar_artists(self, call):
        (mbid,) = call.body[0]["artist_mbids"]
        number = next(number for number, songs in enumerate(self.music.artists) if songs[0].artist_mbid == mbid)
        return [
            {"artist_mbid": songs[0].artist_mbid, "name": songs[0].artist, "score": 900 - place, "reference_mbid": mbid}
            for place, songs in enumerate(self.music.related(number))
        ]

    def _features(self, call):
        shares = dict.fromkeys(("danceability", "speechiness", "acousticness", "liveness", "valence"), 0.5)
        return self._by_spotify_id(call, lambda song: {"tempo": song.tempo, "energy": song.energy, **shares})

    def _track(self, call):
        return self._by_spotify_id(
            call, lambda song: {"trackTitle": song.title, "artists": [{"name": song.artist}], "durationMs": 200_000}
        )

    def _linked_artist(self, call):
        """An artist's Spotify id is their number."""
        ids = [artist for artist in call.query["ids"].split(",") if artist.isdigit()]
        href = "https://open.spotify.com/artist/{}".format
        return {"content": [{"name": self.music.artists[int(each)][0].artist, "href": href(each)} for each in ids]}

    def _by_spotify_id(self, call, describe):
        ids = call.query["ids"].split(",")
        assert len(ids) <= 40
        rows = [
            {"id": song.mbid, "href": f"https://open.spotify.com/track/{track}", **describe(song)}
            for track in reversed(ids)
            if (song := self.music.by_spotify_id.get(track))
        ]
        return {"content": rows}

    def _search(self, call):
        tribute = {"title": "Tribute", "artist": {"id": 999_999, "name": "Somebody Else"}}
        found = self.music.search(call.query["q"].removeprefix("artist:").replace('"', ""))
        return _page(call, [tribute, *map(self._song, found)])

    def _search_artist(self, call):
        start = letters(call.query["q"])[:7]  # loosely, as a real search does
        names = [name for name in self.music.artist_number if letters(name).startswith(start)]
        names.sort(key=lambda name: letters(name) != letters(call.query["q"]))
        return _page(call, [self._artist(name) | {"nb_fan": 1000} for name in names])

    def _search_playlist(self, call):
        words = set(call.query["q"].lower().split())
        return self._playlists_where(call, lambda title, _genre: words & set(title.lower().split()))

    def _playlists(self, call, number):
        its = self.music.genre[self.music.artists[number][0]]
        return self._playlists_where(call, lambda _title, genre: genre == its)

    def _playlists_where(self, call, wanted):
        rows = [
            {"id": number, "title": title, "nb_tracks": self.music.playlist_size}
            for number, (title, genre) in enumerate(self.music.playlists)
            if wanted(title, genre)
        ]
        return _page(call, rows)

    def _playlist(self, call, number):
        if number >= len(self.music.playlists):
            return NO_DATA
        return _page(call, [self._song(song) for song in self.music.playlist(number)])

    def _related(self, call, number):
        return _page(call, [self._artist(songs[0].artist) | {"nb_fan": 1000} for songs in self.music.related(number)])

    def _top(self, call, number):
        return _page(call, [self._song(song) for song in self.music.artists[number]])

    def _albums(self, call, number):
        album = self._album(call, number)
        single = album | {"title": "Encore", "release_date": "2026-05-29", "record_type": "single"}
        return _page(call, [album, single, album | {"title": "Undated", "release_date": "0000-00-00"}])

    def _album(self, _call, number):
        song = self.music.artists[number][0]
        more = {"release_date": f"{song.year}-03-01", "record_type": "album"}
        return self._song(song)["album"] | more | {"genres": {"data": [{"name": self.music.genre[song].title()}]}}

    def _artist(self, name):
        return {"id": self.music.artist_number[name], "name": name}

    def _song(self, song):
        number = self.music.artist_number[song.artist]
        return {
            "title": song.title,
            "duration": 200,
            "rank": round(1e6 * self.music.popularity[song]),
            "artist": self._artist(song.artist),
            "album": {"id": number, "title": song.album, "cover_big": f"{self.address}/covers/{number}.jpg"},
        }


def _page(call, rows):
    start = int(call.query.get("index", 0))
    end = start + min(int(call.query.get("limit", 25)), 100)
    return {"data": rows[start:end], "total": len(rows)} | ({"next": "more"} if end < len(rows) else {})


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
    stand_in.address = f"http://127.0.0.1:{runner.addresses[0][1]}"
    for name in (name for name in ServiceSettings.model_fields if name.endswith("_url")):
        path = name.removesuffix("_url").rpartition("_")[2]
        set_variable(f"AUXCORD_{name.upper()}", f"{stand_in.address}/{path}")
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
