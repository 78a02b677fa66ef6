"""Compares what was sent during a load with what is stored. Each check prints a line and returns whether it passed."""

from collections import Counter
from datetime import timedelta

from sqlalchemy import func, select

from bot.chat.interactions import SURPRISE
from bot.clock import wall_clock
from bot.db import faults
from bot.db.tables.members import opinions
from bot.db.tables.music import aliases, plays, reports
from bot.history.sources import Source
from bot.ops.sql import jobs
from bot.servers.posts import Post
from tests.support.process import eventually


async def _counted(db, query):
    async with db.read() as conn:
        return Counter(map(tuple, await conn.execute(query)))


async def songs(db, sent, was_unwatched):
    """Every song but a member's last has ended. One may be missing only if `was_unwatched(member, start)`."""
    ended = set(sent) - set(dict(sent).items())
    query = select(plays.c.member, reports.c.ref).join(reports).where(plays.c.source == Source.PRESENCE)
    stored = await _counted(db, query.where(plays.c.ended_ms >= sent[0][1]))
    doubled, missing = (stored - Counter(ended)).total(), ended - stored.keys()
    unwatched = sum(was_unwatched(*song) for song in missing)
    print(
        f"- Songs: {len(ended):,} ended, {stored.total():,} stored, {doubled} doubled, {len(missing) - unwatched} lost."
        f" {unwatched:,} were shown only to the killed process."
    )
    return not doubled and len(missing) == unwatched


async def listens(db, sent):
    stored = await _counted(db, select(plays.c.member, plays.c.ended_ms).where(plays.c.source == Source.PLAYER))
    acknowledged = Counter((each.member, each.listened_ms) for each in sent)
    doubled, lost = (stored - acknowledged).total(), (acknowledged - stored).total()
    statuses = Counter(status for each in sent for status in each.statuses)
    print(
        f"- Listens: {len(sent):,} acknowledged, {stored.total():,} stored, {doubled} doubled, {lost} lost."
        f" Of {statuses.total():,} requests, {statuses[503]:,} got a 503 and {statuses[None]:,} no answer."
    )
    return stored == acknowledged and statuses.keys() <= {200, 503, None}


async def likes(db, sent):
    """`sent` pairs each /like with its song's title."""
    confirmed = {(each.member, title) for each, title in sent if each.messages and each.text.startswith("Liked")}
    stored = await _counted(
        db, select(opinions.c.member, aliases.c.title).join(aliases, aliases.c.song == opinions.c.song)
    )
    lost = confirmed - stored.keys()
    print(f"- Likes: {len(confirmed):,} confirmed, {len(lost)} lost.")
    return bool(confirmed) and not lost


def commands(sent):
    texts = [each.text for each in sent if each.messages]
    told, failed = (sum(words[:25] in each for each in texts) for words in (faults.UNREACHABLE, SURPRISE))
    print(
        f"- Commands: {len(sent):,} sent, {told} told of the outage, {len(sent) - len(texts)} cut off by the kill,"
        f" {failed} failed otherwise."
    )
    return not failed


async def digests(db, discord, servers):
    """Of the messages that share a nonce, Discord shows one."""

    async def none_is_due():
        async with db.read() as conn:
            return not await jobs.due(conn, Post.DIGEST, wall_clock() + timedelta(days=1))

    await eventually(none_is_due, every=0.5)
    shown = {(notice["channel"], notice["nonce"]) for notice in discord.notices}
    print(f"- Digests: {len(servers)} due, {len(discord.notices)} sent, {len(shown)} shown.")
    return sorted(channel for channel, _ in shown) == sorted(servers)


async def erasure(db, member):
    async with db.read() as conn:
        left = await conn.scalar(select(func.count()).where(plays.c.member == member))
    print(f"- The erased member has {left} plays left.")
    return not left
