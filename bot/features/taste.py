"""A member's taste as named clusters."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.errors import BRING_HISTORY, UserError
from bot.features import unique
from bot.features.app import App
from bot.features.askers import Asker
from bot.features.sounds import cluster_names
from bot.features.unique import FEWEST_SONGS
from bot.store import songs
from bot.store.songs import Song
from recommender import Standout, TasteMap

OUTLIERS_SHOWN = 5
THIN_TASTE = 50


@dataclass(frozen=True)
class Cluster:
    number: int  # from 1, the most played first
    name: str  # by its sound and genre or, where those are unknown, its leading artist
    artists: list[str]
    share: float  # of the member's listening
    songs: list[Song]  # the most played first


@dataclass(frozen=True)
class Taste:
    clusters: list[Cluster]
    outliers: list[tuple[Song, Standout]]
    map: TasteMap

    @property
    def thin(self) -> bool:
        return len(self.map.songs) < THIN_TASTE


async def taste(app: App, asker: Asker) -> Taste:
    mapped = await _mapped(app, asker)
    on_the_map = set(mapped.songs.tolist())
    found = await unique.of_listening(app, asker, [asker.id], unique.MOST_COMPARED)
    outliers = [(song, why) for song, why in found.standouts if song.id in on_the_map]
    return Taste(await _named(app, mapped), outliers[:OUTLIERS_SHOWN], mapped)


async def clusters(app: App, asker: Asker) -> list[Cluster]:
    return await _named(app, await _mapped(app, asker))


async def cluster_around(app: App, asker: Asker, song_ids: Iterable[int]) -> Cluster:
    """The cluster that now holds most of these songs. Numbers and names shift as a history grows; songs do not."""
    wanted = set(song_ids)
    return max(await clusters(app, asker), key=lambda cluster: sum(song.id in wanted for song in cluster.songs))


async def _mapped(app: App, asker: Asker) -> TasteMap:
    mapped = await app.models.ask(asker.member, lambda model: model.member_taste(asker.id))
    if len(mapped.songs) < FEWEST_SONGS:
        raise UserError(f"It takes {FEWEST_SONGS} songs to map a taste. Play a few more.", BRING_HISTORY)
    return mapped


async def _named(app: App, mapped: TasteMap) -> list[Cluster]:
    async with app.db.read() as conn:
        known = await songs.get(conn, mapped.songs.tolist())
    return [
        Cluster(number, name, each.artists, each.share, [known[song] for song in each.songs if song in known])
        for number, (name, each) in enumerate(zip(cluster_names(mapped.clusters), mapped.clusters, strict=True), 1)
    ]
