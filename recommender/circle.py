"""The other members whose listening a query looks at."""

from itertools import islice

import numpy as np

from recommender.arrays import NO_ROWS, Floats, Ints, Scores, numbered, sums
from recommender.audience import Audience
from recommender.corpus import Corpus
from recommender.history import DAY, History

MOST_MEMBERS = 50
RECENT_PLAYS = 1000


def nearby_histories(
    corpus: Corpus, audience: Audience, member: int | None, taste: Scores, at: int
) -> dict[int, History]:
    """The histories of the whole audience or, in a large one, of those whose sessions hold most of `taste`."""
    everyone = corpus.histories.keys() if audience.members is None else audience.members
    members: list[int | None] = []
    if len(everyone) > MOST_MEMBERS + 1:
        baskets = corpus.baskets
        alike = baskets.artist_likeness(Scores.tally(corpus.catalog.artist[taste.rows], taste.values).top(30), member)
        alike = alike[audience.sees_baskets(alike.rows)]
        owners = Scores.tally(baskets.owner[alike.rows], alike.values**2).top(MOST_MEMBERS)
        members = [baskets.members[owner] for owner in owners.rows.tolist()]
    members += sorted(islice(everyone, MOST_MEMBERS + 1))
    others = islice((other for other in dict.fromkeys(members) if other not in (None, member)), MOST_MEMBERS)
    return {other: corpus.history(other).until(at) for other in others if other is not None}


class Circle:
    """What those members have kept lately, as pairs of a member and a song. Current to the last update."""

    def __init__(self, corpus: Corpus, audience: Audience, member: int | None, taste: Scores, at: int) -> None:
        self.histories = nearby_histories(corpus, audience, member, taste, at)
        self.members = list(self.histories)
        recent = [history[-RECENT_PLAYS:] for history in self.histories.values()]
        kept = np.concatenate([NO_ROWS, *(history.skipped for history in recent)]) < 1
        songs = np.concatenate([NO_ROWS, *(history.songs for history in recent)])[kept]
        ended = np.concatenate([NO_ROWS, *(history.ended for history in recent)])[kept]
        who = np.repeat(np.arange(len(recent)), [len(history) for history in recent])[kept]

        self.rows, song = numbered(songs)
        pairs, pair = numbered(who * len(self.rows) + song)
        self.member, self.song = np.divmod(pairs, max(len(self.rows), 1))
        """Each pair's places in `members` and `rows`."""
        self.keeps: Ints = np.bincount(pair)
        self.days_known: Floats = np.empty(len(pairs))
        """Since each pair's first recent play."""
        self.days_known[pair[::-1]] = (at - ended[::-1]) / DAY

        shared = np.sqrt(self.keeps * taste.at(self.rows)[self.song])
        closeness = sums(self.member, shared, len(recent)) / np.sqrt(sums(who, None, len(recent)) + 10)
        self.closeness: Floats = closeness / (closeness.max(initial=0) or 1)
        """How near each member is in taste, from 0 to 1."""

    def total(self, per_pair: Floats | None) -> Scores:
        return Scores(self.rows, sums(self.song, per_pair, len(self.rows)))

    def keepers(self, row: int) -> tuple[int, ...]:
        """Who keeps the song, nearest in taste first."""
        members = self.member[self.song == np.argmax(self.rows == row)] if row in self.rows else NO_ROWS
        return tuple(self.members[member] for member in members[np.argsort(-self.closeness[members], kind="stable")])
