"""Auxcord's recommendation library: data frames in, picks out. docs/library.md is the guide.

A query passes through data, retrieval, ranking, reranking and explain, in that order. `Recommender` is the entry point.
"""

from recommender.group import Neighbour
from recommender.model import Recommender
from recommender.names import Match, Resolution, SongIndex
from recommender.options import Method, MoodWeights, Options
from recommender.picks import Pick, Reason, Why
from recommender.skips import SkipOutlook
from recommender.taste import OutlierMethod, Standout, Trait
from recommender.taste.map import TasteCluster, TasteMap

__all__ = [
    "Match",
    "Method",
    "MoodWeights",
    "Neighbour",
    "Options",
    "OutlierMethod",
    "Pick",
    "Reason",
    "Recommender",
    "Resolution",
    "SkipOutlook",
    "SongIndex",
    "Standout",
    "TasteCluster",
    "TasteMap",
    "Trait",
    "Why",
]
