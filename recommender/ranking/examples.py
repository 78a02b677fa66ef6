"""Examples from past plays and playlists, for training the rankers and for evaluating every method.

`past` is a corpus without the songs to be predicted. It shares the full catalog, where a song added later would leak
the answer, so each query's audience is limited to the members of `past`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from recommender.arrays import Ints, distinct
from recommender.data.baskets import Basket
from recommender.data.corpus import Corpus
from recommender.data.history import DAY
from recommender.options import Options
from recommender.query import WINDOW, Query, Task

DISCOVERY_DAYS = 28
MIN_LIST_LENGTH = 15
SEED_COUNTS = (1, 2, 5, 10, 10, 25, 50)

Example = tuple[Query, Ints]
"""A query and its relevant songs, of which there is at least one."""


def time_quantiles(corpus: Corpus, shares: Sequence[float]) -> list[int]:
    """The times by which those shares of all plays had ended."""
    ended = np.concatenate([history.ended for history in corpus.histories.values()])
    return [int(at) for at in np.quantile(ended, shares)]


def catch_up(corpus: Corpus, past: Corpus, at: int) -> None:
    """Add to `past` the plays that it lacks, up to that time."""
    for member, history in corpus.histories.items():
        if len(plays := history.until(at)[len(past.history(member)) :]):
            past.add_plays(member, plays)


def next_track_examples(
    corpus: Corpus, past: Corpus, end: int, count: int, rng: np.random.Generator
) -> Iterator[Example]:
    """Queries just before sampled kept plays up to `end`. The next five kept songs of the session are relevant."""
    options = _past_audience(past)
    seen = {member: len(past.history(member)) for member in corpus.histories}  # plays, by the audience
    for member, play in _draw_plays(corpus, past, end, count, rng):
        history = corpus.history(member)
        past.audience(options.audience).add_songs(history.songs[seen[member] : play])
        seen[member] = max(seen[member], play)
        stretch = history[play - 1 : play + 100]
        opens, ahead = stretch.opens_session()[1:], stretch[1:]
        at = ahead.ended[0] - max(ahead.played_ms[0], 0) // 1000 if opens[0] else stretch.ended[0]
        query = Query(past, options, Task.NEXT_TRACK, member, int(at), known_plays=history[:play])
        songs = ahead.songs[ahead.kept & (np.cumsum(opens) == opens[0]) & ~query.excluded(ahead.songs)]
        if len(songs):
            yield query, np.array(list(dict.fromkeys(songs.tolist()))[:WINDOW])


def discovery_examples(
    corpus: Corpus, past: Corpus, at: int, count: int, rng: np.random.Generator
) -> Iterator[Example]:
    """Queries at `at`. The songs that the member first plays, and keeps, in the next four weeks are relevant."""
    options = _past_audience(past)
    members = [member for member, history in past.histories.items() if 0 < len(history) < len(corpus.history(member))]
    for drawn in rng.permutation(len(members))[:count]:
        member = members[drawn]
        ahead = corpus.history(member).until(at + DISCOVERY_DAYS * DAY)[len(past.history(member)) :]
        query, songs = Query(past, options, Task.DISCOVERY, member, at), distinct(ahead.songs[ahead.kept])
        if len(songs := songs[query.allowed(songs)]):
            yield query, songs


def playlist_examples(past: Corpus, lists: Sequence[Basket], rng: np.random.Generator) -> Iterator[Example]:
    """Queries from some songs of each playlist or session. Its other songs are relevant."""
    options = _past_audience(past)
    for basket in lists:
        songs = rng.permutation(distinct(basket.songs))
        seed_count = min(rng.choice(SEED_COUNTS), len(songs) // 2)
        yield Query(past, options, Task.PLAYLIST, songs=tuple(songs[:seed_count].tolist())), songs[seed_count:]


def split_lists(
    lists: Sequence[Basket], share: float, limit: int, rng: np.random.Generator
) -> tuple[list[Basket], list[Basket]]:
    """Hold out a share of the lists that are long enough, up to `limit`. Returns those, and all the rest."""
    long = [i for i, basket in enumerate(lists) if len(distinct(basket.songs)) >= MIN_LIST_LENGTH]
    drawn = set(rng.permutation(long)[: min(int(share * len(long)), limit)].tolist())
    return [lists[i] for i in sorted(drawn)], [basket for i, basket in enumerate(lists) if i not in drawn]


def _past_audience(past: Corpus) -> Options:
    owners = {playlist.owner for playlist in past.playlists if playlist.owner is not None}
    return Options(audience=frozenset(owners | set(past.histories)))


def _draw_plays(corpus: Corpus, past: Corpus, end: int, count: int, rng: np.random.Generator) -> list[tuple[int, int]]:
    """Sample kept plays that `past` lacks, as member and position, ordered by the time of the previous play."""
    members, kept = list(corpus.histories), []
    for member, history in corpus.histories.items():
        first = max(len(past.history(member)), 1)
        kept.append(first + np.flatnonzero(history.until(end)[first:].kept))
    who, plays = np.repeat(np.arange(len(members)), list(map(len, kept))), np.concatenate(kept)
    drawn = [(members[who[i]], int(plays[i])) for i in rng.choice(len(plays), min(count, len(plays)), replace=False)]
    return sorted(drawn, key=lambda pair: corpus.history(pair[0]).ended[pair[1] - 1])
