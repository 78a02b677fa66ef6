"""Everything that the methods know."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from recommender.adjacency import adjacent_songs
from recommender.arrays import NO_ROWS, Floats, Ints, Lists, Scores, distinct, mask_of_any, within
from recommender.audience import Audience
from recommender.baskets import Basket, Baskets, all_baskets, read_playlists
from recommender.catalog import Catalog, song_ids
from recommender.cross_section import cross_section
from recommender.history import NO_HISTORY, History, read_histories
from recommender.listeners import Listeners
from recommender.related import Related
from recommender.vectors import Vectors

LATEST_SONGS = 20_000  # of those added since the fit, the most that a query looks through
CACHED_AUDIENCES = 64
GOLDEN_RATIO = 1.618033988749895


class Corpus:
    """The catalog and the histories, which are always current, and the tables made from them at the fit."""

    def __init__(
        self,
        catalog: Catalog,
        histories: Mapping[int, History],
        playlists: Sequence[Basket],
        related: Related | None = None,
        time_zones: Mapping[int, ZoneInfo] | None = None,
    ) -> None:
        self.catalog = catalog
        self.histories = dict(histories)
        self.playlists = list(playlists)
        self.related = related or Related()
        self.time_zones = dict(time_zones or {})
        self.baskets = Baskets(catalog, all_baskets(histories, playlists))
        self.adjacent = adjacent_songs(histories.values(), playlists)
        self.listeners = Listeners(histories)
        self.vectors = Vectors(catalog, self.baskets)

        self._fitted = len(catalog)
        held = [distinct(history.songs[history.kept]) for history in histories.values()]
        held += [distinct(playlist.songs) for playlist in playlists]
        self._fans = np.bincount(np.concatenate([NO_ROWS, *held]), minlength=self._fitted + 1).astype(np.float32)
        artist = catalog.artist[: self._fitted]
        self._artist_fans = np.bincount(artist, self._fans[:-1], len(catalog.artist_names) + 1).astype(np.float32)
        self.charts: Ints = np.argsort(-self.fame(np.arange(self._fitted)), kind="stable").astype(np.int32)
        """The songs known at the fit, best known first."""
        self.cross_section = cross_section(self.baskets, self.charts)
        self._by_artist = Lists.of(artist[self.charts], self.charts)
        genres = catalog.genres[self.charts]
        self.by_genre = Lists.of(genres[genres > 0], np.repeat(self.charts, (genres > 0).sum(1)))
        """Each genre's songs, best known first."""
        self._audiences: dict[frozenset[int] | None, Audience] = {}  # the least recently used first

    @classmethod
    def read(
        cls,
        songs: pl.DataFrame,
        plays: pl.DataFrame | None,
        playlists: pl.DataFrame | None,
        related: pl.DataFrame | None,
        time_zones: Mapping[int, str] | None,
    ) -> "Corpus":
        catalog, similar = Catalog(songs), Related()
        histories = {} if plays is None else dict(read_histories(plays, catalog))
        lists = [] if playlists is None else read_playlists(playlists, catalog)
        if related is not None:
            similar.add(related, catalog)
        zones = {member: ZoneInfo(zone) for member, zone in (time_zones or {}).items()}
        return cls(catalog, histories, lists, similar, zones)

    def add_plays(self, member: int, plays: History) -> None:
        self.listeners.add(member, plays, self.history(member))
        self.histories[member] = self.history(member).extended(plays)
        for audience in self._audiences.values():
            if audience.members is not None and member in audience:
                audience.admit(plays.songs)

    def add_related(self, related: pl.DataFrame) -> None:
        self.related.add(related, self.catalog)
        for audience in self._audiences.values():
            audience.relate(self.catalog.rows(song_ids(related)))

    def forget(self, member: int) -> None:
        self.histories.pop(member, None)
        self.baskets.forget(member)
        self.listeners.forget(member)
        self._audiences = {members: seen for members, seen in self._audiences.items() if member not in seen}

    def audience(self, members: frozenset[int] | None) -> Audience:
        audience = self._audiences.pop(members, None)
        if audience is None:
            audience = Audience(members, self.catalog, self.baskets, self.related)
            if members is not None:
                lists = [
                    playlist.songs for playlist in self.playlists if playlist.owner in members or playlist.owner is None
                ]
                lists += [self.history(member).songs for member in members]
                audience.admit(np.flatnonzero(mask_of_any(lists, len(self.catalog))))
        self._audiences[members] = audience
        if len(self._audiences) > CACHED_AUDIENCES:
            del self._audiences[next(iter(self._audiences))]
        return audience

    def before(self, at: int, playlists: Sequence[Basket] | None = None) -> "Corpus":
        """The corpus as a fit at that time would have made it, perhaps from fewer playlists."""
        histories = {member: history.until(at) for member, history in self.histories.items()}
        playlists = self.playlists if playlists is None else playlists
        return Corpus(self.catalog, histories, playlists, self.related, self.time_zones)

    def history(self, member: int) -> History:
        return self.histories.get(member, NO_HISTORY)

    def utc_offset(self, member: int, at: int) -> int:
        """The seconds to add to a time near `at` to get the member's local time."""
        offset = datetime.fromtimestamp(at, self.time_zones.get(member, UTC)).utcoffset()
        return int(offset.total_seconds()) if offset else 0

    def fans(self, rows: Ints) -> Floats:
        """How many members kept each song, and playlists held it, at the fit."""
        return self._fans.take(rows, mode="clip")

    def artist_fans(self, artists: Ints) -> Floats:
        """The sum of `fans` over each artist's songs."""
        return self._artist_fans.take(artists, mode="clip")

    def fame(self, rows: Ints) -> Floats:
        """`fans`, with ties broken by the catalog's popularity, and then scattered so that no one history leads."""
        return self.fans(rows) + np.fmax(self.catalog.popularity.take(rows), 0) + 1e-7 * (rows * GOLDEN_RATIO % 1)

    def latest(self) -> Ints:
        """Songs added since the fit."""
        return np.arange(self._latest_start(), len(self.catalog))

    def _latest_start(self) -> int:
        return max(self._fitted, len(self.catalog) - LATEST_SONGS)

    def songs_by(self, artists: Scores, limit: int | Ints) -> Scores:
        """Each artist's `limit` best known songs and any added since the fit, with the artist's value."""
        rows, sizes = self._by_artist.gather(artists.rows, np.where(artists.rows > 0, limit, 0))
        start = self._latest_start()
        latest = within(self.catalog.artist[start : len(self.catalog)], artists.rows[artists.rows > 0]).nonzero()[0]
        latest += start
        values = [artists.values.repeat(sizes), artists.at(self.catalog.artist.take(latest))]
        return Scores(np.concatenate([rows, latest]), np.concatenate(values))
