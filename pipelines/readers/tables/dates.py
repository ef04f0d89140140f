"""Dates as people and spreadsheets write them, to ISO. A date may stop at its month, quarter or year."""

import re
from datetime import date, timedelta

from pipelines.readers.tables.cells import MonthCell, narrow
from pipelines.readers.tables.notation import DateOrder, Notation
from pipelines.readers.tables.periods import calendar_span, find_period
from pipelines.readers.words import MONTHS, full_year, month_number
from warehouse.records.fields import YEARS

_TIME = re.compile(r"(?:t|,? +)\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|utc|gmt|[+-]\d\d:?\d\d)?$")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/. ])(\d\d?)(?:\2(\d\d?))?|(\d\d)(\d\d))")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b")
_SERIAL_ZERO, _SERIAL_ZERO_1904 = date(1899, 12, 30), date(1904, 1, 1)
_LONGEST_DATE = 60
_HOW_TO_WRITE = "this is not a date; write it as 2026-05-20"
_Parts = tuple[int, int, int | None]


def parse_day(cell: str, notation: Notation) -> date:
    text = parse_date(str(cell), notation)
    if len(text) < len("2026-05-20"):
        raise ValueError("this needs a day; write it as 2026-05-20")
    return date.fromisoformat(text)


def parse_date(cell: str, notation: Notation) -> str:
    """2026-05-20, 2026-05, 2026Q2, 2026H1 or 2026."""
    if type(cell) is MonthCell:
        return cell[:7]
    if found := find_date(cell, notation):
        return found
    period = find_period(cell)
    if period is None or period.span.length > 4 or "-" in (label := calendar_span(period).label()):
        raise ValueError(_HOW_TO_WRITE)
    return label


def find_date(cell: str, notation: Notation) -> str | None:
    """A day or a month. None for text that has no date's shape; an error for an impossible date."""
    if len(cell) > _LONGEST_DATE:
        return None
    text = _WEEKDAY.sub("", _TIME.sub("", narrow(cell).casefold().replace("–", "-")))
    parts = _numeric(text, notation) or _worded(text)
    if parts is None:
        return None
    year, month, day = parts
    if year not in YEARS:
        raise ValueError(f"the year must lie between {YEARS[0]} and {YEARS[-1]}")
    try:
        return date(year, month, 1 if day is None else day).isoformat()[: 7 if day is None else 10]
    except ValueError as error:
        raise ValueError("there is no such date; write it as 2026-05-20") from error


def _numeric(text: str, notation: Notation) -> _Parts | None:
    if (match := _YEAR_FIRST.fullmatch(text)) and not re.fullmatch(r"\d{4}\.(\d|00)", text):
        day = match[4] or match[6]
        return int(match[1]), int(match[3] or match[5]), int(day) if day else None
    if match := _YEAR_LAST.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        day_first = _order(first, second, match[2], notation) == "day-first"
        return full_year(match[4]), *((second, first) if day_first else (first, second))
    if match := _MONTH_YEAR.fullmatch(text):
        return int(match[2]), int(match[1]), None
    if match := _SERIAL.fullmatch(text):
        serial = (_SERIAL_ZERO_1904 if notation.counts_from_1904 else _SERIAL_ZERO) + timedelta(int(match[1]))
        return serial.year, serial.month, serial.day
    return None


def _order(first: int, second: int, separator: str, notation: Notation) -> DateOrder:
    notation.hints_at_comma |= separator == "."
    if first == second or min(first, second) > 12 or not min(first, second):
        return "day-first"
    if max(first, second) > 12:
        shown: DateOrder = "day-first" if first > 12 else "month-first"
        notation.orders.add(shown)
        return shown
    if order := notation.date_order():
        return order
    # Every locale that writes dates with dots puts the day first.
    if separator == "." and not notation.orders:
        return "day-first"
    raise ValueError(
        f"this is ambiguous: it may be {first} {MONTHS[second - 1].title()} or "
        f"{MONTHS[first - 1].title()} {second}, and "
        "nothing else in the file settles it. Write it as YYYY-MM-DD, "
        "or use --dates day-first or --dates month-first"
    )


def _worded(text: str) -> _Parts | None:
    tokens = re.findall(r"[^\W\d]+|\d+", _ORDINAL.sub("", text))
    words, numbers = [t for t in tokens if not t.isdecimal()], [t for t in tokens if t.isdecimal()]
    month = month_number(words[0]) if len(words) == 1 else 0
    if not month:
        return None
    if len(numbers) == 2:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return (full_year(year), month, int(day)) if len(year) in (2, 4) and len(day) <= 2 else None
    # "May-26" is how Excel prints a month; "May 26" may as well be a day.
    if len(numbers) == 1 and (len(numbers[0]) == 4 or re.search(r"[a-z] ?[-'’]\d\d$", text)):
        return full_year(numbers[0]), month, None
    return None
