"""The digest and new releases. The clock starts on Monday 1 June 2026, and every artist had a single on 29 May."""

from datetime import UTC, date, datetime

import discord
import pytest

from bot.integrations.music import ListedAlbum
from bot.members import consent
from bot.recommend.releases import _first_editions
from tests.support.past import played
from tests.support.server import Reply
from tests.support.services import answer


@pytest.fixture
async def manager(server):
    role = server.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    return await server.join("Manager", start=False, roles=[role])


@pytest.fixture
async def people(server, app):
    """Cai keeps their answers private, like everyone who joined before there were public ones."""
    people = [await server.join(name) for name in ("Ana", "Ben", "Cai")]
    await consent.set_public_answers(app, people[2].id, False)
    return people


async def posted(server, channel, kind):
    before = len(server.posts(channel))
    await server.background.run_due(kind)
    new = server.posts(channel)[before:]
    return Reply(new) if new else None


async def test_the_digest_tells_the_week_of_public_members_only(server, manager, people, app, clock):
    ana, ben, cai = people
    news = server.guild.create_text_channel("news")
    assert "every Sunday at 18:" in (await manager.run("admin digest", channel=news)).text
    assert await posted(server, news, "digest") is None
    clock.advance(days=6, minutes=1)
    await played(app, ana.id, "Foxglen", "Saltwater", range(30, 52))
    await played(app, ben.id, "Foxglen", "Saltwater", [1, 2, 3], times=8)
    await played(app, ana.id, "Gorran", "Steady", [1, 2, 3, 8, 9, 10], times=2)
    await played(app, ben.id, "Gorran", "Steady", [4])
    await played(app, cai.id, "Ivo", "Kiln", range(60, 81))
    await played(app, ana.id, "Ivo", "Kiln", [4, 5], times=11)
    await played(app, cai.id, "Foxglen", "Saltwater", [99])
    await played(app, cai.id, "Secret", "Hush", [1, 2], times=30)
    await server.restart()

    post = await posted(server, news, "digest")
    assert "53 plays by 2 people" in post.text and str(cai.id) not in post.text and "Secret" not in post.text
    spreading, rising, crowns, mix = post.text.split("### ")[1:]
    assert f"<@{ana.id}> found it first, back in April 2026. Now <@{ben.id}> too" in spreading
    assert spreading.count("▶") == 1 and "Saltwater" in spreading
    assert "**Foxglen** · 24 plays, up from none" in rising and "Gorran" not in rising
    assert f"**Foxglen** · <@{ben.id}> took it from <@{ana.id}>, with 24 plays" in crowns
    assert f"**Ivo** · <@{ana.id}> won it, with 22 plays" in crowns
    assert mix.count("▶") == 3 and "Saltwater" in (await ben.press(post, "Save")).text
    assert await posted(server, news, "digest") is None
    assert "took it from" in (await cai.run("digest")).text

    clock.advance(days=7)
    assert await posted(server, news, "digest") is None  # a silent week
    clock.advance(days=7)
    await played(app, ana.id, "Marlow", "Ember", [1, 2])
    assert (await posted(server, news, "digest")).titles == ["Ember"]  # the last mix's songs rest
    await manager.run("admin digest", off=True)
    clock.advance(days=7)
    await played(app, ana.id, "Ivo", "Kiln", [1])
    assert await posted(server, news, "digest") is None


async def test_releases_are_ones_own_or_the_servers(online, services, server, people, app):
    ana, ben, _ = people
    await played(app, ana.id, "Moss Band 1", "Moss Tune 1.0", [500])
    await played(app, ben.id, "Neon Band 2", "Neon Tune 2.0", [1])
    await ana.run("favourites", artist="Slate Band 3")
    own = await ana.run("releases")
    assert own.titles == ["Encore"] * 2 and "Moss Band 1" in own.text and "Slate Band 3" in own.text
    assert "Neon Band 2" in (await ana.run("releases", who="server")).text
    await ben.run("privacy hide")
    assert "Neon" not in (await ana.run("releases", who="server")).text
    assert "Nothing in the last 3 days" in (await ana.run("releases", days=3)).text


async def test_without_the_service_releases_says_so(server, people, app):
    await played(app, people[0].id, "Moss Band 1", "Moss Tune 1.0", [1])
    assert "look nothing up" in (await people[0].run("releases")).text


async def test_fridays_post_has_the_weeks_releases_for_public_members(
    online, services, server, manager, people, app, clock
):
    ana, _, cai = people
    clock.now = datetime(2026, 5, 29, 11, tzinfo=UTC)
    await played(app, ana.id, "Moss Band 1", "Moss Tune 1.0", [1])
    await played(app, cai.id, "Moss Band 1", "Moss Tune 1.0", [1, 2])
    await played(app, cai.id, "Neon Band 2", "Neon Tune 2.0", [1])
    news = server.guild.create_text_channel("news")
    await manager.run("admin releases", channel=news)
    assert "every Friday at 12:" in (await manager.run("admin show")).text
    clock.advance(hours=1)
    post = await posted(server, news, "releases")
    assert post.titles == ["Encore"] and f"for <@{ana.id}>" in post.text and str(cai.id) not in post.text
    clock.advance(days=7)
    assert await posted(server, news, "releases") is None


async def test_fridays_post_has_what_came_out_since_someone_asked_on_thursday(
    online, services, server, manager, people, app, clock
):
    clock.now = datetime(2026, 5, 28, 20, tzinfo=UTC)
    await played(app, people[0].id, "Moss Band 1", "Moss Tune 1.0", [1])
    await manager.run("admin releases")
    services.faults["albums"] = [answer({"data": [{"id": 1, "title": "Old", "release_date": "2020-01-01"}]})]
    assert "Nothing in the last" in (await people[0].run("releases")).text
    clock.advance(hours=16)
    assert (await posted(server, server.channel, "releases")).titles == ["Encore"]


async def test_a_manager_is_told_when_no_releases_can_be_found(manager):
    assert "look nothing up" in (await manager.run("admin releases")).text


async def test_a_posts_links_follow_most_members_and_an_answers_the_asker(server, manager, people, app, clock):
    ana, ben, cai = people
    await server.join("Dee")
    await ana.run("settings", service="tidal")
    await cai.run("settings", service="deezer")
    await manager.run("admin digest")
    clock.advance(days=6, minutes=1)
    await played(app, ana.id, "Foxglen", "Saltwater", [20])
    await played(app, ben.id, "Foxglen", "Saltwater", [1, 2])
    replies = [await posted(server, server.channel, "digest"), await ana.run("digest"), await cai.run("digest")]
    for reply, site in zip(replies, ("spotify.com", "tidal.com", "deezer.com"), strict=True):
        assert reply.text.count(site) == reply.text.count("▶") == 2


def test_an_album_with_another_subtitle_is_news():
    listed = [("Foxglen (20th Anniversary Edition)", 2026), ("Foxglen (Green Album)", 2025), ("Foxglen", 2006)]
    albums = [ListedAlbum(title, date(year, 1, 1), "album", None) for title, year in listed]
    assert [day.year for _, day in _first_editions("Foxglen", albums)] == [2006, 2025]


def test_reissues_and_compilations_are_not_news():
    listed = [("Kiln (2026 Remaster)", 2026, "album"), ("Hits", 2026, "compile"), ("Ember", 2026, "album")]
    listed += [("Ember", 2025, "single"), ("Kiln", 1999, "album")]
    albums = [ListedAlbum(title, date(year, 1, 1), kind, None) for title, year, kind in listed]
    assert [(album.title, day.year) for album, day in _first_editions("Foxglen", albums)] == [
        ("Kiln", 1999),
        ("Ember", 2025),
        ("Ember", 2026),
    ]


async def test_a_manager_hears_that_private_members_do_not_count_and_one_press_changes_that(manager, people, app):
    for person in people:
        await consent.set_public_answers(app, person.id, False)
    switched_on = (await manager.run("admin digest")).text
    assert "0 of 3 members" in switched_on and "shows one now" not in switched_on
    for person in people:
        await person.press(await person.run("start"), "Make my answers public")
    switched_on = (await manager.run("admin digest")).text
    assert "of 3 members" not in switched_on and "shows one now" in switched_on
