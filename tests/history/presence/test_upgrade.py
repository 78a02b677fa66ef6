import sqlite3
from contextlib import closing

import pytest

from bot.clock import from_ms
from bot.db.opening import open_database
from bot.history.presence.recorder import current_play
from bot.history.sources import Source
from bot.history.sql import origins
from bot.members.sql import members
from tests.support.samples import SAMPLES

NOON = 1_780_000_000_000
EARLIER = f'["other","Ivo","Ebb","",{NOON - 200_000},{NOON}]'
RELEASED_STATE = f'[{NOON},["id","Ivo","Low Tide","",{NOON},{NOON + 200_000}],0,{NOON},0,null,[{EARLIER}]]'


@pytest.mark.sqlite_only
async def test_a_song_under_way_carries_on_and_the_member_has_yet_to_be_asked(settings):
    settings.data_dir.mkdir()
    with closing(sqlite3.connect(settings.data_dir / "auxcord.db")) as released, released:
        released.executescript((SAMPLES / "0001.sql").read_text())
        (member,) = released.execute("SELECT member FROM listening").fetchone()
        released.execute("UPDATE listening SET state = ?", [RELEASED_STATE])
        released.execute("UPDATE members SET paused = 0")
        released.execute("INSERT INTO origins VALUES (999, ?, 'presence', 'Discord', 0, NULL, 1)", [member])

    async with await open_database(settings) as db, db.read() as conn:
        status = (await current_play(conn, member, from_ms(NOON + 5_000))).status
        assert (status.player, status.title) == ("Spotify", "Low Tide")
        assert list(await origins.named(conn, Source.PRESENCE, [member])) == [(member, "Spotify")]
        assert (await members.get(conn, member)).other_players is None
