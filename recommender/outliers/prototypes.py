"""Outliers as the songs furthest from their K-Prototypes centre."""

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.catalog import Catalog
from recommender.clustering import cluster, principal_components
from recommender.outliers.traits import broken

COMPONENTS = 5
SMALLEST_CLUSTER = 3


def reduced(numbers: Floats) -> Floats:
    """Min-max scale the columns that vary, put the mean in their gaps, and keep five principal components."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    scaled = (numbers - low)[:, high > low] / (high - low)[high > low]
    filled = np.where(np.isnan(scaled), np.nanmean(scaled, axis=0), scaled)
    return principal_components(filled, min(COMPONENTS, filled.shape[1]))


def prototype_costs(catalog: Catalog, rows: Ints, k: int | None = None) -> Floats:
    numbers = np.c_[catalog.sound[rows], catalog.duration_ms[rows], catalog.popularity[rows]].astype(float)
    numbers[broken(catalog, rows)] = np.nan
    categories = np.c_[catalog.artist[rows], catalog.genres[rows, 0], np.fmax(catalog.year[rows], 0).astype(int)]
    points = reduced(numbers)
    found = cluster(points, k, categories, restarts=3 if k is None else 10)
    # A song odd enough to be given a centre of its own would cost nothing, so it answers to the nearest real cluster.
    real = np.bincount(found.labels) >= SMALLEST_CLUSTER
    alone = ~real[found.labels]
    costs = found.costs.copy()
    if real.any() and alone.any():
        distances = ((points[alone, None] - found.centres[real]) ** 2).sum(2).min(1)
        costs[alone] = distances + np.median(costs[~alone])
    return costs
