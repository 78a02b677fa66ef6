"""The plain methods, which need no training. Each module is a `Ranker`."""

from recommender.methods import clusters, cooccurrence, markov, mood_window, neighbours, popular
from recommender.options import Method
from recommender.ranking.ranker import Ranker

PLAIN_METHODS: dict[Method, Ranker] = {
    Method.MOOD_WINDOW: mood_window,
    Method.COOCCURRENCE: cooccurrence,
    Method.NEIGHBOURS: neighbours,
    Method.MARKOV: markov,
    Method.CLUSTERS: clusters,
    Method.POPULAR: popular,
}
