import pytest

from recommender import Options


def test_likeness_runs_from_nothing_shared_to_the_same_proportions_and_is_mutual(room):
    room.hears(1, [100, 200])
    room.hears(2, [101, 201], days=90)
    room.hears(3, [100, 300])
    room.hears(4, [400])
    room.hears(4, [100], skipped=True)
    room.hears(5, [100], skipped=True)
    model = room.fit()
    found = model.neighbours(1, range(1, 9), room.now, 10)
    assert [(each.member, each.likeness) for each in found] == [(2, pytest.approx(1)), (3, 0.5), (4, 0)]
    assert [each.shared_artists for each in found[1:]] == [("Artist 1",), ()]
    assert model.neighbours(3, [1], room.now, 1)[0].likeness == 0.5
    assert model.neighbours(5, [1], room.now, 1) == model.neighbours(1, [], room.now, 1) == []


def test_borrowed_songs_are_unheard_allowed_by_different_artists_and_offered_once(room):
    room.hears(1, [100, 200])
    room.hears(1, [500], days=1, skipped=True)
    room.hears(2, [100, 200, 101, 101, 102, 300, 500, 600])
    room.hears(3, [100, 101, 400, 700, 800, 900, 1000, 1100])
    blocks = Options(blocked_artists=frozenset(["Artist 6"]))
    nearest, next_nearest = room.fit().neighbours(1, [2, 3], room.now, 5, blocks)
    assert nearest.to_borrow == (101, 300)
    assert len(next_nearest.to_borrow) == 3 and not {100, 101} & set(next_nearest.to_borrow)


def test_nobody_outside_the_audience_is_compared(room):
    for member in (1, 2, 3):
        room.hears(member, [100])
    found = room.fit().neighbours(1, [2, 3], room.now, 5, Options(audience=frozenset([1, 3])))
    assert [each.member for each in found] == [3]
