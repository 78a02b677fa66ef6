"""The artists whom a member named as favourites."""

from sqlalchemy import Column, Table, Text

from bot.db.tables import belongs_to, metadata

# A favourite artist counts as taste through a few of their best-known songs.
favourite_songs = Table(
    "favourite_songs",
    metadata,
    belongs_to("member", "members", primary_key=True),
    belongs_to("song", "songs", primary_key=True, index=True),
    Column("favourite", Text, nullable=False),  # the artist's name
)
