from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.db.tables import complete_schema


async def test_migrations_build_the_declared_schema(db):
    async with db.read() as conn:
        differences = await conn.run_sync(lambda c: compare_metadata(MigrationContext.configure(c), complete_schema()))
    assert differences == []


def test_every_member_column_goes_with_its_member():
    columns = [table.c.member for table in complete_schema().tables.values() if "member" in table.c]
    assert len(columns) > 5
    for column in columns:
        assert [(key.target_fullname, key.ondelete) for key in column.foreign_keys] == [("members.id", "CASCADE")]
