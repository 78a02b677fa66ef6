"""Players sending listens over HTTP, beside the real bot."""

import asyncio
import gzip
import io
import json

import liblistenbrainz
import pytest

from bot.history.accounts import sync
from bot.history.players import inbox
from bot.history.players.linking import CLIENT_PATHS, MOST_TOKENS
from bot.history.players.submissions import MOST_BYTES
from bot.history.sql.totals import Totals
from bot.members import consent
from bot.model_cache import sql as model_sql
from bot.web import listenbrainz
from tests.chat.test_recording import stored
from tests.support.listeners import every_row
from tests.support.scrobblers import listen_of, serving_players
from tests.support.services import Scrobble


@pytest.fixture
async def link(server):
    async with serving_players(server.app) as linking:
        yield linking


@pytest.fixture
async def member(server):
    return await server.join()


@pytest.fixture
async def player(link, member):
    return await link(member)


@pytest.fixture
def now(clock):
    return lambda: int(clock().timestamp())


async def titles(server):
    return [title for title, _, _ in await stored(server)]


async def test_the_liblistenbrainz_client(server, player, member, now):
    name = await player.user_name()

    def use():
        client = liblistenbrainz.ListenBrainz(player.url)
        with pytest.raises(liblistenbrainz.errors.InvalidAuthTokenException):
            client.set_auth_token("wrong")
        client.set_auth_token(player.token)
        client.submit_multiple_listens([liblistenbrainz.Listen(f"Old {n}", "Ivo", now() - 900 * n) for n in (1, 2, 3)])
        client.submit_single_listen(liblistenbrainz.Listen("Low Tide", "Ivo", now() - 300, tags=["folk"]))
        client.submit_playing_now(liblistenbrainz.Listen("Saltwater", "Foxglen"))
        assert client.get_playing_now(name).track_name == "Saltwater"
        pages = {}, {"count": 1, "max_ts": now() - 900}, {"count": 2, "min_ts": now() - 2700}
        return [
            [(now() - one.listened_at, one.track_name) for one in client.get_listens(name, **page)] for page in pages
        ]

    everything, older, newer = await asyncio.to_thread(use)
    assert everything == [(300, "Low Tide"), (900, "Old 1"), (1800, "Old 2"), (2700, "Old 3")]
    assert (older, newer) == (everything[2:3], everything[1:3])
    assert (await member.run("recent")).titles == [title for _, title in everything]
    assert "Saltwater" in (await member.run("now")).text


async def test_the_address_given_for_each_client_works_as_that_client_joins_it(server, player, member, now):
    appended = {
        "Pano Scrobbler": "1/submit-listens",
        "Web Scrobbler": "",
        "Navidrome": "submit-listens",
        "Jellyfin": "/1/submit-listens",
        "multi-scrobbler": "/1/submit-listens",
    }
    shown = (await member.run("link player")).text
    for client, path in CLIENT_PATHS.items():
        assert f"**{client}** `{server.app.settings.site_url}{path}`" in shown
        await player.submit("single", listen_of(client, now()), path=path + appended[client])
    await player.submit("single", listen_of("A slash too many", now()), path="//1/submit-listens/")
    assert await titles(server) == [*appended, "A slash too many"]


async def test_validating_a_token(player):
    async def validate(query="", **headers):
        answer = await player.call("GET", f"/1/validate-token{query}", headers)
        return answer.status, answer.body.get("valid")

    assert (
        await validate(f"?token={player.token}") == await validate(Authorization=f"tOKEN {player.token}") == (200, True)
    )
    assert await validate("?token=wrong%00") == await validate(Authorization="Token wrong") == (200, False)
    assert await validate() == (400, None)


async def test_a_browser_extension_may_call_and_its_page_address_is_not_kept(server, player, now):
    asking = {"Origin": "https://music.example", "Access-Control-Request-Method": "POST"}
    allowed = await player.call("OPTIONS", "/1/submit-listens", asking)
    assert allowed.status == 200 and "Authorization" in allowed.headers["Access-Control-Allow-Headers"]
    odd = listen_of("A", str(now()), origin_url="https://private.example", duration="200.5", artist_names=None)
    odd["track_metadata"]["release_name"] = None
    sent = await player.call("POST", "/1/submit-listens", data=json.dumps({"listen_type": "single", "payload": [odd]}))
    refused = await player.submit("single", odd, headers={})
    assert (sent.status, refused.status, refused.body["code"]) == (200, 401, 401)
    assert sent.headers["Access-Control-Allow-Origin"] == refused.headers["Access-Control-Allow-Origin"] == "*"
    assert await titles(server) == ["A"] and "private.example" not in str(await every_row(server.app.db))


async def test_over_the_rate_limit_each_client_is_told_in_a_way_that_keeps_its_listen(
    server, link, player, now, clock, monkeypatch
):
    monkeypatch.setattr(listenbrainz, "LISTENS_A_WINDOW", 100)
    assert (await player.submit("import", *(listen_of("A", now() - 300 * n) for n in range(100)))).status == 200
    jellyfin = await player.submit("single", listen_of("B", now()))
    navidrome = await player.submit("single", listen_of("B", now(), submission_client="Navidrome"))
    assert (jellyfin.status, navidrome.status) == (429, 503)
    await (await link(await server.join())).scrobbles("Another member's", now())
    clock.advance(seconds=int(jellyfin.headers["X-RateLimit-Reset-In"]))
    await player.scrobbles("B", now())
    assert len(await stored(server)) == 102


async def test_a_submission_past_a_limit_is_refused_whole_with_its_cause(server, player, now):
    good = listen_of("A", now())
    for kind, listens, cause in (
        ("import", [good] * 1001, "1 to 1,000"),
        ("single", [good] * 2, "exactly one"),
        ("import", [good, listen_of("B", now() * 1000)], "Listen 2 needs a listened_at"),
        ("import", [good, listen_of(" \x1b", now())], "Listen 2 has an empty"),
        ("import", [good, listen_of("x" * 1001, now())], "1,000 characters"),
        ("scrobble", [good], "listen_type"),
    ):
        answer = await player.submit(kind, *listens)
        assert answer.status == answer.body["code"] == 400 and cause in answer.body["error"]
    large, auth = b" " * (MOST_BYTES + 2), {"Authorization": f"Token {player.token}"}
    for data, headers in ((io.BytesIO(large), auth), (gzip.compress(large), auth | {"Content-Encoding": "gzip"})):
        assert "10,240,000 bytes" in (await player.call("POST", "/1/submit-listens", headers, data=data)).body["error"]
    assert await stored(server) == []


async def test_a_member_at_the_limit_of_stored_songs_is_refused(server, player, now, monkeypatch):
    monkeypatch.setattr(inbox, "MOST", Totals(plays=100, songs=3, playlist_rows=0))
    monkeypatch.setattr(inbox, "COUNT_EVERY", 2)
    answers = [await player.submit("single", listen_of(f"Song {n}", now())) for n in range(6)]
    assert [answer.status for answer in answers] == [200] * 3 + [400] * 3 and "limit" in answers[-1].body["error"]


async def test_a_play_counts_once_beside_retries_another_client_a_status_and_a_scrobble(
    services, server, player, member, now
):
    began = now()
    await member.listens(("Foxglen", "A"))
    await asyncio.gather(*(player.scrobbles("A", began + 1, submission_client="Pano Scrobbler") for _ in range(3)))
    await player.scrobbles("A", began + 3, submission_client="multi-scrobbler")
    services.scrobbles["wren"] = [Scrobble(began, "Foxglen", "A")]
    await member.run("link listenbrainz", username="wren")
    await server.background.run_due(sync.JOB)
    await player.scrobbles("A", began + 200, submission_client="Pano Scrobbler", duration_played=150)
    assert await stored(server) == [("A", 200, False), ("A", 150, None)]


async def test_many_at_once_are_all_stored_and_a_failing_write_is_never_acknowledged(server, player, now, monkeypatch):
    async def fail_on_one(conn, rows):
        if "Song 7" in rows["title"]:
            raise OSError("No space left")
        return await ingest(conn, rows)

    ingest = inbox.ingest
    monkeypatch.setattr(inbox, "ingest", fail_on_one)
    answers = await asyncio.gather(*(player.submit("single", listen_of(f"Song {n}", now())) for n in range(40)))
    acknowledged = {f"Song {n}" for n, answer in enumerate(answers) if answer.status == 200}
    assert answers[7].status == 503 and len(acknowledged) > 30
    assert set(await titles(server)) == acknowledged


async def test_a_listen_reaches_the_model_without_its_history_being_read_again(
    server, player, member, now, monkeypatch
):
    def length():
        return server.app.models.taste.ask(lambda taste: len(taste.recommender.corpus.histories[member.id]))

    await member.listens(*[("Foxglen", f"Song {n}") for n in range(30)])
    assert await length() == 30
    monkeypatch.delattr(model_sql, "histories")
    await player.scrobbles("New", now())
    await player.submit("import", listen_of("Old", now() - 90_000))
    assert await length() == 32


async def test_a_quick_change_of_song_is_a_skip_unless_its_listen_follows(server, player, member, now, clock):
    await player.announces("Skipped", duration_ms=200_000)
    clock.advance(seconds=20)
    await player.announces("Nearly over", duration_ms=200_000)
    clock.advance(seconds=15)
    await player.announces("Playing", duration_ms=200_000)
    for _ in range(2):
        await player.scrobbles("Nearly over", now() - 200)
    clock.advance(seconds=100)
    await player.scrobbles("Playing", now() - 100, duration_ms=200_000)
    assert await stored(server) == [("Skipped", 20, True), ("Nearly over", None, False), ("Playing", None, False)]
    assert "1:40 of 3:20 · your first play" in (await member.run("now")).text
    clock.advance(seconds=100)
    assert "Nothing is playing" in (await member.run("now")).text


@pytest.mark.parametrize("listen_first", [True, False])
@pytest.mark.parametrize(("seconds", "skipped"), [(40, None), (60, False)])
async def test_a_listen_of_a_song_left_before_the_skip_mark_proves_nothing(
    server, player, now, clock, listen_first, seconds, skipped
):
    began = now()
    await player.announces("A", duration_ms=200_000)
    clock.advance(seconds=35)
    if listen_first:
        await player.scrobbles("A", began, duration_ms=200_000)
    clock.advance(seconds=seconds - 35)
    await player.announces("B", duration_ms=200_000)
    for _ in range(2):
        await player.scrobbles("A", began, duration_ms=200_000)
        assert await stored(server) == [("A", None, skipped)]


async def test_the_skip_rate_counts_listens_from_while_skips_could_show(player, member, now, clock):
    await player.scrobbles("Unannounced", now() - 300)
    await player.announces("Skipped", duration_ms=200_000)
    clock.advance(seconds=20)
    for title in ("A", "B", "C"):
        await player.announces(title, duration_ms=200_000)
        clock.advance(seconds=200)
        await player.scrobbles(title, now() - 200, duration_ms=200_000)
    await player.scrobbles("From an offline queue", now() - 9_000)
    assert "You skipped 25% of your last 4 plays" in (await member.run("skips report")).text


async def test_nothing_from_a_pause_or_after_withdrawing_is_kept(server, player, member, now, clock):
    before = now() - 600
    await member.run("privacy pause")
    for title in ("Secret 1", "Secret 2"):
        await player.announces(title)
        await player.scrobbles(title, now())
        clock.advance(seconds=20)
    await player.scrobbles("Sent late", before)
    await member.run("privacy resume")
    await player.scrobbles("Secret 3", now() - 10)
    await player.scrobbles("Open", now())
    await member.run("privacy hide")
    await player.announces("Secret 4")
    await player.scrobbles("Secret 4", now() + 300)
    assert await titles(server) == ["Sent late", "Open"] and "Secret" not in str(await every_row(server.app.db))


async def test_a_token_is_stored_as_a_hash_and_reads_only_its_own_member(server, link, player, now):
    other = await link(await server.join("Other"))
    await other.scrobbles("Theirs", now())
    await other.announces("Theirs")
    assert player.token not in str(await every_row(server.app.db))
    for page in ("listens", "playing-now"):
        theirs, mine = [f"/1/user/{await each.user_name()}/{page}" for each in (other, player)]
        assert (await other.call("GET", theirs)).body["payload"]["count"] == 1
        assert (await player.call("GET", mine)).body["payload"]["count"] == 0
        assert (await player.call("GET", theirs))[:2] == (await player.call("GET", f"/1/user/nobody/{page}"))[:2]
        assert (await player.call("GET", theirs, {})).status == 401


async def test_revoking_one_token_all_of_them_and_by_erasure(server, link, player, member, now):
    async def works(scrobbler):
        return (await scrobbler.submit("single", listen_of("A", now(), submission_client="Navidrome"))).status == 200

    spare = await link(member)
    assert await works(player)
    await member.choose(await member.run("link status"), "Revoke", "Navidrome")
    assert (await works(player), await works(spare)) == (False, True)
    await spare.announces("Announced", submission_client="Navidrome")
    unlinked = await member.run("unlink")
    assert not await works(spare) and await titles(server) == ["A"]
    await member.press(unlinked, "Delete")
    assert await titles(server) == [] and "Announced" not in str(await every_row(server.app.db))

    held = [await link(member) for _ in range(MOST_TOKENS)]
    assert "which is the limit" in (await member.run("link player")).text
    await consent.erase(server.app, member.id)
    assert not await works(held[0])


async def test_a_member_cannot_make_origins_without_end(server, player, now):
    await player.submit("import", *(listen_of(f"Song {n}", now(), submission_client=f"App {n}") for n in range(30)))
    await player.scrobbles("Last", now(), submission_client="Yet another")
    assert len(await stored(server)) == 31
    assert len((await every_row(server.app.db))["origins"]) == inbox.MOST_CLIENTS + 1
