"""An invented world of three genres that never mix, which answers look-ups as the services would.

"Folk 3 - Tune 2" is the third best-known song of the fourth folk artist. Even tunes are calm, and the first four
artists of each genre are from the 1990s.
"""

from datetime import timedelta

import polars as pl

from recommender import Artist, Facts, Kind, Mode, Options, Playlist, Question, Recommender, Request, Track, World
from tests.recommender import worlds

GENRES = {"Folk": "indie folk", "Metal": "black metal", "Rap": "pop rap"}
ARTISTS = [f"{genre} {number}" for genre in GENRES for number in range(8)]
TITLES = ["Tune 0", "Tune 1", "Interlude", "Christmas Tune", "Tune 0 - Live", *(f"Tune {n}" for n in range(2, 8))]
SONGS = [(artist, title) for artist in ARTISTS for title in TITLES]
FOLK = [song for song in SONGS if song[0].startswith("Folk")]
METAL = [song for song in SONGS if song[0].startswith("Metal")]
IDS = {song: number for number, song in enumerate(SONGS)}
PLAYLISTS = {
    f"{title} {number}": [song for song in SONGS if song[0].startswith(genres) and IDS[song] % 4 != number]
    for title, genres in {
        "90s Folk": "Folk",
        "Workout": ("Metal", "Rap"),
        "Black metal": "Metal",
        "Christmas": "Folk",
    }.items()
    for number in range(3)
}
TAGGED = {"hip hop": "Rap", "polish folk": "Folk 4", "delta folk": ("Folk 1", "Folk 2", "Folk 3")}
NOW = worlds.START + timedelta(days=100)
OPTIONS = Options(artist_cap=2, one_version=True, new_share=1 / 3)


def genre_of(artist):
    return artist.split()[0]


def is_calm(title):
    return title[-1] in "0246"


def year_of(artist):
    return 1995 if int(artist[-1]) < 4 else 2015


def _track(song, rated=True):
    return Track.named(*song, 0.9 - TITLES.index(song[1]) / 20 if rated else None)


def reply(lookup):
    artist, title = (lookup.artist, lookup.title) if lookup.song is None else SONGS[lookup.song]
    peers = [other for other in ARTISTS if artist in ARTISTS and genre_of(other) == genre_of(artist)]
    text = set(lookup.key.split())
    match lookup.kind:
        case Kind.TOP_SONGS:
            return tuple(_track(song) for song in SONGS if song[0] == artist)
        case Kind.RELATED_ARTISTS:
            return tuple(Artist.named(other) for other in peers if other != artist)
        case Kind.SIMILAR_SONGS:
            return tuple(_track((other, one), False) for one in TITLES[:6] for other in peers if other != artist)
        case Kind.ARTIST_PLAYLISTS:
            own = (name for name, songs in PLAYLISTS.items() if {by for by, _ in songs} == set(peers))
            return tuple(Playlist(name, name) for name in own)
        case Kind.PLAYLIST_SEARCH:
            return tuple(Playlist(name, name) for name in PLAYLISTS if text & set(name.lower().split()[:-1]))
        case Kind.PLAYLIST_SONGS:
            return tuple(map(_track, PLAYLISTS[lookup.key]))
        case Kind.ARTIST_SEARCH:
            return tuple(Artist.named(name, 50_000) for name in ARTISTS if name.lower() == lookup.key)
        case Kind.SONG_SEARCH:
            named = (song for song in SONGS if sorted(" ".join(song).lower().split()) == sorted(lookup.key.split()))
            return tuple(map(_track, named))
        case Kind.GENRE_SONGS:
            tagged = [TAGGED[tag] for tag in title.split(", ") if tag in TAGGED]
            return tuple(_track(song, False) for song in SONGS if any(map(song[0].startswith, tagged)))
        case Kind.LISTENERS:
            return 1000 - 50 * TITLES.index(title) if title in TITLES else 0
        case Kind.FACTS:
            return Facts(year_of(artist), (GENRES[genre_of(artist)],)) if peers else Facts()
        case Kind.SOUND:
            return {"energy": 0.2 if is_calm(title) else 0.9, "valence": 0.5}


def plays(member, artists, titles=("Tune 0", "Tune 1"), days=4, start=worlds.START):
    played = [IDS[artist, title] for artist in artists for title in titles]
    return pl.concat(worlds.session(member, played, start + timedelta(days=day)) for day in range(days))


def fit(*histories, also=(), playlists=None, described=False, popularity=None):
    """A model whose catalog holds only the played songs and those of `also`. `popularity` is by artist."""
    history = pl.concat(histories) if histories else None
    ids = sorted({*(history["song"] if histories else ()), *(IDS[song] for song in also)})
    rows = [(song, *SONGS[song]) for song in ids]
    songs = pl.DataFrame(rows, {"song": pl.Int64, "artist": pl.String, "title": pl.String}, orient="row")
    if described:
        songs = songs.with_columns(
            genres=pl.Series([[GENRES[genre_of(artist)]] for _, artist, _ in rows]),
            energy=pl.Series([0.2 if is_calm(title) else 0.9 for *_, title in rows]),
        )
    if popularity:
        songs = songs.with_columns(popularity=pl.col("artist").replace_strict(popularity, default=None))
    return Recommender.fit(songs, history, playlists)


class Asked:
    """One question, taken through its rounds of look-ups. `down` are the kinds that get no reply."""

    def __init__(self, model, text="", mode=Mode.NEXT, members=(1,), down=(), urgent_only=False, **fields):
        fields = {"at": NOW, "options": OPTIONS, "request": Request.parse(text)} | fields
        question, self.world, self.rounds = Question(mode, members, **fields), World(), []
        while lookups := model.lookups(question, self.world):
            self.rounds.append(lookups)
            for lookup in lookups:
                self.world[lookup] = (
                    None if lookup.kind in down or (urgent_only and not lookup.urgent) else reply(lookup)
                )
        self.answer = model.answer(question, self.world)
        self.picks, self.shortfall = self.answer.picks, self.answer.shortfall
        self.songs = [self.name(pick.song) for pick in self.picks]
        self.artists = [artist for artist, _ in self.songs]
        self.titles = {title for _, title in self.songs}
        self.genres = set(map(genre_of, self.artists))
        self.urgent = [lookup for lookups in self.rounds for lookup in lookups if lookup.urgent]

    def name(self, song):
        return SONGS[song] if song >= 0 else (self.answer.tracks[song].artist, self.answer.tracks[song].title)


NOBODY = fit()
FOLK_FAN = fit(plays(1, ["Folk 5", "Folk 6"]), described=True)


def understood(text):
    return Asked(NOBODY, text).answer.request.describe()
