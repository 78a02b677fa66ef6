"""Finds songs from what people type or paste: a trigram shortlist, then fuzzy scoring of each name on it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from recommender.names.keys import lowered
from recommender.names.scoring import IndexedName, score_names
from recommender.names.text import SearchQuery, linked_track, searchable, title_parts
from recommender.names.trigrams import Postings, padded, trigrams, whole_names
from recommender.strings import PackedStrings

SHORTLIST = 60  # the number of names that are scored
POSTINGS_READ = 120_000  # a query reads its rarest trigrams, up to this many postings
LARGEST_MERGE = 5_000  # added names are merged into segments of up to about this size, so that `add` stays fast
SPOTIFY_ID_LENGTH = 22

MIN_SEARCH_SCORE = 0.4
MIN_CHOICE_SCORE = 0.62
MIN_CLEAR_SCORE = 0.8
MIN_MARGIN = 0.03
# Tie-breakers. Together they stay under MIN_MARGIN.
OWN_BONUS = 0.015
POPULARITY_BONUS = 0.003

Songs = Collection[int] | NDArray[np.int64]


@dataclass(frozen=True)
class Match:
    song: int
    score: float  # 1 for an exact name
    complete: bool = True  # False when the text gives only a part of the title


@dataclass(frozen=True)
class Resolution:
    """One clear `song`; or no song and some `choices` to ask about; or neither, when nothing is like the text."""

    song: int | None
    choices: list[Match]


class _Candidate(NamedTuple):
    song: int
    name: IndexedName
    rough: float
    bonus: float


class _Segment:
    """Some names with their trigram index, in numpy arrays, which a saved model can map."""

    def __init__(self, names: pl.DataFrame) -> None:
        self.mergeable = names if names.height <= LARGEST_MERGE else None
        self.songs, self.popularity = names["song"].to_numpy(), names["popularity"].to_numpy()
        self._fields = [PackedStrings(names[field]) for field in IndexedName._fields]
        links = names.select("song", id="spotify_ids").explode("id")
        links = links.filter(pl.col("id").str.len_bytes() == SPOTIFY_ID_LENGTH)
        self._linked_songs = links["song"].to_numpy()
        self._spotify_ids = np.array(links["id"].cast(pl.Binary).to_list(), f"S{SPOTIFY_ID_LENGTH}")
        text = pl.concat_str(pl.lit("  "), "artist", pl.lit("  "), "title", "notes", pl.lit(""), separator=" ")
        closed = names.select(pl.col("artist", "title").str.replace_all(" ", "", literal=True))
        self.postings = Postings(names.select(text).to_series().to_list(), *(column.to_list() for column in closed))
        # Among names with the same trigrams of the query, short and popular ones come first.
        length = (pl.col("artist") + pl.col("title")).str.len_chars() + 0.3 * pl.col("notes").str.len_chars()
        prior = (length + 10) ** -0.25 * (1 + 0.05 * pl.col("popularity"))
        self.prior = names.select(prior.cast(pl.Float32)).to_series().to_numpy()

    def names(self, rows: NDArray[np.intp]) -> list[IndexedName]:
        return list(map(IndexedName, *(field.take(rows) for field in self._fields)))

    def linked_to(self, spotify_id: str) -> list[int]:
        songs: list[int] = self._linked_songs[self._spotify_ids == spotify_id.encode()].tolist()
        return songs


class SongIndex:
    """Search over a frame of `song, artist, title`, with optional `popularity` and `spotify_ids` (a list) columns.

    A song may have several rows, one for each spelling. The index can be pickled.
    """

    def __init__(self, songs: pl.DataFrame) -> None:
        self._parts: list[_Segment] = []
        self.add(songs)

    def add(self, songs: pl.DataFrame) -> None:
        """Take in new songs, or further spellings and ids of known ones."""
        if songs.is_empty():
            return
        names, parts = _names(songs), list(self._parts)
        while parts and (last := parts[-1].mergeable) is not None and last.height <= 2 * names.height:
            names = pl.concat([last, names])
            parts.pop()
        self._parts = [*parts, _Segment(names)]  # at once, so that a search in another thread sees all or nothing

    def search(self, text: str, n: int = 10, *, among: Songs | None = None, own: Songs = ()) -> list[Match]:
        """The best matches, one per song. Only songs in `among` are returned, and `own` songs win ties."""
        if track := linked_track(text):
            linked = dict.fromkeys(song for part in self._parts for song in part.linked_to(track))
            return [Match(song, 1.0) for song in linked if among is None or song in among][: max(n, 0)]
        query = SearchQuery.read(text)
        if n <= 0 or not query.words or not self._parts:
            return []
        rows = self._shortlist(query, max(SHORTLIST, 2 * n), None if among is None else _array(among), _array(own))
        scored = zip(rows, score_names(query, [row.name for row in rows]), strict=True)
        best: dict[int, Match] = {}
        for row, fit in sorted(scored, key=lambda pair: -(pair[0].bonus + pair[1].score)):
            if fit.score >= MIN_SEARCH_SCORE:
                best.setdefault(row.song, Match(row.song, fit.score, fit.complete))
        return list(best.values())[:n]

    def resolve(self, text: str, n: int = 5, *, among: Songs | None = None, own: Songs = ()) -> Resolution:
        """The one song that the text clearly means, or else up to n choices."""
        choices = [m for m in self.search(text, max(n, 2), among=among, own=own) if m.score >= MIN_CHOICE_SCORE]
        if not choices:
            return Resolution(None, [])
        best = choices[0]
        rivals = [
            m for m in choices[1:] if m.score > best.score - MIN_MARGIN and (m.song in own or best.song not in own)
        ]
        clear = best.score >= MIN_CLEAR_SCORE and best.complete and not rivals
        return Resolution(best.song if clear else None, choices[:n])

    def _shortlist(
        self, query: SearchQuery, size: int, among: NDArray[np.int64] | None, own: NDArray[np.int64]
    ) -> list[_Candidate]:
        parts, letters = self._parts, np.unique(trigrams(padded(query.whole)))
        grams = np.r_[letters, whole_names(query.runs)]
        emphasis = np.r_[
            np.where(np.isin(letters, trigrams(padded(query.core))), 1, 0.3),
            [4 if run in query.pieces else 1.5 if len(run) > 2 else 0.5 for run in query.runs],
        ]
        spans = [part.postings.spans(grams) for part in parts]
        counts = np.sum([span[:, 1] - span[:, 0] for span in spans], axis=0)
        weights = emphasis * np.log1p(sum(len(part.songs) for part in parts) / (counts + 1))
        order = np.argsort(counts / weights, kind="stable")[np.count_nonzero(counts == 0) :]
        if not len(order):
            return []
        read = order[np.cumsum(counts[order]) - counts[order] < POSTINGS_READ]
        found: list[_Candidate] = []
        for part, span in zip(parts, spans, strict=True):
            shared = part.postings.weigh(span[read], weights[read])
            rows = np.flatnonzero(shared > (0.3 * shared.max(initial=0) if among is None else 0))
            if among is not None:
                rows = rows[np.isin(part.songs[rows], among)]
            is_own = np.isin(part.songs[rows], own)
            rough = shared[rows] * part.prior[rows] * (1 + 0.3 * is_own)
            best = np.sort(np.argpartition(-rough, size)[:size]) if len(rows) > size else slice(None)
            rows = rows[best]
            bonus = OWN_BONUS * is_own[best] + POPULARITY_BONUS * part.popularity[rows].astype(float)
            found += map(_Candidate, part.songs[rows].tolist(), part.names(rows), rough[best].tolist(), bonus.tolist())
        return sorted(found, key=lambda row: -row.rough)[:size]


def _names(songs: pl.DataFrame) -> pl.DataFrame:
    artists, titles = (songs[column].cast(pl.String).fill_null("").to_list() for column in ("artist", "title"))
    artist_names = {artist: searchable(lowered(artist)) for artist in set(artists)}
    title_names = {title: title_parts(title) for title in set(titles)}
    main, notes, credits = zip(*(title_names[title] for title in titles), strict=True)
    popularity = pl.col("popularity").cast(pl.Float32).fill_nan(None) if "popularity" in songs.columns else pl.lit(None)
    spotify_ids = pl.col("spotify_ids") if "spotify_ids" in songs.columns else pl.lit(None)
    return songs.select(
        pl.col("song").cast(pl.Int64),
        popularity=popularity.cast(pl.Float32).fill_null(0.5).clip(0, 1),
        artist=pl.Series([artist_names[artist] for artist in artists]),
        title=pl.Series(main),
        notes=pl.Series(notes),
        credits=pl.Series(credits),
        spotify_ids=spotify_ids.cast(pl.List(pl.String)),
    )


def _array(songs: Songs) -> NDArray[np.int64]:
    return songs if isinstance(songs, np.ndarray) else np.fromiter(songs, np.int64, len(songs))
