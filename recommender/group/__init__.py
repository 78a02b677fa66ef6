"""Several members at once: a fair mix, and who is like whom. docs/groups.md describes and measures both."""

from recommender.group.likeness import Neighbour, neighbours
from recommender.group.mix import group_mix

__all__ = ["Neighbour", "group_mix", "neighbours"]
