"""Last.fm's stand-in."""

from aiohttp import web

KEY = "invented-lastfm-key"


def route(path, query):
    if path == ["lastfm", ""] and query["format"] == "json":
        return [{"user.getRecentTracks": recent, "artist.getTopTags": tags, "track.getSimilar": alike}[query["method"]]]
    return None


def recent(services, call):
    user, limit, page = call.query["user"], int(call.query["limit"]), int(call.query["page"])
    assert limit <= 200
    if user in services.private:
        return web.json_response({"error": 17, "message": "Login: User required to be logged in"}, status=403)
    if user not in services.scrobbles:
        return {"error": 6, "message": "User not found"}
    span = range(int(call.query.get("from", 0)), int(call.query.get("to", 2**32)) + services.to_is_inclusive)
    found = sorted((one for one in services.scrobbles[user] if one.at in span), key=lambda one: -one.at)
    rows = [
        {"name": one.title, "artist": {"#text": one.artist}, "album": {"#text": ""}, "date": {"uts": str(one.at)}}
        for one in found[(page - 1) * limit : page * limit]
    ]
    if playing := services.playing.get(user):
        rows.insert(0, {"name": playing[1], "artist": {"#text": playing[0]}, "@attr": {"nowplaying": "true"}})
    paging = {"page": str(page), "total": str(len(found)), "totalPages": str(-(-len(found) // limit))}
    return {"recenttracks": {"@attr": paging, "track": rows[0] if len(rows) == 1 else rows}}


def tags(services, call):
    genres = {genre for song, genre in services.music.genre.items() if song.artist == call.query["artist"]}
    if not genres:
        return {"error": 6, "message": "The artist you supplied could not be found"}
    tags = [(genres.pop().title(), 100), ("seen live", 60), ("stray", 1)]
    return {"toptags": {"tag": [{"name": name, "count": count} for name, count in tags]}}


def alike(services, call):
    if not (song := services.music.named(call.query["artist"], call.query["track"])):
        return {"error": 6, "message": "Track not found"}
    rows = [
        {"name": other.title, "match": 0.5, "artist": {"name": other.artist}}
        for other in services.music.similar_to(song)
    ]
    return {"similartracks": {"track": rows}}
