"""The likes, blocks and settings in Auxcord's own export, and putting them back."""

from dataclasses import asdict, dataclass
from datetime import datetime
from zoneinfo import available_timezones

import polars as pl

from bot.catalog.sql import resolver
from bot.db.database import Connection
from bot.history.sources import Source
from bot.members.sql import members, opinions
from bot.members.sql.members import Member
from bot.members.sql.opinions import MOST_BLOCKED_ARTISTS, Verdict
from recommender import MoodWeights
from recommender.names import artist_key


@dataclass(frozen=True)
class ExportedPreferences:
    verdicts: pl.DataFrame  # descriptions of songs, each with its `verdict`
    blocked_artists: dict[str, datetime | None]  # each with the time of the block
    timezone: str
    mood_weights: MoodWeights
    service: str

    def __bool__(self) -> bool:
        unset = (self.timezone, self.mood_weights, self.service) == (
            Member.timezone,
            MoodWeights(),
            Member.music_service,
        )
        return bool(self.verdicts.height or self.blocked_artists or not unset)


async def restore(conn: Connection, member: int, choices: ExportedPreferences) -> int:
    """What the member has chosen here stands, since it is newer. Returns how many choices that left to restore."""
    restored = await _verdicts(conn, member, choices.verdicts)
    restored += await _artists(conn, member, choices.blocked_artists)
    restored += await _settings(conn, member, choices)
    if restored:
        await members.touch(conn, member)
    return restored


async def _verdicts(conn: Connection, member: int, rows: pl.DataFrame) -> int:
    if rows.is_empty():
        return 0
    judged = (await opinions.of(conn, [member])).songs(*Verdict)
    rows = rows.filter(~(await resolver.find(conn, rows, member)).is_in(list(judged)).fill_null(False))
    if rows.is_empty():
        return 0
    rows = rows.with_columns(origin=await resolver.standing_origin(conn, member, Source.CHOICES))
    times = rows["chosen_at"] if "chosen_at" in rows.columns else [None] * rows.height
    given = zip((await resolver.identify(conn, rows))["song"], rows["verdict"], times, strict=True)
    new = {song: (verdict, at) for song, verdict, at in given if song not in judged}
    await opinions.set_verdicts(conn, member, new)
    return len(new)


async def _artists(conn: Connection, member: int, artists: dict[str, datetime | None]) -> int:
    blocked = set(map(artist_key, (await opinions.of(conn, [member])).blocked_artists))
    new = {key: artist for artist in artists if (key := artist_key(artist)) not in blocked}
    fitting = list(new.values())[: MOST_BLOCKED_ARTISTS - len(blocked)]
    for artist in fitting:
        await opinions.block_artist(conn, member, artist, artists[artist])
    return len(fitting)


async def _settings(conn: Connection, member: int, choices: ExportedPreferences) -> int:
    stored, changes = await members.get(conn, member) or Member(member), dict[str, object]()
    if stored.timezone == Member.timezone != choices.timezone and choices.timezone in available_timezones():
        changes["timezone"] = choices.timezone
    if MoodWeights(**stored.mood_weights or {}) == MoodWeights() != choices.mood_weights:
        changes["mood_weights"] = asdict(choices.mood_weights)
    if stored.music_service == Member.music_service != choices.service:
        changes["music_service"] = choices.service
    if changes:
        await members.change(conn, member, **changes)
    return len(changes)
