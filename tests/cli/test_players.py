import re


def test_making_listing_and_revoking_tokens(auxcord, monkeypatch):
    assert "AUXCORD_PUBLIC_URL" in auxcord("link", "player").err
    monkeypatch.setenv("AUXCORD_PUBLIC_URL", "https://music.example/bot/")
    made = auxcord("link", "player", "--json").json
    assert (made["url"], made["addresses"]["Navidrome"]) == (
        "https://music.example/bot",
        "https://music.example/bot/1/",
    )

    first, second = re.findall(r"Token (\w+),", auxcord("link").err)
    assert auxcord("unlink", "--token", first, "--member", 7).code == 1
    assert auxcord("unlink", "--token", first).code == 0
    assert re.findall(r"Token (\w+),", auxcord("link").err) == [second]
    assert "no longer work" in auxcord("unlink", "player").out
    assert auxcord("link").code == 1
