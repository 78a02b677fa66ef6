"""Everything that the methods know."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from recommender.baskets import Baskets, Playlist
from recommender.catalog import Catalog
from recommender.history import NO_HISTORY, History


class Corpus:
    """The catalog and the histories, which are always current, and the tables made from them at the fit."""

    def __init__(self, catalog: Catalog, histories: Mapping[int, History], playlists: Sequence[Playlist]) -> None:
        self.catalog = catalog
        self.histories = dict(histories)
        self.playlists = list(playlists)
        self.time_zones: dict[int, ZoneInfo] = {}
        self.baskets = Baskets(catalog, histories, playlists)

    def history(self, member: int) -> History:
        return self.histories.get(member, NO_HISTORY)

    def utc_offset(self, member: int, at: int) -> int:
        """The seconds to add to a time near `at` to get the member's local time."""
        offset = datetime.fromtimestamp(at, self.time_zones.get(member, UTC)).utcoffset()
        return int(offset.total_seconds()) if offset else 0
