"""The statuses of players other than Spotify, each as its own program fills the fields."""

FILLER = "\u3164"


def _fields(application, name, details, state, large_text, kind=2):
    fields = {"type": kind, "name": name, "application_id": str(application), "details": details, "state": state}
    return fields | {"assets": {"large_text": large_text, "large_image": "mp:external/cover"}}


# By the player's name in Auxcord: from an artist, a title and an album to the activity, without its times.
SHAPES = {
    "Pear Desktop": lambda artist, title, album: _fields(
        1177081335727267940, "YouTube Music", title.ljust(2, FILLER), artist.ljust(2, FILLER), album
    ),
    "YouTube Music Desktop": lambda artist, title, album: _fields(
        1143202598460076053, "YouTube Music", title, artist, title
    ),
    "YouTube Music (PreMiD)": lambda artist, title, album: _fields(463151177836658699, artist, title, "", album),
    "Apple Music (AMWin-RP)": lambda artist, title, album: _fields(
        1066220978406953012, "Apple Music", title, artist, "a line of the lyrics"
    ),
    "Cider": lambda artist, title, album: _fields(911790844204437504, "Cider", title, f"by {artist}", album, kind=0),
    "Plex": lambda artist, title, album: _fields(413407336082833418, artist, title, artist, f"{album} (2019)"),
    "Jellyfin": lambda artist, title, album: _fields(
        1053747938519679018, "Jellyfin", title, f"By {artist} - Folk, Indie", "Jellyfin-RPC v1.3"
    ),
    "Navidrome": lambda artist, title, album: _fields(4242, "Navidrome", title, artist, album),
    "Feishin": lambda artist, title, album: _fields(
        1165957668758900787, "Feishin", title, f"By {artist}", album, kind=0
    ),
    "Tidal Hi-Fi": lambda artist, title, album: _fields(
        833617820704440341, "TIDAL", f"Listening to {title}", artist, album
    ),
    "foobar2000": lambda artist, title, album: _fields(507982587416018945, "foobar2000", title, f"by {artist}", "FLAC"),
}


def player_status(player, artist, title, start_ms, seconds=200, **changes):
    times = {"start": start_ms, "end": start_ms + seconds * 1000}
    return SHAPES[player](artist, title, "Harbour") | {"timestamps": times} | changes
