"""K-Prototypes (Huang, 1998), which is K-Means when there are no categories, with the choice of k and PCA.

scikit-learn has no K-Prototypes, and the kmodes package takes 3.3 s where this takes 0.03 s.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from recommender.arrays import Floats, Ints

MAX_CLUSTERS = 10
MAX_ROUNDS = 50
SILHOUETTE_SAMPLE = 500


@dataclass(frozen=True, slots=True)
class Clustering:
    """Each point's label and cost, and each cluster's centre."""

    labels: Ints
    centres: Floats
    costs: Floats
    """Each point's cost to its own centre."""
    totals: dict[int, float] = field(default_factory=dict)
    silhouettes: dict[int, float] = field(default_factory=dict)
    """For each k that was tried, the total cost and the mean silhouette (NaN for one cluster)."""

    @property
    def k(self) -> int:
        return len(self.centres)


class MixedPoints:
    """Points with numbers and categories. A cost is the squared distance plus gamma for each differing category.

    Gamma is half the numbers' mean standard deviation. Categories are positive integers; 0 is unknown and costs
    nothing.
    """

    def __init__(self, numbers: Floats, categories: Ints | None = None) -> None:
        self.numbers = numbers.astype(float)
        self._squares = (self.numbers**2).sum(1)
        self.gamma = 0.5 * float(self.numbers.std(0).mean()) if self.numbers.size else 0.0
        self.gamma = self.gamma or 1.0  # with no spread in the numbers, the categories decide alone
        columns = [] if categories is None else list(categories.T)
        self._codes = [np.unique(np.r_[0, column], return_inverse=True)[1][1:] for column in columns]

    def __len__(self) -> int:
        return len(self.numbers)

    def costs(self, centres: Floats, modes: list[Ints], rows: Ints | slice = slice(None)) -> Floats:
        """A row for each centre, and a column for each point."""
        costs: Floats = (centres**2).sum(1)[:, None] - 2 * centres @ self.numbers[rows].T + self._squares[rows]
        for codes, mode in zip(self._codes, modes, strict=True):
            costs += (mode[:, None] != codes[rows]) * (self.gamma * (codes[rows] > 0))
        return np.maximum(costs, 0, out=costs)

    def at(self, rows: Ints) -> tuple[Floats, list[Ints]]:
        """Some points as centres."""
        return self.numbers[rows], [codes[rows] for codes in self._codes]

    def centres(self, labels: Ints, k: int) -> tuple[Floats, list[Ints]]:
        """The mean and the commonest categories of each cluster."""
        within = labels == np.arange(k)[:, None]
        sizes = [codes.max() + 2 for codes in self._codes]
        modes = [
            np.bincount(labels * size + codes, minlength=k * size).reshape(k, size)[:, 1:].argmax(1) + 1
            for codes, size in zip(self._codes, sizes, strict=True)
        ]
        return within @ self.numbers / within.sum(1)[:, None], modes


def cluster(
    numbers: Floats, k: int | None = None, categories: Ints | None = None, restarts: int = 3, min_k: int = 1
) -> Clustering:
    """Cluster one or more points, deterministically. Without `k`, take the best silhouette next to the elbow.

    That choice is raised to `min_k` if there are enough points.
    """
    points = MixedPoints(numbers, categories)
    if k is not None:
        if k < 1:
            raise ValueError("The number of clusters must be at least 1.")
        return _best_of(points, k, restarts)
    ks = range(1, min(MAX_CLUSTERS, max(len(points) // 4, 1)) + 1)
    tried = {found.k: found for found in (_best_of(points, k, restarts) for k in ks)}
    totals = {k: float(found.costs.sum()) for k, found in tried.items()}
    sample = np.random.default_rng(0).permutation(len(points))[:SILHOUETTE_SAMPLE]
    distances = np.sqrt(points.costs(*points.at(sample), sample))
    np.fill_diagonal(distances, 0)  # removes rounding error
    silhouettes = {k: _silhouette(distances, found.labels[sample]) for k, found in tried.items()}
    min_k = min(min_k, max(tried))
    bend = max(_elbow(totals), min(k for k in tried if k >= min_k))
    chosen = max((k for k in tried if abs(k - bend) <= 1 and k >= min_k), key=lambda k: np.nan_to_num(silhouettes[k]))
    return replace(tried[chosen], totals=totals, silhouettes=silhouettes)


def _best_of(points: MixedPoints, k: int, restarts: int) -> Clustering:
    rng = np.random.default_rng(0)
    runs = (_lloyd(points, _initial_centres(points, k, rng)) for _ in range(restarts if k > 1 else 1))
    return min(runs, key=lambda run: run.costs.sum())


def _initial_centres(points: MixedPoints, k: int, rng: np.random.Generator) -> Ints:
    """Greedy k-means++. It gives fewer than k where there are fewer distinct points."""
    seeds = rng.integers(len(points), size=1)
    nearest = points.costs(*points.at(seeds))[0]
    while len(seeds) < k and nearest.max() > 1e-9:
        options = np.cumsum(nearest).searchsorted(rng.random(4) * nearest.sum()).clip(max=len(points) - 1)
        after = np.minimum(nearest, points.costs(*points.at(options)))
        choice = after.sum(1).argmin()
        seeds, nearest = np.append(seeds, options[choice]), after[choice]
    return seeds


def _lloyd(points: MixedPoints, seeds: Ints) -> Clustering:
    """Lloyd's algorithm. A cluster that becomes empty is dropped."""
    nearest = points.costs(*points.at(seeds)).argmin(0)
    for _ in range(MAX_ROUNDS):
        used = np.bincount(nearest) > 0
        labels = (np.cumsum(used) - 1)[nearest]
        centres, modes = points.centres(labels, int(used.sum()))
        costs = points.costs(centres, modes)
        nearest = costs.argmin(0)
        if np.count_nonzero(nearest != labels) <= len(points) // 1000:
            break
    return Clustering(labels, centres, costs[labels, np.arange(len(points))])


def _elbow(totals: dict[int, float]) -> int:
    """The k whose cost lies furthest below the straight line from the first to the last."""
    ks, costs = np.array(list(totals)), np.array(list(totals.values()))
    return int(ks[np.argmax(np.interp(ks, ks[[0, -1]], costs[[0, -1]]) - costs)])


# scikit-learn has both of the functions below. Importing it for a query would cost the bot 82 MB for good, and hold up
# every other answer for a second.
def _silhouette(distances: Floats, labels: Ints) -> float:
    """The mean silhouette, from a square matrix of distances. NaN for one cluster."""
    present, labels = np.unique(labels, return_inverse=True)
    if len(present) < 2:
        return float("nan")
    within = labels[:, None] == np.arange(len(present))
    sums, sizes = distances @ within, within.sum(0)
    own = sums[within] / np.maximum(sizes[labels] - 1, 1)
    other = np.where(within, np.inf, sums / sizes).min(1)
    return float(np.mean((sizes[labels] > 1) * (other - own) / np.maximum(np.maximum(own, other), 1e-12)))


def principal_components(numbers: Floats, n: int) -> Floats:
    """The points along their n axes of most variance, padded with zeros where there are fewer."""
    if not np.ptp(numbers, axis=0).any():  # nothing varies, so there are no axes
        return np.zeros((len(numbers), n))
    centred = numbers - numbers.mean(0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, : min(n, len(numbers))]
    axes = axes * np.sign(axes[np.abs(axes).argmax(0), np.arange(axes.shape[1])])  # scikit-learn's choice of signs
    return np.pad(centred @ axes, ((0, 0), (0, n - axes.shape[1])))
