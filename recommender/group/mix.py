"""Builds a fair list of songs for a group."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

import numpy as np

from recommender.arrays import Bools, Ints, distinct, index_of, top_indices
from recommender.data.catalog import Catalog
from recommender.data.corpus import Corpus
from recommender.data.history import History
from recommender.group.fairness import FairnessWeights
from recommender.group.preferences import GroupPreferences, Probabilities, has_taste
from recommender.group.vetoes import heard_by_any, skipped_by_any
from recommender.options import Options
from recommender.picks import Pick, Reason, Why

MIN_CANDIDATES = 300
ARTIST_ROUND = 2  # an artist gets this many songs, and no more until every other artist has as many
SUITS = 0.25  # the lowest probability at which a song is said to suit a member


def group_mix(
    corpus: Corpus,
    group: Mapping[int, History],
    n: int,
    options: Options,
    *,
    allowed: Callable[[Ints], Bools],
    fresh: bool,
    begun: Ints,
) -> list[Pick]:
    """The list starts with the songs of `begun` that are still allowed, then favours the members they serve least."""
    catalog, histories = corpus.catalog, list(group.values())
    served = {member: history for member, history in group.items() if has_taste(history)}
    if not served:
        return []
    heard = cache(partial(heard_by_any, histories, len(catalog)))  # it reads every play, and is often not needed
    vetoed = heard() if fresh else skipped_by_any(histories, len(catalog))

    def eligible(rows: Ints) -> Bools:
        excluded = vetoed[rows]
        if fresh and options.one_version:  # another version of a known song is not fresh
            excluded |= catalog.versions(rows, np.flatnonzero(vetoed))
        return allowed(rows) & ~excluded

    begun = begun[allowed(begun) if fresh else eligible(begun)]  # playing a fresh mix must not remove its own songs
    preferences = GroupPreferences(corpus, list(served.values()))
    probabilities = preferences.probabilities(
        distinct(begun, preferences.candidates(eligible, max(MIN_CANDIDATES, 2 * n)))
    )
    members, picks = np.array(list(served)), []
    for song, gain in _select_greedily(catalog, probabilities, index_of(begun, probabilities.rows), n, options):
        row = probabilities.rows[song]
        suits, reason = _evidence(catalog, probabilities, song, members)
        new = reason.kind is not Why.LISTENERS and not heard()[row]
        picks.append(Pick(int(catalog.ids[row]), gain, reason, new, suits))
    return picks


def _select_greedily(
    catalog: Catalog, probabilities: Probabilities, begun: Ints, n: int, options: Options
) -> Iterator[tuple[int, float]]:
    """Yields each chosen candidate's index and its gain."""
    fairness, version_groups = FairnessWeights(probabilities), catalog.version_group[probabilities.rows]
    free, by_artist = np.ones(len(version_groups), bool), np.zeros(len(probabilities.of_artist), int)
    if options.one_version:  # a removed song must not return as another version
        free = ~catalog.versions(probabilities.rows, catalog.known(options.rested))
    last_artist = -1
    for turn in range(n):
        if not free.any():
            return
        gains = fairness.gains()
        if turn < len(begun):
            song = int(begun[turn])
        else:
            waiting = by_artist[probabilities.artist] // ARTIST_ROUND * 2 + (probabilities.artist == last_artist)
            song = int(np.argmax(gains * (free & (waiting == waiting[free].min()))))
        yield song, float(gains[song])
        fairness.record_pick(song)
        last_artist = probabilities.artist[song]
        by_artist[last_artist] += 1
        free[song] = False
        if options.one_version:
            free &= version_groups != version_groups[song]
        if by_artist[last_artist] == options.artist_cap:
            free &= probabilities.artist != last_artist


def _evidence(
    catalog: Catalog, probabilities: Probabilities, song: int, members: Ints
) -> tuple[tuple[int, ...], Reason]:
    """The members whom a song suits, best suited first, and the reason."""
    artist = probabilities.artist[song]
    keeps_song, keeps_artist = probabilities.keeps_song[song], probabilities.keeps_artist[artist]
    suited = 2 * keeps_song + keeps_artist + (probabilities.of_song[song] + probabilities.of_artist[artist]) / 2
    likely = keeps_song | (keeps_artist & (probabilities.of_artist[artist] >= SUITS))
    order = top_indices(suited, max(1, int(likely.sum())))

    def those(which: Bools) -> tuple[int, ...]:
        return tuple(members[order[which[order]]].tolist())

    if listeners := those(keeps_song):
        reason = Reason(Why.LISTENERS, count=len(listeners), members=listeners)
    elif fans := those(keeps_artist):
        name = catalog.artist_names[catalog.artist[probabilities.rows[song]]]
        reason = Reason(Why.ARTIST, artist=name, members=fans)
    else:
        reason = Reason(Why.POPULAR)
    return tuple(members[order].tolist()), reason
