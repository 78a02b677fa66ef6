"""Fixtures that add playlists, songs and artists to the invented world."""

import pytest

from recommender import Artist, Kind, Track
from tests.recommender.world import music
from tests.recommender.world.music import (
    PLAYLISTS,
    reply,
)


@pytest.fixture
def titled(monkeypatch):
    """Adds playlists with a title."""

    def add(title, songs, count=1):
        for number in range(count):
            monkeypatch.setitem(PLAYLISTS, f"{title} {number}", songs)

    return add


@pytest.fixture
def released(monkeypatch):
    """Adds a song by Rap 1 that a search for its title alone finds, after a little-known cover."""

    def add(title, popularity=0.9):
        def searched(lookup):
            if lookup.kind is Kind.SONG_SEARCH and lookup.key in (title.lower(), f"{title.lower()} rap 1"):
                return Track.named("Metal 1", title, 0.1), Track.named("Rap 1", f"{title} (Remastered)", popularity)
            if lookup.kind is Kind.PLAYLIST_SONGS:
                return tuple(Track.named(*song, 0.5) for song in PLAYLISTS[lookup.key])
            return reply(lookup)

        monkeypatch.setattr(music, "reply", searched)

    return add


@pytest.fixture
def famous(monkeypatch):
    """Adds an artist whom a search finds, for their name or for `found_by`."""

    def add(name, fans=500_000, found_by=None):
        others = music.reply

        def searched(lookup):
            is_theirs = lookup.kind is Kind.ARTIST_SEARCH and lookup.key == (found_by or name).lower()
            return (Artist.named(name, fans), *(others(lookup) if found_by else ())) if is_theirs else others(lookup)

        monkeypatch.setattr(music, "reply", searched)

    return add
