"""The cards of the digest and of new releases, which are both asked for and posted weekly."""

from datetime import UTC, datetime, time

from discord.utils import format_dt

from bot.chat.cards import PAGE_LIMIT, Card
from bot.chat.controls import Control
from bot.chat.text import escape, mention, song_line
from bot.covers import addresses
from bot.groups.words import named
from bot.integrations.settings import ServiceSettings
from bot.recommend.releases import SINGLE, Release, Releases
from bot.recommend.words import release_kind, releases_checked
from bot.servers.digest import Digest
from bot.servers.words import ONLY_PUBLIC, how_it_rose, how_it_spread, totals, who_took

MOST_RELEASES = 15


def digest_card(week: Digest, controls: list[Control]) -> Card:
    sections = {
        "🌱 Spreading": [
            f"{song_line(each.song)}\n-# {how_it_spread(each, week.until, mention)}" for each in week.spread
        ],
        "📈 Rising": [f"**{escape(each.artist)}** · {how_it_rose(each)}" for each in week.risers],
        "👑 New crowns": [f"**{escape(each.artist)}** · {who_took(each, mention)}" for each in week.crowns],
        "🎧 This week's mix": [f"{number}. {song_line(song)}" for number, song in enumerate(week.mix.songs, 1)],
    }
    lines = [f"**{totals(week)}** since {format_dt(week.since, 'D')}"]
    lines += [line for heading, listed in sections.items() if listed for line in (f"### {heading}", *listed)]
    cover = addresses.beside([*(each.song for each in week.spread), *week.mix.songs])
    return Card("The week in music", lines, f"{ONLY_PUBLIC} /settings has the switch.", controls, cover=cover)


def releases_card(title: str, found: Releases, *, naming: bool) -> Card:
    """With `naming`, each release says who plays the artist."""
    lines, shown = list[str](), list[Release]()
    for each in found.releases[:MOST_RELEASES]:
        first_of_kind = not shown or (each.kind == SINGLE) != (shown[-1].kind == SINGLE)
        heading = ["### Singles" if each.kind == SINGLE else "### Albums and EPs"] * first_of_kind
        if len("\n".join([*lines, *heading, line := _release_line(each, naming)])) > PAGE_LIMIT - 100:
            break
        lines += [*heading, line]
        shown.append(each)
    if more := len(found.releases) - len(shown):
        lines.append(f"…and {more:,} more")
    settings = ServiceSettings.load()
    cover = next((each.cover for each in shown if each.cover and addresses.is_trusted(each.cover, settings)), None)
    nothing = f"Nothing in the last {found.days} days. **/releases days** looks further back."
    return Card(title, lines or [nothing], releases_checked(found), cover=cover)


def _release_line(release: Release, naming: bool) -> str:
    notes = [release_kind(release), format_dt(datetime.combine(release.released, time(12), UTC), "D")]
    if naming and release.listeners:
        notes.append(f"for {named(release.listeners, mention, 2)}")
    return f"**{escape(release.title)}** · {escape(release.artist)} [▶]({release.url})\n-# {' · '.join(notes)}"
