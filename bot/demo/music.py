"""Invented artists, albums and songs."""

import random
from dataclasses import dataclass

# Each genre's typical energy, acousticness, danceability, valence and tempo.
GENRES = {
    "indie folk": (0.35, 0.8, 0.45, 0.45, 100),
    "punk": (0.92, 0.03, 0.45, 0.6, 170),
    "house": (0.8, 0.05, 0.82, 0.6, 124),
    "hip hop": (0.65, 0.15, 0.8, 0.5, 92),
    "jazz": (0.25, 0.88, 0.5, 0.4, 84),
    "synth pop": (0.7, 0.12, 0.68, 0.75, 116),
}
ARTISTS_A_GENRE = 8
FIRST_WORDS = """Amber Brass Cinder Copper Distant Electric Fallow Glass Hollow Idle Juniper Kindred Lunar Marble Neon
Opal Paper Quiet Rusted Salt Tin Umber Velvet Wild Winter Yellow Borrowed Crooked Early Northern"""
BAND_WORDS = """Herons Ferrymen Lanterns Otters Cartographers Kites Satellites Weavers Magpies Tailors Pilots Moths
Badgers Bellringers Cobblers Comets Curlews Divers Drovers Embers Foxgloves Gardeners Glaziers Hares Jackdaws Lodgers
Marmots Masons Minnows Newts Orbits Pelicans Plovers Porters Radios Rowers Sandpipers Scribes Skaters Spindles Stoats
Surveyors Thistles Trams Typists Ushers Wagtails Wrens"""
TITLE_WORDS = """Orchard Harbour Staircase Weather Postcard Engine Meadow Signal Window Parade Compass Morning Avenue
Letters River Carousel Static Balcony Thunder Ticket Garden Mirror Island Railway Summer Shadow Fever Station Anthem
Bridge Canyon Daylight Echo Frost Highway Lullaby Market Midnight Promise Rooftop Season Tide Valley Waltz"""


@dataclass(frozen=True)
class InventedSong:
    artist: str
    title: str
    album: str
    genre: str
    duration_ms: int
    year: int
    appeal: float
    sound: dict[str, float]


Album = list[InventedSong]


def invent_albums(rng: random.Random) -> list[Album]:
    """Two albums of ten songs by each of 48 bands. No two songs have the same title."""
    titles = [f"{first} {second}" for first in FIRST_WORDS.split() for second in TITLE_WORDS.split()]
    bands = BAND_WORDS.split()
    rng.shuffle(titles)
    rng.shuffle(bands)
    albums = []
    for genre in GENRES:
        for _ in range(ARTISTS_A_GENRE):
            artist, fame = f"The {rng.choice(FIRST_WORDS.split())} {bands.pop()}", rng.betavariate(2, 3)
            for _ in range(2):
                tracks, year = [titles.pop() for _ in range(10)], rng.randint(1995, 2025)
                albums.append([_song(rng, artist, title, tracks[0], genre, year, fame) for title in tracks])
    return albums


def _song(rng: random.Random, artist: str, title: str, album: str, genre: str, year: int, fame: float) -> InventedSong:
    def near(value: float) -> float:
        return min(0.99, max(0.01, rng.gauss(value, 0.08)))

    energy, acousticness, danceability, valence, tempo = GENRES[genre]
    sound = {
        "energy": near(energy),
        "acousticness": near(acousticness),
        "danceability": near(danceability),
        "valence": near(valence),
        "speechiness": near(0.3 if genre == "hip hop" else 0.05),
        "instrumentalness": near(0.7 if genre in ("house", "jazz") else 0.02),
        "liveness": near(0.15),
        "loudness": -20 + 16 * near(energy),
        "tempo": rng.gauss(tempo, 7),
    }
    return InventedSong(
        artist, title, album, genre, rng.randint(140, 300) * 1000, year, fame * rng.uniform(0.2, 1), sound
    )
