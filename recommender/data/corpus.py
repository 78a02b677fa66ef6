"""The corpus: all the data that retrieval, ranking and explanation read."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from recommender.arrays import NO_ROWS, Floats, Ints, distinct, isin, mask_of_any
from recommender.data.adjacency import adjacent_songs
from recommender.data.audience import Audience
from recommender.data.baskets import Basket, Baskets, all_baskets, popular_fallback, read_playlists
from recommender.data.catalog import Catalog, song_ids
from recommender.data.embeddings import Embeddings
from recommender.data.history import NO_HISTORY, History, read_histories
from recommender.data.listeners import Listeners
from recommender.data.related import RelatedSongs
from recommender.sparse import CsrMatrix, SparseVector

LATEST_SONGS = 20_000  # the most songs added since the fit that a query reads
CACHED_AUDIENCES = 64
GOLDEN_RATIO = 1.618033988749895


class Corpus:
    """The catalog and the histories, which are always current, and the tables made from them at the fit."""

    def __init__(
        self,
        catalog: Catalog,
        histories: Mapping[int, History],
        playlists: Sequence[Basket],
        related: RelatedSongs | None = None,
        time_zones: Mapping[int, ZoneInfo] | None = None,
    ) -> None:
        self.catalog = catalog
        self.histories = dict(histories)
        self.playlists = list(playlists)
        self.related = related or RelatedSongs()
        self.time_zones = dict(time_zones or {})
        self.baskets = Baskets(catalog, all_baskets(histories, playlists))
        self.adjacent = adjacent_songs(histories.values(), playlists)
        self.listeners = Listeners(histories)
        self.embeddings = Embeddings(catalog, self.baskets)

        self._fitted = len(catalog)
        held = [distinct(history.songs[history.kept]) for history in histories.values()]
        held += [distinct(playlist.songs) for playlist in playlists]
        self._fans = np.bincount(np.concatenate([NO_ROWS, *held]), minlength=self._fitted + 1).astype(np.float32)
        artist = catalog.artist[: self._fitted]
        self._artist_fans = np.bincount(artist, self._fans[:-1], len(catalog.artist_names) + 1).astype(np.float32)
        self.by_popularity: Ints = np.argsort(-self.popularity_score(np.arange(self._fitted)), kind="stable").astype(
            np.int32
        )
        """The songs known at the fit, most popular first."""
        self.popular_fallback = popular_fallback(self.baskets, self.by_popularity)
        self._by_artist = CsrMatrix.of(artist[self.by_popularity], self.by_popularity)
        genres = catalog.genres[self.by_popularity]
        self.by_genre = CsrMatrix.of(genres[genres > 0], np.repeat(self.by_popularity, (genres > 0).sum(1)))
        """Each genre's songs, most popular first."""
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
        catalog, similar = Catalog(songs), RelatedSongs()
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
                audience.add_songs(plays.songs)

    def add_related(self, related: pl.DataFrame) -> None:
        self.related.add(related, self.catalog)
        for audience in self._audiences.values():
            audience.add_related(self.catalog.rows(song_ids(related)))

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
                audience.add_songs(np.flatnonzero(mask_of_any(lists, len(self.catalog))))
        self._audiences[members] = audience
        if len(self._audiences) > CACHED_AUDIENCES:
            del self._audiences[next(iter(self._audiences))]
        return audience

    def before(self, at: int, playlists: Sequence[Basket] | None = None) -> "Corpus":
        """The corpus that a fit at that time would have built, optionally from other playlists."""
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
        """For each song, the members who kept it plus the playlists that held it, at the fit."""
        return self._fans.take(rows, mode="clip")

    def artist_fans(self, artists: Ints) -> Floats:
        """The sum of `fans` over each artist's songs."""
        return self._artist_fans.take(artists, mode="clip")

    def popularity_score(self, rows: Ints) -> Floats:
        """`fans`, with ties broken by the catalog's popularity and then by a hash, so that row order has no effect."""
        return self.fans(rows) + np.fmax(self.catalog.popularity.take(rows), 0) + 1e-7 * (rows * GOLDEN_RATIO % 1)

    def added_since_fit(self) -> Ints:
        """The rows of the latest songs added since the fit."""
        return np.arange(self._latest_start(), len(self.catalog))

    def _latest_start(self) -> int:
        return max(self._fitted, len(self.catalog) - LATEST_SONGS)

    def songs_by(self, artists: SparseVector, limit: int | Ints) -> SparseVector:
        """Each artist's `limit` most popular songs and any added since the fit, each with its artist's value."""
        rows, sizes = self._by_artist.gather(artists.rows, np.where(artists.rows > 0, limit, 0))
        start = self._latest_start()
        latest = isin(self.catalog.artist[start : len(self.catalog)], artists.rows[artists.rows > 0]).nonzero()[0]
        latest += start
        values = [artists.values.repeat(sizes), artists.at(self.catalog.artist.take(latest))]
        return SparseVector(np.concatenate([rows, latest]), np.concatenate(values))
