"""A spreadsheet's number as its format prints it, which is what gives it a precision and often a unit."""

import re
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from pipelines.readers.tables.cells import Cell, MonthCell, NumberCell
from pipelines.readers.tables.periods import find_period
from pipelines.readers.tables.units import find_unit

_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(general|[0#?.,]+(?:e[+-]0+)?|;)|(.)', re.I
)
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')
_ENDS_IN_E = re.compile(r"[\d%)]\s*\(?(?:[efp]|est\.?)\)?\s*$", re.IGNORECASE)
_ANY_SIZE = Context(prec=800, rounding=ROUND_HALF_UP)


class _Format(NamedTuple):
    shift: int = 0
    """Powers of ten: 2 for a percent, −3 for each comma that scales by a thousand."""
    places: tuple[int, int] | None = None
    """The fewest and most decimals shown. None shows what there is."""
    scientific: bool = False
    unit: str = ""
    template: str = ""
    """Its literal text around `{}`, where that has letters."""


def printed(value: float, number_format: str) -> NumberCell:
    style = _parse(number_format)
    # A spreadsheet keeps 15 digits; what follows them is the noise of binary fractions.
    text = f"{value:.15g}"
    exact = Decimal(text)
    if not exact.is_finite():
        return NumberCell(str(exact))
    stored = shown = Decimal(f"{exact.scaleb(style.shift):f}") if style.shift or "e" in text else exact
    if style.places:
        fewest, most = style.places
        places = most if fewest == most else min(most, max(fewest, -int(stored.as_tuple().exponent)))
        last_digit = stored.adjusted() - most if style.scientific else -places
        shown = stored.quantize(_power_of_ten(last_digit), context=_ANY_SIZE)
    digits = str(shown) if style.scientific else f"{shown:f}"
    cell = NumberCell(digits + style.unit, f"{stored:f}{style.unit}" if stored != shown else None)
    if style.template:
        _add_letters(cell, style.template.replace("{}", digits), may_be_period="," not in number_format)
    return cell


@lru_cache(maxsize=64)
def _power_of_ten(exponent: int) -> Decimal:
    return Decimal(1).scaleb(exponent)


def printed_date(value: date, number_format: str) -> Cell:
    """In ISO form. A format that shows only the year, as `"FY"yy` does, makes a period of it."""
    day, lowered = value.isoformat()[:10], number_format.lower().partition(";")[0]
    codes = _LITERAL.sub("", lowered)
    cell = MonthCell(day) if "y" in codes and "m" in codes and "d" not in codes else Cell(day)
    shown = re.sub(r'["\\]|\[[^\]]*\]', "", re.sub(r"y{2,}", day[:4], lowered))
    _add_letters(cell, shown, may_be_period="m" not in codes and "d" not in codes)
    if cell.as_period and cell.as_period.strip("fyaep ") == day[:4]:
        # The date is surer than the year's name, which may be fiscal.
        cell.as_period = f"year ended {day}"
    return cell


def printed_text(text: str, number_format: str) -> str:
    if "@" not in number_format or not _ENDS_IN_E.search(number_format.replace('"', "").replace("@", "0")):
        return text
    cell = Cell(text)
    cell.is_estimate = True
    return cell


def _add_letters(cell: Cell, shown: str, *, may_be_period: bool) -> None:
    if _ENDS_IN_E.search(shown):
        cell.is_estimate = True
    if may_be_period and find_period(shown):
        cell.as_period = shown


@lru_cache(maxsize=512)
def _parse(number_format: str) -> _Format:
    """Only the first section counts: the others repeat it for negatives and zero."""
    digits, literals, is_percent, template = "", [], False, ""
    for token in _TOKEN.finditer(number_format):
        if token[4] == ";":
            break
        digits += token[4] or ""
        template += "{}" if token[4] else token[1] or token[2] or token[5] or ""
        is_percent = is_percent or token[5] == "%"
        literals.append(token[1] or token[2] or token[3] or token[5] or (" " if token[4] else ""))
    words = " ".join(re.sub(r"[()+\-@]", " ", "".join(literals)).split())
    unit = "%" if is_percent else f" {words}" if words and find_unit(words) else ""
    template = template.strip() if re.search("[A-Za-z]", template) and not unit.strip("% $") else ""
    pattern, scientific, _ = digits.lower().partition("e")
    if not re.search(r"[0#?]", pattern) or "/" in words:
        return _Format(2 * is_percent, unit=unit, template=template)
    decimals = pattern.partition(".")[2].replace(",", "")
    thousands = len(pattern) - len(pattern.rstrip(","))
    return _Format(
        2 * is_percent - 3 * thousands, (decimals.count("0"), len(decimals)), bool(scientific), unit, template
    )
