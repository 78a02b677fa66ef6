"""Public answers, which are off for everyone who is a member already"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("members", sa.Column("public_answers", sa.Boolean(), server_default=sa.false(), nullable=False))
