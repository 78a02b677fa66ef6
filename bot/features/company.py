"""Who else on a server knows an artist or a song, and whose taste is nearest."""

from dataclasses import dataclass

from bot.errors import BRING_HISTORY, UserError
from bot.features import finding, statistics
from bot.features.app import App
from bot.features.askers import Asker
from bot.features.suggestions import options_for
from bot.store import fans, songs
from bot.store.members import LOCAL_LISTENER
from bot.store.songs import Song
from recommender.names import artist_key


@dataclass(frozen=True)
class Fans:
    of: Song | str  # a song or an artist
    plays: dict[int, int]  # by member, the most first; skips do not count


@dataclass(frozen=True)
class Match:
    member: int
    likeness: float
    shared_artists: tuple[str, ...]
    to_borrow: list[Song]


def song_text(song: str, artist: str | None) -> str:
    """What to search for when both are given: the artist narrows a title, and a chosen song needs no help."""
    return f"{artist} {song}" if artist and not finding.REFERENCE.fullmatch(song) else song


async def fans_of_song(app: App, asker: Asker, song: Song) -> Fans:
    async with app.db.read() as conn:
        counted = await fans.of_song(conn, asker.audience, song.id)
    return Fans(song, {member: plays for member, _, plays in counted})


async def fans_of_artist(app: App, asker: Asker, text: str | None = None) -> Fans:
    """Of the artist typed, however sloppily, or else of the one that the asker is playing or last played."""
    artist = text.strip() if text else await _current_artist(app, asker)
    found = await _fans_of_exactly(app, asker, artist)
    if not found.plays and (known := await finding.nearest_artist(app, asker, artist)):
        return await _fans_of_exactly(app, asker, known)
    return found


async def matches(app: App, asker: Asker, count: int, other: int | None = None) -> list[Match]:
    """The members nearest to the asker in taste, or just how `other` compares."""
    if other == asker.id:
        raise UserError("You match yourself perfectly. Name someone else, or nobody to see who is nearest.")
    others, options = sorted(asker.audience) if other is None else [other], await options_for(app, asker)
    found = await app.models.ask(
        asker.member, lambda model: model.neighbours(asker.id, others, app.clock(), count, options)
    )
    if not found and not await statistics.recent(app, asker, 1):
        raise UserError("You have no plays to compare yet. Play a few songs.", BRING_HISTORY)
    if not found and asker.id == LOCAL_LISTENER:
        raise UserError("The local listener has nobody to compare with. Give --member ID to ask for a Discord user.")
    if not found:  # the same words whether someone is hidden, has left, never opted in or has no plays
        whom = "Nobody else here has" if other is None else "That member has no"
        raise UserError(f"{whom} listening to compare with. People count once they have run /start and played a song.")
    async with app.db.read() as conn:
        known = await songs.get(conn, [song for each in found for song in each.to_borrow])
    return [
        Match(each.member, each.likeness, each.shared_artists, [known[s] for s in each.to_borrow if s in known])
        for each in found
    ]


async def _fans_of_exactly(app: App, asker: Asker, artist: str) -> Fans:
    async with app.db.read() as conn:
        counted = await fans.of_artist(conn, asker.audience, artist_key(artist))
    spelled = next((spelling for _, spelling, _ in counted), artist)
    return Fans(spelled, {member: plays for member, _, plays in counted})


async def _current_artist(app: App, asker: Asker) -> str:
    playing = await statistics.playing_now(app, asker)
    if playing and playing.track.artist:
        return playing.song.artist if playing.song else songs.first_artist(playing.track.artist)
    for song, _ in await statistics.recent(app, asker, 1):
        return song.artist
    raise UserError("Name an artist or a song. You have no plays yet to take one from.")
