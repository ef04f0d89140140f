"""A file as rows of text cells, whatever its format, and the limits on its size."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from pipelines.readers.words import FOOTNOTE_MARK
from warehouse.records.entered import Record

MOST_BYTES = 50 * 2**20
MOST_UNPACKED_BYTES = 500 * 2**20
MOST_ROWS = 500_000
HEADER_SEARCH_ROWS = 50
TOO_MANY_ROWS = f"it has more than {MOST_ROWS:,} rows, which is the limit. Split it into smaller files"
UNCALCULATED = "#UNCALCULATED!"
"""Stands for a formula that was saved without its result."""

# In brackets, a few letters mark an estimate or a scale.
_FOOTNOTED = re.compile(
    rf"(?<=[\w%)])(?:[\s,]?(?!\([efpkmb]\))(?:{FOOTNOTE_MARK}|[¹²³⁴⁵⁶⁷⁸⁹⁰⁽⁾])){{1,4}}(?=:?$| ?\()"
)
_NOT_GIVEN = frozenset({"-", "--", "–", "—", "n/a", "n.a.", "na", "nm", "n/m", "n.m.", "nan", "null", "none"})
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u2060\ufeff]")
_SPACES = re.compile(r"[\u00a0\u2007\u2009\u202f]")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}

NumberedRow = tuple[int, list[str]]


class Cell(str):
    """A workbook's cell, with what its format or its formula adds to its text."""

    as_period: str | None = None
    """As it shows, where the format makes a period of it: 2026 as `FY2026E`."""
    is_estimate = False
    """Its format ends in an E."""
    is_round_formula = False
    """A formula whose result is 0 or ±100%, as over empty cells."""


class NumberCell(Cell):
    """A number that the file itself typed, as it prints. Its point is a decimal point in any locale."""

    stored: str | None = None
    """With the digits that the cell's format hides, if it hides any."""

    def __new__(cls, printed: str, stored: str | None = None) -> "NumberCell":
        cell = super().__new__(cls, printed)
        if stored:
            cell.stored = stored
        return cell


class MonthCell(Cell):
    """An ISO date from a cell whose format shows no day."""


@dataclass
class Hidden:
    """What a sheet hides, as far as it has been read."""

    is_whole: bool = False
    rows: set[int] = field(default_factory=set)
    columns: list[range] = field(default_factory=list)

    def has_column(self, at: int) -> bool:
        return any(at in hidden for hidden in self.columns)


class Sheet(NamedTuple):
    name: str | None
    rows: Iterable[NumberedRow]
    """Numbered as the user sees them. Each can be gone through once."""
    model: type[Record] | None = None
    """Set where the file names its kind."""
    semicolons: bool = False
    hidden: Hidden | None = None
    saved_on: date | None = None
    counts_from_1904: bool = False


def tidy(text: str) -> str:
    """Without outer space and invisible characters, and with one spelling of accents and line ends."""
    if not (text.isascii() and text.isprintable()):
        text = _SPACES.sub(" ", _INVISIBLE.sub("", text)).replace("\r\n", "\n").replace("\r", "\n")
        text = unicodedata.normalize("NFC", text)
    return text.strip()


def narrow(text: str) -> str:
    """Full-width digits and signs as plain ones. NFKC would also turn a footnote's ¹ into a digit."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def without_footnote(text: str) -> str:
    """`Revenue (1)` is `Revenue`, and `425¹` is 425."""
    return _FOOTNOTED.sub("", text) if len(text) < 200 else text


def is_blank(text: str) -> bool:
    """Empty, or one of the ways of writing "not given"."""
    return not text or (len(text) <= 4 and text.casefold() in _NOT_GIVEN)
