"""The operator's settings, read once from the environment or `.env` and passed down."""

from pathlib import Path
from typing import Self

import psutil
from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr, ValidationError, WebsocketUrl, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import UserError

MEMORY_PER_WORKER = 512 * 2**20


def _workers_for_this_machine() -> int:
    return max(1, round(psutil.virtual_memory().total / MEMORY_PER_WORKER))


class Environment(BaseSettings):
    """A group of `AUXCORD_*` settings. Parts of the service with settings of their own subclass it."""

    model_config = SettingsConfigDict(
        env_prefix="AUXCORD_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        populate_by_name=True,
    )

    @classmethod
    def load(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            fault = error.errors()[0]
            name = f"{cls.model_config['env_prefix']}{fault['loc'][0]}".upper()
            raise UserError(f"The setting {name} is not valid: {fault['msg']}.") from None


class Settings(Environment):
    discord_token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    data_dir: Path = Field(default_factory=lambda: user_data_path("auxcord", appauthor=False))
    database_url: SecretStr | None = None
    offline: bool = False
    discord_api_url: HttpUrl | None = None
    discord_gateway_url: WebsocketUrl | None = None
    shard_count: int = Field(default=1, ge=1, le=100_000)
    shards: str | None = Field(default=None, pattern=r"^\d+(-\d+)?$")  # this process's, as "3" or "0-3"
    workers: int = Field(default_factory=_workers_for_this_machine, ge=1)
    nightly_backup: bool = True
    backup_days: int = Field(default=7, ge=1)
    web_host: str = "127.0.0.1"
    web_port: int = Field(default=8737, ge=0, le=65535)
    public_url: HttpUrl | None = None

    @property
    def site_url(self) -> str:
        """Where members reach the web front, with no final slash."""
        return str(self.public_url or f"http://127.0.0.1:{self.web_port}").rstrip("/")

    @property
    def shard_ids(self) -> range:
        first, _, last = (self.shards or f"0-{self.shard_count - 1}").partition("-")
        ids = range(int(first), int(last or first) + 1)
        if not ids or ids[-1] >= self.shard_count:
            raise UserError(
                f"With AUXCORD_SHARD_COUNT={self.shard_count}, AUXCORD_SHARDS must lie within 0-{self.shard_count - 1}."
            )
        return ids

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()
