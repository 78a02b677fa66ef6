"""Song links lead to each member's own music service."""

import re

from bot.integrations.song_links import MusicService, song_url
from bot.members import context
from bot.stats import listening

LINK = re.compile(r"https://([\w.]+)/")


async def hosts(reply):
    files = [(await file.read()).decode() for file in reply.files if file.filename.endswith((".csv", ".m3u", ".txt"))]
    return set(LINK.findall(" ".join([reply.text, *files])))


async def songs_of(server, member):
    recent = await listening.recent(server.app, await context.on_discord(server.app, member.id, server.id), 10)
    return [song for song, _ in recent]


def test_names_stay_text_in_each_services_search():
    words = "AC%2FDC%20%29%20%26q%3D1%23%20%C3%A9"
    assert [song_url(service, "AC/DC", ") &q=1# é", None) for service in MusicService] == [
        f"https://open.spotify.com/search/{words}",
        f"https://music.apple.com/search?term={words}",
        f"https://music.youtube.com/search?q={words}",
        f"https://www.deezer.com/search/{words}",
        f"https://listen.tidal.com/search?q={words}",
    ]


async def test_every_answer_links_to_the_members_service_and_nobody_elses_does(server):
    member, friend, _ = await server.crowd()
    assert "Tidal" in (await member.run("settings", service="tidal")).text
    await member.starts("Foxglen", "Not stored yet")
    known = await songs_of(server, member)
    unknown = ("mix.txt", b"Nobody - Unknown\n" + "\n".join(f"{song.artist} - {song.title}" for song in known).encode())
    for command, options in (
        *(
            (name, {})
            for name in ("now", "recent", "top", "recommend", "discover", "match", "unique", "playlist create")
        ),
        ("playlist extend", {"file": unknown}),
    ):
        reply = await member.run(command, **options)
        assert await hosts(reply) == {"listen.tidal.com"}, (command, reply.text)
    assert await hosts(await member.press(await member.run("top"), "Save")) == {"listen.tidal.com"}
    assert await hosts(await friend.run("top")) == {"open.spotify.com"}


def test_the_command_line_follows_the_setting_and_an_export_keeps_it(auxcord, tmp_path):
    (tmp_path / "plays.csv").write_text("artist,title,time\nIvo,Low Tide,2026-05-01 18:00\n")
    assert auxcord("import", "plays.csv").code == 0
    assert auxcord("settings", "--service", "deezer", "--json").json["service"] == "deezer"
    assert auxcord("recent", "--json").json[0]["url"] == "https://www.deezer.com/search/Ivo%20Low%20Tide"
    (tmp_path / "export.json").write_text(auxcord("export", "--json").out)
    assert auxcord("import", "export.json", "--member", 7).code == 0
    assert auxcord("settings", "--member", 7, "--json").json["service"] == "deezer"
