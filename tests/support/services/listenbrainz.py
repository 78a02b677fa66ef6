"""The stand-in for ListenBrainz and its Labs."""

from aiohttp import web


def route(path, _query):
    match path:
        case ["listenbrainz", "user", *name, "listens"]:
            return [listens, "/".join(name)]
        case ["listenbrainz", "user", *name, "playing-now"]:
            return [playing_now, "/".join(name)]
        case ["listenbrainz", "metadata", "recording", ""]:
            return [metadata]
        case ["listenbrainz", "popularity", "recording"]:
            return [popularity]
        case ["listenbrainz", "lb-radio", "tags"]:
            return [tagged]
        case ["labs", "acr-lookup", "json"]:
            return [acr_lookup]
        case ["labs", "spotify-id-from-metadata", "json"]:
            return [spotify_id_from_metadata]
        case ["labs", "similar-recordings", "json"]:
            return [similar_recordings]
        case ["labs", "similar-artists", "json"]:
            return [similar_artists]
    return None


def playing_now(services, call, user):
    named = (
        [dict(zip(("artist_name", "track_name"), services.playing[user], strict=True))]
        if user in services.playing
        else []
    )
    return {"payload": {"listens": [{"playing_now": True, "track_metadata": names} for names in named]}}


def listens(services, call, user):
    if user not in services.scrobbles:
        return web.json_response({"code": 404, "error": f"Cannot find user: {user}"}, status=404)
    before, count = int(call.query["max_ts"]), int(call.query["count"])
    assert count <= 1000
    span = range(before - (services.searches_back_s or before), before)
    found = sorted((one for one in services.scrobbles[user] if one.at in span), key=lambda one: -one.at)[:count]
    listens = [
        {
            "listened_at": one.at,
            "track_metadata": {"artist_name": one.artist, "track_name": one.title, "additional_info": one.more},
        }
        for one in found
    ]
    oldest = min((one.at for one in services.scrobbles[user]), default=0)
    return {"payload": {"count": len(listens), "listens": listens, "oldest_listen_ts": oldest}}


def metadata(services, call):
    def described(song):
        genre = {"tag": services.music.genre[song], "count": 3, "genre_mbid": song.mbid}
        parts = {
            "recording": {"name": song.title, "length": 200_000},
            "artist": {"name": song.artist},
            "release": {"name": song.album, "year": song.year, "caa_release_mbid": song.artist_mbid},
            "tag": {"artist": [{"tag": "british", "count": 9}, genre], "recording": [], "release_group": []},
        }
        return {name: parts[name] for name in ("recording", *call.body["inc"].split())}

    assert len(call.body["recording_mbids"]) <= 1000
    return {
        mbid: described(song) for mbid in call.body["recording_mbids"] if (song := services.music.by_mbid.get(mbid))
    }


def popularity(services, call):
    assert len(call.body["recording_mbids"]) <= 1000
    songs = {mbid: services.music.by_mbid.get(mbid) for mbid in call.body["recording_mbids"]}
    return [
        {"recording_mbid": mbid, "total_user_count": song and round(2000 * services.music.popularity[song])}
        for mbid, song in songs.items()
    ]


def tagged(services, call):
    scene = [songs for tag in call.query["tag"].split(",") for songs in services.music.scenes.get(tag, [])]
    rows = [{"recording_mbid": song.mbid, "source": "artist"} for songs in scene for song in songs[:3]]
    return rows[: int(call.query["count"])]


def acr_lookup(services, call):
    found = [services.music.named(row["artist_credit_name"], row["recording_name"]) for row in call.body]
    return [
        {"index": index, "recording_mbid": song.mbid, "artist_mbids": [song.artist_mbid]}
        for index, song in enumerate(found)
        if song
    ][::-1]


def spotify_id_from_metadata(services, call):
    found = [(row, services.music.named(row["artist_name"], row["track_name"])) for row in call.body]
    return [row | {"spotify_track_ids": [song.spotify_id] if song else []} for row, song in found][::-1]


def similar_recordings(services, call):
    """Like the real one, this gives a song that several seeds share the score and reference of the last."""
    assert call.body[0]["algorithm"]
    listed = [
        (other, {"score": 90 - place, "reference_mbid": mbid})
        for mbid in sorted(call.body[0]["recording_mbids"])
        for place, other in enumerate(services.music.similar_to(services.music.by_mbid[mbid]))
    ]
    last = dict(listed)
    return [
        {"recording_mbid": song.mbid, "recording_name": song.title, "artist_credit_name": song.artist} | last[song]
        for song, _ in listed
    ]


def similar_artists(services, call):
    (mbid,) = call.body[0]["artist_mbids"]
    number = next(number for number, songs in enumerate(services.music.artists) if songs[0].artist_mbid == mbid)
    return [
        {"artist_mbid": songs[0].artist_mbid, "name": songs[0].artist, "score": 900 - place, "reference_mbid": mbid}
        for place, songs in enumerate(services.music.related(number))
    ]
