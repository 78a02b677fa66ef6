"""Songs, and the plays and playlists that hold them."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, Index, Integer, Table, Text

from bot.store.tables import Instant, Serial, belongs_to, metadata

AUDIO_FEATURES = (
    "danceability",
    "energy",
    "loudness",
    "speechiness",
    "acousticness",
    "instrumentalness",
    "liveness",
    "valence",
    "tempo",
)

# Ids of songs and plays are never reused: buttons and saved models outlive the rows that they name.
songs = Table(
    "songs",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("artist", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("artist_key", Text, nullable=False, index=True),
    Column("public", Boolean, nullable=False, default=False),  # known from a catalog, not only from members
    Column("revision", BigInteger, nullable=False, index=True),  # the songs counter when it was added or last changed
    Column("duration_ms", BigInteger),
    Column("year", Integer),
    Column("popularity", Float),
    Column("genres", JSON(none_as_null=True)),
    *(Column(feature, Float) for feature in AUDIO_FEATURES),
    sqlite_autoincrement=True,
)

spotify_ids = Table(
    "spotify_ids",
    metadata,
    Column("spotify_id", Text, primary_key=True),
    belongs_to("song", "songs", index=True),
)

spellings = Table(
    "spellings",
    metadata,
    belongs_to("song", "songs", primary_key=True),
    Column("artist", Text, primary_key=True),
    Column("title", Text, primary_key=True),
    Column("album", Text, primary_key=True),  # empty when unknown
    Column("key", Text, nullable=False, index=True),
)

# Whatever reports plays or playlists: a member's presence, one imported file, one linked account.
origins = Table(
    "origins",
    metadata,
    Column("id", Serial, primary_key=True),
    belongs_to("member", "members", nullable=True, index=True),  # null for the operator's catalogs
    Column("source", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("created_at", Instant, nullable=False),
    sqlite_autoincrement=True,
)

# One row a play, holding its richest report.
plays = Table(
    "plays",
    metadata,
    Column("id", Serial, primary_key=True),
    belongs_to("member", "members"),
    belongs_to("song", "songs"),
    Column("ended_ms", BigInteger, nullable=False),
    Column("played_ms", BigInteger),
    Column("skipped", Boolean),
    Column("source", Text, nullable=False),
    Index(None, "member", "ended_ms"),
    Index(None, "song"),
    sqlite_autoincrement=True,
)

# What each origin said of a play, so that undoing one removes only what it alone brought.
reports = Table(
    "reports",
    metadata,
    belongs_to("play", "plays", primary_key=True),
    belongs_to("origin", "origins", primary_key=True, index=True),
    Column("ended_ms", BigInteger, nullable=False),
    Column("played_ms", BigInteger),
    Column("skipped", Boolean),
    sqlite_with_rowid=False,
)

playlists = Table(
    "playlists",
    metadata,
    Column("id", Serial, primary_key=True),
    belongs_to("origin", "origins", index=True),
    belongs_to("member", "members", nullable=True, index=True),  # null for the operator's catalogs
    Column("name", Text, nullable=False),
    sqlite_autoincrement=True,
)

playlist_songs = Table(
    "playlist_songs",
    metadata,
    belongs_to("playlist", "playlists", primary_key=True),
    Column("position", Integer, primary_key=True),
    belongs_to("song", "songs", index=True),
    sqlite_with_rowid=False,
)

# Songs that outside services call similar.
related_songs = Table(
    "related_songs",
    metadata,
    belongs_to("song", "songs", primary_key=True),
    belongs_to("other", "songs", primary_key=True, index=True),
    Column("score", Float, nullable=False),
)
