"""Skip risk: how likely a member is to move on from a song. docs/methods.md describes it."""

from recommender.skips.model import SkipModel
from recommender.skips.outlook import SkipOutlook, outlooks

__all__ = ["SkipModel", "SkipOutlook", "outlooks"]
