"""Songs that keep company: playlists, and listening sessions used as playlists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from recommender.arrays import NO_ROWS, Ints, Lists, Scores
from recommender.catalog import Catalog, song_ids
from recommender.history import History

LONGEST_SESSION = 100  # a longer one drifts, so it is cut into pieces
LONGEST_PLAYLIST = 500
RECENT_PLAYS = 30_000  # of each member
BASKETS_PER_SONG = 500  # the most that a query follows, so that its cost does not grow with the server
PUBLIC = -1


@dataclass(frozen=True, slots=True)
class Playlist:
    songs: Ints
    owner: int | None


def read_playlists(playlists: pl.DataFrame, catalog: Catalog) -> list[Playlist]:
    if playlists.is_empty():
        return []
    playlists = playlists.sort("playlist", "position", maintain_order=True)
    starts = playlists["playlist"].is_first_distinct().arg_true().to_numpy()
    owners = playlists["member"][starts].to_list() if "member" in playlists.columns else [None] * len(starts)
    songs = np.split(catalog.admit(song_ids(playlists)), starts[1:])
    return [Playlist(*pair) for pair in zip(songs, owners, strict=True)]


class Baskets:
    """Every playlist and session as a list of distinct kept songs, indexed both ways. Fixed at the fit.

    Sessions are numbered after playlists, oldest first, and each song lists its latest baskets first.
    """

    def __init__(self, catalog: Catalog, histories: Mapping[int, History], playlists: Sequence[Playlist]) -> None:
        owners = {playlist.owner for playlist in playlists if playlist.owner is not None}
        self.members = {member: number for number, member in enumerate(sorted(owners | set(histories)))}
        pieces = [_pieces(playlist.songs, self._number(playlist.owner)) for playlist in playlists]
        pieces += [_sessions(history[-RECENT_PLAYS:], self.members[member]) for member, history in histories.items()]
        songs, opens, owner, ended = (
            np.concatenate([NO_ROWS, *(piece[column] for piece in pieces)]) for column in range(4)
        )
        order = np.argsort(ended, kind="stable")
        self.owner: Ints = owner[order]
        """Each basket's member, as numbered in `members`, or PUBLIC."""
        self.ended: Ints = ended[order]
        """When each session ended; 0 for a playlist."""
        basket = np.argsort(order)[np.cumsum(opens) - 1]
        first = pl.Series(basket << 32 | songs).is_first_distinct().to_numpy()
        self.songs = Lists.of(basket[first], songs[first])
        """Each basket's songs, in order."""
        self.sizes: Ints = np.diff(self.songs.starts)
        basket = np.repeat(np.arange(len(self)), self.sizes)
        self.holding = Lists.of(self.songs.items[::-1], basket[::-1])
        """Each song's baskets."""

    def __len__(self) -> int:
        return len(self.owner)

    def _number(self, member: int | None) -> int:
        return PUBLIC if member is None else self.members[member]

    def overlap(self, songs: Scores) -> Scores:
        """For each basket that holds any of the songs, the sum of their values."""
        return self.holding.spread(songs, BASKETS_PER_SONG)


def _pieces(songs: Ints, owner: int) -> tuple[Ints, Ints, Ints, Ints]:
    """A playlist's songs and which of them open a basket, then each basket's owner and time."""
    opens = np.arange(len(songs)) % LONGEST_PLAYLIST == 0
    return songs, opens.astype(np.int8), np.full(opens.sum(), owner), np.zeros(opens.sum(), np.int64)


def _sessions(history: History, owner: int) -> tuple[Ints, Ints, Ints, Ints]:
    """The same for a member's sessions."""
    session = np.cumsum(history.opens_session())[history.kept]
    kept = history[history.kept]
    opens = (np.arange(len(kept)) - np.searchsorted(session, session)) % LONGEST_SESSION == 0
    return kept.songs, opens.astype(np.int8), np.full(opens.sum(), owner), kept.ended[np.roll(opens, -1)]
