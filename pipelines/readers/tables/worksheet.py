"""One sheet's cells as they print, with its formulas and what it hides, in a single pass.

openpyxl's streaming rows give a formula or its result, and not what is hidden, so its parser is used here.
"""

import datetime as dt
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from pipelines.readers.tables.cells import UNCALCULATED, Hidden, NumberedRow, tidy
from pipelines.readers.tables.number_formats import printed, printed_date, printed_text

_ESCAPED_CHARACTER = re.compile(r"_x00([01][0-9A-F])_")
_TRUE = ("1", "true")
_RAISED_WORDS = re.compile(r"st|nd|rd|th|[AEF]")
"""Raised, but no footnote: an ordinal's ending, or the mark of an actual or an estimate."""


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        cell["is_formula"] = cell["value"] in (None, 0, 1, -1) and element.find(FORMULA_TAG) is not None
        return cell


def parsed_rows(sheet: Any, hidden: Hidden, zero_is_unset: bool) -> Iterator[NumberedRow]:
    """Fills in `hidden` as it goes."""

    @cache
    def number_format(style: int) -> str:
        return str(ReadOnlyCell(sheet, 1, 1, None, style_id=style).number_format or "General")

    book = sheet.parent
    with sheet._get_source() as source:
        parser = _Parser(
            source,
            sheet._shared_strings,
            True,
            book.epoch,
            book._date_formats,
            book._timedelta_formats,
            rich_text=True,
        )
        for count, (number, row) in enumerate(parser.parse()):
            if not count:
                columns = (look for look in parser.column_dimensions.values() if look.get("hidden") in _TRUE)
                hidden.columns += [range(int(look["min"]) - 1, int(look["max"])) for look in columns]
            if parser.row_dimensions.pop(str(number), {}).get("hidden") in _TRUE:
                hidden.rows.add(number)
            texts = {
                cell["column"] - 1: _text(cell, number_format(cell["style_id"] or 0), zero_is_unset)
                for cell in row
                if cell["value"] is not None or cell["is_formula"]
            }
            yield number, [texts.get(at, "") for at in range(max(texts, default=-1) + 1)]


def _text(cell: dict[str, Any], number_format: str, zero_is_unset: bool) -> str:
    value = cell["value"]
    if cell["is_formula"] and cell["data_type"] == "n" and (value is None or (zero_is_unset and value == 0)):
        return UNCALCULATED
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        number = printed(value, number_format)
        if cell["is_formula"]:
            number.is_round_formula = True
        return number
    if isinstance(value, dt.date):
        return printed_date(value, number_format)
    text = (
        "".join(str(run) for run in value if not _is_footnote(run))
        if isinstance(value, CellRichText)
        else str(value)
    )
    return printed_text(tidy(_ESCAPED_CHARACTER.sub(lambda code: chr(int(code[1], 16)), text)), number_format)


def _is_footnote(run: str | TextBlock) -> bool:
    return (
        isinstance(run, TextBlock)
        and run.font.vertAlign == "superscript"
        and not _RAISED_WORDS.fullmatch(run.text)
    )
