"""Numbers as a reader sees them, and outside text made safe. Shared by commands, pages and the brief."""

import math
import re
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import urlsplit

from warehouse.figures.figure import Figure, Interval, walk

UNKNOWN = "unknown"
_SCALE_LETTERS = {"thousand": "K", "million": "M", "billion": "B", "trillion": "T"}
_SIZES = {"": 1, "K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}
_LIMITS = {"": 1e6, "M": 1e3, "B": 1e3, "T": math.inf}
"""Money moves to the next scale at these."""
_FIVE_DIGITS, _HEDGE = re.compile(r"(\d[,.]?){5}"), re.compile(r"^[a-z ]+")
_MERE_ROUNDING = 0.02
"""A range this narrow for its value comes from the sources' rounding."""
_DAYS_IN_QUARTER = 365.25 / 4
_SUFFIXES = {"percent": "%", "multiple": "x", "quarters": " quarters", "days": " days", "ports": " ports"}
_WORD_STARTS = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])")
_HEDGE_WORDS = {"about": "about ", "nearly": "nearly ", "more_than": "more than ", "less_than": "less than "}
FRACTIONS = {
    20: "a fifth",
    25: "a quarter",
    100 / 3: "a third",
    50: "half",
    200 / 3: "two-thirds",
    75: "three-quarters",
    80: "four-fifths",
}
"""By percent."""


class FigureText(NamedTuple):
    value: str
    ends: str = ""
    """The range in the value's scale, as `2.8 to 5.5`. Empty where the value's digits say as much."""
    is_enough: bool = False
    """Whether the value can stand alone: it is a statement's own words, or its range is mere rounding."""

    def __str__(self) -> str:
        return f"{self.value} ({self.ends})" if self.ends else self.value


def _money_text(digits: str, currency: str, letter: str) -> str:
    sign, digits = ("−", digits[1:]) if digits.startswith("-") else ("", digits)
    return f"{sign}{'$' if currency == 'USD' else currency + ' '}{digits}{letter}"


def _scale(largest: float, unit: str, digits: int, width: float = 0) -> tuple[str, int]:
    """The scale's letter and the decimal places. Both follow the rounded number: 999.7M is $1.00B."""
    for letter, limit in _LIMITS.items() if unit.isupper() else [("", math.inf)]:
        if (scaled := largest / _SIZES[letter]) > limit:
            continue
        places = _places(scaled, digits, width / _SIZES[letter])
        if round(scaled, places) < limit:
            break
    return letter, 0 if unit == "rank" and not width else places


def _places(largest: float, digits: int, width: float) -> int:
    """For so many significant digits, but for no more than two of a range that they can show."""
    places = max(0, digits - 1 - Decimal(f"{largest:.{digits - 1}e}").adjusted()) if largest else 0
    return min(places, max(0, 1 - math.floor(math.log10(width)))) if _shows(width, places) else places


def _shows(width: float, places: int) -> bool:
    return width > 10.0**-places * 1.001


def _digits(value: float, letter: str, places: int) -> str:
    return f"{value / _SIZES[letter]:z,.{places}f}"


def _ends(low: float, high: float, letter: str, places: int) -> str:
    return f"{_digits(low, letter, places)} to {_digits(high, letter, places)}".replace("-", "−")


def _text(digits: str, unit: str, letter: str) -> str:
    if unit.isupper():
        return _money_text(digits, unit, letter)
    return ("No. " if unit == "rank" else "") + digits.replace("-", "−") + _SUFFIXES.get(unit, "")


def _is_days(value: float, unit: str) -> bool:
    """A sliver of a quarter is said in days."""
    return unit == "quarters" and 0 < abs(value) < 0.25


def amount(value: float | None, unit: str = "USD", digits: int = 3) -> str:
    """To so many significant digits: `$4.29B`, `58.5%`, `1.87 quarters`. None is "unknown", never zero."""
    if value is None or math.isnan(value):
        return UNKNOWN
    if _is_days(value, unit):
        return amount(value * _DAYS_IN_QUARTER, "days", 2)
    letter, places = _scale(abs(value), unit, digits)
    return _text(_digits(value, letter, min(places, 4)), unit, letter)


def interval_text(value: float, low: float, high: float, unit: str, digits: int | None = None) -> FigureText:
    """With no more digits than the range supports: `$4.5B (2.8 to 5.5)`, or `$3.658B` where it is tight."""
    if _is_days(value, unit):
        return interval_text(*Interval(value, low, high).scaled(_DAYS_IN_QUARTER), "days", 2)
    digits = digits or (4 if unit.isupper() else 3)
    if low == high:
        return FigureText(amount(value, unit, digits))
    letter, places = _scale(max(abs(low), abs(high)), unit, digits, high - low)
    ends = _ends(low, high, letter, places) if _shows((high - low) / _SIZES[letter], places) else ""
    return FigureText(_text(_digits(value, letter, places), unit, letter), ends)


def ranged(value: float | None, low: float | None, high: float | None, unit: str = "USD") -> str:
    """For a range that is no `Figure`, and may be unknown."""
    if value is None or low is None or high is None or math.isnan(value):
        return amount(value, unit)
    return str(interval_text(value, low, high, unit))


def short_words(figure: Figure) -> str | None:
    """A hedged amount that was stated to more digits than anyone reads is rounded, as an exact one is."""
    words = figure.words
    if not (words and figure.hedged and figure.unit.isupper() and _FIVE_DIGITS.search(words)):
        return words
    if " to " in words:
        return f"{amount(figure.low, figure.unit)} to {amount(figure.high, figure.unit)}"
    return "".join(_HEDGE.findall(words)) + amount(figure.value, figure.unit)


def figure_text(figure: Figure) -> FigureText:
    """How a figure reads everywhere: a statement in its own words, the rest as its range allows."""
    text, is_money = interval_text(*figure.interval, figure.unit), figure.unit.isupper()
    words = short_words(figure) if figure.evidence != "filed" else None
    if words and figure.hedged and text.ends and " to " not in words:
        return FigureText(words, _ends_beside(words, figure), is_enough=True)
    # Exact money is rescaled, so that $89,023M can be read beside $107.6B.
    if words and (text.ends or figure.hedged or not is_money):
        return FigureText(words, is_enough=True)
    is_rounding = figure.unit != "percent" and figure.interval.width <= _MERE_ROUNDING * abs(figure.value)
    if text.ends and is_rounding and not figure.hedged and figure.status not in ("estimated", "projected"):
        return interval_text(*figure.interval, figure.unit, 3)._replace(is_enough=True)
    return text


def likely_text(figure: Figure, digits: int | None = None) -> FigureText:
    """With its likely range, where it has one, in place of its bounds."""
    if figure.likely_low is None or figure.likely_high is None:
        return figure_text(figure)
    return interval_text(figure.value, figure.likely_low, figure.likely_high, figure.unit, digits)


def leading_text(figure: Figure) -> FigureText:
    """As `likely_text`, for a place with no heading to say which range it is: `$4.9B (likely 4.2 to 5.4)`."""
    text = likely_text(figure)
    return text._replace(ends=f"likely {text.ends}") if text.ends and figure.likely_low is not None else text


def bounds_text(figure: Figure) -> str:
    """What `leading_text` leaves out. Empty where it gives the bounds itself."""
    if figure.likely_low is None or not figure.interval.width:
        return ""
    return f"bounds {amount(figure.low, figure.unit)} to {amount(figure.high, figure.unit)}"


def footing(status: str, evidence: str | None, is_edited: bool = False) -> str:
    """What a figure rests on. An assumption comes first, and the grade is then only the base's."""
    if status == "projected":
        return status + (", with your edit" if is_edited else "")
    if status != "estimated":
        return ", ".join(filter(None, [status, evidence]))
    return ("your edit" if is_edited else "assumed") + (f"; base {evidence}" if evidence else "")


def _ends_beside(words: str, figure: Figure) -> str:
    """A hedge's range in the scale that its speaker chose: `nearly $1,000B (900 to 1,000)`."""
    letter = words[-1] if words[-1] in _SIZES else ""
    size, digits = _SIZES[letter], 4 if figure.unit.isupper() else 3
    places = _places(max(abs(figure.low), abs(figure.high)) / size, digits, figure.interval.width / size)
    ends = _ends(figure.low, figure.high, letter, places)
    if words.endswith("x"):
        return f"growth of {ends}%"
    return f"{ends}%" if figure.unit == "percent" and not words.endswith("%") else ends


def in_words(figure: Figure) -> str:
    """For a sentence, which leaves out a range that adds nothing."""
    text = figure_text(figure)
    return text.value if text.is_enough else str(text)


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


def stated_share(qualifier: str, value: Decimal, value_high: Decimal | None, quote: str | None) -> str:
    """As `stated_words`, but a share that was put in words stays so: `most`, `more than two-thirds`."""
    if value == 50 and value_high == 100:
        return "most"
    is_in_words = value_high is None and (qualifier != "exact" or "third" in (quote or ""))
    for third in (100 / 3, 200 / 3):
        if is_in_words and abs(float(value) - third) < 0.05:
            return _HEDGE_WORDS.get(qualifier, "") + FRACTIONS[third]
    return stated_words(qualifier, value, value_high, "percent")


def filed_words(value: Decimal, currency: str, last_digit: Decimal) -> str:
    """A filed amount with every digit that counts: `$6.8B`, or `$11,716M`."""
    letter = "B" if abs(value) >= 10**9 and last_digit >= 10**7 else "M" if abs(value) >= 10**6 else ""
    return _money_text(f"{(value / int(_SIZES[letter])).normalize():,f}", currency, letter)


def tag_words(tag: str) -> str:
    """An XBRL concept or member in words: `acme:DataCenterMember` is `Data Center`."""
    return _WORD_STARTS.sub(" ", tag.rpartition(":")[2].removesuffix("Member"))


def all_sources(figure: Figure) -> str:
    """Every document that a figure rests on, the newest first, each with its date and address."""
    leaves = (item for item in walk([figure]) if item.source and not item.inputs)
    documents = {(item.published_on or "", item.source or "", item.source_url or "") for item in leaves}
    return "; ".join(
        ", ".join(filter(None, (source, day, url))) for day, source, url in sorted(documents, reverse=True)
    )


def port_speed(gbps: int | None) -> str:
    """`800G` or `1.6T`. None is blank."""
    return "" if gbps is None else f"{gbps / 1000:g}T" if gbps >= 1000 else f"{gbps}G"


def tidied(slug: str) -> str:
    return slug[:1].upper() + slug[1:].replace("_", " ")


def inside_a_sentence(name: str) -> str:
    """`networking revenue`, but `AI revenue`."""
    rest_of_first_word = name.partition(" ")[0][1:]
    return name[:1].lower() + name[1:] if rest_of_first_word == rest_of_first_word.lower() else name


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
