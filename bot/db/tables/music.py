"""Songs, and the plays and playlists that hold them."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, ForeignKey, Index, Integer, Table, Text

from bot.db.tables import Instant, Serial, belongs_to, metadata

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
    Column("confirmed", Boolean, nullable=False, server_default="0"),  # named by a status or the operator
    Column("revision", BigInteger, nullable=False, index=True),  # the songs counter when it was added or last changed
    Column("spotify_id", Text),  # the one to link to; `spotify_ids` has them all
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

# Each way in which a song has been described. Plays and playlists remember theirs, so a split takes them along.
spellings = Table(
    "spellings",
    metadata,
    Column("id", Serial, primary_key=True),
    belongs_to("song", "songs", index=True),
    Column("key", Text, nullable=False, index=True),
    Column("artist", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("album", Text, nullable=False),  # empty when unknown
    Column("spotify_id", Text),
    Column("duration_ms", BigInteger),
)

artist_genres = Table(
    "artist_genres",
    metadata,
    Column("artist_key", Text, primary_key=True),
    Column("genres", JSON, nullable=False),
    belongs_to("origin", "origins", nullable=True, index=True),  # null when an outside service said so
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
    Column("digest", Text),  # of a file's content: importing it again continues this origin
    Column("finished", Boolean, nullable=False, default=True),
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
    Column("spelling", BigInteger),
    Index(None, "member", "ended_ms"),
    Index(None, "song", "member", "skipped"),
    sqlite_autoincrement=True,
)

# What each origin said of a play, so that undoing one removes only what it alone brought.
reports = Table(
    "reports",
    metadata,
    belongs_to("play", "plays", primary_key=True),
    belongs_to("origin", "origins", primary_key=True),
    Column("ended_ms", BigInteger, nullable=False),
    Column("played_ms", BigInteger),
    Column("skipped", Boolean),
    Column("spelling", BigInteger),
    Column("started_ms", BigInteger),  # when known to be earlier than the time played implies: there was a pause
    Column("ref", BigInteger),  # names one listen within a live origin
    Index(None, "origin", "ref"),
    sqlite_with_rowid=False,
)

playlists = Table(
    "playlists",
    metadata,
    Column("id", Serial, primary_key=True),
    belongs_to("origin", "origins", index=True),
    belongs_to("member", "members", nullable=True, index=True),  # null for the operator's catalogs
    Column("name", Text, nullable=False),
    Column("digest", Text, index=True),  # of its songs
    # A newer copy from a later import. Only playlists without one count.
    Column("replaced_by", BigInteger, ForeignKey("playlists.id", ondelete="SET NULL"), index=True),
    sqlite_autoincrement=True,
)

playlist_songs = Table(
    "playlist_songs",
    metadata,
    belongs_to("playlist", "playlists", primary_key=True),
    Column("position", Integer, primary_key=True),
    belongs_to("song", "songs", index=True),
    Column("spelling", BigInteger),
    sqlite_with_rowid=False,
)

# Which of the operator's files made a song public.
catalog_songs = Table(
    "catalog_songs",
    metadata,
    belongs_to("song", "songs", primary_key=True),
    belongs_to("origin", "origins", primary_key=True, index=True),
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
