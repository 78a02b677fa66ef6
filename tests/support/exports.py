"""Invented listening, written out in each format that Auxcord imports."""

import csv
import io
import json
import plistlib
import random
import zipfile
from datetime import UTC, datetime, timedelta
from html import escape
from typing import NamedTuple

START = datetime(2014, 3, 13, 18, tzinfo=UTC)


class Heard(NamedTuple):
    artist: str
    title: str
    ended: datetime = START
    played_ms: int = 200_000
    reason: str = "trackdone"
    album: str = "Invented Album"
    spotify_id: str | None = None

    @property
    def started(self):
        return self.ended - timedelta(milliseconds=self.played_ms)

    @property
    def uri(self):
        return self.spotify_id and f"spotify:track:{self.spotify_id}"


def listening(count, seed=0):
    """Plays in a row, a quarter of them skips, of about one song for every ten plays."""
    rng, at, plays = random.Random(seed), START, []
    for _ in range(count):
        song = int(rng.random() ** 2 * (count // 10 + 5))
        skipped = rng.random() < 0.25
        played_ms = rng.randrange(2, 50) * 1000 if skipped else (150 + song % 120) * 1000
        at += timedelta(milliseconds=played_ms)
        names = f"Invented Bänd {song // 12}", f"Song, number {song}"
        reason = "fwdbtn" if skipped else "trackdone"
        plays.append(Heard(*names, at, played_ms, reason, f"Album {song // 6}", f"{song:022}"))
    return plays


def stream(play, **changes):
    return {
        "ts": f"{play.ended:%Y-%m-%dT%H:%M:%SZ}",
        "platform": "Invented OS 14 (Invented, Phone 7)",
        "ms_played": play.played_ms,
        "conn_country": "ZZ",
        "ip_addr": "192.0.2.77",
        "master_metadata_track_name": play.title,
        "master_metadata_album_artist_name": play.artist,
        "master_metadata_album_album_name": play.album,
        "spotify_track_uri": play.uri,
        **dict.fromkeys(["episode_name", "episode_show_name", "spotify_episode_uri", "audiobook_title"]),
        **dict.fromkeys(["audiobook_uri", "audiobook_chapter_uri", "audiobook_chapter_title"]),
        "reason_start": "trackdone",
        "reason_end": play.reason,
        **dict.fromkeys(["shuffle", "skipped", "offline", "incognito_mode"], False),
        "offline_timestamp": None,
    } | changes


def as_json(value):
    return json.dumps(value, indent=2, ensure_ascii=False).encode()


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def as_zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def spotify_extended(plays):
    return as_json([stream(play) for play in plays])


def spotify_zip(plays):
    starts = range(0, len(plays), 15_000)
    return as_zip({f"History/Audio_{n}.json": spotify_extended(plays[n : n + 15_000]) for n in starts})


def spotify_account(plays):
    keys = ("endTime", "artistName", "trackName", "msPlayed")
    rows = [(f"{play.ended:%Y-%m-%d %H:%M}", play.artist, play.title, play.played_ms) for play in plays]
    return as_json([dict(zip(keys, row, strict=True)) for row in rows])


def lastfm(plays):
    rows = [(int(play.started.timestamp()), play.artist, play.album, play.title) for play in reversed(plays)]
    return as_csv([("uts", "artist", "album", "track"), *rows])


def lastfm_without_header(plays):
    return as_csv((play.artist, play.album, play.title, f"{play.started:%d %b %Y %H:%M}") for play in reversed(plays))


def lastfm_pages(plays):
    tracks = [
        {"artist": {"#text": play.artist}, "name": play.title, "date": {"uts": str(int(play.started.timestamp()))}}
        for play in reversed(plays)
    ]
    return as_json([{"track": tracks[start : start + 200]} for start in range(0, len(tracks), 200)])


def listenbrainz(plays):
    listens = [
        {"listened_at": int(p.started.timestamp()), "track_metadata": {"artist_name": p.artist, "track_name": p.title}}
        for p in plays
    ]
    return as_zip({"user.json": '{"user_id": 1}', "listens/2014/3.jsonl": "\n".join(map(json.dumps, listens))})


def apple(plays):
    header = ["Artist Name", "Song Name", "Event Type", "Event End Timestamp", "Play Duration Milliseconds"]
    reasons = {"trackdone": "NATURAL_END_OF_TRACK", "fwdbtn": "TRACK_SKIPPED_FORWARDS"}
    rows = [
        (
            p.artist,
            p.title,
            "PLAY_END",
            f"{p.ended:%Y-%m-%dT%H:%M:%S.000Z}",
            p.played_ms,
            reasons.get(p.reason, p.reason),
        )
        for p in plays
    ]
    return as_csv([[*header, "End Reason Type"], *rows])


def own_export(plays):
    keys = ("artist", "title", "ended_at", "played_ms", "skipped")
    rows = [
        (play.artist, play.title, play.ended.isoformat(), play.played_ms, play.reason == "fwdbtn") for play in plays
    ]
    return as_json({"plays": [dict(zip(keys, row, strict=True)) for row in rows]})


def spotify_playlists(songs, name="Mix"):
    items = [{"track": {"trackName": s.title, "artistName": s.artist, "trackUri": s.uri}} for s in songs]
    starts = range(0, len(items), 100)
    return as_json({"playlists": [{"name": f"{name} {n}", "items": items[n : n + 100]} for n in starts]})


def spotify_library(songs):
    return as_json({"tracks": [{"artist": song.artist, "track": song.title, "uri": song.uri} for song in songs]})


def dataset_slice(songs):
    tracks = [{"artist_name": song.artist, "track_name": song.title, "track_uri": song.uri} for song in songs]
    starts = range(0, len(tracks), 60)
    return as_json({"info": {}, "playlists": [{"name": "Chill", "tracks": tracks[n : n + 60]} for n in starts]})


def exportify(songs):
    rows = [(s.uri, s.title, "spotify:artist:a, spotify:artist:b", f"{s.artist}, A Guest") for s in songs]
    return as_csv([("Track URI", "Track Name", "Artist URI(s)", "Artist Name(s)"), *rows])


def tunemymusic(songs):
    rows = [(song.title, song.artist, "Mix", "Playlist", song.spotify_id) for song in songs]
    return as_csv([("Track name", "Artist name", "Playlist name", "Type", "Spotify - id"), *rows])


def m3u(songs):
    return "".join(["#EXTM3U\n", *(f"#EXTINF:-1,{s.artist} - {s.title}\nmusic/x.mp3\n" for s in songs)]).encode()


def typed(songs):
    return "".join(f"{song.artist} - {song.title}\n" for song in songs).encode()


def features(songs):
    rows = [(song.artist, song.title, "dream pop", 0.5, 120.5) for song in songs]
    return as_csv([("artist", "title", "genre", "energy", "tempo"), *rows])


def as_workbook(sheets):
    """An .xlsx file with these rows in each named sheet."""
    schemas = "http://schemas.openxmlformats.org"
    main, relations = f"{schemas}/spreadsheetml/2006/main", f"{schemas}/officeDocument/2006/relationships"

    def cell(value):
        return (
            f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
            if isinstance(value, str)
            else f"<c><v>{value}</v></c>"
        )

    def links(*targets):
        listed = (
            f'<Relationship Id="r{n}" Type="{relations}/{kind}" Target="{to}"/>' for n, (kind, to) in enumerate(targets)
        )
        return f'<Relationships xmlns="{schemas}/package/2006/relationships">{"".join(listed)}</Relationships>'

    names = "".join(f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets))
    files = {
        "_rels/.rels": links(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{relations}"><sheets>{names}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links(*(("worksheet", f"worksheets/{n}.xml") for n in range(len(sheets)))),
    }
    for number, rows in enumerate(sheets.values()):
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        files[f"xl/worksheets/{number}.xml"] = f'<worksheet xmlns="{main}"><sheetData>{data}</sheetData></worksheet>'
    return as_zip(files)


def deezer_rows(plays):
    rows = [
        (p.title, p.artist, p.album, "192.0.2.77", p.played_ms // 1000, f"{p.started:%Y-%m-%d %H:%M:%S}") for p in plays
    ]
    return [("Song Title", "Artist", "Album Title", "IP Address", "Listening Time", "Date"), *rows]


def deezer(plays):
    return as_workbook({"1_creationData": [("Email",), ("a@example.org",)], "10_listeningHistory": deezer_rows(plays)})


def watched(title, channel, time=START, header="YouTube Music", sentence="Watched {}"):
    link = "https://www.youtube.com/watch?v=abcdefghijk"
    row = {
        "header": header,
        "title": sentence.format(title),
        "titleUrl": link,
        "time": f"{time:%Y-%m-%dT%H:%M:%S.250Z}",
    }
    return row | ({"subtitles": [{"name": channel}]} if channel else {})


def youtube_json(plays):
    return as_json([watched(play.title, f"{play.artist} - Topic", play.started) for play in reversed(plays)])


def takeout_page(videos):
    """`videos` are (title, channel, time as text)."""
    cells = (
        '<div class="outer-cell mdl-cell"><div class="mdl-grid"><div class="header-cell mdl-cell">'
        '<p class="mdl-typography--title">YouTube Music<br></p></div><div class="content-cell mdl-cell">'
        f'Watched\xa0<a href="https://music.youtube.com/watch?v=abcdefghijk">{escape(title)}</a><br>'
        f'<a href="https://www.youtube.com/channel/UC1">{escape(channel)}</a><br>{time}<br></div>'
        '<div class="content-cell mdl-cell"><b>Products:</b><br>&emsp;YouTube<br></div></div></div>'
        for title, channel, time in videos
    )
    return f'<html><body><div class="mdl-grid">{"".join(cells)}</div></body></html>'.encode()


def youtube_html(plays):
    stamp = "%b %d, %Y, %I:%M:%S\u202f%p PDT"
    return takeout_page(
        (p.title, f"{p.artist} - Topic", f"{p.started - timedelta(hours=7):{stamp}}") for p in plays[::-1]
    )


def maloja(plays):
    tracks = [{"artists": [play.artist], "title": play.title, "album": {"albumtitle": play.album}} for play in plays]
    scrobbles = [{"time": int(p.started.timestamp()), "track": track} for p, track in zip(plays, tracks, strict=True)]
    return as_json({"maloja": {"export_time": 1}, "scrobbles": scrobbles})


def pano_events(plays):
    return [
        {"timeMs": int(p.started.timestamp() * 1000), "artist": p.artist, "track": p.title, "event": "scrobble"}
        for p in plays
    ]


def pano(plays):
    return "".join(f"{json.dumps(event)}\n" for event in pano_events(plays)).encode()


def rockbox(plays, zone="UTC"):
    lines = (f"{p.artist}\t{p.album}\t{p.title}\t1\t\tL\t{p.started.timestamp():.0f}\t\n" for p in plays)
    return f"#AUDIOSCROBBLER/1.1\n#TZ/{zone}\n#CLIENT/Rockbox\n{''.join(lines)}".encode()


def youtube_library(songs):
    rows = [("abcdefghijk", song.title, song.album, song.artist, "") for song in songs]
    return as_csv([("Video ID", "Song Title", "Album Title", "Artist Name 1", "Artist Name 2"), *rows])


def itunes(songs):
    tracks = {str(n): {"Track ID": n, "Name": s.title, "Artist": s.artist} for n, s in enumerate(songs)}
    return plistlib.dumps({"Tracks": tracks}, sort_keys=False)


def xspf(songs):
    tracks = (f"<track><creator>{escape(s.artist)}</creator><title>{escape(s.title)}</title></track>\n" for s in songs)
    return f'<playlist xmlns="http://xspf.org/ns/0/"><trackList>{"".join(tracks)}</trackList></playlist>'.encode()


def jspf(songs):
    return as_json({"playlist": {"title": "Mix", "track": [{"creator": s.artist, "title": s.title} for s in songs]}})


TIMED_HISTORIES = [spotify_extended, spotify_zip, spotify_account, apple, deezer, own_export]
SCROBBLES = [lastfm, lastfm_without_header, lastfm_pages, listenbrainz]
SCROBBLES += [youtube_json, youtube_html, maloja, pano, rockbox]
HISTORIES = TIMED_HISTORIES + SCROBBLES
PLAYLISTS = [spotify_playlists, spotify_library, dataset_slice, exportify, tunemymusic, m3u, typed, features]
PLAYLISTS += [youtube_library, itunes, xspf, jspf]
