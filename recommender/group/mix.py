"""From members to picks."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

import numpy as np

from recommender.arrays import Bools, Ints, best, distinct, places
from recommender.catalog import Catalog
from recommender.corpus import Corpus
from recommender.group.fairness import Needs
from recommender.group.tastes import Chances, Tastes, has_taste
from recommender.group.vetoes import heard_by_any, skipped_by_any
from recommender.history import History
from recommender.options import Options
from recommender.picks import Pick, Reason, Why

FEWEST_CANDIDATES = 300
ARTIST_ROUND = 2  # an artist has this many songs, and then waits until every other has had as many
SUITS = 0.25  # the least chance at which a song is said to be for a member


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
    """The list opens with those of `begun` that are still allowed, and goes on to whomever they leave out."""
    catalog, histories = corpus.catalog, list(group.values())
    served = {member: history for member, history in group.items() if has_taste(history)}
    if not served:
        return []
    heard = cache(partial(heard_by_any, histories, len(catalog)))  # it reads every play, and is often not needed
    vetoed = heard() if fresh else skipped_by_any(histories, len(catalog))

    def welcome(rows: Ints) -> Bools:
        barred = vetoed[rows]
        if fresh and options.one_version:  # another version of a known song is not fresh
            barred |= catalog.versions(rows, np.flatnonzero(vetoed))
        return allowed(rows) & ~barred

    begun = begun[allowed(begun) if fresh else welcome(begun)]  # trying a fresh mix must not take its songs out
    tastes = Tastes(corpus, list(served.values()))
    chances = tastes.chances(distinct(begun, tastes.candidates(welcome, max(FEWEST_CANDIDATES, 2 * n))))
    members, picks = np.array(list(served)), []
    for song, gain in _take_turns(catalog, chances, places(begun, chances.rows), n, options):
        row = chances.rows[song]
        suits, reason = _evidence(catalog, chances, song, members)
        new = reason.kind is not Why.LISTENERS and not heard()[row]
        picks.append(Pick(int(catalog.ids[row]), gain, reason, new, suits))
    return picks


def _take_turns(
    catalog: Catalog, chances: Chances, begun: Ints, n: int, options: Options
) -> Iterator[tuple[int, float]]:
    """Places among the candidates, each with the good that it did."""
    needs, works = Needs(chances), catalog.work[chances.rows]
    free, by_artist = np.ones(len(works), bool), np.zeros(len(chances.of_artist), int)
    if options.one_version:  # a song that was taken out does not come back as its live version
        free = ~catalog.versions(chances.rows, catalog.known(options.rested))
    last_artist = -1
    for turn in range(n):
        if not free.any():
            return
        gains = needs.gains()
        if turn < len(begun):
            song = int(begun[turn])
        else:
            waiting = by_artist[chances.artist] // ARTIST_ROUND * 2 + (chances.artist == last_artist)
            song = int(np.argmax(gains * (free & (waiting == waiting[free].min()))))
        yield song, float(gains[song])
        needs.serve(song)
        last_artist = chances.artist[song]
        by_artist[last_artist] += 1
        free[song] = False
        if options.one_version:
            free &= works != works[song]
        if by_artist[last_artist] == options.artist_cap:
            free &= chances.artist != last_artist


def _evidence(catalog: Catalog, chances: Chances, song: int, members: Ints) -> tuple[tuple[int, ...], Reason]:
    """Whom a song is for, best suited first, and why."""
    artist = chances.artist[song]
    keeps_song, keeps_artist = chances.keeps_song[song], chances.keeps_artist[artist]
    suited = 2 * keeps_song + keeps_artist + (chances.of_song[song] + chances.of_artist[artist]) / 2
    likely = keeps_song | (keeps_artist & (chances.of_artist[artist] >= SUITS))
    order = best(suited, max(1, int(likely.sum())))

    def those(which: Bools) -> tuple[int, ...]:
        return tuple(members[order[which[order]]].tolist())

    if listeners := those(keeps_song):
        reason = Reason(Why.LISTENERS, count=len(listeners), members=listeners)
    elif fans := those(keeps_artist):
        name = catalog.artist_names[catalog.artist[chances.rows[song]]]
        reason = Reason(Why.ARTIST, artist=name, members=fans)
    else:
        reason = Reason(Why.POPULAR)
    return tuple(members[order].tolist()), reason
