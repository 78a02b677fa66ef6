"""The operator's settings, read once from the environment or `.env` and passed down."""

from pathlib import Path
from typing import Self

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr, ValidationError, WebsocketUrl, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import UserError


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

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()
