"""Invented music for the stand-in services. Songs and artists are similar within their scene, which is a genre."""

import uuid
import zlib
from dataclasses import dataclass
from functools import cached_property

WORDS = (("Moss", "folk"), ("Neon", "synth-pop"), ("Slate", "doom metal"))
MOODS = ("evening", "workout", "study", "road trip")


@dataclass(frozen=True)
class Known:
    artist: str
    title: str

    @cached_property
    def number(self):
        return zlib.crc32(f"{self.artist}|{self.title}".encode())

    @cached_property
    def mbid(self):
        return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{self.artist}|{self.title}"))

    @property
    def artist_mbid(self):
        return str(uuid.uuid5(uuid.NAMESPACE_OID, self.artist))

    @property
    def spotify_id(self):
        return f"{self.number:022}"

    @property
    def album(self):
        return f"Best of {self.artist}"

    @property
    def year(self):
        return 1980 + zlib.crc32(self.artist.encode()) % 40

    @property
    def tempo(self):
        return 60 + self.number % 120

    @property
    def energy(self):
        return self.number % 100 / 100


def letters(text):
    return "".join(letter for letter in text.lower() if letter.isalnum())


def shuffled(songs, seed):
    return sorted(songs, key=lambda song: zlib.crc32(song.number.to_bytes(4) + seed.to_bytes(4)) * 2654435761 % 2**32)


class Music:
    """A scene has `artists` with `songs`, best known first, and `playlists` with names such as "Folk study 2"."""

    def __init__(self, artists=12, songs=6, playlists=4, similar=8, playlist_size=20):
        self.similar_count, self.playlist_size = similar, playlist_size
        self.scenes = {
            genre: [[Known(f"{word} Band {a}", f"{word} Tune {a}.{n}") for n in range(songs)] for a in range(artists)]
            for word, genre in WORDS
        }
        self.artists = [songs for scene in self.scenes.values() for songs in scene]
        self.artist_number = {songs[0].artist: number for number, songs in enumerate(self.artists)}
        self.genre = {song: genre for genre, scene in self.scenes.items() for songs in scene for song in songs}
        self.popularity = {song: 0.8 / (1 + place / 5) for songs in self.artists for place, song in enumerate(songs)}
        self.by_letters = {letters(song.artist + song.title): song for song in self.genre}
        self.by_mbid = {song.mbid: song for song in self.genre}
        self.by_spotify_id = {song.spotify_id: song for song in self.genre}
        self.playlists = [
            (f"{genre.title()} {MOODS[n % len(MOODS)]} {n}", genre) for genre in self.scenes for n in range(playlists)
        ]

    def named(self, artist, title):
        """Like ListenBrainz, this matches the letters of the whole credit and the title."""
        return self.by_letters.get(letters(artist + title))

    def related(self, number):
        """The songs of each of the next 20 artists in the scene."""
        scene = self.scenes[self.genre[self.artists[number][0]]]
        place = number % len(scene)
        return (scene[place + 1 :] + scene[:place])[:20]

    def similar_to(self, song):
        number = self.artist_number[song.artist]
        near = [other for songs in (self.artists[number], *self.related(number)) for other in songs[:10]]
        return shuffled([other for other in near if other != song], song.number)[: self.similar_count]

    def playlist(self, number):
        scene = self.scenes[self.playlists[number][1]]
        return shuffled([song for songs in scene[:60] for song in songs[:6]], number)[: self.playlist_size]

    def search(self, text):
        """An artist and a title in either order, a title alone, or an artist alone."""
        words = text.split()
        turned = (letters("".join(words[place:] + words[:place])) for place in range(len(words)))
        if found := [self.by_letters[key] for key in turned if key in self.by_letters]:
            return found
        return [song for song in self.genre if text.lower() in (song.title.lower(), song.artist.lower())]
