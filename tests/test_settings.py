from pathlib import Path

import pytest

from bot.errors import UserError
from bot.integrations.settings import ServiceSettings
from bot.integrations.spotify import SpotifySettings
from bot.settings import Environment, Settings

DOCS = Path(__file__).parents[1] / "docs"


def test_every_setting_is_documented():
    manual = (DOCS / "operating.md").read_text() + (DOCS / "services.md").read_text()
    groups = {Settings, ServiceSettings, SpotifySettings, *Environment.__subclasses__()}
    fields = [item for group in groups for item in group.model_fields.items()]
    names = [field.validation_alias or f"AUXCORD_{name.upper()}" for name, field in fields]
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(("name", "value"), [("SHARDS", "all"), ("WEB_PORT", "http"), ("PUBLIC_URL", "example.org")])
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"AUXCORD_{name}", value)
    with pytest.raises(UserError, match=f"AUXCORD_{name} is not valid"):
        Settings.load()
