"""Well-known songs of every scene, for when nothing says which scene is wanted."""

import heapq

import numpy as np

from recommender.arrays import Ints
from recommender.baskets import Baskets

LENGTH = 500
POOL = 5_000  # the best known songs, from which they are taken
REACHED = 0.2  # what a basket still counts for once it holds a chosen song


def cross_section(baskets: Baskets, charts: Ints) -> Ints:
    """Each next song is in the most baskets that the earlier ones missed."""
    pool = charts[:POOL][baskets.holding.sizes(charts[:POOL]) > 1]
    weights, chosen = np.ones(len(baskets)), list[int]()
    queue = sorted(zip((-baskets.holding.sizes(pool)).tolist(), pool.tolist(), strict=True))
    while queue and len(chosen) < LENGTH:
        # A song's reach only falls, so one that still leads when it is counted afresh is the best.
        song = heapq.heappop(queue)[1]
        reach = weights[baskets.holding[song]].sum()
        if queue and reach < -queue[0][0]:
            heapq.heappush(queue, (-reach, song))
        else:
            chosen.append(song)
            weights[baskets.holding[song]] *= REACHED
    return np.array(chosen, np.int32)
