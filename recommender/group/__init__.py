"""Recommendations for several members: a fair mix, similar members, and gifts. See docs/methods.md."""

from recommender.group.gifts import to_give
from recommender.group.mix import group_mix
from recommender.group.neighbours import Neighbour, neighbours

__all__ = ["Neighbour", "group_mix", "neighbours", "to_give"]
