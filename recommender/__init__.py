"""Auxcord's recommendation library: data frames in, picks out. docs/library.md is the guide.

A query passes through data, retrieval, ranking, reranking and explain, in that order. `Recommender` is the entry point.
"""

from recommender.adventure import Reception, Tally
from recommender.group import Neighbour
from recommender.model import Recommender
from recommender.names import Match, Resolution, SongIndex
from recommender.options import Method, MoodWeights, Options
from recommender.picks import Highlight, Pick, Reason, Why
from recommender.request import Nudge, Request
from recommender.skips import SkipOutlook
from recommender.taste import OutlierMethod, Standout, Trait
from recommender.taste.contrasts import Apart, Contrast
from recommender.taste.mainstream import Mainstream
from recommender.taste.map import TasteCluster, TasteMap
from recommender.taste.unique import UniqueSong
from recommender.world.knowledge import Artist, Facts, Kind, Lookup, Playlist, Track, World
from recommender.world.question import Answer, Mode, Question, Shortfall
from recommender.world.rounds import Rounds

__all__ = [
    "Answer",
    "Apart",
    "Artist",
    "Contrast",
    "Facts",
    "Highlight",
    "Kind",
    "Lookup",
    "Mainstream",
    "Match",
    "Method",
    "Mode",
    "MoodWeights",
    "Neighbour",
    "Nudge",
    "Options",
    "OutlierMethod",
    "Pick",
    "Playlist",
    "Question",
    "Reason",
    "Reception",
    "Recommender",
    "Request",
    "Resolution",
    "Rounds",
    "Shortfall",
    "SkipOutlook",
    "SongIndex",
    "Standout",
    "Tally",
    "TasteCluster",
    "TasteMap",
    "Track",
    "Trait",
    "UniqueSong",
    "Why",
    "World",
]
