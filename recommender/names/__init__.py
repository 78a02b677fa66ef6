"""Song names: strict keys for storing songs, and a forgiving index for finding them."""

from recommender.names.keys import artist_key, song_key, version_key

__all__ = ["artist_key", "song_key", "version_key"]
