"""The plain methods. Each is a function from a query and a length of list to a ranking."""

from collections.abc import Callable

from recommender.methods import clusters, cooccurrence, markov, mood_window, neighbours, popular
from recommender.options import Method
from recommender.query import Query
from recommender.ranking import Ranking

PLAIN_METHODS: dict[Method, Callable[[Query, int], Ranking]] = {
    Method.MOOD_WINDOW: mood_window.rank,
    Method.COOCCURRENCE: cooccurrence.rank,
    Method.NEIGHBOURS: neighbours.rank,
    Method.MARKOV: markov.rank,
    Method.CLUSTERS: clusters.rank,
    Method.POPULAR: popular.rank,
}
