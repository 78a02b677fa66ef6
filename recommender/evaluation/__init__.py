"""Measures every method on an operator's own data."""

from recommender.evaluation.offline import evaluate

__all__ = ["evaluate"]
