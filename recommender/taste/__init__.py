"""Describes a list of songs: its clusters (docs/taste.md) and its outliers (docs/outliers.md)."""

from recommender.taste.map import TasteCluster, TasteMap, taste_map
from recommender.taste.outliers import OutlierMethod, Standout, oddness, standouts
from recommender.taste.traits import Trait

__all__ = ["OutlierMethod", "Standout", "TasteCluster", "TasteMap", "Trait", "oddness", "standouts", "taste_map"]
