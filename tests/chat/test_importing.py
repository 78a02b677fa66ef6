from datetime import timedelta

from bot.db.batching import FIRST_SIZE
from bot.history.files import importing
from tests.support import exports
from tests.support.exports import Heard


async def test_an_import_meets_live_plays_and_can_be_undone(server, clock):
    member = await server.join()
    await member.listens(("Ivo", "Low Tide"))
    plays = [Heard("Rua", "Ember", clock() - timedelta(days=1)), Heard("Ivo", "Low Tide", clock())]
    files = {"file": ("@everyone.json", exports.spotify_account(plays)), "file2": ("broken.json", b'[{"ts": ')}
    reply = await member.run("import file", **files)
    assert reply.private and "@everyone" not in reply.text
    assert "2 rows read: 1 added, 1 already known" in reply.text and "damaged or cut short" in reply.text
    assert (await member.run("recent")).titles == ["Low Tide", "Ember"]
    assert "2 rows" in (await member.run("import list")).text

    assert "Undone" in (await member.choose(await member.run("import undo"), "Choose", "everyone")).text
    assert (await member.run("recent")).titles == ["Low Tide"]
    assert "imported nothing" in (await member.run("import list")).text


async def test_nothing_is_imported_before_start_and_no_file_gets_the_other_routes(server):
    stranger = await server.join(start=False)
    assert "/start" in (await stranger.run("import file", file=("a.txt", b"Ivo - Low Tide"))).text
    await stranger.run("start")
    assert "/upload/#" in (await stranger.run("import file")).text


async def test_the_worker_reports_its_progress(server, monkeypatch):
    monkeypatch.setattr(importing, "PROGRESS_EVERY_S", 0.01)
    member, seen = await server.join(), []

    async def fetch():
        return exports.spotify_extended(exports.listening(FIRST_SIZE + 100))

    async def note(progress):
        seen.append((progress.done, progress.total))

    outcome = await importing.import_uploads(server.app, member.id, [importing.Upload("a.json", fetch)], note)
    assert outcome.tally.added == FIRST_SIZE + 100
    assert seen[0] == (0, 0) and (FIRST_SIZE, FIRST_SIZE + 100) in seen
