"""Asking in words, by song and by artist, with the stand-in services as the world's music."""

import json

import pytest

from bot.members import consent, context, exporting
from bot.playlists.delivery import JOB
from bot.playlists.options import default_name
from bot.playlists.recipes import PlaylistKind
from bot.recommend import retention, sql, stored_requests
from recommender import Request
from tests.support.services import MUSIC, answer

FOLK, SYNTH, DOOM = (scene[0][0] for scene in MUSIC.scenes.values())
BY_TITLE = {song.title: song for song in MUSIC.genre}


@pytest.fixture
async def member(online, server):
    """A member of a server on which nobody has played anything."""
    return await server.join()


def named(song):
    return f"{song.artist} - {song.title}"


def picks(reply):
    assert reply.titles, reply.text
    return [BY_TITLE[title] for title in reply.titles]


def genres(reply):
    return {MUSIC.genre[song] for song in picks(reply)}


def stock(house):
    for song in MUSIC.genre:
        house.add_track(song.artist, song.title, 200)


async def stored(member):
    return json.loads(await exporting.document(member.server.app, member.id))["records"].get("requests", [])


@pytest.mark.parametrize("command", ["recommend", "discover", "group", "playlist create", "playlist auto"])
async def test_every_command_takes_words_songs_and_artists_and_says_how_it_read_them(member, command):
    worded = await member.run(command, **{"for": "calm folk"}, count=5)
    assert "Understood as: calm · folk" in worded.text
    assert genres(worded) == {"folk"} and all(song.energy <= 0.5 for song in picks(worded))
    seeded = await member.run(command, song=named(SYNTH), artist="slate band 3", count=12)
    assert SYNTH.title in seeded.text and "Slate Band 3" in seeded.text
    assert genres(seeded) == {"synth-pop", "doom metal"}


async def test_several_songs_and_a_spotify_link_that_nobody_has_played(member):
    reply = await member.run("recommend", song=f"{named(FOLK)}; https://open.spotify.com/track/{DOOM.spotify_id}?si=1")
    assert genres(reply) == {"folk", "doom metal"} and not {FOLK, DOOM} & set(picks(reply))
    assert "at most 5" in (await member.run("recommend", artist="a;b;c;d;e;f")).text


@pytest.mark.parametrize("option", ["for", "song", "artist"])
async def test_a_spotify_link_is_read_in_whichever_option_it_is_pasted(member, option):
    for link, words in {
        f"https://open.spotify.com/intl-de/artist/{0:022}?si=1": f"like {FOLK.artist}",
        f"spotify:track:{DOOM.spotify_id}": DOOM.title,
        f"https://open.spotify.com/playlist/{0:022}": "/playlist extend",
        f"https://open.spotify.com/album/{0:022}": "cannot be read",
    }.items():
        assert words in (await member.run("recommend", **{option: link}, count=2)).text


async def test_an_unknown_name_is_said_to_be_unknown(member):
    assert "No song was found" in (await member.run("recommend", song="Nobody - Nothing")).text
    assert "No artist was found" in (await member.run("recommend", artist="Nobody")).text
    by_artist = await member.run("recommend", song=f"{FOLK.artist} - Unreleased Demo")
    assert "Nothing was found for “Moss Band 0 - Unreleased Demo”" in by_artist.text and genres(by_artist) == {"folk"}


async def test_a_like_of_an_unplayed_song_gives_a_member_with_no_plays_real_picks(member):
    assert "too little to go on" in (await member.run("discover")).text
    assert (await member.run("like", song=named(DOOM))).titles == [DOOM.title]
    for command in ("recommend", "discover"):
        reply = await member.run(command)
        assert len(reply.titles) == 10 and genres(reply) == {"doom metal"}
    assert DOOM not in picks(reply)


async def test_an_imported_playlist_is_taste_too(member):
    listed = "\n".join(named(songs[0]) for songs in MUSIC.scenes["synth-pop"][:3])
    await member.run("import file", file=("mine.txt", listed.encode()))
    reply = await member.run("discover")
    assert len(reply.titles) == 10 and genres(reply) == {"synth-pop"}


async def test_discover_a_fresh_mix_and_the_new_third_draw_on_the_world(member):
    played = [song for songs in MUSIC.scenes["folk"][:5] for song in songs[:2]]
    await member.listens(*[(song.artist, song.title) for song in played * 2])
    for reply in (await member.run("discover"), await member.run("group", fresh=True)):
        assert len(reply.titles) == 10 and genres(reply) == {"folk"} and not set(played) & set(picks(reply))
    assert (await member.run("recommend", count=9)).text.count("`new`") >= 3


async def test_three_discoveries_in_ten_are_by_new_artists_unless_asked(member):
    played = [songs[0] for songs in MUSIC.scenes["folk"][:6]]
    await member.listens(*[(song.artist, song.title) for song in played])
    for options, new in (({}, 3), ({"adventure": 10}, 10)):
        found = picks(await member.run("discover", **options))
        assert sum(song.artist not in {each.artist for each in played} for song in found) == new


async def test_a_like_brings_more_of_its_kind(member):
    await member.listens((FOLK.artist, FOLK.title))
    assert genres(await member.run("discover")) == {"folk"}
    await member.run("like", song=named(DOOM))
    assert genres(await member.run("discover")) == {"folk", "doom metal"}


async def test_more_and_the_nudges_repeat_the_request_after_a_restart(member, server):
    first = await member.run("recommend", **{"for": "folk"}, count=6)
    assert genres(first) == {"folk"}
    await server.restart()
    more = await member.press(first, "More")
    assert genres(more) == {"folk"} and not set(picks(first)) & set(picks(more))
    calmer, livelier = await member.press(first, "Calmer"), await member.press(first, "Livelier")
    assert "folk · calmer" in calmer.text and "folk · livelier" in livelier.text
    assert sum(song.energy for song in picks(calmer)) < sum(song.energy for song in picks(livelier))
    calmest = await member.press(calmer, "Calmer")
    assert "much calmer" in calmest.text and "Calmer" not in str(calmest.messages[-1].components)


async def test_a_short_list_says_why_and_is_not_padded(member):
    reply = await member.run("recommend", **{"for": "calm folk from the 80s"}, count=25)
    assert f"Only {len(reply.titles)} songs: " in reply.text
    assert all(song.year < 1990 and MUSIC.genre[song] == "folk" for song in picks(reply))
    assert "No songs: little was found" in (await member.run("recommend", **{"for": "zxqv"})).text


async def test_with_a_service_down_the_others_answer_and_it_is_said(member, services):
    for route in ("search", "search_artist", "search_playlist", "related", "top", "playlists"):
        services.always[route] = answer(status=503)
    reply = await member.run("recommend", song=named(FOLK))
    assert genres(reply) == {"folk"} and "Deezer could not be reached" in reply.text


async def test_autocomplete_offers_genres_and_moods_and_calls_no_service(member, services):
    assert list(await member.complete("recommend", "for", "calm shoeg")) == ["calm shoeg", "calm shoegaze"]
    assert "workout" in await member.complete("discover", "for", "")
    await member.listens(("Foxglen", "Saltwater"))
    assert "Björk; Foxglen" in await member.complete("recommend", "artist", "Björk; foxgl")
    assert not services.calls


async def test_a_vote_refills_a_mix_within_its_request(member):
    mix = await member.run("group", **{"for": "doom metal"}, count=4)
    before = picks(mix)
    await member.choose(mix, "Vote out", before[0].title)
    assert len(mix.titles) == 4 and before[0] not in picks(mix) and genres(mix) == {"doom metal"}


async def test_each_request_has_a_schedule_of_its_own_which_keeps_to_it(member, house, server, clock):
    stock(house)
    for words in ("like Moss Band 1", "doom metal for Wren"):
        await member.run("playlist auto", **{"for": words}, every="day", count=5)
    first = [house.songs_of(playlist) for playlist in house.made]
    clock.advance(days=1)
    await server.background.run_due(JOB)
    for playlist, earlier, genre in zip(house.made, first, ("folk", "doom metal"), strict=True):
        songs = house.songs_of(playlist)
        assert {MUSIC.genre[BY_TITLE[title]] for _, title in songs} == {genre} and not set(songs) & set(earlier)
    assert [playlist["name"] for playlist in house.made] == ["Daily mix like Moss Band 1", "Daily doom metal mix"]


def test_a_playlist_of_an_artists_own_songs_is_named_so():
    assert default_name(PlaylistKind.RECOMMENDATIONS, Request(artists=("Ivo",), own_songs=True)) == "Mix by Ivo"


async def test_a_playlist_of_unplayed_songs_is_extended_and_saved(member, house):
    stock(house)
    listed = [songs[0] for songs in MUSIC.scenes["doom metal"][:4]]
    reply = await member.run("playlist extend", file=("mix.txt", "\n".join(map(named, listed)).encode()), count=6)
    assert len(reply.titles) == 6 and genres(reply) == {"doom metal"} and not set(listed) & set(picks(reply))
    await member.press(reply, "Save as playlist")
    assert {title for _, title in house.songs_of(house.made[-1])} == set(reply.titles)


async def test_a_request_is_its_members_own_data(member, server, app, clock, monkeypatch):
    monkeypatch.setattr(sql, "MOST_KEPT", 2)
    ctx = await context.on_discord(app, member.id, server.id)
    ids = [await stored_requests.remember(app, ctx, Request.parse(text)) for text in ("jazz", "soul", "funk")]
    assert [Request.from_json(row["request"]).text for row in await stored(member)] == ["soul", "funk"]
    other = await server.join("Other")
    async with app.db.read() as conn:
        assert await sql.get(conn, ids[2], other.id) is None
    await consent.erase(app, member.id)
    async with app.db.read() as conn:
        assert await sql.get(conn, ids[2], member.id) is None

    await stored_requests.remember(app, await context.on_discord(app, other.id, server.id), Request.parse("ska"))
    clock.advance(days=31)
    await retention.trim(app)
    assert not await stored(other)


async def test_a_requests_words_stay_text(member):
    reply = await member.run("group", **{"for": "folk, no **@everyone** [x](a.example)"})
    assert reply.titles and "@everyone" not in reply.text and "[x](" not in reply.text


async def test_old_picks_are_forgotten_but_not_liked_ones(member, app, monkeypatch):
    monkeypatch.setattr(retention, "MOST_FOUND", 10)
    old = await member.run("recommend", **{"for": "folk"})
    await member.choose(old, "Like", old.titles[0])
    new = await member.run("recommend", **{"for": "doom metal"}, count=5)
    await retention.trim(app)
    assert (await member.press(old, "Save")).titles == (await member.run("like")).titles == old.titles[:1]
    assert set((await member.press(new, "Save")).titles) == set(new.titles)


async def test_an_edition_that_an_outage_would_cut_short_waits(member, server, services, clock):
    await member.listens(*[(song.artist, song.title) for song in MUSIC.artists[0][:2]])  # all that the server has
    await member.run("playlist auto", artist=FOLK.artist, every="day", hour=17, count=5, channel=server.channel)
    await server.background.run_due(JOB)

    def editions():
        return [m for m in server.channel.history() if m.embeds and "New songs for" in m.embeds[0].description]

    clock.advance(days=400)  # the cache has expired
    services.always["*"] = answer(status=503)
    await server.background.run_due(JOB)
    assert len(editions()) == 1
    services.always.clear()
    clock.advance(hours=1)
    await server.background.run_due(JOB)
    assert len(editions()) == 2
