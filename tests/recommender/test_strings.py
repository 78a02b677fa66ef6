import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.strings import PackedStrings


@given(st.lists(st.text()), st.dictionaries(st.integers(0, 30), st.text()))
def test_each_row_has_its_latest_string_or_the_empty_one(first, later):
    original = PackedStrings(first)
    changed = original.copy()
    for row, string in later.items():
        changed[row] = string
    rows = np.arange(40)[::-1]
    for packed, expected in ((original, dict(enumerate(first))), (changed, dict(enumerate(first)) | later)):
        assert packed.take(rows) == [packed[row] for row in rows] == [expected.get(row, "") for row in rows]
