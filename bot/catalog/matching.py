"""Which song an alias means. No SQL.

Only the owner's aliases and the operator's are evidence. An alias that matches none of them takes the song that its
key stands for, which is where members meet. So nothing that one member supplies decides another's plays.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.catalog import names
from bot.catalog.aliases import Alias, Trust

NAMESAKE_GAP_MS = 30_000
SAME_TRACK_GAP_MS = 3_000
MOST_COMPARED = 200  # aliases of one key, which keeps a file with thousands of them linear
USUAL = 0  # the variant of a key that an owner's first song of that name takes


class SongKey(NamedTuple):
    key: int
    variant: int
    song: int


class NewSong(NamedTuple):
    key: int
    variant: int
    song: int
    artist: int  # the first artist's key


class Matcher:
    """Holds the stored aliases and keys that some new aliases could match, and notes what placing those changes."""

    def __init__(self, stored: Iterable[Alias], keys: Iterable[Sequence[int]], bands: Iterable[tuple[int | None, int]]):
        """`keys` are rows like `SongKey`.

        `bands` are the keys of the artists that each owner knows, among those that a joined name could hold.
        """
        self._by_key: defaultdict[tuple[int | None, int], list[Alias]] = defaultdict(list)
        self._by_stem: defaultdict[tuple[int | None, int], list[Alias]] = defaultdict(list)
        self._by_id: defaultdict[tuple[int | None, str], list[Alias]] = defaultdict(list)
        self._by_wording: defaultdict[tuple[object, ...], list[Alias]] = defaultdict(list)
        self._lengths: dict[tuple[int | None, int], int] = {}
        self._variants: defaultdict[int, dict[int, int]] = defaultdict(dict)
        self._bands: defaultdict[int | None, set[int]] = defaultdict(set)
        self._with_aliases: set[int | None] = set()
        self.new_songs: list[NewSong] = []
        self.resplit: dict[int, Alias] = {}  # by id: earlier aliases whose joined name has now been split
        self.moves: list[tuple[int, int, int]] = []  # a member, a song of theirs, and the song that it proves to be
        for alias in stored:
            self._index(alias)
        for key, variant, song in keys:
            self._variants[key][variant] = song
        for owner, band in bands:
            self._bands[owner].add(band)

    def stored(self, wanted: Alias) -> Alias | None:
        """The alias of the same origin that already says all that this one does."""
        for known in self._by_wording.get((wanted.origin, *wanted.wording), ())[:MOST_COMPARED]:
            says_length = not wanted.duration_ms or (known.duration_ms and _near(known.duration_ms, wanted))
            says_credit = not wanted.credit or wanted.credit == known.credit
            if says_length and says_credit and not _other_track(known, wanted):
                return known
        return None

    def find(self, wanted: Alias, title_key: str) -> int | None:
        """The stored song that the alias means, if any."""
        self._split_on_evidence(wanted, title_key)
        return self._matched(wanted, title_key) or self._variants[wanted.key].get(self._variant(wanted))

    def place(self, wanted: Alias, title_key: str, spare_ids: Iterator[int]) -> None:
        """Give the alias its song, a new one if need be, and take it as evidence from now on."""
        song = self.find(wanted, title_key)
        if song is None:
            song, variant = next(spare_ids), self._variant(wanted)
            self._variants[wanted.key][variant] = song
            self.new_songs.append(NewSong(wanted.key, variant, song, names.artist_key(wanted.artists[0])))
        wanted.song = song
        if wanted.member is not None and wanted.trust > Trust.SERVICE:
            self._claim_vaguer(wanted, title_key)
        self._index(wanted)

    def _index(self, alias: Alias) -> None:
        self._with_aliases.add(alias.member)
        self._by_key[alias.member, alias.key].append(alias)
        self._by_wording[alias.origin, *alias.wording].append(alias)
        if alias.stem:
            self._by_stem[alias.member, alias.stem].append(alias)
        if alias.spotify_id:
            self._by_id[alias.member, alias.spotify_id].append(alias)
        if alias.duration_ms and alias.trust > Trust.SERVICE:
            self._lengths.setdefault((alias.member, alias.song), alias.duration_ms)

    def _owners(self, wanted: Alias) -> list[int | None]:
        """Whose aliases are evidence: the member's, then the operator's."""
        owners = (None,) if wanted.member is None else (wanted.member, None)
        return [owner for owner in owners if owner in self._with_aliases]

    def _matched(self, wanted: Alias, title_key: str) -> int | None:
        variants = self._variants[wanted.key]
        if len(variants) > (USUAL in variants) and (
            ruled := [variants[mark] for mark in marks(wanted) if mark in variants]
        ):
            return ruled[0]  # the operator split this name
        for owner in self._owners(wanted):
            if not (wanted.stem or (owner, wanted.key) in self._by_key or (owner, wanted.spotify_id) in self._by_id):
                continue
            tracks = self._same_track(owner, wanted, title_key)
            if same := [known for known in tracks if owner is None or not _vaguer(known, wanted)]:
                return same[0].song
            if wanted.spotify_id and wanted.is_various:
                continue  # without an artist, the title says too little
            alike = self._evidence(self._by_key.get((owner, wanted.key)), wanted)
            if wanted.stem:
                joined = self._evidence(self._by_stem.get((owner, wanted.stem)), wanted)
                alike += [known for known in joined if _parts(known) == _parts(wanted)]
            if fitting := self._fitting(alike, wanted):
                return max(fitting, key=lambda known: _closeness(known, wanted)).song
        return None

    def _same_track(self, owner: int | None, wanted: Alias, title_key: str) -> list[Alias]:
        """An id in a file may have slipped by a row, so it counts only beside the same title."""
        return [
            known
            for known in self._evidence(self._by_id.get((owner, wanted.spotify_id or "")), wanted)
            if known.key == wanted.key
            or (wanted.trust == Trust.SPOTIFY and (owner is None or known.trust == Trust.SPOTIFY))
            or names.title_key(known.title) == title_key
        ]

    def _evidence(self, aliases: list[Alias] | None, wanted: Alias) -> list[Alias]:
        least = min(wanted.trust, Trust.FILE)
        return [known for known in aliases[:MOST_COMPARED] if known.trust >= least] if aliases else []

    def _fitting(self, alike: list[Alias], wanted: Alias) -> list[Alias]:
        other_tracks = {known.song for known in alike if _other_track(known, wanted)}
        return [
            known for known in alike if known.song not in other_tracks and _near(self._length(known, wanted), wanted)
        ]

    def _length(self, known: Alias, wanted: Alias) -> int | None:
        """What the wanted alias's owner knows of the song's length comes before what the operator does."""
        own = self._lengths.get((wanted.member, known.song))
        return (known.duration_ms or own) if known.member == wanted.member else (own or known.duration_ms)

    def _variant(self, wanted: Alias) -> int:
        """For an alias that matches no evidence. A namesake of a song that its owner has goes by length, then track."""
        variants = self._variants[wanted.key]
        if wanted.spotify_id and wanted.is_various:
            return track_variant(wanted)
        if not variants:
            return USUAL
        if present := [variant for variant, song in variants.items() if song == wanted.song]:
            return present[0]
        alike = (self._evidence(self._by_key.get((owner, wanted.key)), wanted) for owner in self._owners(wanted))
        taken = {known.song for aliases in alike for known in aliases}
        if variants.get(USUAL) not in taken:
            return USUAL
        by_length = length_variant(wanted.duration_ms)
        merged = variants.get(by_length) == variants[USUAL]  # by the operator
        return by_length if merged or variants.get(by_length) not in taken else track_variant(wanted)

    def _split_on_evidence(self, wanted: Alias, title_key: str) -> None:
        """Take a joined name for several artists if the same song is known under the first of them."""
        for first in names.beginnings(wanted.artists[0]) if wanted.stem else ():
            key = names.song_key(first, title_key)
            for owner in self._owners(wanted):
                if self._fitting(self._evidence(self._by_key.get((owner, key)), wanted), wanted):
                    self._split(wanted, first, title_key)
                    return

    def _split(self, alias: Alias, first: str, title_key: str) -> None:
        joined, *guests = alias.artists
        by_first_artist = alias.album and alias.album_key == names.album_key(joined, alias.album)
        artists = names.split(joined, first, self._bands[alias.member])
        alias.credit, alias.is_split = names.SEPARATOR.join([*artists, *guests]), True
        alias.set_keys(title_key)
        if by_first_artist:
            alias.album_key = names.album_key(first, alias.album)

    def _claim_vaguer(self, placed: Alias, title_key: str) -> None:
        """Bring over the member's songs that this one turns out to be: under a joined name, or "Various Artists"."""
        assert placed.member is not None
        joined = self._by_stem.get((placed.member, placed.stem or placed.key))
        if not joined and (placed.member, placed.spotify_id) not in self._by_id:
            return
        tracks = self._same_track(placed.member, placed, title_key)
        for known in [*self._fitting(self._evidence(joined, placed), placed), *tracks]:
            if not _vaguer(known, placed):
                continue
            if first := _beginning(known, placed):
                self._split(known, first, names.title_key(known.title))
                self._by_key[known.member, known.key].append(known)
                self.resplit[known.id] = known
            if known.song != placed.song:
                self.moves.append((placed.member, known.song, placed.song))
                known.song = placed.song


def marks(alias: Alias) -> list[int]:
    """The variants by which a split can tell an alias from others of its key, the most exact first."""
    said = [(*alias.wording, alias.duration_ms), (alias.artist, alias.title, alias.album), (alias.album,)]
    if alias.spotify_id:
        said.insert(0, ("id", alias.spotify_id))
    return [names.digest(repr(mark)) for mark in said]


def rules(sides: Mapping[int, Sequence[Alias]]) -> list[SongKey]:
    """The keys that keep songs apart from now on, given each one's aliases: the marks that only one of them has."""
    marked: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for song, aliases in sides.items():
        for alias in aliases:
            for mark in marks(alias):
                marked[alias.key, mark].add(song)
    return [SongKey(key, mark, min(found)) for (key, mark), found in marked.items() if len(found) == 1]


def length_variant(duration_ms: int | None) -> int:
    return 1 + (duration_ms or 0) // NAMESAKE_GAP_MS


def track_variant(alias: Alias) -> int:
    return names.digest(f"track {alias.spotify_id or (alias.album, alias.track_number, alias.duration_ms)}")


def _near(length_ms: int | None, wanted: Alias) -> bool:
    return not length_ms or not wanted.duration_ms or abs(length_ms - wanted.duration_ms) <= NAMESAKE_GAP_MS


def _other_track(known: Alias, wanted: Alias) -> bool:
    """Whether they are two tracks of one album. A reissue has other ids too, but the same lengths."""
    if not known.album or known.album != wanted.album or (known.spotify_id and known.spotify_id == wanted.spotify_id):
        return False
    other_number = bool(known.track_number and wanted.track_number and known.track_number != wanted.track_number)
    if known.duration_ms and wanted.duration_ms:
        other_length = abs(known.duration_ms - wanted.duration_ms) > SAME_TRACK_GAP_MS
        return other_length and (other_number or bool(known.spotify_id and wanted.spotify_id))
    return other_number


def _vaguer(known: Alias, wanted: Alias) -> bool:
    return (known.is_various and not wanted.is_various) or _beginning(known, wanted) is not None


def _beginning(joined: Alias, plain: Alias) -> str | None:
    """The start of the joined name that is the other alias's first artist."""
    first = names.artist_key(plain.artists[0])
    return next((name for name in names.beginnings(joined.artists[0]) if names.artist_key(name) == first), None)


def _parts(alias: Alias) -> list[int]:
    return [names.artist_key(part) for part in names.parts(alias.artists[0])]


def _closeness(known: Alias, wanted: Alias) -> tuple[bool, ...]:
    return (
        known.song == wanted.song,
        (known.artist, known.title) == (wanted.artist, wanted.title),
        known.album == wanted.album,
        known.spotify_id == wanted.spotify_id,
        known.duration_ms == wanted.duration_ms,
    )
