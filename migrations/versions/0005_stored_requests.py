"""Stored requests, for the controls that repeat them"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "requests",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=False),
        sa.Column("mix", sa.BigInteger(), nullable=True),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("made_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["member"], ["members.id"], name=op.f("fk_requests_member"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["mix"], ["mixes.id"], name=op.f("fk_requests_mix"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_requests")),
        sqlite_autoincrement=True,
    )
    for column in ("member", "mix", "made_at"):
        op.create_index(op.f(f"ix_requests_{column}"), "requests", [column])
