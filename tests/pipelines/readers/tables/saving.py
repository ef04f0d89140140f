"""Tables written as people and spreadsheets save them, and read back. All data made here is invented."""

import csv
import io
import re
from datetime import date
from functools import cache

from openpyxl import Workbook

from pipelines.ingest.files import Options, table_context
from pipelines.readers.tables.findings import RefusedError
from pipelines.readers.tables.read import read_tables
from tests.support import inputs_of
from warehouse.starter import starter_path

HEADER = "vendor,metric,measure,period,value,unit,source"
DAY = re.compile(r"\d{4}-\d\d-\d\d")
NUMBER_COLUMNS = re.compile(r"value.*|.*_(pct|usd|gbps|tbps)|accelerators|ports|watts")


_inputs = cache(inputs_of)


def findings_of(content, name="t.csv", **options):
    return read_tables(
        content.encode() if isinstance(content, str) else content,
        name,
        table_context(_inputs(), Options(**options)),
    )


def records_of(content, name="t.csv", **options):
    findings = findings_of(content, name, **options)
    assert not findings.problems, RefusedError(findings.problems)
    return [candidate.record for candidate in findings.candidates]


def problems_of(content, name="t.csv", **options):
    findings = findings_of(content, name, **options)
    assert findings.problems, findings.candidates
    return str(RefusedError(findings.problems))


def starter_grid(model):
    with starter_path(model).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def as_text(grid, separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(grid)
    return text.getvalue()


def with_cells(grid, change):
    """`change(column, cell)` for every filled cell below the header."""
    return [
        grid[0],
        *([cell and change(name, cell) for name, cell in zip(grid[0], row, strict=True)] for row in grid[1:]),
    ]


def with_numbers(grid, change):
    return with_cells(grid, lambda name, cell: change(cell) if NUMBER_COLUMNS.fullmatch(name) else cell)


def with_days(grid, change):
    return with_cells(grid, lambda _, cell: change(date.fromisoformat(cell)) if DAY.fullmatch(cell) else cell)


def as_workbook(**sheets):
    """A cell is a value, or a value and its number format."""
    workbook = Workbook()
    workbook.remove(workbook.active)
    for title, grid in sheets.items():
        sheet = workbook.create_sheet(title)
        for number, row in enumerate(grid, start=1):
            for column, cell in enumerate(row, start=1):
                value, look = cell if isinstance(cell, tuple) else (cell, None)
                written = sheet.cell(number, column, None if value == "" else value)
                written.number_format = look or written.number_format
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()
