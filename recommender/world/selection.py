"""Chooses a list from weighted candidates: for one member with a quota, or fairly for a group."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from recommender.reranking.diversity import interleave
from recommender.world.candidates import Candidate, best_first
from recommender.world.context import Context

REPEAT = 0.8  # multiplies a song's weight for each better song by its artist
TOPIC_REPEAT = 0.6  # the same for words and seeds, where many artists fit equally well
NEW_ARTIST_REPEAT = 0.1  # the same in a discovery, where one song is enough to introduce an artist
ARTIST_GAP = 4
SERVED = 0.5  # multiplies a member's say in a group mix each time that they get their best remaining song
SUITS = 0.5  # of the best-suited member's liking, from which a song is said to be for another member too


def varied(context: Context, candidates: Sequence[Candidate], repeat: Callable[[Candidate], float]) -> list[Candidate]:
    """The ranking under the artist cap and the one-version rule, with each artist's later songs lowered."""
    limits, kept = VarietyLimits(context), []
    for candidate in candidates:
        if limits.allow(candidate):
            kept.append(candidate.scaled(repeat(candidate) ** limits.by_artist[candidate.artist_key]))
            limits.add(candidate)
    return best_first(kept)


def spread_out(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The same songs, with each held back until a few others follow the last by its artist."""
    waiting, spread = list(candidates), list[Candidate]()
    while waiting:
        latest = {candidate.artist_key for candidate in spread[-ARTIST_GAP:]}
        spread.append(waiting.pop(next((at for at, one in enumerate(waiting) if one.artist_key not in latest), 0)))
    return spread


def with_share(candidates: Sequence[Candidate], special: Callable[[Candidate], bool], share: float) -> list[Candidate]:
    """Every prefix has about that share of special songs. At a share of 0 or 1, the other sort is left out."""
    marks = np.array([special(candidate) for candidate in candidates], bool)
    order = interleave(marks, share).tolist()
    return [candidates[place] for place in order if 0 < share < 1 or marks[place] == share]


def fair_mix(
    context: Context, rankings: Sequence[Sequence[Candidate]], begun: Sequence[Candidate]
) -> list[tuple[Candidate, list[int]]]:
    """Songs from one ranking for each member, each with the positions of the members whom it suits, best first.

    Each turn takes the song with the most weight among the members, and those whom it serves then count for less.
    """
    best: dict[str, Candidate] = {candidate.key: candidate for candidate in begun}
    for candidate in best_first(candidate for ranking in rankings for candidate in ranking):
        best.setdefault(candidate.key, candidate)
    candidates, places = list(best.values()), {key: place for place, key in enumerate(best)}
    liking = np.zeros((len(candidates), len(rankings)))
    for member, ranking in enumerate(rankings):
        liking[[places[candidate.key] for candidate in ranking], member] = [candidate.weight for candidate in ranking]
    liking = np.sqrt(liking / liking.max(0, initial=1e-9))  # the root favours songs that several members want
    artists = np.unique([candidate.artist_key for candidate in candidates], return_inverse=True)[1]

    limits, say, open_ = VarietyLimits(context), np.ones(len(rankings)), np.ones(len(candidates))
    mix: list[tuple[Candidate, list[int]]] = []
    while len(mix) < context.question.n and open_.any():
        place = len(mix) if len(mix) < len(begun) else int(np.argmax(open_ * (liking @ say + 1e-9)))
        open_[place] = 0
        if place < len(begun) or limits.allow(candidates[place]):
            own = liking[place]
            suited = [member for member in np.argsort(-own, kind="stable").tolist() if own[member] >= SUITS * own.max()]
            mix.append((candidates[place], suited))
            limits.add(candidates[place])
            open_[artists == artists[place]] *= REPEAT / 2
            say *= 1 - SERVED * own
            say /= say.sum()
    return mix


class VarietyLimits:
    """Keeps a growing list to the artist cap and to one version of each song."""

    def __init__(self, context: Context) -> None:
        self._catalog, self._options = context.corpus.catalog, context.options
        self.by_artist: Counter[str] = Counter()
        self._versions: set[int] = set()

    def allow(self, candidate: Candidate) -> bool:
        cap = self._options.artist_cap
        if cap is not None and self.by_artist[candidate.artist_key] >= cap:
            return False
        return not self._options.one_version or self._version(candidate) not in self._versions

    def add(self, candidate: Candidate) -> None:
        self.by_artist[candidate.artist_key] += 1
        self._versions.add(self._version(candidate))

    def _version(self, candidate: Candidate) -> int:
        if candidate.track:
            return self._catalog.version_group_of(candidate.track.artist, candidate.track.title)
        return int(self._catalog.version_group[candidate.row])
