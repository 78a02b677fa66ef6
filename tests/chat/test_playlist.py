import io
import re
import zipfile
from functools import partial
from itertools import pairwise

import discord
import pytest

from bot.chat.notifications import spotify_trouble
from bot.playlists.delivery import JOB
from bot.playlists.house import health, writing
from tests.support.insights import ODD_ONE, history, listens_to, punk_with_one_jazz_song
from tests.support.playlists import numbered
from tests.support.server import Reply
from tests.support.spotify import quota, track_id


@pytest.fixture
async def member(server, house):
    member, *_ = await server.crowd(2, days=8)
    house.stock(server.catalog)
    return member


async def manager_of(server):
    role = server.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    return await server.join("Manager", start=False, roles=[role])


async def after(server, **wait):
    server.app.clock.advance(**wait)
    await server.background.run_due(JOB)
    await server.env.settle()


def notices(channel):
    return [message for message in channel.history() if not message.flags.ephemeral and message.embeds]


async def test_every_source_makes_a_playlist_that_flows_and_names_nobody(server, house, member):
    sources = ["recommendations", "discoveries", "taste cluster", "top songs", "group mix"]
    for of in sources:
        reply = await member.run("playlist create", of=of, count=8)
        playlist = house.made[-1]
        artists, titles = zip(*house.songs_of(playlist), strict=True)
        assert reply.private and playlist["id"] in reply.text and reply.titles == list(titles), of
        assert all(one != other for one, other in pairwise(artists)), of
        assert not playlist["public"] and not re.search(f"Listener|{member.id}|Invented", str(playlist))
    assert len(house.made) == len(sources)

    label, second = list((await member.complete("playlist create", "cluster", "")).items())[1]
    await member.run("playlist create", cluster=second)
    assert label == f"2. {house.made[-1]['name']}"
    assert "no such cluster" in (await member.run("playlist create", cluster="99")).text


async def test_unique_songs_make_a_playlist_when_there_are_any(server, house):
    member, songs = await server.join(), punk_with_one_jazz_song()
    house.add_track(ODD_ONE["artist"], ODD_ONE["title"])
    await listens_to(server.app, member.id, songs)
    await member.run("playlist create", of="unique songs")
    assert house.songs_of(house.made[0]) == [(ODD_ONE["artist"], ODD_ONE["title"])]
    await member.run("block", artist=ODD_ONE["artist"])
    assert "stands out" in (await member.run("playlist create", of="unique songs")).text


async def test_every_list_can_be_saved_even_after_a_restart(server, house, member):
    for command in ("recommend", "discover", "top", "recent", "group"):
        shown = await member.run(command)
        await server.restart()
        saved = await member.press(shown, "Save as playlist")
        assert house.made[-1]["id"] in saved.text and saved.private, command
        assert {title for _, title in house.songs_of(house.made[-1])} == set(shown.titles), command


async def test_a_song_that_spotify_lacks_is_named_and_replaced(server, house, member):
    shown = await member.run("recommend", count=6)
    lost = next(song for song in server.catalog if f"**{song.title}** · {song.artist}" in shown.text)
    del house.tracks[track_id(lost.artist, lost.title)]
    house.add_track(lost.artist, f"{lost.title} - Live", lost.duration_ms // 1000)
    saved = await member.press(shown, "Save as playlist")
    assert f"Not found on Spotify: {lost.title} by {lost.artist}." in saved.text and "Added instead" in saved.text
    written = house.songs_of(house.made[0])
    assert len(written) == 6 and not any(title.endswith("Live") for _, title in written)
    assert (await member.press(shown, "Save as playlist")).titles == saved.titles


async def test_a_saved_mix_replaces_a_song_only_by_one_that_the_group_accepts(server, house):
    ana, ben, onlooker = [await server.join(name) for name in ("Ana", "Ben", "Onlooker")]
    await history(server.app, ana.id, dict.fromkeys(numbered(5), "k"))
    await ben.run("block", artist="Band 2")
    mix = await ana.run("group", who=f"<@{ben.id}>", count=2)
    voted_out = mix.titles[0]
    await ben.choose(mix, "Vote out", voted_out)
    lost, kept = mix.titles
    for artist, title in numbered(5):
        if title != lost:
            house.add_track(artist, title)
    saved = await onlooker.press(mix, "Save as playlist")
    (spare,) = {title for _, title in numbered(5)} - {"Tune 2", voted_out, lost, kept}
    assert set(saved.titles) == {kept, spare}


@pytest.mark.parametrize("blocked", [False, True])
async def test_without_spotify_the_same_list_comes_as_links_and_files(server, spotify, blocked):
    if blocked:
        await spotify.sign_in(server.app)
        spotify.faults["POST me/playlists"].append(quota(86_000))
    member, names = await server.join(), [("@everyone", "=1+1"), ("Pia", "Tide"), ("Ivo", "Ebb")]
    await member.listens(*names)
    reply = await member.press(await member.run("top"), "Save as playlist")
    (block,) = re.findall(r"```\n(.*?)\n```", reply.text, re.DOTALL)
    assert set(block.split()) == {f"https://open.spotify.com/track/{track_id(*name)}" for name in names}
    assert ("24 hours" in reply.text and "<t:" in reply.text) if blocked else "not set up" in reply.text
    table, m3u = [(await file.read()).decode() for file in reply.files]
    assert '"\'=1+1"' in table and "Pia - Tide" in m3u and "@everyone" not in reply.text


async def test_a_hundred_links_fit_discord(server):
    member = await server.join()
    await member.listens(*[(f"{'*' * 90}{n}", f"{'_' * 90}{n}") for n in range(100)])
    reply = await member.run("playlist create", of="top songs", count=100)
    assert len(re.findall(r"^https://open", reply.text, re.MULTILINE)) == 100
    assert all(message.embeds[0].description.count("```") % 2 == 0 for message in reply.messages)


async def test_extend_takes_a_link_an_import_or_a_file(server, house, member):
    top = await member.run("top", count=5)
    names = [(song.artist, song.title) for song in server.catalog if f"**{song.title}** · {song.artist}" in top.text]
    names.append(("Newcomer", "Unheard"))
    link = "spotify:playlist:" + house.add_playlist("Marigold's", [house.add_track(*names[-1])])
    house.playlists[link[-22:]]["tracks"][:0] = [track_id(*name) for name in names[:-1]]
    upload = ("Road trip.txt", "\n".join(" - ".join(name) for name in names).encode())

    by_link, by_file = (
        await member.run("playlist extend", playlist=link),
        await member.run("playlist extend", file=upload),
    )
    assert by_link.titles == by_file.titles and len(by_link.titles) == 10 and "More for" in by_link.text
    await member.press(by_link, "Save with the original")
    written = house.songs_of(house.made[0])
    assert written[:6] == names and {title for _, title in written[6:]} == set(by_link.titles)
    assert all(one[0] != other[0] for one, other in pairwise(written[5:]))
    assert len(set(written)) == 16 and "Marigold" not in house.made[0]["name"]

    await member.run("import file", file=upload)
    (reference,) = (await member.complete("playlist extend", "playlist", "road")).values()
    for text in (reference, "ROAD TRIP"):
        assert len((await member.run("playlist extend", playlist=text)).titles) == 10
    other = await server.join("Other")
    assert "imported playlist of that name" in (await other.run("playlist extend", playlist=reference)).text
    assert "Give a playlist" in (await member.run("playlist extend")).text


async def test_a_playlist_of_unknown_songs_is_extended_by_the_artists_that_are_played_here(server):
    member, hidden = await server.join(), await server.join()
    await member.listens(*numbered(12), ("Band 7", "Encore"))
    await hidden.listens(("Ivo", "Kiln"))
    await hidden.run("privacy hide")
    reply = await member.run("playlist extend", file=("new.txt", b"Band 7 - Unheard\nIvo - Ebb"), count=3)
    assert "Encore" in reply.titles
    assert "No songs" in (await member.run("playlist extend", file=("new.txt", b"Ivo - Ebb\nPia - Tide"))).text


async def test_auto_list_and_stop(server, house, member):
    await member.run("settings", timezone="Asia/Tokyo")
    reply = await member.run("playlist auto", every="week", day=4, hour=17, count=5, channel=server.channel)
    assert "every Friday at 17" in reply.text and "Asia/Tokyo" in reply.text
    await after(server, seconds=1)
    await server.restart()
    await after(server, days=3, hours=13)
    assert len(notices(server.channel)) == 1
    await after(server, hours=1)
    await after(server, hours=1)
    _, latest = notices(server.channel)
    assert house.made[0]["id"] in latest.embeds[0].description

    other = await server.join("Other")
    assert "no such playlist" in (await other.run("playlist stop", playlist="Weekly mix")).text
    assert not await other.complete("playlist stop", "playlist", "")
    listed = await member.run("playlist list")
    assert house.made[0]["id"] in listed.text and len((await member.choose(listed, "Links", "Weekly mix")).titles) == 5

    (export,) = (await member.run("privacy export")).files
    with zipfile.ZipFile(io.BytesIO(await export.read())) as archive:
        assert any(b"Weekly mix" in archive.read(name) for name in archive.namelist())

    await member.run("privacy hide")
    await after(server, days=7)
    assert len(notices(server.channel)) == 2 and "paused" in (await member.run("playlist list")).text
    (choice,) = (await member.complete("playlist stop", "playlist", "week")).values()
    await member.run("playlist stop", playlist=choice, empty=True)
    await writing.sweep(server.app)
    assert house.made[0]["tracks"] == [] and "no playlists" in (await member.run("playlist list")).text


async def test_only_a_manager_runs_the_server_mix(server, house, member):
    assert "Manage Server" in (await member.run("playlist auto", of="group mix", channel=server.channel)).text
    manager = await manager_of(server)
    await manager.run("playlist auto", of="group mix", every="day", count=6, channel=server.channel)
    await after(server, seconds=1)
    await after(server, days=1)
    _, latest = notices(server.channel)
    assert "<@" not in latest.embeds[0].description and house.made[0]["name"] == "Daily server mix"
    files = await member.actor.click(latest, label="Links and files")
    assert len(Reply([files.response]).titles) == 6

    assert "Manage Server" in (await member.run("playlist stop", playlist="daily server mix")).text
    await manager.run("playlist stop", playlist="daily server mix")
    await after(server, days=1)
    assert len(notices(server.channel)) == 2


async def test_an_announcement_outlasts_a_failure_of_discord_but_not_a_refusal(server):
    member = await server.join()
    await member.listens(*numbered(3))
    await member.run("playlist auto", of="top songs", every="day", channel=server.channel)
    server.env.inject_error("POST", "/channels/*/messages", status=503)
    await after(server, seconds=1)
    assert not notices(server.channel)
    for _ in range(2):
        await after(server, minutes=31)
        assert len(notices(server.channel)) == 1
    first, second = [each.json["nonce"] for each in server.env.http_requests if each.path.endswith("/messages")]
    assert first == second and len(first) <= 25

    server.env.inject_error("POST", "/channels/*/messages", status=403)
    await after(server, days=1)
    await after(server, minutes=31)
    assert len(notices(server.channel)) == 1


async def test_without_spotify_each_edition_is_a_direct_message(server):
    member, _ = await server.crowd(2, days=10)
    await member.run("playlist auto", every="day", count=5)
    await after(server, seconds=1)
    await after(server, days=1)
    await after(server, hours=1)
    (message,) = member.actor.user.dm_channel.history()
    assert len(message.attachments) == 2 and message.embeds[0].description.count("▶") == 5


async def test_the_owner_gets_one_direct_message_before_expiry(server, house, monkeypatch):
    owner, application = await server.join("Owner", start=False), await server.bot.application_info()
    application.owner = discord.Object(owner.id)  # simcord's application belongs to the bot itself

    async def owned():
        return application

    monkeypatch.setattr(server.bot, "application_info", owned)
    for days in (100, 70, 1):
        server.app.clock.advance(days=days)
        await health.warn_operator(server.app, partial(spotify_trouble, server.bot))
    (message,) = owner.actor.user.dm_channel.history()
    assert "auxcord spotify login" in message.embeds[0].description


async def test_without_spotify_the_list_does_not_say_that_songs_are_late(server):
    (member,) = await server.crowd(1)
    await member.run("playlist auto", count=5)
    listed = (await member.run("playlist list")).text
    assert "**Weekly mix** · 5 songs · every Monday" in listed and "Spotify" not in listed
