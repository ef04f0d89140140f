"""Every sheet of an xlsx workbook, each cell as it prints."""

import datetime as dt
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pipelines.readers.errors import UnreadableError
from pipelines.readers.tables.cells import (
    MOST_ROWS,
    MOST_UNPACKED_BYTES,
    TOO_MANY_ROWS,
    MonthCell,
    NumberedRow,
    Sheet,
    tidy,
)
from pipelines.readers.tables.number_formats import printed

CHOICES_SHEET, GUIDE_SHEET = "_choices", "How to fill this in"
"""A template's drop-down lists and its guide, which hold no data."""
UNCALCULATED = "#UNCALCULATED!"
"""Stands for a formula that was saved without its result."""

_ROWS_IN_A_SHEET = 1_048_576
_MOST_CELLS = 40 * MOST_ROWS
_MOST_PARTS = 10_000
_CHUNK_BYTES = 2**22
_FORMULA = re.compile(rb"</f>|<f [^>]*/>")
_FORMAT_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')
_ESCAPED_CHARACTER = re.compile(r"_x00([01][0-9A-F])_")


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            # openpyxl warns of each feature that it could not write back, and nothing is written.
            warnings.simplefilter("ignore")
            yield
    except UnreadableError:
        raise
    except Exception as error:
        # On a damaged file the zip and XML libraries raise errors of a dozen unrelated types.
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        raise UnreadableError(
            f"the workbook is damaged or cut off ({cause}). Open it and save it again"
        ) from error


def inspect_package(content: bytes) -> bool:
    """Refuse, before any XML is parsed, what is too large or declares entities. True if it has formulas."""
    rows, has_formulas = 0, False
    with _reading(), zipfile.ZipFile(io.BytesIO(content)) as package:
        parts = package.infolist()
        # zipfile never inflates a part beyond its declared size, so the sum is a true bound.
        if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES or len(parts) > _MOST_PARTS:
            raise UnreadableError(
                f"it unpacks to more than {MOST_UNPACKED_BYTES >> 20} MB, which is the limit"
            )
        if not {"xl/workbook.xml", "word/document.xml"} & set(package.namelist()):
            raise UnreadableError("it is a zip file, but not an xlsx workbook. Save the table as xlsx or CSV")
        for part in parts:
            if part.filename.endswith((".xml", ".rels")):
                for chunk in _chunks(package, part):
                    # Without its zeros, UTF-16 reads as UTF-8 does.
                    chunk = chunk.replace(b"\0", b"")
                    if b"<!ENTITY" in chunk or b"<!DOCTYPE" in chunk:
                        raise UnreadableError(
                            "it declares XML entities, which no spreadsheet does. They are not expanded"
                        )
                    rows += chunk.count(b"</row>")
                    has_formulas = has_formulas or bool(_FORMULA.search(chunk))
                    if rows > MOST_ROWS + len(parts):
                        raise UnreadableError(TOO_MANY_ROWS)
    return has_formulas


def _chunks(package: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """Each ends at the end of a tag, so that none is cut in two."""
    rest = b""
    with package.open(part) as file:
        while block := file.read(_CHUNK_BYTES):
            whole, closing, tail = (rest + block).rpartition(b">")
            rest = tail[-100:]
            yield whole + closing


def workbook_sheets(content: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    has_formulas = inspect_package(content)
    with _reading():
        values = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        formulas = (
            load_workbook(io.BytesIO(content), read_only=True, keep_links=False) if has_formulas else None
        )
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            # A library that cannot calculate writes 0 for each result, and asks Excel to work them out.
            zero_is_unset = b'fullCalcOnLoad="1"' in package.read("xl/workbook.xml")
        return [
            Sheet(tidy(sheet.title), _rows(sheet, formulas[sheet.title] if formulas else None, zero_is_unset))
            for sheet in values.worksheets
            if sheet.title not in (CHOICES_SHEET, GUIDE_SHEET)
        ]


def _rows(sheet: Any, formula_sheet: Any, zero_is_unset: bool) -> Iterator[NumberedRow]:
    rows, formula_rows = _raw_rows(sheet), _raw_rows(formula_sheet) if formula_sheet else None
    seen = 0
    for number in range(1, _ROWS_IN_A_SHEET + 2):
        with _reading():
            row = next(rows, None)
            if row is None:
                return
            cells = [_text(cell) for cell in row]
            for index, source in enumerate(next(formula_rows) if formula_rows else ()):
                if source.data_type == "f" and _is_unset(row[index], zero_is_unset):
                    cells[index] = UNCALCULATED
        seen += len(cells)
        if seen > _MOST_CELLS:
            raise UnreadableError(f"a sheet has more than {_MOST_CELLS:,} cells, which is the limit")
        if any(cells):
            yield number, cells
    raise UnreadableError(TOO_MANY_ROWS)


def _raw_rows(sheet: Any) -> Iterator[Any]:
    # Some writers state a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    yield from sheet.iter_rows()


def _is_unset(cell: Any, zero_is_unset: bool) -> bool:
    return bool(cell.data_type == "n" and (cell.value is None or (zero_is_unset and cell.value == 0)))


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return tidy(_ESCAPED_CHARACTER.sub(lambda code: chr(int(code[1], 16)), value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return printed(value, cell.number_format or "General")
    if isinstance(value, dt.date):
        day = value.isoformat()[:10]
        codes = _FORMAT_LITERAL.sub("", cell.number_format.lower())
        return MonthCell(day) if "y" in codes and "m" in codes and "d" not in codes else day
    return str(value)
