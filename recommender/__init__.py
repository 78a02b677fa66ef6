"""Auxcord's mathematics: frames in, picks out. docs/library.md is the guide."""

from recommender.model import Recommender
from recommender.names import Match, Resolution, SongIndex
from recommender.options import Method, MoodWeights, Options
from recommender.picks import Pick, Reason, Why

__all__ = [
    "Match",
    "Method",
    "MoodWeights",
    "Options",
    "Pick",
    "Reason",
    "Recommender",
    "Resolution",
    "SongIndex",
    "Why",
]
