"""Describes a list of songs: its clusters and its outliers. See docs/taste.md."""

from recommender.taste.map import TasteCluster, TasteMap, taste_map
from recommender.taste.outliers import OutlierMethod, Standout, oddness, standouts
from recommender.taste.traits import Trait

__all__ = ["OutlierMethod", "Standout", "TasteCluster", "TasteMap", "Trait", "oddness", "standouts", "taste_map"]
