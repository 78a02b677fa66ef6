"""Library.xml from iTunes or the Music app, or one playlist exported as XML. Its play counts have no times."""

import plistlib
from xml.parsers.expat import ExpatError

import msgspec

from bot.history.files.contents import Contents
from bot.history.files.formats.playlists import PlaylistRow, listed
from bot.history.files.limits import UnreadableFile, limit_rows
from bot.history.files.parts import Part


def _spaced(field: str) -> str:
    return field.replace("_", " ").title().replace("Id", "ID").replace("Tv", "TV")


class ItunesTrack(msgspec.Struct, rename=_spaced):
    name: str | None = None
    artist: str | None = None
    album: str | None = None
    total_time: int | None = None
    track_number: int | None = None
    kind: str = ""
    genre: str = ""
    podcast: bool = False
    movie: bool = False
    tv_show: bool = False
    audiobook: bool = False
    has_video: bool = False
    music_video: bool = False

    def row(self) -> PlaylistRow:
        spoken = self.podcast or self.movie or self.tv_show or self.audiobook or self.genre in ("Podcast", "Voice Memo")
        spoken = spoken or "audio book" in self.kind.lower() or self.kind.startswith("Audible")
        if not spoken and ("PDF" in self.kind or (self.has_video and not self.music_video)):
            return PlaylistRow()  # an album's booklet or a home video, which is left out for having no title
        return PlaylistRow(self.artist, self.name, self.album, None, self.total_time, spoken, self.track_number)


class ItunesItem(msgspec.Struct, rename=_spaced):
    track_id: int


class ItunesPlaylist(msgspec.Struct, rename=_spaced):
    name: str | None = None
    playlist_items: list[ItunesItem] = []
    master: bool = False  # the whole library
    folder: bool = False
    distinguished_kind: int | None = None  # built in: Music, Downloaded, Podcasts


class ItunesLibrary(msgspec.Struct, rename=_spaced):
    tracks: dict[str, object]
    playlists: list[ItunesPlaylist] = []


def library(part: Part) -> Contents:
    """The library as one playlist, and each playlist that the member made."""
    try:
        whole = msgspec.convert(plistlib.loads(part.data.lstrip(), fmt=plistlib.FMT_XML), ItunesLibrary)
    except (ExpatError, ValueError, LookupError, AttributeError):  # plistlib gives the last two for misplaced tags
        raise UnreadableFile("it is damaged or cut short. Export the library again.") from None
    limit_rows(len(whole.tracks) + sum(len(playlist.playlist_items) for playlist in whole.playlists))
    rows = {number: _row(track) for number, track in whole.tracks.items()}
    lists = [
        (playlist.name, [rows.get(str(item.track_id), PlaylistRow()) for item in playlist.playlist_items])
        for playlist in whole.playlists
        if not (playlist.master or playlist.folder or playlist.distinguished_kind)
    ]
    one_playlist = len(lists) == len(whole.playlists) == 1
    return listed(lists if one_playlist else [("Library", list(rows.values())), *lists])


def _row(track: object) -> PlaylistRow:
    try:
        return msgspec.convert(track, ItunesTrack, strict=False).row()
    except msgspec.ValidationError:
        return PlaylistRow()  # which is left out for having no title
