"""Settings: `FABRICSCOPE_*` variables first, then `config.toml` in the home folder."""

import os
import tomllib
from contextlib import suppress
from datetime import date
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from warehouse.errors import InputError, describe_errors
from warehouse.home.folder import Home

PREFIX = "FABRICSCOPE_"
USUAL_DASHBOARD = "http://localhost:8501"
Seconds = Annotated[float, Field(ge=0, le=3600)]
WebhookFormat = Literal["slack", "discord", "teams", "json"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, extra="forbid", frozen=True)

    contact: str | None = None
    mirror: str | None = None
    filings_since: date = date(2022, 1, 1)
    request_timeout_seconds: Annotated[Seconds, Field(gt=0)] = 30
    request_delay_seconds: Seconds = 1
    """Between two requests to one site. The SEC's pace is fixed."""
    retry_pause_seconds: Seconds = 1
    """Before the first retry; it doubles for the next."""
    max_retry_after_seconds: Seconds = 60
    """A site that asks for a longer wait is left alone until the next refresh."""
    max_download_mb: float = Field(default=64, ge=0.001, le=4096)
    cron: str = "0 6 * * 1"
    poll_cron: str = "0 12 * * *"
    """When the feeds alone are fetched, or `off`."""
    timezone: str | None = None
    webhook: str | None = None
    webhook_format: WebhookFormat | None = None
    """Left out, it follows from the address."""
    dashboard_url: str = Field(default=USUAL_DASHBOARD, pattern=r"^https?://[^\s?#]+$")
    """Where the notes of a brief link to."""
    editors: str = ""
    """E-mail addresses, separated by commas, that may change data on a shared dashboard."""
    trusted_issuer: str | None = None
    """A sign-in provider of one tenant, whose addresses count without `email_verified`."""

    @property
    def max_download_bytes(self) -> int:
        return int(self.max_download_mb * 1e6)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def load_settings(home: Home) -> Settings:
    try:
        stored = tomllib.loads(home.config.read_text(encoding="utf-8-sig")) if home.config.exists() else {}
        return Settings(**_by_name(stored))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{home.config} is not valid TOML: {error}") from error
    except ValidationError as error:
        raise InputError(
            f"Bad setting in {home.config} or the environment: {describe_errors(error)}"
        ) from error


def webhook_settings(home: Home) -> Settings:
    """The settings; or, if they have a fault, the webhook's alone, so that it can be told of that fault."""
    with suppress(InputError, OSError):
        return load_settings(home)
    found: dict[str, Any] = {}
    with suppress(OSError):
        for line in home.config.read_text(encoding="utf-8-sig", errors="replace").splitlines():
            with suppress(tomllib.TOMLDecodeError):
                found |= _by_name(tomllib.loads(line))
    found |= _by_name(
        {name: value for name, value in os.environ.items() if name.startswith(PREFIX) and value}
    )
    form = found.get("webhook_format")
    return Settings.model_construct(
        webhook=str(found.get("webhook", "")),
        webhook_format=form if form in get_args(WebhookFormat) else None,
    )


def _by_name(values: dict[str, Any]) -> dict[str, Any]:
    return {key.upper().removeprefix(PREFIX).lower(): value for key, value in values.items()}


def how_to_set(home: Home, name: str, example: str) -> str:
    return f'Set {PREFIX}{name.upper()}="{example}", or put {name} = "{example}" in {home.config}.'
