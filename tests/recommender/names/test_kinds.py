"""Telling filler and holiday songs by their titles."""

import pytest

from recommender.names.kinds import is_filler, is_holiday


@pytest.mark.parametrize(
    ("title", "filler", "holiday"),
    [
        ("Low Tide (Interlude)", True, False),
        ("Skit #2", True, False),
        ("Introspection", False, False),
        ("Christmas at the Quarry", False, True),
        ("Santa's Tin Orchard", False, True),
        ("Santa Monica Nights", False, False),
        ("Una Navidad Lenta", False, True),
    ],
)
def test_titles(title, filler, holiday):
    assert (is_filler(title), is_holiday(title)) == (filler, holiday)
