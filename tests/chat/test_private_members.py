"""No message in a channel names a member whose answers are private, unless they put it there."""

import pytest

from bot.chat.text import without_names
from tests.support.past import played


@pytest.fixture
async def people(server):
    """Ana and Ben, who play the same artists. Ben plays more, and his answers are private."""
    ana, ben = await server.join("Ana"), await server.join("Ben")
    for number in range(6):
        await played(server.app, ana.id, f"Artist {number}", f"Hers {number}", range(1, 22), times=1 + (number == 1))
        await played(server.app, ben.id, f"Artist {number}", f"His {number}", range(1, 26))
    await ben.run("settings", public=False)
    return ana, ben


def in_channel(server):
    return str([(post.content, [embed.to_dict() for embed in post.embeds]) for post in server.posts(server.channel)])


async def test_a_group_mix_counts_them_without_their_name_however_it_is_redrawn(server, people):
    ana, ben = people
    mix = await ana.run("group", count=3)
    assert f"For <@{ana.id}>" in mix.text and "/settings public" in mix.text
    for label in ("More", "Reshuffle"):
        await ben.press(mix, label)
        assert str(ben.id) not in in_channel(server)
    await ben.choose(mix, "Vote out", "Artist")
    assert "For one of you" in (await ben.run("group", who="me")).text
    assert str(ben.id) not in in_channel(server)

    await ben.run("settings", public=True)
    await ana.press(mix, "Reshuffle")
    assert str(ben.id) in in_channel(server)


async def test_share_takes_out_their_name_and_keeps_the_sharers(server, people):
    ana, ben = people
    await ana.run("settings", public=False)
    await ana.starts("Artist 0", "His 0")
    cards = [await ana.run(command) for command in ("crowns", "match", "whoknows", "now", "artist")]
    cards.append(await ana.choose(await ana.run("gift", to=ben.actor), "Give", "Hers"))
    for card in cards:
        assert card.private and str(ben.id) in card.text, card.text
        await ana.press(card, "Share")
        assert "private listener" in server.posts(server.channel)[-1].embeds[0].description
    assert str(ben.id) not in in_channel(server) and f"2. <@{ana.id}>" in in_channel(server)


async def test_a_card_about_a_friend_cannot_be_shared_once_they_have_turned_private(server, people):
    ana, ben = people
    await ana.run("settings", public=False)
    await ben.run("settings", public=True)
    await ben.listens(("Artist 0", "His 0"))
    await ben.starts("Artist 0", "His 1")
    cards = [await ana.run(command, member=ben.actor) for command in ("now", "chart", "recap", "crowns")]
    await ben.run("settings", public=False)
    for card in cards:
        assert "does not show their listening" in (await ana.press(card, "Share")).text
    assert not server.posts(server.channel)


def test_the_words_that_replace_a_name_start_a_line_with_a_capital():
    assert without_names("<@1> and <@12>\n2. <@1>\n-# <@1> passed <@1>", {1}) == (
        "A private listener and <@12>\n2. A private listener\n-# A private listener passed a private listener"
    )
