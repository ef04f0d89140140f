"""The units that the grammar works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from pipelines.readers.words import Hedge
from warehouse.records.fields import Qualifier, money_unit


class UnclearError(Exception):
    """A number that looks relevant cannot be read safely. The message says why, for the reviewer."""


class Quantity(NamedTuple):
    value: Decimal
    unit: str
    """A record's unit, or `points` for a difference of percentages. Empty for a bare number."""
    qualifier: Qualifier = "exact"
    high: Decimal | None = None

    @property
    def is_money(self) -> bool:
        return money_unit(self.unit) is not None

    def negated(self) -> "Quantity":
        if self.high is None:
            return self._replace(value=-abs(self.value))
        return self._replace(value=-abs(self.high), high=-abs(self.value))


class When(NamedTuple):
    """A period as it was said, before it is placed in a calendar."""

    kind: str
    """part (of a year), quarter (counted from now), to_date, same, years, ahead, date, month or vague."""
    first: int = 1
    last: int = 4
    year: int | None = None
    offset: int | None = None
    """Quarters from now for the kind `quarter`; otherwise years."""
    naming: str = ""
    """`fiscal` or `calendar`, where the year was called so."""
    day: date | None = None
    ends_period: bool = False
    """For a month or a date, whether it only names a longer period, as in "the October quarter"."""

    @property
    def is_month_or_day(self) -> bool:
        return self.kind in ("month", "date") and not self.ends_period

    @property
    def is_year_so_far(self) -> bool:
        return self.kind == "to_date" or (self.kind == "part" and self.first == 1 and self.last in (2, 3))

    @property
    def is_several_quarters(self) -> bool:
        if self.ends_period:
            return (self.offset or 1) > 1
        return self.kind == "to_date" or (self.kind == "part" and self.last > self.first)

    @property
    def is_year(self) -> bool:
        return self.kind == "part" and (self.first, self.last) == (1, 4)


@dataclass(frozen=True, slots=True)
class Token:
    kind: str
    """A kind of the vocabulary; or quantity, number, speed, name, line, margin, or `word` if unknown."""
    value: str = ""
    text: str = ""
    quantity: Quantity | None = None
    times: tuple[When, ...] = ()
    hedge: Hedge | None = None
    """What it means if a quantity follows."""
    is_past: bool = False
    choice: tuple[int, int] | None = None
    """Its place among, and the number of, quantities that are listed "respectively"."""

    def is_a(self, kind: str, *values: str) -> bool:
        return self.kind == kind and (not values or self.value in values)

    @property
    def is_rank(self) -> bool:
        return self.quantity is not None and self.quantity.unit == "rank"

    @property
    def values(self) -> list[str]:
        """The members of a list, such as "Arista and NVIDIA"."""
        return self.value.split("+")


EDGE = Token("edge")
UNKNOWN_NAME = "?"
"""Stands in a list of vendors for one that the catalog lacks."""
Tokens = Sequence[Token]


def at(tokens: Tokens, index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else EDGE


def seek(tokens: Tokens, index: int, step: int, passing: tuple[str, ...] = ("filler",)) -> int:
    """The nearest place on one side of `index` whose token is of none of those kinds."""
    index += step
    while at(tokens, index).kind in passing:
        index += step
    return index


def beside(tokens: Tokens, index: int, step: int, passing: tuple[str, ...] = ("filler",)) -> Token:
    return at(tokens, seek(tokens, index, step, passing))


def has(tokens: Tokens, kind: str, *values: str) -> bool:
    return any(not values or token.value in values for token in tokens if token.kind == kind)


def values_of(tokens: Tokens, kind: str) -> list[str]:
    return [value for token in tokens if token.kind == kind for value in token.values]
