from bot.members import context
from bot.playlists import selecting
from bot.playlists.recipes import PlaylistKind, Recipe
from tests.support.past import played


async def test_it_brings_back_the_loved_and_leaves_out_the_rest(server, app):
    member, friend = await server.join(), await server.join("Friend")
    for number, title in enumerate(("Loved", "Tired", "Current", "Blocked", "Disliked")):
        await played(app, member.id, f"Artist {title}", title, range(400 + 30 * number, 420 + 30 * number))
    await played(app, member.id, "Artist Tired", "Tired", [380, 381], skipped=True)
    await played(app, member.id, "Artist Current", "Current", [3])
    await played(app, member.id, "Artist Fond", "Fond", range(600, 605))
    await played(app, member.id, "Artist Once", "One evening", [700], times=9)
    await played(app, member.id, "Artist Festive", "Christmas Bells", range(520, 540))
    await played(app, member.id, "Artist Rare", "Rare", [710, 720])
    await played(app, friend.id, "Artist Theirs", "Theirs", range(400, 440))
    await member.run("block", artist="Artist Blocked")
    await member.choose(await member.run("rediscover"), "Not for me", "Disliked")

    reply = await member.run("rediscover")
    assert reply.titles == ["Loved", "Fond"] and "20 plays in Apr 2025" in reply.text
    ctx = await context.on_discord(app, member.id, server.id)
    playlist = await selecting.select(app, ctx, Recipe(PlaylistKind.REDISCOVERIES))
    assert [song.title for song in playlist.songs] == reply.titles
    await member.listens(("Artist Loved", "Loved"))
    assert (await member.run("rediscover")).titles == ["Fond"]


async def test_more_goes_on_and_no_artist_crowds_the_list(server, app):
    member = await server.join()
    for number in range(12):
        artist, days = ("Foxglen", 20) if number < 4 else (f"Artist {number}", 5)
        await played(app, member.id, artist, f"Song {number}", range(300 + 30 * number, 300 + 30 * number + days))
    await played(app, member.id, "Other", "Today", [0])
    first = await member.run("rediscover")
    rest = await member.press(first, "More")
    assert first.text.count("Foxglen [") == 2 and len({*first.titles, *rest.titles}) == 12 and "11. " in rest.text


async def test_what_was_current_when_a_history_ends_comes_last(server, app):
    member = await server.join()
    await played(app, member.id, "Foxglen", "Last obsession", range(300, 340))
    await played(app, member.id, "Gorran", "Given up", range(900, 905))
    assert (await member.run("rediscover")).titles == ["Given up", "Last obsession"]
