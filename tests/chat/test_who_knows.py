import pytest

from tests.support import exports
from tests.support.exports import Heard
from tests.support.past import played

SALTWATER, UNDERTOW = ("Foxglen", "Saltwater"), ("Foxglen", "Undertow")


@pytest.fixture
async def trio(server):
    ana, ben, cai = [await server.join(name) for name in ("Ana", "Ben", "Cai")]
    await ana.listens(("Gorran", "Undertow"), SALTWATER)
    await ben.listens(SALTWATER, SALTWATER, UNDERTOW, ("Gorran", "Low Tide"))
    await cai.listens(UNDERTOW, UNDERTOW, ("Ivo", "Kiln"), ("Ivo", "Ember"))
    return ana, ben, cai


async def test_who_knows_an_artist_however_it_is_given(trio):
    ana, ben, cai = trio
    for options in ({"artist": "FOXGLEN"}, {"artist": "foxgeln"}, {}):
        reply = await ana.run("whoknows", **options)
        assert "Who knows Foxglen" in reply.text and "3 listeners and 6 plays" in reply.text
        assert f"1. <@{ben.id}> · 3 plays\n2. <@{cai.id}> · 2 plays\n3. <@{ana.id}> · 1 play" in reply.text
    await ana.starts("Ivo; Guest", "Unheard")
    assert "Who knows Ivo" in (await ana.run("whoknows")).text
    assert "Nobody here has listened to Saltwater" in (await ana.run("whoknows", artist="Saltwater")).text


async def test_the_asker_sees_their_own_place_below_the_list(trio):
    text = (await trio[0].run("whoknows", artist="Foxglen", count=1)).text
    assert f"<@{trio[0].id}> is number 3" in text and str(trio[2].id) not in text


async def test_who_knows_a_song_asks_which_is_meant(trio):
    ana, ben, cai = trio
    question = await (newcomer := await ana.server.join()).run("whoknows", song="undertow")
    answer = await newcomer.choose(question, "Choose", "Foxglen")
    assert f"1. <@{cai.id}> · 2 plays\n2. <@{ben.id}> · 1 play" in answer.text and str(ana.id) not in answer.text
    assert f"1. <@{ana.id}>" in (await newcomer.run("whoknows", artist="gorran", song="undertow")).text
    assert "Name an artist" in (await newcomer.run("whoknows")).text


async def test_skips_and_blocks_do_not_count(trio, clock):
    ana, ben, cai = trio
    await ana.starts(*UNDERTOW)
    clock.advance(seconds=10)
    await ana.listens(("Ivo", "Kiln"))
    await ben.run("block", song="foxglen saltwater")
    await cai.run("block", artist="Foxglen")
    assert "2 listeners and 2 plays" in (await ana.run("whoknows", artist="Foxglen")).text


async def test_match_ranks_members_and_lends_their_songs(trio):
    ana, ben, cai = trio
    reply = await ana.run("match")
    assert reply.private and reply.text.index(f"<@{ben.id}> · **97% alike") < reply.text.index(f"<@{cai.id}> · **50%")
    assert "You both play Foxglen and Gorran." in reply.text and reply.titles[:2] == ["Undertow", "Low Tide"]
    alone = await ana.run("match", who=cai.actor)
    assert "50% alike" in alone.text and str(ben.id) not in alone.text


async def test_match_says_why_it_has_no_answer(server):
    ana = await server.join()
    assert "You have no plays" in (await ana.run("match")).text
    await ana.listens(SALTWATER)
    assert "Nobody else here" in (await ana.run("match")).text
    assert "yourself" in (await ana.run("match", who=ana.actor)).text
    silent, stranger = await server.join(), await server.join(start=False)
    assert (await ana.run("match", who=silent.actor)).text == (await ana.run("match", who=stranger.actor)).text


@pytest.mark.parametrize(
    ("first", "scrobbled"),
    [("Ivo", "Ivo, Rua"), ("Ivo", "Ivo & Rua"), ("Moss & the Lanterns", "Moss & the Lanterns, Rua")],
)
async def test_a_joined_credit_meets_a_listed_one_while_both_members_are_here(server, first, scrobbled):
    ana, ben, cai = [await server.join(name) for name in ("Ana", "Ben", "Cai")]
    await ana.listens((f"{first}; Rua", "Duet"))
    await ben.run("import file", file=("scrobbles.csv", exports.lastfm([Heard(scrobbled, "Duet")])))
    await cai.listens((scrobbled, "Another song"))
    for member in (ana, ben):
        for options in ({"song": "Duet"}, {"artist": "Rua"}, {"artist": first}):
            assert "2 listeners and 2 plays" in (await member.run("whoknows", **options)).text

    await ana.run("privacy hide")
    assert "1 listener and 1 play" in (await ben.run("whoknows", song="Duet")).text
    assert "Who knows Rua" not in (await ben.run("whoknows", artist="Rua")).text


async def test_a_mistyped_artist_is_the_nearest_name_and_not_a_longer_one_that_holds_it(server, app):
    member = await server.join()
    await played(app, member.id, "Marle", "Kiln", [1])
    await played(app, member.id, "Marlophon", "Ember", [1])
    assert "Who knows Marle" in (await member.run("whoknows", artist="marl")).text
