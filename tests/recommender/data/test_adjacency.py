from collections import Counter, defaultdict
from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.data import adjacency
from recommender.data.adjacency import MAX_DISTANCE, adjacent_songs
from recommender.data.baskets import Basket
from recommender.data.corpus import Corpus
from tests.recommender import worlds
from tests.recommender.worlds import START, session


def weights(lists, song):
    where, _ = lists.locate(np.array([song]))
    return dict(zip(lists.items[where].tolist(), lists.weights[where].tolist(), strict=True))


def adjacent(*sessions):
    return Corpus.read(worlds.songs(), pl.concat(sessions), None, None, None).adjacent


@given(st.lists(st.lists(st.integers(0, 12), min_size=1, max_size=20), max_size=5), st.integers(1, 30))
def test_playlists_agree_with_plain_python_in_batches_of_any_size(lists, batch):
    expected = defaultdict(Counter)
    for songs in lists:
        for i, song in enumerate(songs):
            for j, other in enumerate(songs):
                if other != song and abs(i - j) <= MAX_DISTANCE:
                    expected[song][other] += 0.5 / (2 + abs(i - j))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(adjacency, "BATCH_SIZE", batch)
        found = adjacent_songs([], [Basket(np.array(songs), None) for songs in lists])
    for song in range(13):
        shares = {other: weight / (expected[song].total() + 1) for other, weight in expected[song].items()}
        assert weights(found, song) == pytest.approx(shares, rel=1e-3)  # stored in half precision
        assert list(weights(found, song).values()) == sorted(weights(found, song).values(), reverse=True)


def test_skipped_songs_count_but_other_sessions_and_members_do_not():
    found = adjacent(session(0, [1, 2, 3], skipped={2}), session(0, [4], START + timedelta(hours=2)), session(1, [5]))
    assert set(weights(found, 3)) == {1, 2}


def test_several_people_outweigh_one_habit():
    habit = [session(0, [1, 2], START + timedelta(days=day)) for day in range(50)]
    found = weights(adjacent(*habit, *(session(member, [1, 3]) for member in range(1, 6))), 1)
    assert found[3] > found[2]
