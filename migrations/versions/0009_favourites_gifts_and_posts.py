"""Favourite artists, gifts, weekly posts and reshuffled mixes"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "favourite_songs",
        *_reference("favourite_songs", "member", "members"),
        *_reference("favourite_songs", "song", "songs"),
        sa.Column("favourite", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("member", "song", name=op.f("pk_favourite_songs")),
    )
    op.create_table(
        "gifts",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        *_reference("gifts", "member", "members"),
        *_reference("gifts", "recipient", "members"),
        *_reference("gifts", "song", "songs"),
        sa.Column("sent_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_gifts")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "received_gifts",
        *_reference("received_gifts", "gift", "gifts"),
        *_reference("received_gifts", "member", "members"),
        *_reference("received_gifts", "song", "songs"),
        sa.Column("seen", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("gift", name=op.f("pk_received_gifts")),
    )
    op.create_table(
        "gift_settings",
        *_reference("gift_settings", "member", "members"),
        sa.Column("accept", sa.Boolean(), nullable=False),
        sa.Column("tell_givers", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("member", name=op.f("pk_gift_settings")),
    )
    op.create_table(
        "weekly_posts",
        sa.Column("guild", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("channel", sa.BigInteger(), nullable=True),
        sa.Column("weekday", sa.Integer(), nullable=False),
        sa.Column("hour", sa.Integer(), nullable=False),
        sa.Column("zone", sa.Text(), nullable=False),
        sa.Column("last_mix", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("guild", "kind", name=op.f("pk_weekly_posts")),
    )
    op.add_column("mixes", sa.Column("reshuffled", sa.JSON(none_as_null=True), nullable=True))
    indexed = {
        "favourite_songs": ["song"],
        "gifts": ["member", "recipient", "song"],
        "received_gifts": ["member", "song"],
    }
    for table, columns in indexed.items():
        for column in columns:
            op.create_index(op.f(f"ix_{table}_{column}"), table, [column])


def _reference(table: str, column: str, target: str) -> tuple[sa.Column[int], sa.ForeignKeyConstraint]:
    name = op.f(f"fk_{table}_{column}")
    return (
        sa.Column(column, sa.BigInteger(), nullable=False, autoincrement=False),
        sa.ForeignKeyConstraint([column], [f"{target}.id"], name=name, ondelete="CASCADE"),
    )
