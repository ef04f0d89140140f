"""The editions of the starter data that a home has used, so that an upgrade can be shown as a change.

The home keeps a zip of each, named by when it was first built from. A home of format 1 kept none, so the
edition that shipped with that format is `format-1.zip` here.
"""

import zipfile
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from warehouse.errors import FabricscopeError
from warehouse.home.files import write_atomically
from warehouse.home.folder import Home
from warehouse.records.entered import Record
from warehouse.records.provenance import Sourced
from warehouse.starter import MODELS, rows_in, starter_path

_FORMAT_1 = Path(__file__).with_name("format-1.zip")
_NAME = "%Y%m%dT%H%M%S%f%z.zip"


class Edition(NamedTuple):
    """An earlier one. Its rows are read only if changes are measured from its time."""

    path: Path
    replaced_at: datetime

    def rows(self) -> list[Sourced[Record]]:
        try:
            with zipfile.ZipFile(self.path) as kept:
                files = {model: zipfile.Path(kept, starter_path(model).name) for model in MODELS}
                return [row for model, file in files.items() if file.exists() for row in rows_in(file, model)]
        except (zipfile.BadZipFile, ValueError) as error:
            raise FabricscopeError(
                f"{self.path} is damaged ({error}). It is an earlier edition of the starter data, which only "
                "the list of changes reads: delete it to go on."
            ) from error


def _kept(home: Home) -> list[Path]:
    return sorted(home.editions.glob("[0-9]*+0000.zip"))


def _is_shipped(path: Path) -> bool:
    """Whether it holds today's files. One that cannot be read does not."""
    try:
        with zipfile.ZipFile(path) as kept:
            return {name: kept.read(name) for name in kept.namelist()} == _shipped_files()
    except zipfile.BadZipFile:
        return False


def _shipped_files() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in map(starter_path, MODELS)}


def keep_edition(home: Home) -> None:
    """Add the edition that ships, unless it is the last one kept."""
    if not any(map(_is_shipped, _kept(home)[-1:])):
        with zipfile.ZipFile(content := BytesIO(), "w", zipfile.ZIP_DEFLATED) as kept:
            for name, text in _shipped_files().items():
                kept.writestr(name, text)
        write_atomically(home.editions / datetime.now(UTC).strftime(_NAME), content.getvalue())


def earlier_editions(home: Home) -> tuple[Edition, ...]:
    """Oldest first."""
    kept = _kept(home)
    replaced = [datetime.strptime(path.name, _NAME) for path in kept[1:]]
    first = [Edition(_FORMAT_1, home.upgraded_at)] if home.upgraded_at else []
    return (*first, *map(Edition, kept, replaced))
