import logging
import stat

import pytest

from bot.errors import UserError
from bot.playlists import making
from bot.playlists.house import health, sign_in
from tests.support.playlists import member_of, numbered, run_jobs, stored
from tests.support.spotify import Answer, rate_limit


async def save(app, name="Mix"):
    return await making.save(app, await member_of(app), name, await stored(app, numbered(5)))


async def warnings(app):
    told = []

    async def tell(sentence):
        told.append(sentence)

    await health.warn_operator(app, tell)
    return told


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda address: address + "x", "another sign-in attempt"),
        (lambda address: address.partition("&state")[0], "another sign-in attempt"),
        (lambda address: address.partition("&state")[0] + "&state=é", "another sign-in attempt"),
        (lambda address: address.replace("code=", "error="), "not granted"),
        (lambda address: "", "not the address"),
    ],
)
async def test_a_wrong_address_is_never_redeemed(app, spotify, spoil, cause):
    attempt = sign_in.begin()
    with pytest.raises(UserError, match=cause):
        await sign_in.finish(app, attempt, spoil(spotify.consent(attempt.consent_url)))
    assert not spotify.calls and not (await health.state(app)).signed_in


async def test_an_account_off_the_allow_list_does_not_replace_a_good_one(app, house):
    house.account, house.allowed = "stranger", False
    with pytest.raises(UserError, match="User Management"):
        await house.sign_in(app)
    assert "Invented house" in (await health.state(app)).summary


def test_localhost_is_refused_as_spotify_would(spotify, monkeypatch):
    monkeypatch.setenv("AUXCORD_SPOTIFY_REDIRECT_URI", "http://localhost:8888/callback")
    with pytest.raises(UserError, match="not localhost"):
        sign_in.begin()


@pytest.mark.sqlite_only
async def test_no_token_reaches_a_file_or_the_log(app, clock, spotify, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "spotipy.client")
    await spotify.sign_in(app)
    clock.advance(hours=2)
    assert (await save(app)).url and "POST api/token" in spotify.calls

    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()) + caplog.text.encode()
    assert not [secret for secret in spotify.secrets if secret.encode() in written]
    key = app.settings.data_dir / "spotify.key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert not any(key.read_bytes() in path.read_bytes() for path in app.settings.data_dir.glob("auxcord.db*"))


async def test_the_database_is_no_use_without_the_key(app, spotify, monkeypatch):
    monkeypatch.setenv("AUXCORD_SPOTIFY_KEY", "k" * 32)
    await spotify.sign_in(app)
    assert (await health.state(app)).ok and not (app.settings.data_dir / "spotify.key").exists()
    monkeypatch.delenv("AUXCORD_SPOTIFY_KEY")
    assert (await save(app)).url is None and not spotify.calls
    assert "is lost or has changed" in (await health.state(app)).summary


async def test_a_token_is_renewed_once_when_old_or_refused(app, clock, house):
    for number in range(2):  # the second renewal needs the refresh token that the first reply left out
        clock.advance(hours=2)
        assert (await save(app, f"Old {number}")).url
    house.access_tokens.clear()
    assert (await save(app, "Refused")).url
    assert house.calls.count("POST api/token") == 3 and len(house.made) == 3


async def test_the_operator_is_warned_once_before_the_sign_in_expires(app, clock, house, caplog):
    clock.advance(days=160)
    assert not await warnings(app) and (await health.state(app)).ok
    clock.advance(days=7)
    (warning,) = await warnings(app)
    assert "28 Nov 2026" in warning and "auxcord spotify login" in warning and warning in caplog.text
    assert not await warnings(app) and not (await health.state(app)).ok
    assert (await save(app)).url

    await house.sign_in(app)
    assert (await health.state(app)).ok


async def test_a_dead_grant_is_not_retried_and_is_told_once(app, clock, house):
    """https://github.com/Yooooomi/your_spotify/issues/628"""
    clock.advance(days=200)
    house.refresh_tokens.clear()
    for name in ("First", "Second"):
        delivered = await save(app, name)
        assert delivered.url is None and len(delivered.songs) == 5
        clock.advance(hours=2)
        await run_jobs(app)
    assert house.calls == ["POST api/token"]
    assert "auxcord spotify login" in (await warnings(app))[0] and not await warnings(app)

    await house.sign_in(app)
    clock.advance(hours=1)
    await run_jobs(app)
    assert [len(playlist["tracks"]) for playlist in house.made] == [5, 5]


async def test_the_allow_list_refusal_pauses_calls_until_it_is_mended(app, clock, house):
    house.allowed = False
    assert (await save(app, "First")).url is None and (await save(app, "Second")).url is None
    assert len(house.calls) == 1 and "User Management" in (await warnings(app))[0]
    house.allowed = True
    clock.advance(minutes=61)
    assert (await save(app, "Third")).url and (await health.state(app)).ok


@pytest.mark.parametrize("fault", [rate_limit(600), Answer(503, "<html>")])
async def test_trouble_at_the_token_service_is_not_taken_for_a_dead_sign_in(app, clock, house, fault):
    clock.advance(hours=2)
    house.faults["POST api/token"].append(fault)
    assert (await save(app)).retry_at
    state = await health.state(app)
    assert state.ok and state.blocked_until
    clock.now = state.blocked_until
    clock.advance(minutes=2)
    assert (await save(app)).url
