"""Deezer's stand-in."""

from tests.support.music import letters

NO_DATA = {"error": {"type": "DataException", "message": "no data", "code": 800}}


def route(path, _query):
    match path:
        case ["deezer", "search"]:
            return [search]
        case ["deezer", "search", what]:
            return [{"artist": search_artist, "playlist": search_playlist}[what]]
        case ["deezer", "artist", number, what]:
            return [{"playlists": playlists, "related": related, "top": top, "albums": albums}[what], int(number)]
        case ["deezer", "playlist", number, "tracks"]:
            return [playlist, int(number)]
        case ["deezer", "album", number]:
            return [album, int(number)]
    return None


def search(services, call):
    tribute = {"title": "Tribute", "artist": {"id": 999_999, "name": "Somebody Else"}}
    found = services.music.search(call.query["q"].removeprefix("artist:").replace('"', ""))
    return _page(call, [tribute, *(_song(services, song) for song in found)])


def search_artist(services, call):
    start = letters(call.query["q"])[:7]  # loosely, as a real search does
    names = [name for name in services.music.artist_number if letters(name).startswith(start)]
    names.sort(key=lambda name: letters(name) != letters(call.query["q"]))
    return _page(call, [_artist(services, name) | {"nb_fan": 1000} for name in names])


def search_playlist(services, call):
    words = set(call.query["q"].lower().split())
    return _playlists_where(services, call, lambda title, _genre: words & set(title.lower().split()))


def playlists(services, call, number):
    its = services.music.genre[services.music.artists[number][0]]
    return _playlists_where(services, call, lambda _title, genre: genre == its)


def playlist(services, call, number):
    if number >= len(services.music.playlists):
        return NO_DATA
    return _page(call, [_song(services, song) for song in services.music.playlist(number)])


def related(services, call, number):
    return _page(
        call, [_artist(services, songs[0].artist) | {"nb_fan": 1000} for songs in services.music.related(number)]
    )


def top(services, call, number):
    return _page(call, [_song(services, song) for song in services.music.artists[number]])


def albums(services, call, number):
    first = album(services, call, number)
    single = first | {"title": "Encore", "release_date": "2026-05-29", "record_type": "single"}
    return _page(call, [first, single, first | {"title": "Undated", "release_date": "0000-00-00"}])


def album(services, _call, number):
    song = services.music.artists[number][0]
    more = {"release_date": f"{song.year}-03-01", "record_type": "album"}
    return _song(services, song)["album"] | more | {"genres": {"data": [{"name": services.music.genre[song].title()}]}}


def _playlists_where(services, call, wanted):
    rows = [
        {"id": number, "title": title, "nb_tracks": services.music.playlist_size}
        for number, (title, genre) in enumerate(services.music.playlists)
        if wanted(title, genre)
    ]
    return _page(call, rows)


def _artist(services, name):
    return {"id": services.music.artist_number[name], "name": name}


def _song(services, song):
    number = services.music.artist_number[song.artist]
    return {
        "title": song.title,
        "duration": 200,
        "rank": round(1e6 * services.music.popularity[song]),
        "explicit_lyrics": song.title.endswith(".0"),
        "explicit_content_lyrics": {".0": 1, ".1": 3}.get(song.title[-2:], 0),  # explicit, a clean edit, or neither
        "artist": _artist(services, song.artist),
        "album": {"id": number, "title": song.album, "cover_big": f"{services.address}/covers/{number}.jpg"},
    }


def _page(call, rows):
    start = int(call.query.get("index", 0))
    end = start + min(int(call.query.get("limit", 25)), 100)
    return {"data": rows[start:end], "total": len(rows)} | ({"next": "more"} if end < len(rows) else {})
