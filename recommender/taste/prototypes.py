"""Outliers as the songs furthest from their K-Prototypes centre."""

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.data.catalog import Catalog
from recommender.taste.clustering import cluster, principal_components

COMPONENTS = 5
SMALLEST_CLUSTER = 3


def scale_and_reduce(numbers: Floats) -> Floats:
    """Min-max scale the columns that vary, put the mean in their gaps, and keep five principal components."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    scaled = (numbers - low)[:, high > low] / (high - low)[high > low]
    filled = np.where(np.isnan(scaled), np.nanmean(scaled, axis=0), scaled)
    return principal_components(filled, min(COMPONENTS, filled.shape[1]))


def prototype_costs(catalog: Catalog, rows: Ints, k: int | None = None) -> Floats:
    """Each song's K-Prototypes cost to its own centre."""
    numbers = np.c_[catalog.sound[rows], catalog.duration_ms[rows], catalog.popularity[rows]].astype(float)
    numbers[catalog.has_invalid_sound(rows)] = np.nan
    categories = np.c_[catalog.artist[rows], catalog.genres[rows, 0], np.fmax(catalog.year[rows], 0).astype(int)]
    points = scale_and_reduce(numbers)
    found = cluster(points, k, categories, restarts=3 if k is None else 10)
    # An outlier with its own cluster would cost nothing, so it is measured from the nearest larger one.
    real = np.bincount(found.labels) >= SMALLEST_CLUSTER
    alone = ~real[found.labels]
    costs = found.costs.copy()
    if real.any() and alone.any():
        distances = ((points[alone, None] - found.centres[real]) ** 2).sum(2).min(1)
        costs[alone] = distances + np.median(costs[~alone])
    return costs
