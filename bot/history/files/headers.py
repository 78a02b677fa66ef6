"""What a table's columns mean: by their names or, for the layouts that have none we can read, by their order."""

import re
import unicodedata
from typing import NamedTuple

from bot.catalog.columns import AUDIO_FEATURES
from bot.history.files.values import ROUNDED

# Headers in lower case, letters and digits only. Where a file has several for one meaning, the earliest wins.
HEADERS = {
    "artist": "artistname artist trackartist artistnames artists artistsname artistname1 performer band "
    "mastermetadataalbumartistname interpret künstler artiste artista artiest",
    "title": "trackname songname contentname tracktitle songtitle title song track name "
    "mastermetadatatrackname titel titre título titulo titolo canción",
    "album": "albumname trackalbumname album albumtitle releasename mastermetadataalbumalbumname álbum",
    "spotify_id": "trackuri spotifyid spotifyuri spotifytrackuri spotifytrackid trackid spotifyurl uri id",
    "artist_uris": "artisturis artisturi",
    **{f"artist_{number}": f"artistname{number}" for number in range(1, 6)},  # YouTube Music's library
    "video_id": "videoid songurl",
    "track_number": "tracknumber",
    "cover": "albumimageurl",
    "duration_ms": "durationms trackdurationms mediadurationinmilliseconds",
    "duration": "duration dur length",
    "year": "year releaseyear releasedyear albumreleasedate trackalbumreleasedate releasedate",
    "popularity": "popularity trackpopularity pop",
    "genres": "genres artistgenres genre trackgenre topgenre artistgenre playlistsubgenre playlistgenre",
    "danceability": "danceability dnce",
    "energy": "energy nrgy",
    "loudness": "loudness loudnessdb db",
    "speechiness": "speechiness spch",
    "acousticness": "acousticness acous",
    "instrumentalness": "instrumentalness",
    "liveness": "liveness live",
    "valence": "valence val",
    "tempo": "tempo bpm beatsperminute",
    "label": "recordlabel",
    "playlist": "playlistid pid playlist",
    "playlist_name": "playlistname",
    "position": "position pos",
    "type": "type",
    "time": "uts eventendtimestamp endedat endtime playedat listenedat scrobbledat timems timestamp ts utctime "
    "datetime timehuman time",
    "date": "date dateplayed",
    "description": "trackdescription",
    "played_ms": "playdurationmilliseconds msplayed playedms",
    "played_s": "listeningtime listeningtimes",
    "seconds": "secondsplayed playedseconds secondslistened",
    "skipped": "skipped",
    "reason": "reasonend",
    "offline": "offline",
    "offline_start": "offlinetimestamp",
    "private": "incognitomode",
    "episode": "episodename",
    "audiobook": "audiobooktitle",
    "event": "eventtype event",
    "container_artist": "containerartistname",
    "container_type": "containertype",
    "end_reason": "endreasontype",
    "media_type": "mediatype",
    "start_position": "startpositioninmilliseconds",
}

# Exportify translates its headers and keeps their order. Its optional columns come after these.
EXPORTIFY = {"spotify_id": 0, "title": 1, "artist_uris": 2, "artist": 3, "album": 5, "year": 8, "duration_ms": 12}
EXPORTIFY |= {"cover": 9, "track_number": 11, "popularity": 15}
# What Exportify writes at these places. A file whose columns were deleted or moved does not fit.
EXPORTIFY_CELLS = {2: "spotify:artist:.*", 4: "spotify:album:.*|", 6: "spotify:artist:.*|", 9: "http.*|"}
EXPORTIFY_CELLS |= {10: r"\d{1,2}", 11: r"\d{1,3}", 12: r"[\d.,' \xa0\u202f]{4,}"}
EXPORTIFY_WIDTH = 19
EXPORTIFY_FEATURES = ("danceability", "energy", "key", "loudness", "mode", *AUDIO_FEATURES[3:])
GENRES_IN_ANY_LANGUAGE = re.compile("g[eéê]n|türler|είδη|ジャンル|أنواع", re.IGNORECASE)
NUMBER = re.compile(r"[-−]?\d[\d.,eE-]*$")

# A column whose cells are all like this yields to another with its meaning: track numbers, and rounded times.
LAST_RESORT = {"title": r"\d{1,3}(?:/\d+)?", "time": ROUNDED}

LASTFM_WITHOUT_HEADER = {"artist": 0, "album": 1, "title": 2, "time": 3}
LOOKS_LIKE_TIME = re.compile(r"\s*(?:\d.*\d:\d\d|\d{5}[.,]\d+\s*$|\d{10}\s*$)")
LASTFM_TIME = re.compile(r"\d\d? \w{3} \d{4},? \d\d:\d\d")


class Layout(NamedTuple):
    places: dict[str, int]
    first_row: int  # of data, counting only rows that are not empty
    width: int


def known(header: list[str]) -> dict[str, int]:
    # lastfmstats.com puts the account in a header: Date#name.
    keys = [re.sub(r"(?<=^date)#.*|[\W_]", "", unicodedata.normalize("NFKC", cell).lower()) for cell in header]
    found = {meaning: [keys.index(key) for key in names.split() if key in keys] for meaning, names in HEADERS.items()}
    if "followers" in keys and not found["artist"]:  # a table of artists calls them just "name"
        found["artist"] = found.pop("title")
    return {meaning: columns[0] for meaning, columns in found.items() if columns}


def places(header: list[str]) -> dict[str, int] | None:
    """The place of each known column, if this is the header of a table of songs or of artists' genres."""
    has = known(header)
    of_songs = "title" in has and ("artist" in has or "end_reason" in has)
    of_artists = {"artist", "genres"} <= has.keys() and not has.keys() & {"album", "year"}
    return has if of_songs or of_artists or "description" in has else None


def layout(top: list[list[str]]) -> Layout | None:
    """The layout of a table with these first rows, or None if it is no table of songs or artists."""
    for number, row in enumerate(top):
        if found := places(row):
            return Layout(_without_last_resorts(found, row, top[number + 1 :]), number + 1, len(row))
    if any(known(row).keys() & {"artist", "title"} and len(known(row)) > 2 for row in top):
        return None  # a header that lacks a column. Reading by position would take another column for it
    return _translated_exportify(top) or _lastfm_without_header(top)


def _translated_exportify(top: list[list[str]]) -> Layout | None:
    rows = [row for row in top if len(row) >= EXPORTIFY_WIDTH and row[0].startswith("spotify:")]
    tracks = [row for row in rows if row[0].startswith("spotify:track:")]
    fitting = sum(all(re.fullmatch(cell, row[at].strip()) for at, cell in EXPORTIFY_CELLS.items()) for row in tracks)
    if fitting <= len(tracks) / 2:
        return None
    first = top.index(rows[0])
    return Layout(_exportify_places(top[max(first - 1, 0) :]), first, len(rows[0]))


def _lastfm_without_header(top: list[list[str]]) -> Layout | None:
    """Many tables have a time in their fourth column. This has no header, and ends there or has Last.fm's times."""
    rows = [row for row in top if len(row) > 3 and row[2].strip()]
    timed = [row for row in rows if LOOKS_LIKE_TIME.match(row[3])]
    if not timed or len(timed) < len(top) / 2 or (rows[0][3].strip() and rows[0] is not timed[0]):
        return None
    if any("".join(row[4:]).strip() for row in timed[:1]) and not LASTFM_TIME.fullmatch(timed[0][3].strip()):
        return None
    return Layout(LASTFM_WITHOUT_HEADER, top.index(rows[0]), len(timed[0]))


def _without_last_resorts(found: dict[str, int], header: list[str], rows: list[list[str]]) -> dict[str, int]:
    for meaning in LAST_RESORT.keys() & found.keys():
        place = found[meaning]
        cells = [cell for row in rows for cell in row[place : place + 1] if cell]
        if cells and all(re.fullmatch(LAST_RESORT[meaning], cell) for cell in cells):
            found = found | {meaning: known([*header[:place], "", *header[place + 1 :]]).get(meaning, place)}
    return found


def _exportify_places(top: list[list[str]]) -> dict[str, int]:
    """After the fixed columns may come the artists' genres, and then twelve of audio features."""
    found = dict(EXPORTIFY)
    if GENRES_IN_ANY_LANGUAGE.search("".join(top[0][EXPORTIFY_WIDTH : EXPORTIFY_WIDTH + 1])):
        found["genres"] = EXPORTIFY_WIDTH
    for start in (EXPORTIFY_WIDTH, EXPORTIFY_WIDTH + 1):
        cells = (row[start : start + len(EXPORTIFY_FEATURES)] for row in top)
        if any(sum(bool(NUMBER.match(cell)) for cell in row) == len(EXPORTIFY_FEATURES) for row in cells):
            features = enumerate(EXPORTIFY_FEATURES, start)
            return found | {feature: place for place, feature in features if feature in AUDIO_FEATURES}
    return found
