"""What all suggestions share: the recommender's options, and turning its picks into songs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.app import App
from bot.catalog.sql import artists, songs
from bot.catalog.sql.songs import Song
from bot.errors import BRING_HISTORY, UserError
from bot.members.context import RequestContext
from bot.members.sql import favourites, opinions
from bot.outcomes import sql as outcomes_sql
from bot.skips import risks
from recommender import MoodWeights, Options, Pick, Why
from recommender.names import artist_key

ARTIST_CAP = 2


@dataclass(frozen=True)
class Suggestion:
    song: Song
    pick: Pick
    related: Song | None  # the song that the pick's reason refers to
    risky: bool = False  # the member is likely to skip it
    favourite: str | None = None  # the favourite artist for whom `related` stands


def too_little() -> UserError:
    return UserError("There is too little to go on yet. Play a few songs.", BRING_HISTORY)


async def options_for(app: App, ctx: RequestContext, listeners: Iterable[int] | None = None) -> Options:
    """The bot's variety rules, with the likes, favourite artists and blocks of the member or of all `listeners`."""
    async with app.db.read() as conn:
        members = [ctx.id] if listeners is None else list(listeners)
        said, standing_in = await opinions.of(conn, members), await favourites.songs_of(conn, members)
        ignored = await outcomes_sql.ignored(conn, ctx.id, app.clock()) if listeners is None else {}
    return Options(
        audience=ctx.audience,
        artist_cap=ARTIST_CAP,
        one_version=True,
        liked=said.liked | (standing_in.keys() - said.disliked),
        disliked=said.disliked,
        blocked_songs=said.blocked_songs,
        blocked_artists=said.blocked_artists,
        mood_weights=MoodWeights(**ctx.member.mood_weights or {}),
        ignored=ignored,
    )


async def describe(
    app: App, ctx: RequestContext, picks: Sequence[Pick], *, warn: bool = False, asked_for: Iterable[str] = ()
) -> list[Suggestion]:
    """The picks under names that the member may see, less any that have none. `warn` marks the likely skips.

    A reason may also name the artists in `asked_for`, whom nobody here needs to know.
    """
    async with app.db.read() as conn:
        known = await songs.get(conn, {song for pick in picks for song in (pick.song, pick.reason.song) if song}, ctx)
        spelled = await artists.respell(conn, {pick.reason.artist for pick in picks if pick.reason.artist}, ctx)
        standing_in = await favourites.songs_of(conn, [ctx.id])

    by_key = {artist_key(name): name for name in (*(song.artist for song in known.values()), *asked_for)}

    def respelled(pick: Pick) -> Pick:
        artist = pick.reason.artist
        if artist:
            own = known[pick.song].artist if pick.reason.kind in (Why.ARTIST, Why.SIMILAR, Why.TOP_SONG) else None
            artist = spelled.get(artist) or by_key.get(artist_key(artist)) or own
        return pick._replace(reason=pick.reason._replace(artist=artist))

    def favourite(pick: Pick) -> str | None:
        return standing_in.get(pick.reason.song or 0) if pick.reason.kind in (Why.LIKED, Why.SAVED) else None

    picks = [respelled(pick) for pick in picks if pick.song in known]
    risky = await risks.risky(app, ctx, [known[pick.song] for pick in picks]) if warn else set()
    return [
        Suggestion(known[pick.song], pick, known.get(pick.reason.song or 0), pick.song in risky, favourite(pick))
        for pick in picks
    ]
