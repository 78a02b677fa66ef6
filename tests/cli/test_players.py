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


def test_no_restore_revives_a_token(auxcord, tmp_path, monkeypatch):
    def labels():
        return re.findall(r"Token (\w+),", auxcord("link").err)

    auxcord("link", "player")
    assert auxcord("backup", tmp_path / "old.db").code == 0
    auxcord("unlink", "player")
    auxcord("link", "player")
    (later,) = labels()
    assert auxcord("restore", tmp_path / "old.db").code == 0
    assert labels() == [later]

    monkeypatch.setenv("AUXCORD_DATA_DIR", str(tmp_path / "after a lost disk"))
    monkeypatch.delenv("AUXCORD_DATABASE_URL", raising=False)
    assert auxcord("restore", tmp_path / "old.db").code == 0
    assert labels() == []
