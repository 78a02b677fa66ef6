"""Who has opted in where, and what they have told the bot about their taste."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Table, Text, false

from bot.db.tables import Instant, belongs_to, metadata

members = Table(
    "members",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),  # a Discord user id, or 0 for the local listener
    Column("started_at", Instant),  # null until /start: the history then shows nowhere and informs nobody else
    Column("paused", Boolean, nullable=False, default=False),
    Column("timezone", Text, nullable=False, server_default="UTC"),
    Column("mood_weights", JSON(none_as_null=True)),
    Column("revision", BigInteger, nullable=False, server_default="0"),  # see `bot.members.sql.members.touch`
    Column("other_players", Boolean),  # whether statuses other than Spotify's are recorded; null until they are asked
    Column("music_service", Text, nullable=False, server_default="spotify"),  # where their song links lead
    Column("public_answers", Boolean, nullable=False, server_default=false()),  # see `consent.set_public_answers`
)

# A member is shown and named only in the servers listed here.
memberships = Table(
    "memberships",
    metadata,
    Column("guild", BigInteger, primary_key=True),
    belongs_to("member", "members", primary_key=True, index=True),
)

# The tracker's state, which is here so that it survives a restart and is the same for every shard.
listening = Table(
    "listening",
    metadata,
    belongs_to("member", "members", primary_key=True),
    Column("state", Text, nullable=False),
)

# Like, Not for me, and blocks of one song.
opinions = Table(
    "opinions",
    metadata,
    belongs_to("member", "members", primary_key=True),
    belongs_to("song", "songs", primary_key=True, index=True),
    Column("verdict", Text, nullable=False),
    Column("chosen_at", Instant),  # null if it is not known
)

blocked_artists = Table(
    "blocked_artists",
    metadata,
    belongs_to("member", "members", primary_key=True),
    Column("artist_key", BigInteger, primary_key=True),
    Column("artist", Text, nullable=False),
    Column("chosen_at", Instant),
)

# Songs that are not to be suggested to the member for a while.
rests = Table(
    "rests",
    metadata,
    belongs_to("member", "members", primary_key=True),
    belongs_to("song", "songs", primary_key=True, index=True),
    Column("until", Instant, nullable=False),
)
