"""Measures every method on an operator's own data."""

from recommender.evaluation.trials import evaluate

__all__ = ["evaluate"]
