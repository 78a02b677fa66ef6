from recommender import Options


def test_a_gift_is_kept_by_the_giver_unheard_by_the_friend_and_one_for_each_artist(room):
    room.hears(1, room.by([1, 2, 3]))
    room.hears(1, [400], skipped=True)
    room.hears(2, [200, 250, 251])
    room.hears(2, room.by([1]), days=1, skipped=True)
    model = room.fit()
    given = model.to_give(1, 2, room.now, 10)
    assert [song // 100 for song in given] == [2, 3] and 200 not in given
    assert [song // 100 for song in model.to_give(1, 2, room.now, 10, Options(blocked_artists={"Artist 2"}))] == [3]


def test_with_no_plays_a_friend_gets_the_givers_most_kept_and_has_nothing_to_give(room):
    room.hears(1, [100], days=3)
    room.hears(1, [200], days=9)
    model = room.fit()
    assert model.to_give(1, 2, room.now, 10) == [200, 100]
    assert model.to_give(2, 1, room.now, 10) == []
