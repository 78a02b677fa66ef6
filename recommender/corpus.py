"""Everything that the methods know."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np

from recommender.arrays import NO_ROWS, Floats, Ints, Lists, Scores, distinct, places
from recommender.baskets import Basket, Baskets, all_baskets
from recommender.catalog import Catalog
from recommender.history import NO_HISTORY, History
from recommender.vectors import Vectors

LATEST_SONGS = 20_000  # of those added since the fit, the most that a query looks through


class Corpus:
    """The catalog and the histories, which are always current, and the tables made from them at the fit."""

    def __init__(
        self,
        catalog: Catalog,
        histories: Mapping[int, History],
        playlists: Sequence[Basket],
        time_zones: Mapping[int, ZoneInfo] | None = None,
    ) -> None:
        self.catalog = catalog
        self.histories = dict(histories)
        self.playlists = list(playlists)
        self.time_zones = dict(time_zones or {})
        self.baskets = Baskets(catalog, all_baskets(histories, playlists))
        self.vectors = Vectors(catalog, self.baskets)

        self._fitted = len(catalog)
        held = [distinct(history.songs[history.kept]) for history in histories.values()]
        held += [distinct(playlist.songs) for playlist in playlists]
        self._fans = np.bincount(np.concatenate([NO_ROWS, *held]), minlength=self._fitted + 1).astype(np.float32)
        artist = catalog.artist[: self._fitted]
        self._artist_fans = np.bincount(artist, self._fans[:-1], len(catalog.artist_names) + 1).astype(np.float32)
        self.charts: Ints = np.argsort(-self.fame(np.arange(self._fitted)), kind="stable").astype(np.int32)
        """The songs known at the fit, best known first."""
        self._by_artist = Lists.of(artist[self.charts], self.charts)

    def before(self, at: int) -> "Corpus":
        """The corpus as a fit at that time would have made it, for learning from what came next."""
        histories = {member: history.until(at) for member, history in self.histories.items()}
        return Corpus(self.catalog, histories, self.playlists, self.time_zones)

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
        """`fans`, with the catalog's popularity to break ties."""
        return self.fans(rows) + np.fmax(self.catalog.popularity[rows], 0)

    def latest(self) -> Ints:
        """Songs added since the fit."""
        return np.arange(max(self._fitted, len(self.catalog) - LATEST_SONGS), len(self.catalog))

    def songs_by(self, artists: Scores, limit: int) -> Scores:
        """Each artist's `limit` best known songs and any added since the fit, with the artist's value."""
        artists = artists[artists.rows > 0]
        rows, sizes = self._by_artist.gather(artists.rows, limit)
        latest = self.latest()
        place = places(self.catalog.artist[latest], artists.rows)
        values = [np.repeat(artists.values, sizes), artists.values[place[place >= 0]]]
        return Scores(np.concatenate([rows, latest[place >= 0]]), np.concatenate(values))
