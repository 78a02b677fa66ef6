"""What the weekly skip notice remembers. Whether it is on is its row in `jobs`."""

from sqlalchemy import Table

from bot.db.tables import belongs_to, metadata

# Songs that a notice has named, for as long as the member goes on skipping them.
noticed_skips = Table(
    "noticed_skips",
    metadata,
    belongs_to("member", "members", primary_key=True),
    belongs_to("song", "songs", primary_key=True, index=True),
)
