"""Periods as people write them: `Q3 FY27`, `3Q26`, `1H 2026`, `CY2026`, `2025-2029`."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

from pipelines.readers.tables.cells import narrow
from pipelines.readers.words import HALF_WORDS, ORDINALS, QUARTER_WORDS, any_of, full_year
from warehouse.records.fields import YEARS
from warehouse.records.fiscal import FiscalCalendar
from warehouse.records.periods import Span, quarter_label

YearKind = Literal["FY", "CY"]

_LONGEST_PERIOD = 80
_WORDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\.0+$", ""),
        (r"\b(of|the|full|year|yr)\b", " "),
        *((rf"\b{any_of(ORDINALS[number])}\b", str(number)) for number in range(1, 5)),
        (rf"[\s-]*\b{any_of(QUARTER_WORDS)}\b", "q"),
        (rf"[\s-]*\b{any_of(HALF_WORDS)}\b", "h"),
    )
]
_FISCAL = re.compile(r"fiscal|fy|f(?=\s*[\dqh])")
_CALENDAR = re.compile(r"calendar|cy|c(?=\s*[\dqh])")
_JOINER = re.compile(r"-|–|—|\bto\b|\bthrough\b")
_YEAR = r"(?P<year>\d{4}|\d\d)"
_GAP = r"[\s'’/,._:-]*"
_PART = r"(?P<part>[qh] ?[1-4]|[1-4][qh]|(?:3|6|9|12)m)"
_SHAPES = [
    re.compile(rf"{_GAP}{shape}{_GAP}") for shape in (_PART + _GAP + _YEAR, _YEAR + _GAP + _PART, _YEAR)
]
_BARE_YEARS = re.compile(r"\d{4}(?: ?[-–—] ?\d{2,4})?")
_HOW_TO_WRITE = "this is not a period; write it as Q3 FY27, FY2027, 2026Q3 or 2026H1"


class Period(NamedTuple):
    span: Span
    year_kind: YearKind | None = None
    """None where the text does not say which year it counts in."""
    is_estimate: bool = False
    """Marked `E`, as an analyst marks a forecast."""


@lru_cache(maxsize=4096)
def find_period(text: str) -> Period | None:
    if len(text) > _LONGEST_PERIOD:
        return None
    words = narrow(text).casefold().strip()
    for pattern, replacement in _WORDS:
        words = pattern.sub(replacement, words)
    mark = re.search(r"(?<=\d)\s*\(?(a|act|actual|e|est|estimate|f)\.?\)?$", words)
    words, fiscal = _FISCAL.subn(" ", words[: mark.start()] if mark else words)
    words, calendar = _CALENDAR.subn(" ", words)
    words = " ".join(words.split())
    span = _single(words) or _range(words)
    if not span or (fiscal and calendar):
        return None
    # With no letter, only whole years will do: 26, -2026 and 25-30 are numbers.
    if not re.search("[a-z]", narrow(text).casefold()) and not _BARE_YEARS.fullmatch(words):
        return None
    if span.first // 4 not in YEARS or span.last // 4 not in YEARS:
        return None
    return Period(span, "FY" if fiscal else "CY" if calendar else None, bool(mark and mark[1][0] != "a"))


def parse_period(text: str) -> Period:
    if period := find_period(text):
        return period
    raise ValueError(_HOW_TO_WRITE)


def _single(words: str) -> Span | None:
    match = next(filter(None, (shape.fullmatch(words) for shape in _SHAPES)), None)
    if not match:
        return None
    start = full_year(match["year"]) * 4
    part = match.groupdict().get("part") or "12m"
    number = int(part.strip("qhm "))
    if "m" in part:
        return Span(start, start + number // 3 - 1)
    if "q" in part:
        return Span.single(start + number - 1)
    return Span(start + number * 2 - 2, start + number * 2 - 1) if number <= 2 else None


def _range(words: str) -> Span | None:
    for joiner in _JOINER.finditer(words):
        left, right = words[: joiner.start()].strip(), words[joiner.end() :].strip()
        first, last = _single(left), _single(right)
        # One end may carry the year for both: Q1-Q3 2024, 2024Q1-Q3.
        first = first or (last and _single(f"{left} {last.last // 4}"))
        last = last or (first and _single(f"{right} {first.first // 4}"))
        if first and last and first.first <= last.first and first.last <= last.last:
            # 2011-12 is as likely to be a month as two years.
            is_month = left.isdecimal() and len(right) == 2 and right.isdecimal() and int(right) <= 12
            return None if is_month else Span(first.first, last.last)
    return None


def fiscal_span(period: Period, calendar: FiscalCalendar, vendor_name: str, end: date | None = None) -> Span:
    """The vendor's own quarters. An `end` date settles a period that says neither FY nor CY."""
    if period.span.length > 4:
        raise ValueError("a vendor's figure covers a year at most")
    as_fiscal, as_calendar = period.span, period.span.shifted(calendar.to_fiscal(0))
    if period.year_kind == "CY":
        return as_calendar
    if period.year_kind == "FY" or calendar.is_calendar_year:
        return as_fiscal
    if end is not None:
        return as_calendar if calendar.quarter_ending(end) == as_calendar.last else as_fiscal
    raise ValueError(
        f"this is ambiguous, as {vendor_name}'s fiscal year is not the calendar year. Write "
        f"{as_fiscal.fiscal_label} for the fiscal period that ends in "
        f"{calendar.expected_end(as_fiscal.last):%B %Y}, "
        f"or {period.span.label('CY')} for the calendar period, which is its {as_calendar.fiscal_label}"
    )


def span_ending(end: date, calendar: FiscalCalendar, vendor_name: str) -> Span:
    """The fiscal quarter that ends on or near a day."""
    quarter = calendar.quarter_ending(end)
    if not calendar.ends_a_quarter(end):
        raise ValueError(
            f"no quarter of {vendor_name} ends then; the nearest, FY{quarter_label(quarter)}, "
            f"ends on {calendar.expected_end(quarter)}"
        )
    return Span.single(quarter)


def calendar_span(period: Period) -> Span:
    if period.year_kind == "FY":
        raise ValueError("this takes a calendar period, not a fiscal one; write it as 2026Q2 or 2026")
    return period.span
