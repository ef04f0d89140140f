"""What a crawl is told to do, and what it reports back."""

import re
from datetime import date
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from warehouse.catalog.sources import Source
from warehouse.errors import InputError
from warehouse.figures.wording import web_link
from warehouse.home.folder import Home
from warehouse.home.settings import PREFIX, Settings, how_to_set
from warehouse.stores.crawl_log import Attempt

_E_MAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_EXAMPLE_CONTACT = "Your Firm you@example.com"


class Job(BaseModel):
    """One source's crawl."""

    model_config = ConfigDict(frozen=True)

    root: Path
    settings: Settings
    slug: str
    source: Source
    vendors: tuple[str | None, ...] = (None,)
    """One attempt is reported for each."""
    ciks: dict[str, tuple[int, ...]] = Field(default_factory=dict)
    facts_only: tuple[str, ...] = ()
    """The vendors of which the company facts are all that is needed."""
    forms: tuple[str, ...] = ()
    today: date = Field(default_factory=date.today)
    spider: str | None = None
    """Left out, it is the one named by the source's kind."""
    probe: bool = False
    """Ask once for the first address, judge the reply, and store nothing."""

    @property
    def home(self) -> Home:
        return Home(self.root)


class Report(BaseModel):
    """One line of a crawl's standard output."""

    progress: str | None = None
    attempt: Attempt | None = None
    disk_error: str | None = None


def how_to_set_contact(home: Home) -> str:
    return (
        "No contact is set, so nothing is fetched: the SEC requires a name and an e-mail address. "
        + how_to_set(home, "contact", _EXAMPLE_CONTACT)
    )


def require_contact(home: Home, settings: Settings) -> str:
    if not (contact := (settings.contact or "").strip()):
        raise InputError(how_to_set_contact(home))
    if not _E_MAIL.search(contact):
        raise InputError(
            "The contact has no e-mail address, and the SEC blocks requests without one. "
            + how_to_set(home, "contact", _EXAMPLE_CONTACT)
        )
    return contact


def require_crawl_settings(home: Home, settings: Settings) -> None:
    require_contact(home, settings)
    if settings.mirror and not web_link(settings.mirror):
        raise InputError(f"{PREFIX}MIRROR must start with http:// or https://, not {settings.mirror!r}.")
