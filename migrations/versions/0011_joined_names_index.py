"""An index of stems that leaves out the many aliases that have none"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    joined = sa.text("stem IS NOT NULL")
    op.drop_index("ix_aliases_stem_member", "aliases")
    op.create_index("ix_aliases_joined", "aliases", ["stem", "member"], sqlite_where=joined, postgresql_where=joined)
