"""The options of `playlist create` and `playlist auto`, as both fronts take them, and the recipe that they mean."""

from dataclasses import dataclass

from bot.app import App
from bot.catalog import world
from bot.errors import UserError
from bot.members.context import RequestContext
from bot.playlists.recipes import DEFAULT_HOUR, DEFAULT_SIZE, Every, PlaylistKind, Recipe, Timing, Weekday
from bot.playlists.selecting import MODES
from bot.playlists.sql.shown_lists import BY, LIKE
from bot.recommend import requests
from bot.recommend.requests import NOTHING, TypedRequest
from bot.taste import clustering
from recommender import Request
from recommender.request.vocabulary import OCCASIONS

CLUSTER_ANCHORS = 20


@dataclass(frozen=True)
class PlaylistOptions:
    of: PlaylistKind | None = None
    count: int = DEFAULT_SIZE
    name: str | None = None
    cluster: str | None = None  # a number or a name
    fresh: bool = False
    who: set[int] | None = None  # None is the whole audience
    asked: TypedRequest = NOTHING

    @property
    def kind(self) -> PlaylistKind:
        """The kind that was named, or else the one that the other options imply."""
        if self.of:
            return self.of
        if self.fresh or self.who is not None:
            return PlaylistKind.GROUP
        return PlaylistKind.CLUSTER if self.cluster else PlaylistKind.RECOMMENDATIONS


@dataclass(frozen=True)
class ScheduleOptions:
    every: Every = Every.WEEK
    hour: int = DEFAULT_HOUR
    day: Weekday | None = None
    channel: int | None = None  # where each edition is announced

    def timing(self, zone: str) -> Timing:
        if self.every is Every.DAY and self.day is not None:
            raise UserError("A day of the week goes only with a weekly playlist.")
        return Timing(self.every, self.hour, self.day or Weekday.Monday, zone)


async def recipe_for(app: App, ctx: RequestContext, options: PlaylistOptions) -> tuple[Recipe, str]:
    """The recipe, and a default name for it that identifies nobody."""
    kind = options.kind
    if options.cluster and kind is not PlaylistKind.CLUSTER:
        raise UserError("A cluster goes only with a playlist of a taste cluster.")
    if options.fresh and kind is not PlaylistKind.GROUP:
        raise UserError("Only a group mix can be fresh. For songs that are new to you, choose discoveries.")
    if options.who is not None and kind is not PlaylistKind.GROUP:
        raise UserError("The who option goes only with a group mix.")
    if options.asked and kind not in MODES:
        raise UserError("A request goes only with recommendations, discoveries or a group mix.")
    if kind is PlaylistKind.CLUSTER:
        cluster = await clustering.cluster_called(app, ctx, options.cluster or "1")
        anchors = tuple(song.id for song in cluster.songs[:CLUSTER_ANCHORS])
        return Recipe(kind, options.count, around=anchors), cluster.name
    async with world.fetching(app, world.REQUEST_S) as fetcher:
        request = (await requests.interpret(app, ctx, fetcher, options.asked)).request
    recipe = Recipe(kind, options.count, options.fresh, request=request.to_json() if request else None)
    return recipe, default_name(kind, request, fresh=options.fresh)


def default_name(of: PlaylistKind, request: Request, *, fresh: bool = False) -> str:
    """Such as "Calm 1990s rock mix" or "Discoveries like Björk". It omits free words, which may name someone."""
    wanted = request.wanted
    occasions = [each for each in OCCASIONS if f" {each} " in f" {' '.join(wanted.words)} "]
    topic = " ".join([*wanted.moods, *map(str, wanted.years), " and ".join(wanted.genres), *occasions]).split()
    artists = dict.fromkeys([*(artist for artist, _ in request.songs), *request.artists])
    kind = "fresh group mix" if fresh else of.value
    if of is PlaylistKind.RECOMMENDATIONS and (topic or artists):
        kind = "mix"
    name = " ".join([*topic, kind])
    if artists:
        name += (BY if request.own_songs else LIKE) + ", ".join(artists)
    return name[0].upper() + name[1:]
