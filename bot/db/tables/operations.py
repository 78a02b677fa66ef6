"""Records of erasures, and links to the upload page."""

from sqlalchemy import Boolean, Column, Table, Text

from bot.db.tables import Instant, belongs_to, metadata

# See `bot.members.sql.erasures`.
erasures = Table("erasures", metadata, Column("receipt", Text, primary_key=True))

upload_links = Table(
    "upload_links",
    metadata,
    belongs_to("member", "members", primary_key=True),  # a new link replaces the last
    Column("digest", Text, nullable=False, unique=True),  # of the link's secret, which is not stored
    Column("expires_at", Instant, nullable=False),
    Column("used", Boolean, nullable=False),
)
