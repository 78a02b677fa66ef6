"""ReccoBeats' stand-in."""


def route(path, _query):
    match path:
        case ["reccobeats", "audio-features"]:
            return [features]
        case ["reccobeats", "artist"]:
            return [linked_artist]
        case ["reccobeats", "track"]:
            return [track]
    return None


def features(services, call):
    shares = dict.fromkeys(("danceability", "speechiness", "acousticness", "liveness", "valence"), 0.5)
    return _by_spotify_id(services, call, lambda song: {"tempo": song.tempo, "energy": song.energy, **shares})


def track(services, call):
    return _by_spotify_id(
        services,
        call,
        lambda song: {"trackTitle": song.title, "artists": [{"name": song.artist}], "durationMs": 200_000},
    )


def linked_artist(services, call):
    """An artist's Spotify id is their number."""
    ids = [artist for artist in call.query["ids"].split(",") if artist.isdigit()]
    href = "https://open.spotify.com/artist/{}".format
    return {"content": [{"name": services.music.artists[int(each)][0].artist, "href": href(each)} for each in ids]}


def _by_spotify_id(services, call, describe):
    ids = call.query["ids"].split(",")
    assert len(ids) <= 40
    rows = [
        {"id": song.mbid, "href": f"https://open.spotify.com/track/{each}", **describe(song)}
        for each in reversed(ids)
        if (song := services.music.by_spotify_id.get(each))
    ]
    return {"content": rows}
