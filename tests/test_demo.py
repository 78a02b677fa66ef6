import random

from bot.demo.music import invent_albums


def test_no_two_invented_songs_share_a_title():
    titles = [song.title for album in invent_albums(random.Random(0)) for song in album]
    assert len(set(titles)) == len(titles) == 960
