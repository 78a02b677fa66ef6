"""Song names: strict keys for storing songs, and a fuzzy index for finding them."""

from recommender.names.index import Match, Resolution, SongIndex
from recommender.names.keys import artist_key, edition_key, song_key, title_key, title_keys, version_key
from recommender.names.text import linked_track

__all__ = [
    "Match",
    "Resolution",
    "SongIndex",
    "artist_key",
    "edition_key",
    "linked_track",
    "song_key",
    "title_key",
    "title_keys",
    "version_key",
]
