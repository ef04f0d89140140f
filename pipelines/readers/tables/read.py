"""A file's bytes to records, with every problem that it has."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from pipelines.readers.encoding import WESTERN, decode
from pipelines.readers.errors import UnreadableError
from pipelines.readers.tables.cells import MOST_ROWS, TOO_MANY_ROWS, Sheet
from pipelines.readers.tables.delimited import delimited_sheet, looks_tabular
from pipelines.readers.tables.findings import MOST_PROBLEMS, Candidate, Place, Problem, TableFindings, quoted
from pipelines.readers.tables.json_rows import json_sheets, looks_like_json
from pipelines.readers.tables.layout import NoTableError, SheetReader
from pipelines.readers.tables.notation import UndecidedError
from pipelines.readers.tables.rows import Row, RowReader, TableContext
from pipelines.readers.tables.wide.book import WideBook
from pipelines.readers.tables.wide.lines import Why
from pipelines.readers.tables.workbook import is_zip, workbook_sheets
from warehouse.figures.wording import listed

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls")
_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
_NOT_UNICODE = "it is not UTF-8, so it was read as Windows-1252. If names look wrong, save it as CSV UTF-8."


def is_table(content: bytes, name: str) -> bool:
    """Whether the file is meant as a table. A broken one is, so that it is refused and not read as prose."""
    if (
        is_zip(content)
        or content.startswith(_OLD_OFFICE_FILE)
        or PurePath(name).suffix.lower() in _TABLE_SUFFIXES
    ):
        return True
    try:
        text = decode(content)[0]
    except UnreadableError:
        return True
    return looks_like_json(text) or looks_tabular(text)


def read_tables(content: bytes, name: str, context: TableContext) -> TableFindings:
    """Never raises for what is in the file: that is in the findings' problems."""
    findings, reader = TableFindings(), RowReader(context)
    book = WideBook(name, context, reader, findings)
    try:
        sheets = _chosen(_sheets(content, name, findings), context.sheet)
        _read_rows(_rows(sheets, book, name, context, reader, findings), reader, findings)
    except UnreadableError as error:
        findings.problems.append(Problem(Place(name), str(error)))
    if len(reader.notation.marks) > 1:
        findings.remarks.append(
            Place(name).says("it has both decimal points and decimal commas. Check its numbers.")
        )
    left_out = book.left_out.summary()
    if findings.candidates and left_out:
        findings.remarks.append(Place(name).says(f"left out. {left_out}"))
    elif not findings.candidates and not findings.problems:
        why = " ".join(filter(None, (book.note_on_estimates, left_out)))
        message = f"nothing in it can be stored. {why}" if why else "it has headings, but no rows of data"
        findings.problems.append(Problem(Place(name), message))
    elif findings.problems and book.left_out.has(Why.UNCALCULATED):
        # Their results may be just what would have matched the filings.
        findings.problems.append(Problem(Place(name), f"it has {Why.UNCALCULATED.value}"))
    return findings


def _sheets(content: bytes, name: str, findings: TableFindings) -> list[Sheet]:
    if is_zip(content):
        return workbook_sheets(content)
    if content.startswith(_OLD_OFFICE_FILE):
        raise UnreadableError(
            "it is an old .xls workbook, or has a password. Save it as xlsx with none, or as CSV"
        )
    text, encoding = decode(content)
    if len(_CONTROL_CHARACTER.findall(text[:4096])) > max(2, len(text[:4096]) // 50):
        raise UnreadableError("it is neither text nor an xlsx workbook")
    if not text.strip():
        raise UnreadableError("it is empty")
    if encoding in WESTERN:
        findings.remarks.append(Place(name).says(_NOT_UNICODE))
    return json_sheets(text) if looks_like_json(text) else [delimited_sheet(text)]


def _chosen(sheets: list[Sheet], wanted: str | None) -> list[Sheet]:
    names = [sheet.name for sheet in sheets if sheet.name]
    if not wanted or not names:
        return sheets
    if chosen := [sheet for sheet in sheets if (sheet.name or "").casefold() == wanted.strip().casefold()]:
        return chosen
    raise UnreadableError(
        f"it has no sheet {quoted(wanted)}, only {listed([quoted(name) for name in names])}"
    )


def _rows(
    sheets: list[Sheet],
    book: WideBook,
    name: str,
    context: TableContext,
    reader: RowReader,
    findings: TableFindings,
) -> Iterator[Row]:
    tableless: dict[Place, list[str]] = {}
    incomplete: dict[Place, Iterator[Row]] = {}
    count = 0
    for sheet in sheets:
        reader.notation.hints_at_comma |= sheet.semicolons
        reader.notation.counts_from_1904 = sheet.counts_from_1904
        if sheet.hidden and sheet.hidden.is_whole and not context.sheet:
            book.left_out.add(Why.HIDDEN, None, f"sheet {quoted(sheet.name or '')}")
            continue
        sheet_reader = SheetReader(sheet, name, context, book, findings)
        try:
            rows = sheet_reader.rows()
        except NoTableError as error:
            tableless[Place(name, sheet.name)] = [cell for cell in error.args[0] if cell]
            continue
        if sheet_reader.is_incomplete:
            incomplete[Place(name, sheet.name)] = rows
            continue
        for row in rows:
            count += 1
            yield row
    wide = book.rows(count) if book.has_tables else []
    # Beside a model, a list of products or of peers is not a table of records that lacks a column.
    for place, rows in incomplete.items():
        if wide:
            findings.remarks.append(
                place.says("it lacks a column that its kind of record needs, so it was not read.")
            )
        else:
            yield from rows
    yield from wide
    for place, widest in tableless.items():
        if len(tableless) == len(sheets):
            findings.problems.append(Problem(place, _no_table(widest)))
        elif widest:
            findings.remarks.append(place.says("it has no headings that are known, so it was not read."))


def _no_table(widest: list[str]) -> str:
    if not widest:
        return "it is empty"
    return (
        "no row has the headings of a known kind of record; "
        f"the widest is {quoted(', '.join(widest))}. A vendor "
        "figure needs vendor, metric, period, value, unit and source. "
        "`fabricscope template KIND` shows each kind"
    )


def _read_rows(rows: Iterator[Row], reader: RowReader, findings: TableFindings) -> None:
    """A row with a number or date that can be read two ways waits until the whole file has been seen."""
    read: list[Row | Candidate] = []
    distinct: set[Problem] = set()

    def take(row: Row) -> Candidate | None:
        result = reader.read(row)
        if isinstance(result, Candidate):
            return result
        findings.problems += result
        distinct.update(problem._replace(place=Place()) for problem in result)
        if len(distinct) >= MOST_PROBLEMS:
            raise UnreadableError(
                f"reading stopped at row {row.place.row}, after {MOST_PROBLEMS:,} different problems"
            )
        return None

    for count, row in enumerate(rows, start=1):
        if count > MOST_ROWS:
            raise UnreadableError(TOO_MANY_ROWS)
        try:
            if candidate := take(row):
                read.append(candidate)
        except UndecidedError:
            read.append(row)
    reader.notation.is_complete = True
    findings.candidates += filter(None, (take(item) if isinstance(item, Row) else item for item in read))
