"""Questions about the past, with their right answers, for teaching the rankers and for measuring every method.

`past` is a corpus without the answers. Its catalog is the whole one, though, and to offer a song that was only
added later would give it away. So each query has the people of the past as its audience.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from recommender.arrays import Ints, distinct
from recommender.baskets import Basket
from recommender.corpus import Corpus
from recommender.history import DAY
from recommender.options import Options
from recommender.query import WINDOW, Query

DISCOVERY_DAYS = 28
SHORTEST_LIST = 15
GIVEN_SIZES = (1, 2, 5, 10, 10, 25, 50)

Question = tuple[Query, Ints]
"""A query and its right answers, of which there is at least one."""


def times_at(corpus: Corpus, shares: Sequence[float]) -> list[int]:
    """The times by which those shares of all plays had ended."""
    ended = np.concatenate([history.ended for history in corpus.histories.values()])
    return [int(at) for at in np.quantile(ended, shares)]


def moment_questions(
    corpus: Corpus, past: Corpus, end: int, count: int, rng: np.random.Generator
) -> Iterator[Question]:
    """Just before some kept plays up to `end`: which five songs does the member keep next in that session?"""
    options = _as_known(past)
    for member, play in _draw_plays(corpus, past, end, count, rng):
        history = corpus.history(member)
        past.audience(options.audience).admit(history.songs[len(past.history(member)) : play])
        stretch = history[play - 1 : play + 100]
        opens, ahead = stretch.opens_session()[1:], stretch[1:]
        at = ahead.ended[0] - max(ahead.played_ms[0], 0) // 1000 if opens[0] else stretch.ended[0]
        query = Query(past, options, member, int(at), history[:play]).for_now()
        songs = ahead.songs[ahead.kept & (np.cumsum(opens) == opens[0]) & query.not_barred(ahead.songs)]
        if len(songs):
            yield query, np.array(list(dict.fromkeys(songs.tolist()))[:WINDOW])


def discovery_questions(
    corpus: Corpus, past: Corpus, at: int, count: int, rng: np.random.Generator
) -> Iterator[Question]:
    """Which songs will the member play for the first time, and keep, in the four weeks from `at`?"""
    options = _as_known(past)
    members = [member for member, history in past.histories.items() if 0 < len(history) < len(corpus.history(member))]
    for drawn in rng.permutation(len(members))[:count]:
        member = members[drawn]
        ahead = corpus.history(member).until(at + DISCOVERY_DAYS * DAY)[len(past.history(member)) :]
        query, songs = Query(past, options, member, at).for_discovery(), distinct(ahead.songs[ahead.kept])
        if len(songs := songs[query.allowed(songs)]):
            yield query, songs


def list_questions(past: Corpus, lists: Sequence[Basket], rng: np.random.Generator) -> Iterator[Question]:
    """Given some songs of a playlist or session, which are the others?"""
    options = _as_known(past)
    for basket in lists:
        songs = rng.permutation(distinct(basket.songs))
        given = min(rng.choice(GIVEN_SIZES), len(songs) // 2)
        yield Query(past, options).starting_from(songs[:given]), songs[given:]


def held_out(
    lists: Sequence[Basket], share: float, most: int, rng: np.random.Generator
) -> tuple[list[Basket], list[Basket]]:
    """A share of the lists that are long enough to ask about, and all the rest."""
    long = [i for i, basket in enumerate(lists) if len(distinct(basket.songs)) >= SHORTEST_LIST]
    drawn = set(rng.permutation(long)[: min(int(share * len(long)), most)].tolist())
    return [lists[i] for i in sorted(drawn)], [basket for i, basket in enumerate(lists) if i not in drawn]


def _as_known(past: Corpus) -> Options:
    owners = {playlist.owner for playlist in past.playlists if playlist.owner is not None}
    return Options(audience=frozenset(owners | set(past.histories)))


def _draw_plays(corpus: Corpus, past: Corpus, end: int, count: int, rng: np.random.Generator) -> list[tuple[int, int]]:
    """Members and positions of kept plays that `past` lacks, in order of the play before each."""
    members, kept = list(corpus.histories), []
    for member, history in corpus.histories.items():
        first = max(len(past.history(member)), 1)
        kept.append(first + np.flatnonzero(history.until(end)[first:].kept))
    who, plays = np.repeat(np.arange(len(members)), list(map(len, kept))), np.concatenate(kept)
    drawn = [(members[who[i]], int(plays[i])) for i in rng.choice(len(plays), min(count, len(plays)), replace=False)]
    return sorted(drawn, key=lambda pair: corpus.history(pair[0]).ended[pair[1] - 1])
