"""Songs, what each origin calls them, and the plays and playlists that hold them."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, ForeignKey, Index, Integer, Table, Text, text

from bot.catalog.columns import AUDIO_FEATURES
from bot.db.tables import Instant, Serial, belongs_to, metadata


def _facts() -> list[Column[Any]]:
    numbers = (Column(name, Float) for name in ("popularity", *AUDIO_FEATURES))
    return [Column("year", Integer), Column("genres", JSON(none_as_null=True)), *numbers]


# Songs are shared, so they hold no member's words: those are in `aliases`. The facts here are from the operator and
# from outside services. Ids of songs and plays are never reused: buttons and saved models outlive the rows they name.
songs = Table(
    "songs",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("artist", BigInteger, nullable=False, index=True),  # the first artist's key; see `bot.catalog.names`
    Column("public", Boolean, nullable=False, default=False),  # known from a catalog, not only from members
    Column("revision", BigInteger, nullable=False, index=True),  # the songs counter when it was added or last changed
    *_facts(),
    sqlite_autoincrement=True,
)

# The song for each name's key, shared by all members. Further variants are namesakes, and the operator's splits.
song_keys = Table(
    "song_keys",
    metadata,
    Column("key", BigInteger, primary_key=True),
    Column("variant", BigInteger, primary_key=True),
    belongs_to("song", "songs", index=True),
    sqlite_with_rowid=False,
)

_JOINED = text("stem IS NOT NULL")

# Each way in which an origin described a song; see `bot.catalog.aliases`. Plays and playlists remember theirs.
aliases = Table(
    "aliases",
    metadata,
    Column("id", Serial, primary_key=True),
    belongs_to("origin", "origins", index=True),
    belongs_to("member", "members", nullable=True),  # the origin's
    Column("trust", Integer, nullable=False),
    belongs_to("song", "songs"),
    Column("artist", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("album", Text, nullable=False),
    Column("spotify_id", Text),
    Column("duration_ms", BigInteger),
    Column("track_number", BigInteger),
    Column("credit", Text),
    Column("is_split", Boolean, nullable=False),
    Column("key", BigInteger, nullable=False),
    Column("stem", BigInteger),
    Column("album_key", BigInteger),
    Index(None, "song", "member"),
    Index(None, "key", "member"),
    Index(None, "spotify_id", "member"),
    Index("ix_aliases_joined", "stem", "member", sqlite_where=_JOINED, postgresql_where=_JOINED),
)

# The genres, year and features that a member's file gave. Only that member's answers use them.
alias_facts = Table(
    "alias_facts", metadata, belongs_to("alias", "aliases", primary_key=True, autoincrement=False), *_facts()
)

# What outside services found for a member's song.
found_facts = Table(
    "found_facts",
    metadata,
    belongs_to("song", "songs", primary_key=True),
    belongs_to("member", "members", primary_key=True),
    Column("spotify_id", Text),
    Column("cover", Text),
    Column("year", Integer),
    sqlite_with_rowid=False,
)

# Artists and albums as each origin names them. Equal keys mean the same artist or album.
artists = Table(
    "artists",
    metadata,
    Column("key", BigInteger, primary_key=True),
    belongs_to("origin", "origins", primary_key=True, index=True),
    Column("name", Text, nullable=False),
    sqlite_with_rowid=False,
)

albums = Table(
    "albums",
    metadata,
    Column("key", BigInteger, primary_key=True),
    belongs_to("origin", "origins", primary_key=True, index=True),
    Column("artist", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("year", Integer),
    Column("cover", Text),
    sqlite_with_rowid=False,
)

# The artists that a member's plays of a song count for, in order. It follows from the member's aliases.
credits = Table(
    "credits",
    metadata,
    belongs_to("song", "songs", primary_key=True),
    belongs_to("member", "members", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("artist", BigInteger, nullable=False, index=True),
    sqlite_with_rowid=False,
)

artist_genres = Table(
    "artist_genres",
    metadata,
    Column("artist", BigInteger, primary_key=True, autoincrement=False),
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
    Column("alias", BigInteger),
    Index(None, "member", "ended_ms"),
    Index("ix_plays_by_song", "song", "member", "alias", "skipped", "ended_ms"),  # all that counting plays reads
    sqlite_autoincrement=True,
)

_LATE = text("logged_ms IS NOT NULL")

# What each origin said of a play, so that undoing one removes only what it alone brought.
reports = Table(
    "reports",
    metadata,
    belongs_to("play", "plays", primary_key=True),
    belongs_to("origin", "origins", primary_key=True),
    Column("ended_ms", BigInteger, nullable=False),
    Column("played_ms", BigInteger),
    Column("skipped", Boolean),
    Column("alias", BigInteger),
    Column("started_ms", BigInteger),  # when known to be earlier than the time played implies: there was a pause
    Column("ref", BigInteger),  # names one listen within a live origin
    Column("logged_ms", BigInteger),  # when Spotify logged an offline play, if that was long after it ended
    Index(None, "origin", "ref"),
    Index("ix_reports_late", "origin", "logged_ms", sqlite_where=_LATE, postgresql_where=_LATE),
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
    Column("alias", BigInteger),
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
