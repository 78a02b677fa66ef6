"""The plain methods, which need no training, and two that reorder the default ranker's songs. Each is a `Ranker`."""

from recommender.methods import cooccurrence, markov, mood_window, neighbours, popular
from recommender.options import Method
from recommender.ranking.ranker import Ranker

PLAIN_METHODS: dict[Method, Ranker] = {
    Method.MOOD_WINDOW: mood_window,
    Method.COOCCURRENCE: cooccurrence,
    Method.NEIGHBOURS: neighbours,
    Method.MARKOV: markov,
    Method.POPULAR: popular,
}
