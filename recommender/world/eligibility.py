"""Which songs may be picked, whether they come from the world or from the server."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property

import numpy as np

from recommender.arrays import NO_ROWS, Bools, Ints, distinct
from recommender.data.catalog import TITLE_BITS
from recommender.data.corpus import Corpus
from recommender.data.history import DAY
from recommender.group.vetoes import heard_by_any, skipped_by_any
from recommender.names import artist_key, song_key
from recommender.names.kinds import is_filler, is_holiday, is_holiday_season
from recommender.query import WINDOW
from recommender.world.exclusions import Exclusions
from recommender.world.knowledge import Track
from recommender.world.question import Mode, Question
from recommender.world.taste import Taste

SHORTEST_MS = 60_000  # a shorter track counts as filler
HABIT_DAYS = 60
HABIT_KEEPS = 3  # of one song
HABIT_SHARE = 0.1  # of all kept plays, for a whole kind of song
SAME_LENGTH_MS = 2000  # services state lengths in whole seconds, and their copies differ a little


class Eligibility:
    def __init__(self, corpus: Corpus, question: Question, tastes: Sequence[Taste], members: Sequence[int]) -> None:
        """`tastes` are those of some or all of the `members`."""
        self._catalog, self._question, self._tastes = corpus.catalog, question, tastes
        catalog, options, request = corpus.catalog, question.options, question.request
        histories = [corpus.history(member) for member in members]
        saved = distinct(NO_ROWS, *(taste.saved for taste in tastes))
        self.known = distinct(np.flatnonzero(heard_by_any(histories, len(catalog))), saved)
        """The rows of the songs that any of the members has played, liked or saved."""
        in_hand = [catalog.known([] if options.playing is None else [options.playing])]
        if question.mode is Mode.NEXT and not request.has_topic:
            in_hand += [taste.query.past.songs[-WINDOW:] for taste in tastes]
        barred = [*in_hand, catalog.known(options.rested | options.blocked_songs | options.disliked)]
        if question.only_new:
            barred.append(self.known)
        elif question.mode is Mode.GROUP and histories:
            barred.append(np.flatnonzero(skipped_by_any(histories, len(catalog))))
        self._barred = self._keys(np.concatenate(barred)) | {song_key(*song) for song in request.songs}
        self._blocked_artists = set(map(artist_key, options.blocked_artists))
        self._excluded = Exclusions(request)
        self._only_artists = set(map(artist_key, request.artists)) if request.own_songs else None
        self._barred_versions = {catalog.version_group_of(*song) for song in request.songs}
        self._barred_versions.update(catalog.version_group[np.concatenate([*in_hand, catalog.known(options.rested)])])

        asked = " ".join([request.text, *(title for _, title in request.songs)])
        self.wants_filler = is_filler(asked) or self._is_habit(catalog.filler, self._recent)
        self.wants_holiday = not is_holiday(" ".join(request.unwanted.words)) and (
            is_holiday(asked)
            or "holiday" in request.text
            or is_holiday_season(question.at)
            or self._is_habit(catalog.holiday, self._recent_out_of_season)
        )
        self.considered = self.refused = 0
        """How many songs were asked about, and how many of them were barred."""

    def is_known(self, key: str) -> bool:
        return key in self._known_keys

    def allows_track(self, track: Track) -> bool:
        if not self._allows_key(track.key, track.artist_key, track.artist):
            return False
        filler = is_filler(track.title) or 0 < (track.duration_ms or 0) < SHORTEST_MS
        version_group = self._catalog.version_group_of(track.artist, track.title)
        return (
            self._allows_kind(track.key, filler, is_holiday(track.title))
            and not self._excluded.has_title(track.title)
            and (track.explicit is False or not self._question.request.clean)
            and self._allows_version(track.key, version_group)
            and not self._was_played_under_another_artist(track, version_group & TITLE_BITS)
        )

    def allows_row(self, row: int) -> bool:
        catalog = self._catalog
        key = catalog.keys[row]
        filler = bool(catalog.filler[row] or 0 < catalog.duration_ms[row] < SHORTEST_MS)
        artist, _, title = key.partition("|")
        return (
            self._allows_key(key, artist, catalog.artist_names[catalog.artist[row]])
            and self._allows_kind(key, filler, bool(catalog.holiday[row]))
            and not self._excluded.has_title_key(title)
            and not self._question.request.clean  # the catalog does not know lyrics
            and self._allows_version(key, int(catalog.version_group[row]))
        )

    def _allows_key(self, key: str, artist: str, artist_name: str) -> bool:
        if self._only_artists and artist not in self._only_artists:
            return False
        barred = key in self._barred or artist in self._blocked_artists or self._excluded.has_artist(artist_name)
        self.considered += 1
        self.refused += barred
        return not barred

    def _allows_kind(self, key: str, filler: bool, holiday: bool) -> bool:
        if holiday and not self.wants_holiday:
            return key in self._habitual_out_of_season
        return not filler or self.wants_filler or key in self._habitual

    def _allows_version(self, key: str, version_group: int) -> bool:
        """Refuses a version of a song just played, given or rested, and a new version of a song already known."""
        if not self._question.options.one_version:
            return True
        repeats = version_group in self._known_versions and not self.is_known(key)
        return not repeats and version_group not in self._barred_versions

    def _was_played_under_another_artist(self, track: Track, title: int) -> bool:
        """Whether a song that should be new was played to its end under another artist's name.

        Services disagree on whom to name first, and artists change their names. So title and length decide.
        """
        must_be_new = self._question.only_new or not self._question.request.has_topic
        if not (must_be_new and track.duration_ms and title in self._known_titles) or self.is_known(track.key):
            return False
        groups, histories = self._catalog.version_group, (taste.query.plays for taste in self._tastes)
        played = (plays.played_ms[groups.take(plays.songs) & TITLE_BITS == title] for plays in histories)
        return any((abs(lengths - track.duration_ms) <= SAME_LENGTH_MS).any() for lengths in played)

    @cached_property
    def _known_titles(self) -> set[int]:
        return set((self._catalog.version_group[self.known] & TITLE_BITS).tolist())

    @cached_property
    def _known_keys(self) -> set[str]:
        return self._keys(self.known)

    @cached_property
    def _known_versions(self) -> set[int]:
        return set(self._catalog.version_group[self.known].tolist())

    @cached_property
    def _recent(self) -> Ints:
        """The song of each recent kept play."""
        return self._kept_since(self._question.at.timestamp() - HABIT_DAYS * DAY)

    @cached_property
    def _recent_out_of_season(self) -> Ints:
        at = self._question.at.astimezone(UTC)
        return self._kept_since(max(at.timestamp() - HABIT_DAYS * DAY, datetime(at.year, 1, 7, tzinfo=UTC).timestamp()))

    def _kept_since(self, start: float) -> Ints:
        pasts = [taste.query.past for taste in self._tastes]
        return np.concatenate([NO_ROWS, *(past.songs[past.kept & (past.ended >= start)] for past in pasts)])

    @cached_property
    def _habitual(self) -> set[str]:
        return self._repeated(self._recent)

    @cached_property
    def _habitual_out_of_season(self) -> set[str]:
        return self._repeated(self._recent_out_of_season)

    def _repeated(self, plays: Ints) -> set[str]:
        rows, counts = np.unique(plays, return_counts=True)
        return self._keys(rows[counts >= HABIT_KEEPS])

    @staticmethod
    def _is_habit(flagged: Bools, plays: Ints) -> bool:
        return bool(flagged[plays].sum() >= max(HABIT_SHARE * len(plays), 3 * HABIT_KEEPS))

    def _keys(self, rows: Ints) -> set[str]:
        return set(self._catalog.keys.take(rows))
