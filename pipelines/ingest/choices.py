"""What the user chose for a sheet on the page, kept for the next file of that shape."""

from collections.abc import Iterable

from filelock import FileLock
from pydantic import BaseModel, TypeAdapter, ValidationError

from pipelines.readers.tables.findings import TableAsRead
from warehouse.errors import FabricscopeError
from warehouse.home.files import write_atomically
from warehouse.home.folder import Home

FILE_NAME = "sheet_choices.json"
_SAME_SHAPE = 0.8
"""The share of lines that two files have in common. A model gains a line or two, and a column a quarter."""


class Choices(BaseModel):
    file: str = ""
    shape: list[str] = []
    unit: str | None = None
    sheet: str | None = None
    estimates: str | None = None
    lines: dict[str, str] = {}


_STORED = TypeAdapter(list[Choices])


def shape_of(sheets: Iterable[TableAsRead]) -> list[str]:
    return sorted({line.key for sheet in sheets for line in sheet.lines})


def recall(home: Home, shape: list[str]) -> Choices | None:
    alike = [choices for choices in _stored(home) if _likeness(choices.shape, shape) >= _SAME_SHAPE]
    return max(reversed(alike), key=lambda choices: _likeness(choices.shape, shape), default=None)


def remember(home: Home, choices: Choices) -> None:
    """They replace those for the same shape."""
    with FileLock(home.lock("sheet_choices")):
        others = [item for item in _stored(home) if _likeness(item.shape, choices.shape) < _SAME_SHAPE]
        is_any = choices.unit or choices.sheet or choices.estimates or choices.lines
        write_atomically(
            home.root / FILE_NAME, _STORED.dump_json([*others, choices] if is_any else others, indent=1)
        )


def _likeness(one: list[str], other: list[str]) -> float:
    return len({*one} & {*other}) / max(len(one), len(other), 1)


def _stored(home: Home) -> list[Choices]:
    path = home.root / FILE_NAME
    try:
        return _STORED.validate_json(path.read_bytes()) if path.exists() else []
    except ValidationError as error:
        raise FabricscopeError(f"{path} is damaged. Delete it to forget your choices for sheets.") from error
