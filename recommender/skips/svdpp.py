"""SVD++ (Koren, 2008) on the share of plays skipped, for each member and (song, weekday or weekend)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import NO_ROWS, Floats, Ints, top_indices
from recommender.data.corpus import Corpus
from recommender.data.history import History
from recommender.skips.timeline import RECENT_PLAYS, TYPICAL_RATE, local_times, weekday

FACTORS = 16
EPOCHS = 20
STEP = 0.03
BIAS_PENALTY = 4.0
FACTOR_PENALTY = 1.0
MAX_RATINGS = 300_000  # in all, shared evenly between members; each keeps their most played items


def items_of(songs: Ints, local: Ints) -> Ints:
    return songs.astype(np.int64) * 2 + (weekday(local) > 4)


@dataclass(frozen=True, slots=True)
class Ratings:
    """One skip share for each member and item, in parallel arrays."""

    members: Ints
    items: Ints
    shares: Floats

    @classmethod
    def of(cls, corpus: Corpus, histories: Iterable[tuple[int, History]]) -> Self:
        limit = min(1000, MAX_RATINGS // max(len(corpus.histories), 1) + 1)
        members, items, shares = [NO_ROWS], [NO_ROWS], [np.zeros(0)]
        for member, history in histories:
            recent = history[-RECENT_PLAYS:]
            known = recent[recent.skipped >= 0]
            played = items_of(known.songs, local_times(corpus, member, known.ended))
            rated, place, plays = np.unique(played, return_inverse=True, return_counts=True)
            chosen = top_indices(plays, limit)
            members.append(np.full(len(chosen), member, np.int64))
            items.append(rated[chosen])
            shares.append((np.bincount(place, known.skipped) / plays)[chosen])
        return cls(np.concatenate(members), np.concatenate(items), np.concatenate(shares))


class SvdPlusPlus:
    """share = mean + b_member + b_item + q_item · (p_member + Σ y_j / √n), summed over the n items j that they rated.

    Each epoch solves the biases exactly and moves the factors one Adam step along the whole gradient. That is a few
    sparse products, where the usual descent visits all of a member's items again for each of their ratings.
    """

    def __init__(self, ratings: Ratings) -> None:
        import scipy.sparse as sp  # only a fit needs it, and it is slow to import

        members, member, per_member = np.unique(ratings.members, return_inverse=True, return_counts=True)
        self._items, item, per_item = np.unique(ratings.items, return_inverse=True, return_counts=True)
        self._mean = float(ratings.shares.mean()) if len(member) else TYPICAL_RATE
        order = np.argsort(member, kind="stable")
        member, item, target = member[order], item[order], ratings.shares[order] - self._mean
        layout, shape = (item, np.r_[0, np.cumsum(per_member)]), (len(members), len(self._items))
        rated = sp.csr_array(((per_member[member] ** -0.5).astype(np.float32), *layout), shape)

        rng = np.random.default_rng(0)
        factors = p, q, y = [0.03 * rng.standard_normal((n, FACTORS), np.float32) for n in (*shape, shape[1])]
        means, squares = ([np.zeros_like(factor) for factor in factors] for _ in range(2))
        member_bias, item_bias = np.zeros(shape[0]), np.zeros(shape[1])
        for epoch in range(1, EPOCHS + 1):
            taste = p + rated @ y
            rest = target - np.einsum("ij,ij->i", taste.take(member, axis=0), q.take(item, axis=0))
            member_bias = np.bincount(member, rest - item_bias[item], shape[0]) / (per_member + BIAS_PENALTY)
            item_bias = np.bincount(item, rest - member_bias[member], shape[1]) / (per_item + BIAS_PENALTY)
            errors = sp.csr_array(((rest - member_bias[member] - item_bias[item]).astype(np.float32), *layout), shape)
            pull = errors @ q
            for factor, slope, mean, square in zip(
                factors, (pull, errors.T @ taste, rated.T @ pull), means, squares, strict=True
            ):
                gradient = FACTOR_PENALTY * factor - slope
                mean += 0.3 * (gradient - mean)
                square += (gradient**2 - square) / epoch
                factor -= STEP * (1 - (epoch - 1) / EPOCHS) * mean / (np.sqrt(square) + 1e-6)

        self._members = {member: row for row, member in enumerate(members.tolist())}
        self._member_bias, self._member_factors = member_bias, p + rated @ y
        self._item_bias, self._item_factors = item_bias, q.astype(np.float16)

    def forget(self, member: int) -> None:
        self._members.pop(member, None)

    def predict(self, member: int, items: Ints, otherwise: Floats | float | None = None) -> Floats:
        """The expected skip shares. `otherwise` is the mean to use for a member who was not in the fit."""
        if (row := self._members.get(member)) is not None:
            mean, taste = self._mean + self._member_bias[row], self._member_factors[row]
        else:
            mean, taste = self._mean if otherwise is None else otherwise, np.zeros(FACTORS)
        shares: Floats = np.zeros(len(items)) + mean
        if len(self._items):
            place = self._items.searchsorted(items).clip(max=len(self._items) - 1)
            shares += (self._items[place] == items) * (self._item_bias[place] + self._item_factors[place] @ taste)
        return shares.clip(0, 1)
