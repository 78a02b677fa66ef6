"""Songs of one member's that another has never played and would probably keep."""

from collections.abc import Callable

import numpy as np

from recommender.arrays import Floats, Ints, top_indices
from recommender.group.preferences import GroupPreferences, has_taste
from recommender.query import Query
from recommender.sparse import SparseVector

CANDIDATES = 500
FEWEST_KEEPS = 2  # songs kept only once come after all the others


def to_give(giver: Query, friend: Query, n: int, skip_risk: Callable[[Ints], Floats]) -> Ints:
    """Rows, by the giver's keeps, the friend's probability for the artist and their chance of not skipping.

    There is one song by each artist, and no other version of a song that the friend has heard.
    """
    keeps = SparseVector.accumulate(giver.past.songs[giver.past.kept])
    rows = keeps.rows
    keeps = keeps[friend.unheard(rows) & friend.allowed(rows) & ~friend.duplicate_versions(rows)].top(CANDIDATES)
    if not len(keeps):
        return keeps.rows
    scores = np.sqrt(keeps.values) * (1 - skip_risk(keeps.rows))
    if has_taste(friend.past):
        wanted = GroupPreferences(friend.corpus, [friend.past]).probabilities(keeps.rows)
        scores *= np.sqrt(wanted.of_artist[wanted.artist, 0])
    order = top_indices(scores + scores.max() * (keeps.values >= FEWEST_KEEPS), len(keeps))
    _, firsts = np.unique(friend.corpus.catalog.artist[keeps.rows[order]], return_index=True)
    return keeps.rows[order[np.sort(firsts)[:n]]]
