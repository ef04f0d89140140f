"""Quarters, spans of quarters and partly known dates.

A quarter's *index* is year × 4 + (quarter − 1), so that neighbours differ by one.
"""

import calendar
import re
from collections.abc import Container, Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

_QUARTER = re.compile(r"(\d{4})Q([1-4])")
_PERIOD = re.compile(r"(\d{4})(?:Q([1-4])|H([12]))?")


@lru_cache(maxsize=4096)
def quarter_index(label: str) -> int:
    match = _QUARTER.fullmatch(label)
    if not match:
        raise ValueError(f"{label!r} is not a quarter; write it as 2026Q2")
    return int(match[1]) * 4 + int(match[2]) - 1


def quarter_label(index: int) -> str:
    return f"{index // 4}Q{index % 4 + 1}"


def quarter_of(day: date) -> int:
    return day.year * 4 + (day.month - 1) // 3


def month_end(year: int, month: int) -> date:
    """A month past 12 or under 1 rolls into another year."""
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    return date(year, month, calendar.monthrange(year, month)[1])


def quarter_end(index: int) -> date:
    return month_end(index // 4, index % 4 * 3 + 3)


class Span(NamedTuple):
    """Consecutive quarters, fiscal or calendar, from `first` to `last` inclusive."""

    first: int
    last: int

    @classmethod
    @lru_cache(maxsize=4096)
    def parse(cls, label: str) -> "Span":
        """Read 2026, 2026Q2, 2026H1 or two of them joined by a hyphen, with or without FY."""
        matches = [_PERIOD.fullmatch(part.removeprefix("FY")) for part in label.split("-")]
        ends = [cls._of(match) for match in matches if match]
        if len(ends) != len(matches) or len(ends) > 2 or ends[0].first > ends[-1].last:
            raise ValueError(f"{label!r} is not a period; write it as 2026Q2, 2026H1, 2026 or 2026Q1-2026Q3")
        return cls(ends[0].first, ends[-1].last)

    @classmethod
    def _of(cls, match: re.Match[str]) -> "Span":
        start = int(match[1]) * 4
        if match[2]:
            return cls.single(start + int(match[2]) - 1)
        if match[3]:
            start += (int(match[3]) - 1) * 2
            return cls(start, start + 1)
        return cls(start, start + 3)

    @staticmethod
    def single(index: int) -> "Span":
        return Span(index, index)

    @property
    def quarters(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    def shifted(self, quarters: int) -> "Span":
        return Span(self.first + quarters, self.last + quarters)

    def base_of(self, measure: str) -> "Span":
        """The period that a growth rate or a change is measured from."""
        return self.shifted(-4 if measure.endswith("yoy") else -self.length)

    @lru_cache(maxsize=4096)  # noqa: B019 - A span is two small numbers.
    def label(self, prefix: str = "") -> str:
        year, position = divmod(self.first, 4)
        if self.length == 1:
            return prefix + quarter_label(self.first)
        if self.length == 2 and position % 2 == 0:
            return f"{prefix}{year}H{position // 2 + 1}"
        if self.length % 4 == 0 and position == 0:
            return f"{prefix}{year}" + (f"-{prefix}{self.last // 4}" if self.length > 4 else "")
        return f"{prefix}{quarter_label(self.first)}-{prefix}{quarter_label(self.last)}"

    @property
    def fiscal_label(self) -> str:
        return self.label("FY")


@lru_cache(maxsize=4096)
def last_day(partial_date: str) -> date:
    """The last day that 2026, 2026H1, 2026Q3, 2026-05 or 2026-05-20 can mean."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", partial_date):
        return date.fromisoformat(partial_date)
    if re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", partial_date):
        return month_end(int(partial_date[:4]), int(partial_date[5:]))
    if _PERIOD.fullmatch(partial_date):
        return quarter_end(Span.parse(partial_date).last)
    raise ValueError(f"{partial_date!r} is not a date; write it as 2026-05-20, 2026-05, 2026Q2 or 2026")


def tilings(first: int, last: int, known: Container[Span]) -> Iterator[tuple[Span, ...]]:
    """Each run of known spans that covers `first` to `last` exactly, the longest pieces first."""
    if first > last:
        yield ()
    for end in range(last, first - 1, -1):
        if Span(first, end) in known:
            for rest in tilings(end + 1, last, known):
                yield Span(first, end), *rest


def remainders(whole: Span, quarter: int, known: Container[Span]) -> Iterator[tuple[Span, ...]]:
    """Each way in which known spans cover all of `whole` but that quarter."""
    for before in tilings(whole.first, quarter - 1, known):
        for after in tilings(quarter + 1, whole.last, known):
            yield *before, *after
