"""When Spotify logged an offline play"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("reports", sa.Column("logged_ms", sa.BigInteger(), nullable=True))
    late = sa.text("logged_ms IS NOT NULL")
    op.create_index("ix_reports_late", "reports", ["origin", "logged_ms"], sqlite_where=late, postgresql_where=late)
