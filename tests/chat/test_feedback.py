import pytest

SONGS = [(f"Band {number}", f"Tune {letter * 5}") for number, letter in enumerate("abcdefghi")]


@pytest.fixture
async def member(server):
    return await server.join()


async def test_a_like_and_a_not_for_me_can_be_undone(member):
    await member.listens(*SONGS)
    picks = await member.run("recommend")
    first, second, third = picks.titles[:3]
    liked = await member.choose(picks, "Like", first, second)
    assert (await member.choose(liked, "Undo", first)).titles == [first]
    assert (await member.run("like")).titles == [second]
    await member.run("unlike", song=second)
    assert "liked nothing" in (await member.run("like")).text

    disliked = await member.choose(picks, "Not for me", third)
    assert (await member.press(disliked, "Undo")).titles == [third]
    assert "blocked nothing" in (await member.run("unblock")).text


async def test_an_old_undo_leaves_a_later_verdict_alone(member):
    await member.listens(*SONGS)
    liked = await member.run("like", song=" ".join(SONGS[0]))
    await member.run("block", song=" ".join(SONGS[0]))
    assert "changed already" in (await member.press(liked, "Undo")).text
    assert (await member.run("unblock")).titles == [SONGS[0][1]]


async def test_undo_brings_back_the_verdict_that_was_replaced(member):
    await member.listens(*SONGS)
    picks = await member.run("recommend")
    liked, blocked = picks.titles[:2]
    await member.run("like", song=liked)
    await member.run("block", song=blocked)
    disliked = await member.choose(picks, "Not for me", liked, blocked)
    assert blocked in (await member.run("recent")).titles
    assert "liked again" in (await member.choose(disliked, "Undo", liked, blocked)).text
    assert (await member.run("like")).titles == [liked]
    assert blocked not in (await member.run("recent")).titles

    await member.press(await member.run("block", song=liked), "Undo")
    assert (await member.run("like")).titles == [liked]


async def test_a_near_miss_of_an_artists_name_asks_before_blocking(member):
    await member.listens(("The Foxglen Boys", "Saltwater"), ("Moss", "Foxglen Blues"))
    assert list(await member.complete("block", "artist", "foxglen bo")) == ["The Foxglen Boys"]
    asked = await member.run("block", artist="foxglen boys")
    assert "blocked nothing" in (await member.run("unblock")).text
    await member.choose(asked, "Choose", "The Foxglen Boys")
    assert (await member.run("recent")).titles == ["Foxglen Blues"]


async def test_an_artists_block_can_be_undone(member):
    await member.listens(("Re:Moss", "Saltwater"))
    blocked = await member.run("block", artist="Re:Moss")
    assert not (await member.run("recent")).titles
    await member.press(blocked, "Undo")
    assert (await member.run("recent")).titles == ["Saltwater"]
    assert "Blocked" in (await member.run("block", artist="z" * 200)).text  # too long for a button to carry


async def test_a_friends_song_names_the_friend_and_a_list_of_new_songs_marks_none(server, member):
    friend = await server.join("Friend")
    await member.listens(*SONGS)
    await friend.listens(*SONGS, ("Quillon", "Far Shore"))
    text = (await member.run("discover")).text
    assert f"<@{friend.id}> has played it" in text and "`new`" not in text
    assert "nobody else here plays" not in (await member.run("unique")).text  # no song is a favourite yet
