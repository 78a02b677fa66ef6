import pytest

from bot.app import open_app
from bot.history.files import importing, uploads
from bot.members import consent, context
from bot.settings import Settings
from bot.web import uploading
from bot.web.server import listen, serving_web
from tests.support.listeners import ANA, GUILD


@pytest.fixture(autouse=True)
def storing_in_this_process(monkeypatch):
    """Starting a worker takes seconds. The tests of /import have a real one."""
    monkeypatch.setattr(importing, "in_worker", lambda work, *arguments: work(*arguments))


@pytest.fixture
async def app(settings, clock):
    """An app whose upload page is being served."""
    with listen(Settings(web_port=0)) as listener:
        served = settings.model_copy(update={"web_port": listener.getsockname()[1]})
        async with open_app(served, clock) as opened, serving_web(listener, uploading.routes(opened)):
            yield opened


@pytest.fixture
async def link(app):
    await consent.start(app, ANA, GUILD)
    return await uploads.link(app, await context.on_discord(app, ANA, GUILD))
