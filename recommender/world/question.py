"""What is asked of `Recommender.answer`, and what it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from recommender.options import Options
from recommender.picks import Pick
from recommender.request import Request
from recommender.world.candidates import Candidate
from recommender.world.knowledge import Track


class Mode(StrEnum):
    NEXT = "next"
    """Songs for this moment or for the request, heard before or not."""
    DISCOVER = "discover"
    """Songs that the member has never played, liked or saved."""
    GROUP = "group"
    """A mix that is fair to several members."""


@dataclass(frozen=True, slots=True)
class Question:
    mode: Mode
    members: tuple[int, ...]
    """Who it is for: one member or none, or several for a group."""
    at: datetime
    n: int = 10
    options: Options = field(default_factory=Options)
    request: Request = field(default_factory=Request)
    adventure: float | None = None
    """For discovery, the share by artists never played. None is a quarter, or no set share when there is a topic."""
    fresh: bool = False
    """For a group, whether to keep to songs that are new to everyone."""
    begun: tuple[int, ...] = ()
    """For a group, the songs that open the list."""
    favourites: Mapping[int, frozenset[int]] = field(default_factory=dict, hash=False)
    """For a group, the songs that stand for each member's taste while they have few plays."""

    def __post_init__(self) -> None:
        if self.adventure is not None and not 0 <= self.adventure <= 1:
            raise ValueError("Adventure must be between 0 and 1.")
        if len(self.members) > 1 and self.mode is not Mode.GROUP:
            raise ValueError("Only a group's question can have several members.")

    @property
    def only_new(self) -> bool:
        return self.mode is Mode.DISCOVER or self.fresh


class Shortfall(StrEnum):
    """Why an answer has fewer picks than were asked for."""

    NO_TASTE = "no taste"
    """There are no plays, likes or playlists to go by, and the request has no topic."""
    NO_MATCH = "no match"
    """Little or nothing was found for the request's words or names."""
    FEW_SIMILAR = "few similar"
    """Few songs are known to be like the seeds, or like what the members play."""
    CONDITIONS = "conditions"
    """Too few songs meet the request's conditions."""
    EXHAUSTED = "exhausted"
    """The others were already played or shown, are blocked, or are by artists who are in the list."""


@dataclass(frozen=True, slots=True)
class Answer:
    picks: list[Pick]
    """A song that is not in the catalog has a negative id, in a pick or in its reason."""
    tracks: dict[int, Track]
    """The song behind each negative id."""
    request: Request
    """The request, with the names after "like" settled into songs and artists."""
    unknown: tuple[str, ...] = ()
    """The names after "like", and the words, that nothing matched."""
    shortfall: Shortfall | None = None
    rankings: Sequence[list[Candidate]] = field(default=(), repr=False)
    """The world's songs from which it was picked, for `Recommender.answer_again`."""

    def with_ids(self, ids: Mapping[int, int]) -> list[Pick]:
        """The picks, with the caller's own ids in place of the negative ones."""

        def renumbered(pick: Pick) -> Pick:
            reason = pick.reason
            if reason.song is not None:
                reason = reason._replace(song=ids.get(reason.song, reason.song))
            return pick._replace(song=ids.get(pick.song, pick.song), reason=reason)

        return list(map(renumbered, self.picks))
