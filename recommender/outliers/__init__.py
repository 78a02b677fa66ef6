"""The songs that stand out from a list. docs/outliers.md describes and measures the methods."""

from recommender.outliers.standouts import OutlierMethod, Standout, oddness, standouts
from recommender.outliers.traits import Trait

__all__ = ["OutlierMethod", "Standout", "Trait", "oddness", "standouts"]
