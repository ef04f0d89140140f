"""Dates as releases write them, and the dateline that opens one."""

import re
from datetime import date

from pipelines.readers.words import MONTH, month_number
from warehouse.records.fields import YEARS

DATE = (
    rf"\b(?:{MONTH}\.?\s\d\d?(?:st|nd|rd|th)?,?\s|\d\d?\s{MONTH}\.?,?\s)\d{{4}}\b"
    r"|\b\d{4}-\d\d-\d\d(?!\d)"
)
_DATE = re.compile(DATE, re.IGNORECASE)
_DASH = r"\s*(?:--|[–—―]|-\s)\s*"
_WIRE = r"[/(][A-Za-z -]{0,20}(?i:wire)[A-Za-z -]{0,12}[/)]"
_PLACE = (
    r"(?:[A-Z]{3}[\w .,&'-]{0,60}?|(?!.{0,40}Ended)[A-Z][\w.'-]*(?:,? [A-Z][\w.'-]*){0,5}?)"
    rf"(?:,|{_DASH}|(?= \())\s*"
)
_DATELINE = re.compile(
    rf"(?P<place>{_PLACE})?(?:{_WIRE}{_DASH})?"
    rf"(?:\(?(?P<date>(?i:{DATE}))\)?\s*(?:{_WIRE})?|{_WIRE})"
    rf"(?:{_DASH}|(?(place)[.:](?:\s+|$)|(?!)))"
)
_DATE_ALONE = re.compile(rf"(?:[\w ]{{0,20}}:?\s)??({DATE})[\w ,:.]{{0,20}}", re.IGNORECASE)


def parse_date(text: str) -> date | None:
    """The first date in the text, if it is a day that exists."""
    match = _DATE.search(text)
    if not match:
        return None
    numbers = [int(digits) for digits in re.findall(r"\d+", match[0])]
    name = re.search(MONTH, match[0], re.IGNORECASE)
    try:
        day = date(numbers[1], month_number(name[0]), numbers[0]) if name else date(*numbers)
    except ValueError:
        return None
    return day if day.year in YEARS else None


def has_dateline(paragraph: str) -> bool:
    return _DATELINE.match(paragraph) is not None


def without_dateline(paragraph: str) -> str:
    match = _DATELINE.match(paragraph)
    return paragraph[match.end() :] if match else paragraph


def stated_date(paragraph: str) -> date | None:
    """The date of a dateline, or of a line that is little more than a date."""
    if match := _DATELINE.match(paragraph):
        return parse_date(match["date"] or "")
    is_period = re.search(r"\b(?:ended|ending|as of)\b", paragraph, re.IGNORECASE)
    return parse_date(paragraph) if _DATE_ALONE.fullmatch(paragraph) and not is_period else None
