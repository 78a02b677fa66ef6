"""Recommendations for several members: a fair mix, and similar members. docs/groups.md describes both."""

from recommender.group.mix import group_mix
from recommender.group.neighbours import Neighbour, neighbours

__all__ = ["Neighbour", "group_mix", "neighbours"]
