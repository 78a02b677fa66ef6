"""An index of plays by song that holds all that counting them reads"""

from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.drop_index("ix_plays_song_member_skipped", "plays")
    op.create_index("ix_plays_by_song", "plays", ["song", "member", "alias", "skipped", "ended_ms"])
