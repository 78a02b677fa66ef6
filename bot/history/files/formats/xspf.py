"""XSPF playlists, as VLC and Strawberry write them, and their JSON form, JSPF, as ListenBrainz does."""

import io

import msgspec

from bot.history.files.contents import Contents
from bot.history.files.documents import Document, Whole
from bot.history.files.formats import m3u
from bot.history.files.formats.playlists import PlaylistRow, listed
from bot.history.files.limits import UnreadableFile, limit_rows
from bot.history.files.parts import Part


class XspfTrack(msgspec.Struct, gc=False):
    creator: str | None = None
    title: str | None = None
    album: str | None = None
    duration: Whole | None = None
    location: list[str] | str | None = None
    identifier: list[str] | str | None = None


class XspfPlaylist(msgspec.Struct):
    track: list[msgspec.Raw]
    title: str | None = None


class Jspf(msgspec.Struct):
    playlist: XspfPlaylist


def from_json(document: Document, name: str) -> Contents:
    playlist = document.whole(Jspf).playlist
    limit_rows(len(playlist.track))
    return _playlist(playlist.title or name, [_decoded(entry) for entry in playlist.track])


def from_xml(part: Part) -> Contents:
    from lxml import etree

    name, tracks = part.stem, list[XspfTrack]()
    elements = etree.iterparse(io.BytesIO(part.data.lstrip()), tag=("{*}track", "{*}title"), resolve_entities=False)
    try:
        for _, element in elements:
            if etree.QName(element).localname == "track":
                creator, title, album, duration = (
                    element.findtext(f"{{*}}{tag}") for tag in XspfTrack.__struct_fields__[:4]
                )
                locations, links = (
                    [one.text or "" for one in element.iterfind(tag)] for tag in ("{*}location", "{*}identifier")
                )
                length = int(duration) if duration and duration.isdecimal() and len(duration) < 12 else None
                tracks.append(XspfTrack(creator, title, album, length, locations, links))
                limit_rows(len(tracks))
                element.clear()
            elif len(list(element.iterancestors())) == 1:
                name = element.text or name
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(f"it is damaged or cut short at line {error.lineno:,}. Export it again.") from None
    return _playlist(name, tracks)


def _decoded(entry: msgspec.Raw) -> XspfTrack:
    try:
        return msgspec.json.decode(entry, type=XspfTrack, strict=False)
    except ValueError:
        return XspfTrack()  # which is left out for having no title


def _playlist(name: str, tracks: list[XspfTrack]) -> Contents:
    """A track without a creator is named as in an M3U file, by its title and path."""
    untagged = [
        m3u.M3uEntry([*_listed(track.location), ""][0].strip(), track.title or "", int(track.duration or 0) // 1000)
        for track in tracks
        if not track.creator
    ]
    by_path = iter(m3u.songs(untagged))
    rows = []
    for track in tracks:
        row = PlaylistRow(track.creator, track.title, track.album) if track.creator else next(by_path)
        link = next((link for link in _listed(track.identifier) + _listed(track.location) if "spotify" in link), None)
        rows.append(row._replace(spotify_id=link, duration_ms=track.duration))
    return listed([(name, rows)])


def _listed(links: list[str] | str | None) -> list[str]:
    return [links] if isinstance(links, str) else links or []
