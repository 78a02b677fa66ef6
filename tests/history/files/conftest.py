import json

import pytest
from sqlalchemy import func, select

from bot.errors import UserError
from bot.history.files import importing
from bot.members import exporting


class Importer:
    """Imports for member 1, unless told otherwise. Member None is the catalog."""

    def __init__(self, app, folder):
        self.app, self.folder = app, folder

    async def __call__(self, data, name="file", member=1, progress=lambda _: None):
        path = self.folder / name
        path.write_bytes(data)
        outcome = await importing.import_paths(self.app, member, [path], progress)
        if outcome.refusals:
            raise UserError(outcome.refusals[0])
        tally = outcome.tally
        assert tally.read == tally.added + tally.duplicates + tally.left_out.total()
        self.last = outcome.imported[0].id
        return tally

    async def export(self, member=1):
        return json.loads(await exporting.document(self.app, member))

    async def plays(self, *fields):
        return [tuple(play[field] for field in fields) for play in (await self.export())["plays"]]

    async def playlists(self):
        lists = (await self.export())["playlists"]
        return [(one["name"], [song["title"] for song in one["songs"]]) for one in lists]

    async def rows(self, *columns):
        async with self.app.db.read() as conn:
            return [tuple(row) for row in await conn.execute(select(*columns).order_by(columns[0]))]

    async def count(self, table):
        async with self.app.db.read() as conn:
            return await conn.scalar(select(func.count()).select_from(table))


@pytest.fixture
def importer(app, tmp_path):
    return Importer(app, tmp_path)
