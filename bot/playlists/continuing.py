"""Songs that go with a list of songs, from the server's listening and from the music services."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from bot.app import App
from bot.catalog import world
from bot.catalog.sql import artists
from bot.catalog.sql.songs import Song
from bot.members.context import RequestContext
from bot.playlists.selecting import personal_options
from bot.recommend import answering, requests
from bot.recommend.answering import Notes
from bot.recommend.requests import NOTHING, TypedRequest
from bot.recommend.suggestions import ARTIST_CAP, Suggestion, describe
from bot.stats.sql import listeners
from recommender import Mode, Options, Question, Shortfall, Why
from recommender.names import artist_key, version_key
from recommender.request import MOST_SEEDS


async def continuation(
    app: App, ctx: RequestContext, songs: Sequence[Song], count: int, asked: TypedRequest = NOTHING
) -> tuple[list[Suggestion], Notes]:
    """The two sources take turns, but the server's picks come last where it has little to go by.

    A request keeps to the services' picks, which are checked against it.
    """
    options = await personal_options(app, ctx)
    async with world.fetching(app, answering.time_allowed(Mode.NEXT)) as fetcher:
        understood = await requests.interpret(app, ctx, fetcher, asked)
        request = understood.request
        seeds = _typical(songs, MOST_SEEDS - len(request.songs) - len(request.artists))
        seeded = replace(understood, request=request.with_seeds((song.artist, song.title) for song in seeds))
        unlisted = replace(options, rested=options.rested | {song.id for song in songs if song.id})
        question = Question(Mode.NEXT, (), app.clock(), 2 * count, unlisted)  # twice, as some may be in the list
        fetched, notes = await answering.answer(app, ctx, fetcher, question, seeded)
    local = [] if request else await _from_server(app, ctx, songs, count, options)
    mostly_known = 2 * sum(bool(song.id) for song in songs) >= len(songs)
    strong = [each for each in local if mostly_known and not _seen_together_once(each)]
    turns = filter(None, chain.from_iterable(zip_longest(strong, fetched)))
    chosen = _varied([*turns, *local], songs)[:count]
    shortfall = (notes.shortfall or Shortfall.FEW_SIMILAR) if len(chosen) < count else None
    understood = replace(understood, unknown=notes.understood.unknown)
    return chosen, replace(notes, understood=understood, shortfall=shortfall)


def _seen_together_once(suggestion: Suggestion) -> bool:
    return suggestion.pick.reason.kind is Why.TOGETHER and suggestion.pick.reason.count == 1


def _typical(songs: Sequence[Song], count: int) -> list[Song]:
    """One song by each of the list's commonest artists. Among equals, those that were added last."""
    latest = {artist_key(song.artist): song for song in songs}
    common = Counter(artist_key(song.artist) for song in reversed(songs)).most_common(count)
    return [latest[artist] for artist, _ in common]


async def _from_server(
    app: App, ctx: RequestContext, songs: Sequence[Song], count: int, options: Options
) -> list[Suggestion]:
    """If none of the songs is known here, known songs by their artists are the seeds."""
    if not (seeds := [song.id for song in songs if song.id]):
        async with app.db.read() as conn:
            seeds = await listeners.one_song_of_each(conn, ctx.audience, {artists.key(song.artist) for song in songs})
    if not seeds:
        return []
    picks = await app.models.ask(ctx.member, lambda model: model.continue_playlist(seeds, count, options))
    return await describe(app, ctx, [pick for pick in picks if pick.reason.kind is not Why.POPULAR], warn=True)


def _varied(suggestions: list[Suggestion], listed: Sequence[Song]) -> list[Suggestion]:
    """Without any version of a listed or earlier song, and within the cap for each artist."""
    seen, taken, chosen = {version_key(song.artist, song.title) for song in listed}, Counter[str](), []
    for each in suggestions:
        version, artist = version_key(each.song.artist, each.song.title), artist_key(each.song.artist)
        if version not in seen and taken[artist] < ARTIST_CAP:
            seen.add(version)
            taken[artist] += 1
            chosen.append(replace(each, pick=each.pick._replace(new=False)))
    return chosen
