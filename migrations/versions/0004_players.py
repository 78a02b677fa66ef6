"""Other players: consent to record them, their tokens, and each member's music service"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _reference(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{target}.id"], name=op.f(f"fk_{table}_{column}"), ondelete="CASCADE")


def upgrade() -> None:
    op.add_column("members", sa.Column("other_players", sa.Boolean(), nullable=True))
    op.add_column("members", sa.Column("music_service", sa.Text(), server_default="spotify", nullable=False))
    # There is now a current play and a presence origin for each player.
    op.execute("UPDATE listening SET state = '[' || state || ']'")
    op.execute("UPDATE origins SET name = 'Spotify' WHERE source = 'presence'")

    op.create_table(
        "player_tokens",
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("client", sa.Text(), nullable=True),
        sa.Column("used_at", sa.BigInteger(), nullable=True),
        _reference("player_tokens", "member", "members"),
        sa.PrimaryKeyConstraint("token_hash", name=op.f("pk_player_tokens")),
    )
    op.create_index(op.f("ix_player_tokens_member"), "player_tokens", ["member"])
    op.create_table(
        "announced_songs",
        sa.Column("origin", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        _reference("announced_songs", "origin", "origins"),
        sa.PrimaryKeyConstraint("origin", name=op.f("pk_announced_songs")),
    )
    op.create_table(
        "account_owners",
        sa.Column("guild", sa.BigInteger(), nullable=False),
        sa.Column("origin", sa.BigInteger(), nullable=False),
        _reference("account_owners", "origin", "origins"),
        sa.PrimaryKeyConstraint("guild", "origin", name=op.f("pk_account_owners")),
    )
    op.create_index(op.f("ix_account_owners_origin"), "account_owners", ["origin"])
