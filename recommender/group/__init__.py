"""A mix for several members at once. docs/groups.md describes and measures the method."""

from recommender.group.mix import group_mix

__all__ = ["group_mix"]
