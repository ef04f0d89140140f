"""Numbers as a reader sees them, and outside text made safe. Shared by commands, pages and the brief."""

import math
import re
from decimal import Decimal
from urllib.parse import urlsplit

UNKNOWN = "unknown"
_SCALE_LETTERS = {"thousand": "K", "million": "M", "billion": "B", "trillion": "T"}
_SUFFIXES = {"percent": "%", "multiple": "x", "quarters": " quarters", "days": " days", "ports": " ports"}
_HEDGE_WORDS = {"about": "about ", "nearly": "nearly ", "more_than": "more than ", "less_than": "less than "}
MEASURE_WORDS = {
    "growth_yoy": "growth on the year",
    "growth_qoq": "growth on the quarter",
    "change_yoy": "change on the year",
    "change_qoq": "change on the quarter",
    "share": "share",
    "run_rate": "annual run rate",
    "revenue": "revenue",
    "cumulative_revenue": "cumulative revenue",
    "port_share": "share of ports",
    "rank": "rank",
    "ports": "ports",
}
"""A level has none: it goes by its metric's name alone."""


def _money_text(digits: str, currency: str, letter: str) -> str:
    sign, digits = ("−", digits[1:]) if digits.startswith("-") else ("", digits)
    return f"{sign}{'$' if currency == 'USD' else currency + ' '}{digits}{letter}"


def _scale(value: float, unit: str) -> tuple[float, str]:
    if unit.isupper():
        for size, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M")):
            if abs(value) >= size:
                return size, letter
    return 1, ""


def _text(digits: str, unit: str, letter: str) -> str:
    if unit.isupper():
        return _money_text(digits, unit, letter)
    return ("No. " if unit == "rank" else "") + digits.replace("-", "−") + _SUFFIXES.get(unit, "")


def amount(value: float | None, unit: str = "USD", digits: int = 3) -> str:
    """To so many significant digits: `$4.29B`, `58.5%`, `1.87 quarters`. None is "unknown", never zero."""
    if value is None or math.isnan(value):
        return UNKNOWN
    size, letter = _scale(value, unit)
    scaled = value / size
    places = max(0, digits - 1 - math.floor(math.log10(abs(scaled)))) if scaled and unit != "rank" else 0
    return _text(f"{scaled:,.{min(places, 4)}f}", unit, letter)


def ranged(value: float | None, low: float | None, high: float | None, unit: str = "USD") -> str:
    """With no more digits than the range supports: `$4.5B (2.8 to 5.5)`, or `$3.658B` where it is tight."""
    if value is None or low is None or high is None or math.isnan(value):
        return amount(value, unit)
    size, letter = _scale(max(abs(low), abs(high)), unit)
    value, low, high = value / size, low / size, high / size
    largest = max(abs(low), abs(high))
    if not largest or low == high:
        return amount(value * size, unit, 4 if unit.isupper() else 3)
    most_places = max(0, (3 if unit.isupper() else 2) - math.floor(math.log10(largest)))
    width = high - low
    if width <= 10**-most_places * 1.001:
        return _text(f"{value:,.{most_places}f}", unit, letter)
    places = min(most_places, max(0, 1 - math.floor(math.log10(width))))
    ends = f"{low:,.{places}f} to {high:,.{places}f}".replace("-", "−")
    return f"{_text(f'{value:,.{places}f}', unit, letter)} ({ends})"


def stated_words(qualifier: str, value: Decimal, value_high: Decimal | None, unit: str) -> str:
    """A statement with its hedge and its printed digits: `more than $21B`."""

    def number(stated: Decimal) -> str:
        first, _, second = unit.partition("_")
        if second == "ports":
            return f"{stated:,f} {first} ports"
        if unit in _SUFFIXES or unit == "rank":
            return _text(f"{stated:,f}", unit, "")
        return _money_text(f"{stated:,f}", first.upper(), _SCALE_LETTERS.get(second, ""))

    if value_high is not None:
        return f"{number(value)} to {number(value_high)}"
    return _HEDGE_WORDS.get(qualifier, "") + number(value)


def listed(names: list[str], last: str = "and") -> str:
    """`A, B and C`."""
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def web_link(url: str | None) -> str | None:
    """The address if it may be made clickable: http or https, and nothing else."""
    if not url or re.search(r"[\x00-\x20\x7f]", url):
        return None
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and parts.netloc else None


def spreadsheet_text(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    if isinstance(cell, str) and (
        cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    ):
        return f"'{cell}"
    return cell
