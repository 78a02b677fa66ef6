"""A stand-in for the music services, which answers the library's look-ups from a table of playlists."""

import re
from functools import cache

import numpy as np
from scipy import sparse

from benchmarks.quality.peers import ranking
from recommender import Artist, Facts, Kind, Playlist, Track, World
from recommender.names import artist_key, song_key

SONGS, ARTISTS, PLAYLISTS, PLAYLIST_SONGS = 50, 20, 50, 100  # the longest replies
SOUND = ("danceability", "energy", "loudness", "speechiness", "acousticness", "instrumentalness", "valence", "tempo")
UNKNOWN_SONG = {Kind.SIMILAR_SONGS: (), Kind.LISTENERS: 0, Kind.FACTS: Facts(), Kind.SOUND: {}}


class Services:
    """Songs are similar, and artists related, when they share playlists. A song is as popular as it has playlists."""

    def __init__(self, rows, songs, titles):
        """`rows` are the playlists' songs in order, and `titles` maps some of the playlists to their titles."""
        self._songs, self.reply = songs, cache(self._reply)
        lists = dict(rows.group_by("playlist", maintain_order=True).agg("song").iter_rows())
        self._lists, self._titles = list(lists.values()), [titles.get(playlist, "") for playlist in lists]
        self._title_words = [_words(title) for title in self._titles]
        artist_keys = {name: artist_key(name) for name in songs["artist"].unique()}
        keys, self._artists = np.unique([artist_keys[name] for name in songs["artist"]], return_inverse=True)
        self._artist_numbers = {key: number for number, key in enumerate(keys.tolist())}
        self._artist_names = songs["artist"][np.unique(self._artists, return_index=True)[1]]

        places, ids = rows["playlist"].rle_id().to_numpy(), rows["song"].to_numpy()
        self._by_song = _matrix(places, ids, songs.height)
        self._by_artist = _matrix(places, self._artists[ids], len(keys))
        self._listeners, self._fans = self._by_song.sum(0), self._by_artist.sum(0)
        self._popularity = np.log1p(self._listeners) / np.log1p(self._listeners.max())
        self._track = cache(self._track)
        rarest_first = ranking(self._listeners)[::-1]  # so that a key stands for its commonest spelling
        named = songs[rarest_first].select("song", "artist", "title").iter_rows()
        self._ids = {song_key(artist, title): song for song, artist, title in named}

    def world(self, model, question):
        """The replies to all that the question needs."""
        world = World()
        while lookups := model.lookups(question, world):
            world.update({lookup: self.reply(lookup) for lookup in lookups})
        return world

    def _reply(self, lookup):
        match lookup.kind:
            case Kind.PLAYLIST_SEARCH:
                words = _words(lookup.key)
                matches = [len(words & title) / len(words | title) if title else 0 for title in self._title_words]
                return self._playlists(np.array(matches))
            case Kind.PLAYLIST_SONGS:
                return tuple(map(self._track, self._lists[int(lookup.key)][:PLAYLIST_SONGS]))
            case Kind.GENRE_SONGS:
                tagged = self._songs["genres"].list.contains(lookup.key).fill_null(False)
                return self._tracks(self._listeners * tagged.to_numpy())
            case Kind.ARTIST_SEARCH:
                artist = self._artist_numbers.get(artist_key(lookup.title))
                return () if artist is None else (self._artist(artist),)
            case Kind.TOP_SONGS | Kind.RELATED_ARTISTS | Kind.ARTIST_PLAYLISTS:
                artist = self._artist_numbers.get(lookup.key)
                return () if artist is None else self._about_artist(lookup.kind, artist)
            case Kind.SONG_SEARCH:
                return ()
        song = self._ids.get(lookup.key)
        return UNKNOWN_SONG[lookup.kind] if song is None else self._about_song(lookup.kind, song)

    def _about_artist(self, kind, artist):
        if kind is Kind.TOP_SONGS:
            return self._tracks(self._listeners * (self._artists == artist))
        if kind is Kind.RELATED_ARTISTS:
            return tuple(map(self._artist, ranking(_closeness(self._by_artist, self._fans, artist))[:ARTISTS]))
        return self._playlists(self._by_song[:, np.flatnonzero(self._artists == artist)].sum(1))

    def _about_song(self, kind, song):
        if kind is Kind.SIMILAR_SONGS:
            return self._tracks(_closeness(self._by_song, self._listeners, song))
        if kind is Kind.LISTENERS:
            return int(self._listeners[song])
        facts = self._songs.row(song, named=True)
        if kind is Kind.FACTS:
            return Facts(facts.get("year"), tuple(facts["genres"] or ()))
        return {name: facts[name] for name in SOUND if facts.get(name) is not None}

    def _tracks(self, scores):
        return tuple(map(self._track, ranking(scores)[:SONGS].tolist()))

    def _track(self, song):
        return Track.named(self._songs["artist"][song], self._songs["title"][song], float(self._popularity[song]))

    def _artist(self, artist):
        return Artist.named(self._artist_names[int(artist)], int(self._fans[artist]))

    def _playlists(self, scores):
        best = ranking(scores)[:PLAYLISTS].tolist()
        return tuple(Playlist(str(place), self._titles[place], len(self._lists[place])) for place in best)


def _words(text):
    return set(re.findall(r"\w+", text.lower()))


def _matrix(places, items, count):
    return sparse.csc_array((np.ones(len(items)), (places, items)), (places.max() + 1, count)).sign()


def _closeness(matrix, counts, item):
    """The playlists that each item shares with this one, damped by its own number of playlists."""
    shared = matrix.T @ matrix[:, [item]].toarray().ravel() / np.sqrt(counts + 10)
    shared[item] = 0
    return shared
