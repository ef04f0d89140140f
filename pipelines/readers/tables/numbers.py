"""Numbers as people write them: `$14.8B`, `1.467,1`, `(26.4)`, `18%`, `>10`, `~3.5`, `10 to 12`."""

import re
from decimal import Decimal
from typing import NamedTuple

from pipelines.readers.tables.cells import NumberCell, narrow
from pipelines.readers.tables.notation import AmbiguousError, DecimalMark, Notation
from pipelines.readers.tables.units import NO_UNIT, Unit, find_unit
from pipelines.readers.words import HEDGES, any_of
from warehouse.records.fields import Qualifier

# In a sentence these mean other things too: "went up to $5B".
_IN_CELLS_ONLY = {
    "more_than": (">=", "≥"),
    "less_than": ("up to", "<=", "≤"),
    "about": ("approx.", "ca.", "c.", "≈"),
}
HEDGE_OF = {
    word: hedge for hedge, words in HEDGES.items() for word in (*words, *_IN_CELLS_ONLY.get(hedge, ()))
}
_HEDGE = re.compile(rf"({any_of(HEDGE_OF)})\s*")
_DIGITS = r"(?:[0-9]|[.,](?=[0-9]))(?:[0-9]|[.,'’ ](?=[0-9]))*"
_NUMBER = re.compile(rf"([^0-9]*?)({_DIGITS})(e[+-]?[0-9]{{1,3}})?([^0-9]*)")
_RANGE = re.compile(r"(?:between |from )?(.*?[0-9][^0-9]*?)\s*(?: to | and |-|\.\.)\s*([^0-9]*[0-9].*)")
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,'’ ])[0-9]{3}(?:\1[0-9]{3})*")
_DASHES = str.maketrans("−–—‑", "----")
_MARKS: dict[str, DecimalMark] = {".": "point", ",": "comma"}
_LONGEST_NUMBER = 80
_MOST_DIGITS = 18
_NOT_A_NUMBER = "this is not a number; write it as 14.8, $14.8B, 18% or 2.6x"


class Amount(NamedTuple):
    value: Decimal
    unit: Unit = NO_UNIT
    qualifier: Qualifier | None = None
    high: Decimal | None = None


def parse_amount(cell: str, notation: Notation, *, whole: bool = False) -> Amount:
    """`whole` is for counts and prices, where three digits after a mark can only be thousands."""
    if type(cell) is NumberCell:
        notation, whole = Notation(stated_mark="point"), False
    if len(cell) > _LONGEST_NUMBER:
        raise ValueError(_NOT_A_NUMBER)
    text = narrow(cell).casefold().translate(_DASHES).removeprefix("'").strip()
    if not _NUMBER.fullmatch(text) and (ends := _RANGE.fullmatch(text)):
        return _range(_single(ends[1], notation, whole), _single(ends[2], notation, whole))
    return _single(text, notation, whole)


def _range(low: Amount, high: Amount) -> Amount:
    unit = low.unit.joined(high.unit)
    if unit is None or low.qualifier or high.qualifier:
        raise ValueError("write both ends of a range in one unit and with no hedge, as $10B to $12B")
    return Amount(low.value, unit, "range", high.value)


def _single(text: str, notation: Notation, whole: bool) -> Amount:
    match = _NUMBER.fullmatch(text)
    if not match:
        raise ValueError(_NOT_A_NUMBER)
    before, digits, exponent, after = match.groups("")
    qualifier, before, after = _hedge(before.strip(), after.strip())
    is_negative, words = _sign(before, after)
    unit = find_unit(words)
    if unit is None:
        raise ValueError(_NOT_A_NUMBER)
    if unit.scale == "billion" and re.fullmatch(r"\d+\.\d{3}", digits):
        notation.marks.add("point")  # Nothing here is counted in thousands of billions.
    value = Decimal(_plain_digits(digits, notation, whole and not unit.scale and not exponent) + exponent)
    if abs(value.adjusted()) >= _MOST_DIGITS or len(value.as_tuple().digits) > _MOST_DIGITS + 2:
        raise ValueError("this number is too large, too small or too long")
    return Amount(-value if is_negative else value, unit, qualifier)


def _hedge(before: str, after: str) -> tuple[Qualifier | None, str, str]:
    if hedge := _HEDGE.search(before):
        return HEDGE_OF[hedge[1]], before[: hedge.start()] + before[hedge.end() :], after
    if "+" in after:
        return "more_than", before, after.replace("+", " ", 1)
    return None, before, after


def _sign(before: str, after: str) -> tuple[bool, str]:
    """Whether the number is negative, and the words around it that are left."""
    in_brackets = "(" in before and ")" in after
    minuses = before.count("-") + after.endswith("-") + before.startswith("down")
    if in_brackets + minuses + before.count("+") > 1 or ("(" in before + after) != (")" in before + after):
        raise ValueError(_NOT_A_NUMBER)
    return in_brackets or bool(minuses), re.sub(r"^(up|down)\b|\+", "", before) + " " + after


def _plain_digits(digits: str, notation: Notation, whole: bool) -> str:
    """With no grouping, and a point for the decimal mark."""
    if digits.isdecimal():
        return digits
    if _EITHER_WAY.fullmatch(digits) and not whole:
        return _either_way(digits, notation)
    if grouped := _GROUPED.fullmatch(digits):
        if grouped[1] in _MARKS:
            notation.marks.add("comma" if grouped[1] == "." else "point")
        return digits.replace(grouped[1], "")
    cut = max(digits.rfind("."), digits.rfind(","))
    integer, mark, fraction = digits[:cut] or "0", digits[cut], digits[cut + 1 :]
    grouped = _GROUPED.fullmatch(integer)
    if cut < 0 or not fraction.isdecimal() or not (integer.isdecimal() or (grouped and grouped[1] != mark)):
        raise ValueError("its thousands and decimal marks do not fit together")
    notation.marks.add(_MARKS[mark])
    return f"{integer.replace(grouped[1], '') if grouped else integer}.{fraction}"


def _either_way(digits: str, notation: Notation) -> str:
    written = _MARKS[digits[-4]]
    as_decimal, as_thousands = f"{digits[:-4]}.{digits[-3:]}", digits[:-4] + digits[-3:]
    mark = notation.decimal_mark()
    if mark:
        return as_decimal if mark == written else as_thousands
    if written == "point" and not notation.marks and not notation.hints_at_comma:
        return as_decimal
    raise AmbiguousError(
        f"this is ambiguous: the {written} may mark thousands ({as_thousands}) or decimals "
        f"({as_decimal}), and "
        "nothing else in the file settles it. Leave out the thousands mark, "
        "or use --decimal point or --decimal comma"
    )
