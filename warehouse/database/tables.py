"""The rows that Python hands to the SQL models, as tables of the `raw` schema.

A table's columns are the fields of its row type, a named tuple or a record model, so that no schema is
declared twice. A field `figure: Figure` becomes the column `figure_id`, and its whole tree is stored in
`raw.figures`, which the models join for the value, range, status, evidence and source.
"""

import dataclasses
import types
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache
from operator import attrgetter
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import msgspec
from pydantic import BaseModel

from warehouse.figures.figure import Figure

Figures = tuple[Figure, ...]
"""Stored as their IDs, one a line: DuckDB writes and reads text in a third of the time of a list."""
_SQL_TYPES: dict[type, str] = {
    str: "VARCHAR",
    Figure: "VARCHAR",
    Figures: "VARCHAR",
    bool: "BOOLEAN",
    int: "BIGINT",
    float: "DOUBLE",
    Decimal: "DOUBLE",
    date: "DATE",
    datetime: "TIMESTAMP",
}
_CONVERSIONS: dict[type, Callable[[Any], object]] = {
    Figure: attrgetter("figure_id"),
    Figures: lambda figures: "\n".join([figure.figure_id for figure in figures]) or None,
    float: float,
    Decimal: float,
    datetime: lambda moment: moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment,
}


StagedFigure = tuple[tuple[float, ...], bytes]
"""Its interval and its row. Plain tuples are far quicker to keep and to load than named ones."""


class Table(NamedTuple):
    """Tables of one name, such as `checks`, are stacked."""

    name: str
    row_type: type
    rows: Sequence[Any]
    staged: Sequence[bytes] = ()
    """More rows, as `lines` gave them in this build or an earlier one."""
    staged_figures: dict[str, StagedFigure] | None = None
    """The trees of those rows' figures, by ID."""

    def figure_fields(self) -> list[str]:
        return [name for name, kind in _fields(self.row_type).items() if kind is Figure]

    def figures(self) -> Iterator[Figure]:
        for name in self.figure_fields():
            yield from filter(None, map(attrgetter(name), self.rows))

    def columns(self) -> dict[str, str]:
        """Each column's name and SQL type."""
        return {
            f"{name}_id" if kind is Figure else name: _SQL_TYPES[kind]
            for name, kind in _fields(self.row_type).items()
        }

    def lines(self) -> bytes:
        """The rows as JSON Lines, under the names of `json_keys` and without their nulls."""
        if not self.rows:
            return b""
        cells = []
        for name, kind in _fields(self.row_type).items():
            column = list(map(attrgetter(name), self.rows))
            if convert := _CONVERSIONS.get(kind):
                column = [None if cell is None else convert(cell) for cell in column]
            cells.append(column)
        return msgspec.json.Encoder().encode_lines(map(_struct(len(cells)), *cells))


@dataclasses.dataclass(frozen=True, slots=True)
class Check:
    """A row of the table `checks`. Its rule is the catalog's `[checks.NAME]`."""

    name: str
    subject: str
    quarter: str | None
    passed: bool
    detail: str
    agreement: Literal["mid", "range", "neither"] | None = None
    independence: Literal["independent", "calibration"] | None = None
    figure: Figure | None = None


def json_keys(columns: int) -> list[str]:
    """The columns' own names would be a third of the bytes to keep, hash and parse."""
    return [f"c{place}" for place in range(columns)]


@cache
def _struct(columns: int) -> type[msgspec.Struct]:
    return msgspec.defstruct("Row", [(key, Any, None) for key in json_keys(columns)], omit_defaults=True)


@cache
def _fields(row_type: type) -> dict[str, type]:
    if issubclass(row_type, BaseModel):
        return {name: _plain(field.annotation) for name, field in row_type.model_fields.items()}
    return {name: _plain(hint) for name, hint in get_type_hints(row_type).items()}


def _plain(hint: Any) -> Any:
    origin = get_origin(hint)
    if origin is Literal:
        return type(get_args(hint)[0])
    if origin in (Union, types.UnionType, Annotated):
        return _plain(next(option for option in get_args(hint) if option is not type(None)))
    return hint
