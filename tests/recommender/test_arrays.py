from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.arrays import cumcount, factorize, index_of, isin, top_indices
from recommender.sparse import CsrMatrix, SparseVector

keys = st.lists(st.integers(0, 20), max_size=30)


def array(values):
    return np.array(values, np.int32)


@given(keys, keys)
def test_the_helpers_agree_with_plain_python(some, others):
    found, place = factorize(array(some))
    assert (sorted(found), found[place].tolist()) == (sorted(set(some)), some)
    last = {key: position for position, key in enumerate(others)}
    assert index_of(array(some), array(others)).tolist() == [last.get(key, -1) for key in some]
    assert isin(array(some), array(others)).tolist() == [key in others for key in some]
    assert cumcount(array(some)).tolist() == [some[:i].count(key) for i, key in enumerate(some)]
    assert SparseVector.accumulate(array(some)).at(array(others)).tolist() == [Counter(some)[key] for key in others]
    assert array(some)[top_indices(array(some), 5)].tolist() == sorted(some, reverse=True)[:5]


@given(keys, keys, st.integers(1, 4))
def test_a_csr_matrix_gives_each_keys_first_items(owners, asked, limit):
    items, sizes = CsrMatrix.of(array(owners), np.arange(len(owners))).gather(array(asked), limit)
    expected = [[i for i, owner in enumerate(owners) if owner == key][:limit] for key in asked]
    assert (items.tolist(), sizes.tolist()) == ([i for some in expected for i in some], list(map(len, expected)))


def test_a_weighted_sum_is_the_vector_matrix_product():
    rng = np.random.default_rng(0)
    owners, items, weights = rng.integers(50, size=3000), rng.integers(500, size=3000), rng.random(3000)
    matrix = CsrMatrix.of(owners, items, weights)
    for count in (2, 50):
        product = matrix.weighted_sum(SparseVector(np.arange(count), np.full(count, 2.0)))
        assert np.allclose(product.at(np.arange(500)), np.bincount(items, 2 * weights * (owners < count)))
