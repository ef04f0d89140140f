"""Every sheet of an xlsx workbook, each cell as it prints."""

import io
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
    Hidden,
    NumberedRow,
    Sheet,
    tidy,
)

CHOICES_SHEET, GUIDE_SHEET = "_choices", "How to fill this in"
"""A template's drop-down lists and its guide, which hold no data."""

_ROWS_IN_A_SHEET = 1_048_576
_MOST_CELLS = 40 * MOST_ROWS
_MOST_PARTS = 10_000
_CHUNK_BYTES = 2**22
_PROPERTIES = "docProps/core.xml"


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


def inspect_package(content: bytes) -> None:
    """Refuse, before any XML is parsed, what is too large or declares entities."""
    rows = 0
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
                    if rows > MOST_ROWS + len(parts):
                        raise UnreadableError(TOO_MANY_ROWS)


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

    inspect_package(content)
    with _reading(), zipfile.ZipFile(io.BytesIO(content)) as package:
        book = load_workbook(
            io.BytesIO(content), read_only=True, data_only=True, keep_links=False, rich_text=True
        )
        # A library that cannot calculate writes 0 for each result, and asks Excel to work them out.
        zero_is_unset = b'fullCalcOnLoad="1"' in package.read("xl/workbook.xml")
        # openpyxl gives the present moment for a file that has no date.
        is_dated = _PROPERTIES in package.namelist() and b"modified" in package.read(_PROPERTIES)
        saved_on = book.properties.modified.date() if is_dated and book.properties.modified else None
        sheets = []
        for sheet in book.worksheets:
            if sheet.title not in (CHOICES_SHEET, GUIDE_SHEET):
                hidden = Hidden(is_whole=sheet.sheet_state != "visible")
                rows = _rows(sheet, hidden, zero_is_unset)
                sheets.append(
                    Sheet(tidy(sheet.title), rows, None, False, hidden, saved_on, book.epoch.year == 1904)
                )
        return sheets


def _rows(sheet: Any, hidden: Hidden, zero_is_unset: bool) -> Iterator[NumberedRow]:
    from pipelines.readers.tables.worksheet import parsed_rows

    rows, seen = parsed_rows(sheet, hidden, zero_is_unset), 0
    while True:
        with _reading():
            number, cells = next(rows, (0, []))
        if not number:
            return
        if number > _ROWS_IN_A_SHEET:
            raise UnreadableError(TOO_MANY_ROWS)
        seen += len(cells)
        if seen > _MOST_CELLS:
            raise UnreadableError(f"a sheet has more than {_MOST_CELLS:,} cells, which is the limit")
        if any(cells):
            yield number, cells
