from tests.support.listeners import history
from tests.support.process import started


async def test_a_name_that_the_outputs_code_page_lacks_is_no_crash(tmp_path):
    (tmp_path / "history.json").write_bytes(history(3, artist="Лиса"))
    for command in (["import", "history.json"], ["recent"]):
        async with started(*command, environment={"PYTHONIOENCODING": "cp1252"}) as process:
            assert await process.exit_code() == 0, process.output
            output = process.output
    assert "????" in output
