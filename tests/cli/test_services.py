import time

import pytest

from bot.integrations import live_check
from bot.integrations.music import NamedSong
from tests.support.services import KEY, SCENES, Scrobble, answer

HEARD = [songs[0] for songs in SCENES["folk"][:3]]


@pytest.fixture
def wren(services):
    now = int(time.time())
    heard = [(song.artist, song.title) for song in HEARD] + [("Garage Band", "Take 4")] * 2
    services.scrobbles["wren"] = [Scrobble(now - 600 * (n + 1), *song) for n, song in enumerate(heard)]
    return services.scrobbles["wren"]


def checks(report):
    return {check["name"]: check for check in report["setup"] + report["services"]}


def test_from_a_link_to_new_music_without_discord(online, wren, services, auxcord):
    (linked,) = auxcord("link", "listenbrainz", "wren", "--json").json
    assert linked["plays"] == 5 and linked["read_to"]
    done = auxcord("catalog", "enrich", "--json").json
    assert done["found"]["ReccoBeats audio features"] == 3 and not done["waiting"]
    services.calls.clear()
    found = {song["title"] for song in auxcord("discover", "--json").json}
    assert len(found) == 10 and not found & {one.title for one in wren} and not services.calls
    assert "nothing new" in auxcord("catalog", "enrich").err

    report = auxcord("doctor", "--json").json
    assert report["coverage"]["played"] == {"songs": 4, "plays": 5}
    assert report["coverage"]["audio_features"] == {"songs": 3, "plays": 3}
    assert checks(report)["ReccoBeats audio features"]["level"] == checks(report)["World cache"]["level"] == "ok"
    assert "75%" in auxcord("doctor").out


def test_a_link_works_offline_catches_up_and_can_be_removed(wren, auxcord):
    assert "No such account" in auxcord("link").err
    assert "whole history is in: 5 plays" in auxcord("link", "ListenBrainz", "wren").out
    wren.append(Scrobble(int(time.time()) - 5, "Artist", "New"))
    assert "6 plays" in auxcord("link").out and "6 plays" in auxcord("link", "status").out
    assert "AUXCORD_OFFLINE" in auxcord("catalog", "enrich").err
    assert auxcord("unlink", "--remove", "--json").json == {"service": "ListenBrainz", "plays": 6, "removed": True}
    assert auxcord("doctor", "--json").json["counts"]["songs"] == 0


def test_a_short_limit_is_waited_out_and_an_outage_is_explained(online, lastfm_key, wren, services, auxcord):
    services.faults["listens"] = [None, answer({}, 429, Retry_After=1)]
    assert auxcord("link", "listenbrainz", "wren", "--json").json[0]["plays"] == 5
    services.always["*"] = answer(b"", 503)
    for outcome in (auxcord("link", "lastfm", "wren"), auxcord("catalog", "enrich")):
        assert outcome.code == 1 and "HTTP 503" in outcome.err and KEY not in outcome.err
    services.calls.clear()
    labs = checks(auxcord("doctor", "--json").json)["ListenBrainz Labs recordings"]
    assert labs["level"] == "warning" and "HTTP 503. Waiting until" in labs["detail"] and not services.calls


def test_the_doctor_on_an_empty_folder(auxcord):
    report = auxcord("doctor", "--json").json
    assert report["ok"] and not any(report["counts"].values())
    assert (
        checks(report)["DISCORD_TOKEN"]["level"] == "off" and "schema version" in checks(report)["Database"]["detail"]
    )
    assert "Spotify playlists" in checks(report) and auxcord("doctor").code == 0


def test_the_doctor_shows_no_secret(auxcord, monkeypatch):
    for name in ("DISCORD_TOKEN", "AUXCORD_LASTFM_API_KEY", "AUXCORD_LISTENBRAINZ_TOKEN"):
        monkeypatch.setenv(name, "hush")
    outcome = auxcord("doctor", "--json")
    assert checks(outcome.json)["DISCORD_TOKEN"]["level"] == "ok" and "hush" not in outcome.out


@pytest.mark.sqlite_only
def test_the_doctor_reports_what_would_stop_other_commands(auxcord, settings, monkeypatch):
    settings.data_dir.mkdir()
    (settings.data_dir / "auxcord.db").write_text("not a database " * 100)
    outcome = auxcord("doctor", "--json")
    assert outcome.code == 1 and '"ok":false' in outcome.out and "damaged" in outcome.err
    monkeypatch.setenv("AUXCORD_DATA_DIR", str(settings.data_dir / "auxcord.db"))
    assert "Data folder" in auxcord("doctor").out
    monkeypatch.setenv("AUXCORD_DEEZER_URL", "deezer")
    assert "AUXCORD_DEEZER_URL is not valid" in auxcord("doctor").err


def test_the_live_check_asks_every_endpoint_and_says_which_reply_is_wrong(
    online, lastfm_key, services, auxcord, monkeypatch
):
    monkeypatch.setattr(live_check, "SONG", NamedSong(HEARD[0].artist, HEARD[0].title))
    monkeypatch.setattr(live_check, "GENRE", "folk")
    monkeypatch.setattr(live_check, "ARTIST_ID", f"{0:022}")
    services.always.update(top=answer({"data": []}), popularity=answer({"renamed": []}), acr_lookup=answer(b"", 503))
    said = auxcord("doctor", "--live").out
    assert "warning Deezer /artist/ID/top" in said and "acr-lookup: Failed: it answered HTTP 503" in said
    assert "similar-recordings: Not tried" in said and KEY not in said and "127.0.0.1" not in said
    del services.always["acr_lookup"]
    assert "/popularity/recording: Failed: its reply made no sense" in auxcord("doctor", "--live").out

    services.always.clear()
    report = auxcord("doctor", "--live", "--json").json
    assert {check["level"] for check in report["live"]} == {"ok"}
    unasked = {check["name"] for check in report["services"] if check["level"] != "ok"}
    assert unasked == {"Last.fm histories", "ListenBrainz histories", "Spotify playlists"}


def test_the_live_check_calls_nothing_offline(services, auxcord):
    assert "AUXCORD_OFFLINE" in auxcord("doctor", "--live").out and not services.calls
