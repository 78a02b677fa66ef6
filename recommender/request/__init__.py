"""What a member asks for in words: the value, its parser and the words that it knows."""

from recommender.request.request import MOST_SEEDS, Nudge, Request
from recommender.request.vocabulary import suggestions

__all__ = ["MOST_SEEDS", "Nudge", "Request", "suggestions"]
