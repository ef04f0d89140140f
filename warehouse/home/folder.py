"""The user's data folder. Every command imports this, so it stays free of heavy imports."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from warehouse.errors import FabricscopeError
from warehouse.home.files import write_atomically

FORMAT_VERSION = 2
REFUSAL_SUFFIX = ".reason.txt"
"""Of the note beside a file that the inbox refused."""
_UPGRADED = "upgraded-at"


@dataclass(frozen=True)
class Home:
    root: Path
    as_of: date | None = None
    """With a day, the inputs are those of that day, and the warehouse is a separate one built from them."""

    @classmethod
    def open(cls, root: Path | None = None) -> "Home":
        """Create the folder if it is new, migrate an older one, and refuse one that a later release wrote."""
        home = cls((root or _default_root()).expanduser().absolute())
        marker = home.root / "FORMAT"
        if not marker.exists():
            home.inbox.mkdir(parents=True, exist_ok=True)
            _mark_format(marker)
        elif _known_format(marker) < FORMAT_VERSION:
            # Format 2 only adds to format 1, so two marks are the whole migration. A disk that cannot take
            # them can still be read.
            with suppress(OSError):
                write_atomically(home.editions / _UPGRADED, datetime.now(UTC).isoformat().encode())
                _mark_format(marker)
        return home

    @property
    def archive(self) -> Path:
        return self.root / "archive"

    @property
    def ledger(self) -> Path:
        return self.root / "ledger"

    @property
    def catalog(self) -> Path:
        return self.root / "catalog"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def briefs(self) -> Path:
        return self.root / "briefs"

    @property
    def editions(self) -> Path:
        """Of the starter data."""
        return self.root / "editions"

    @property
    def upgraded_at(self) -> datetime | None:
        """When it left format 1, if it ever had that format."""
        with suppress(FileNotFoundError, ValueError):
            return datetime.fromisoformat((self.editions / _UPGRADED).read_text().strip()).astimezone(UTC)
        return None

    @property
    def cache(self) -> Path:
        """Results that can be worked out again; deleting it loses nothing."""
        return self.root / "cache"

    @property
    def config(self) -> Path:
        return self.root / "config.toml"

    @property
    def past_builds(self) -> Path:
        return self.cache / "as-of"

    @property
    def warehouse(self) -> Path:
        return (self.past_builds / str(self.as_of) if self.as_of else self.root) / "warehouse.duckdb"

    def lock(self, name: str) -> Path:
        folder = self.root / "locks"
        with suppress(OSError):  # Readers name locks too, and never take them.
            folder.mkdir(exist_ok=True)
        return folder / f"{name}.lock"


def _default_root() -> Path:
    if chosen := os.environ.get("FABRICSCOPE_HOME"):
        return Path(chosen)
    from platformdirs import user_data_path

    return user_data_path("fabricscope", appauthor=False)


def _mark_format(marker: Path) -> None:
    write_atomically(marker, f"{FORMAT_VERSION}\n".encode())


def _known_format(marker: Path) -> int:
    text = marker.read_text(encoding="utf-8", errors="replace").strip()
    if not text.isdecimal():
        raise FabricscopeError(
            f"{marker} should hold a format number such as {FORMAT_VERSION}, not {text!r}."
        )
    if int(text) > FORMAT_VERSION:
        raise FabricscopeError(
            f"{marker.parent} has format {text}, which a newer Fabricscope wrote; this one reads format "
            f"{FORMAT_VERSION}. Upgrade Fabricscope, or set FABRICSCOPE_HOME to another folder."
        )
    return int(text)
