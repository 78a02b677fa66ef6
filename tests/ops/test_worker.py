import asyncio
import os
import signal
import sys

import psutil
import pytest

from bot.errors import BRING_HISTORY, UserError
from bot.ops.worker import Limits, OverLimit, Worker, in_worker
from tests.support import work
from tests.support.process import eventually


def ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def spinning(started):
    return int(await eventually(lambda: started.exists() and started.read_text()))


async def test_one_process_serves_plain_and_async_calls_and_their_errors():
    async with Worker() as worker:
        pid = await worker.run(os.getpid)
        assert await worker.run(work.double, 21) == 42
        with pytest.raises(UserError, match="Nothing yet") as refusal:
            await worker.run(work.fail, UserError("Nothing yet.", BRING_HISTORY))
        assert refusal.value.step == BRING_HISTORY
        with pytest.raises(KeyError, match="in fail"):
            await worker.run(work.fail, KeyError("surprise"))
        assert await worker.run(os.getpid) == pid != os.getpid()
    assert ended(pid)


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot send Ctrl-C to one process")
async def test_ctrl_c_is_left_to_the_parent_even_while_the_worker_starts():
    async with Worker() as worker:
        process, _ = worker.start()
        os.kill(process.pid, signal.SIGINT)
        assert await worker.run(os.getpid) == process.pid


async def test_work_past_the_time_limit_is_refused():
    with pytest.raises(OverLimit, match=r"^Reading a\.csv takes more than 0\.3 seconds, which is the limit\.$"):
        await in_worker(work.spin, limits=Limits(seconds=0.3), what="Reading a.csv")


async def test_work_past_the_memory_limit_is_refused_and_the_next_call_works():
    async with Worker(Limits(memory_mb=200)) as worker:
        pid = await worker.run(os.getpid)
        with pytest.raises(OverLimit, match="needs more than 200 MB of memory"):
            await worker.run(work.grow)
        assert ended(pid)
        assert await worker.run(work.double, 1) == 2


async def test_a_dead_worker_is_explained():
    with pytest.raises(UserError, match="A worker process died"):
        await in_worker(os._exit, 1)


async def test_a_stuck_worker_holds_up_no_other_member_and_dies_when_cancelled(app, tmp_path):
    async def transfer(member, *call):
        async with app.transfers.take(member):
            return await in_worker(*call)

    stuck = asyncio.create_task(transfer(1, work.spin, tmp_path / "pid"))
    pid = await spinning(tmp_path / "pid")
    assert await asyncio.wait_for(transfer(2, work.double, 2), 60) == 4
    stuck.cancel()
    await asyncio.wait([stuck])
    assert ended(pid)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it ends once its C call returns")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
async def test_a_stuck_worker_dies_with_its_parent(tmp_path, ending):
    script = "import asyncio, sys; from bot.ops.worker import in_worker; from tests.support.work import spin; "
    script += "asyncio.run(in_worker(spin, sys.argv[1]))"
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", script, tmp_path / "pid")
    pid = await spinning(tmp_path / "pid")
    parent.send_signal(signal.Signals[ending])
    await parent.wait()
    try:
        await eventually(lambda: ended(pid))
    finally:
        if not ended(pid):
            os.kill(pid, signal.SIGKILL)
