"""A request as a value that can be stored, repeated, nudged and described."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any, Self

from recommender.names.keys import split_notes, words
from recommender.request.modifiers import take_modifiers
from recommender.request.parser import Terms, parse, read_terms
from recommender.request.vocabulary import ASKING, QUIET_OCCASIONS
from recommender.request.years import Years

LONGEST_TEXT = 200
MOST_SEEDS = 5
STRONGEST_NUDGE = 2
NO_TERMS = Terms()

_TYPED_WORD = re.compile(r"\w+(?:['’]\w+)*")
_ENERGY = {-2: "much calmer", -1: "calmer", 1: "livelier", 2: "much livelier"}
_FAMILIARITY = {-2: "much less familiar", -1: "less familiar", 1: "more familiar", 2: "much more familiar"}
_RECENCY = {-1: "older", 1: "newer"}


class Nudge(StrEnum):
    CALMER = "calmer"
    LIVELIER = "livelier"
    MORE_FAMILIAR = "more familiar"
    LESS_FAMILIAR = "less familiar"


@dataclass(frozen=True, slots=True)
class Request:
    """What someone asked for. It is false when it asks for nothing."""

    text: str = ""
    """The part of the text that `wanted` was read from, for searching playlists."""
    wanted: Terms = NO_TERMS
    unwanted: Terms = NO_TERMS
    like: str = ""
    """The names after "like". Answering settles them into `songs` and `artists`."""
    whole: str = ""
    """All of the text, if words that were taken out may be part of a name, or it has names after "I love".

    Answering settles whether they are names.
    """
    songs: tuple[tuple[str, str], ...] = ()
    """Songs to start from, each as artist and title."""
    artists: tuple[str, ...] = ()
    energy: int = 0
    """Steps toward livelier, or below 0 toward calmer."""
    familiarity: int = 0
    """Steps toward more familiar, or below 0 toward less."""
    recency: int = 0
    """1 for newer songs than it would otherwise give, or -1 for older ones."""
    clean: bool = False
    """Whether every song must be known to have no explicit lyrics."""
    own_songs: bool = False
    """Whether only songs by `artists` will do, as for "songs by Queen"."""
    unwanted_artists: tuple[str, ...] = ()
    """The artists whom the unwanted words name, once answering has settled them."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read text such as "calm 90s rock, no ballads". Unknown words are kept for searching playlists."""
        if len(text) > LONGEST_TEXT:
            raise ValueError(f"A request can be at most {LONGEST_TEXT} characters long.")
        values, rest = take_modifiers(text)
        parsed = parse(rest)
        if values and parsed.wanted.words and not (parsed.like or parsed.whole):  # as in "The Older I Get"
            parsed = parsed._replace(whole=" ".join(text.split()))
        energy, familiarity, recency = values["energy"], values["familiarity"], values["recency"]
        return cls(*parsed, energy=energy, familiarity=familiarity, recency=recency, clean=bool(values["clean"]))

    def __bool__(self) -> bool:
        return bool(self.has_topic or self.unwanted or self.energy or self.familiarity or self.recency or self.clean)

    @property
    def has_topic(self) -> bool:
        """Whether it says where to look, and not only how to adjust the usual list."""
        return bool(self.wanted or self.like or self.songs or self.artists)

    @property
    def has_only_conditions(self) -> bool:
        """Whether its topic is nothing but genres, years and moods, so that a song's facts settle whether it fits."""
        words = set(self.wanted.words) - (QUIET_OCCASIONS if self.wanted.moods else set())
        return bool(self.wanted) and not (words or self.like or self.songs or self.artists)

    @property
    def may_be_name(self) -> bool:
        """Whether its text is a phrase with no genre, mood or year, and no word such as "songs" that asks for music."""
        typed, said = words(self.text), read_terms(self.text)
        return len(typed) > 1 and ASKING.isdisjoint(typed) and not (said.genres or said.moods or said.years)

    def with_seeds(self, songs: Iterable[tuple[str, str]] = (), artists: Iterable[str] = ()) -> Self:
        """The request with more songs, each as artist and title, and more artists to start from."""
        all_songs = tuple(dict.fromkeys((*self.songs, *songs)))
        all_artists = tuple(dict.fromkeys((*self.artists, *artists)))
        if len(all_songs) + len(all_artists) > MOST_SEEDS:
            raise ValueError(f"A request can start from at most {MOST_SEEDS} songs and artists.")
        return replace(self, songs=all_songs, artists=all_artists)

    def nudged(self, nudge: Nudge) -> Self:
        """One step further that way, up to two."""

        def moved(level: int, up: Nudge, down: Nudge) -> int:
            return max(-STRONGEST_NUDGE, min(STRONGEST_NUDGE, level + (nudge == up) - (nudge == down)))

        return replace(
            self,
            energy=moved(self.energy, Nudge.LIVELIER, Nudge.CALMER),
            familiarity=moved(self.familiarity, Nudge.MORE_FAMILIAR, Nudge.LESS_FAMILIAR),
        )

    def describe(self) -> str:
        """How it was understood, such as "calm · 1990s · rock · no hip hop". It holds the member's own words."""
        wanted, unwanted = self.wanted, self.unwanted
        seeds = [*(f"“{split_notes(title)[0]}” by {artist}" for artist, title in self.songs), *self.artists, self.like]
        phrase = self.text if self.may_be_name else " ".join(map(self.as_typed, wanted.words))
        parts = [
            *wanted.moods,
            " or ".join(map(str, wanted.years)),
            " or ".join(wanted.genres),
            f"“{phrase}”" if wanted.words else "",
            f"{'by' if self.own_songs else 'like'} {', '.join(filter(None, seeds))}" if any(seeds) else "",
            *(f"not {term}" for term in (*unwanted.moods, *unwanted.years)),
            *(f"no {genre}" for genre in unwanted.genres),
            *(f"nothing named “{name}”" for name in unwanted.words),
            "nothing explicit" if self.clean else "",
            _ENERGY.get(self.energy),
            _FAMILIARITY.get(self.familiarity),
            _RECENCY.get(self.recency),
        ]
        return " · ".join(filter(None, parts))

    def as_typed(self, word: str) -> str:
        """One of the wanted words, with the accents and apostrophes that it has in the text."""
        return next((typed for typed in _TYPED_WORD.findall(self.text) if words(typed) == [word]), word)

    def to_json(self) -> str:
        fields = asdict(self) | {"wanted": self.wanted._asdict(), "unwanted": self.unwanted._asdict()}
        return json.dumps(fields)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        fields["wanted"], fields["unwanted"] = _terms(fields["wanted"]), _terms(fields["unwanted"])
        fields["songs"], fields["artists"] = tuple(map(tuple, fields["songs"])), tuple(fields["artists"])
        fields["unwanted_artists"] = tuple(fields.get("unwanted_artists", ()))
        return cls(**fields)


def _terms(fields: dict[str, Any]) -> Terms:
    years = tuple(Years(*period) for period in fields["years"])
    return Terms(tuple(fields["genres"]), tuple(fields["moods"]), years, tuple(fields["words"]))
