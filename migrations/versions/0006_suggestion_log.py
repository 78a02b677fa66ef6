"""The log of suggestions"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "suggestions",
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("song", sa.BigInteger(), nullable=False),
        sa.Column("day", sa.BigInteger(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("suggested_at", sa.BigInteger(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("new_song", sa.Boolean(), nullable=False),
        sa.Column("new_artist", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_suggestions_member"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["song"], ["songs.id"], name=op.f("fk_suggestions_song"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("member", "song", "day", "source", name=op.f("pk_suggestions")),
    )
    for column in ("song", "day"):
        op.create_index(op.f(f"ix_suggestions_{column}"), "suggestions", [column])
