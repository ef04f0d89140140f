"""Every starter file, saved in each way, gives the same records to the last printed digit."""

import json
from datetime import date
from decimal import Decimal

import pytest

from tests.pipelines.readers.tables.saving import (
    DAY,
    NUMBER_COLUMNS,
    as_text,
    as_workbook,
    findings_of,
    problems_of,
    records_of,
    starter_grid,
    with_cells,
    with_days,
    with_numbers,
)
from warehouse.records.entered import ExchangeRate, MarketFigure, VendorFigure
from warehouse.records.kinds import TABLE_KINDS
from warehouse.starter import starter_rows

CONTINENTAL = str.maketrans(",.", ".,")


def clean(model):
    return [row.record for row in starter_rows() if type(row.record) is model]


def exactly(records):
    return [record.model_dump_json() for record in records]


def objects(grid):
    return [{name: cell or None for name, cell in zip(grid[0], row, strict=True)} for row in grid[1:]]


def typed(name, cell):
    if DAY.fullmatch(cell):
        return date.fromisoformat(cell)
    if len(cell) == 7 and DAY.fullmatch(f"{cell}-01"):
        return date.fromisoformat(f"{cell}-01"), "mmm-yy"
    if not NUMBER_COLUMNS.fullmatch(name):
        return {"true": True, "false": False}.get(cell, int(cell) if cell.isdecimal() else cell)
    places = "0" * len(cell.partition(".")[2])
    if name.endswith("_pct"):
        return float(cell) / 100, f"0.{places}%"
    return float(cell), f"#,##0.{places}".rstrip(".")


def grouped(cell):
    return f"{Decimal(cell):,f}"


FORMS = {
    "clean": as_text,
    "tabs": lambda grid: as_text(grid, "\t"),
    "semicolons": lambda grid: as_text(grid, ";"),
    "decimal commas": lambda grid: as_text(with_numbers(grid, lambda cell: cell.replace(".", ",")), ";"),
    "thousands commas": lambda grid: as_text(with_numbers(grid, grouped)),
    "thousands points": lambda grid: as_text(
        with_numbers(grid, lambda cell: grouped(cell).translate(CONTINENTAL)), ";"
    ),
    "byte-order mark": lambda grid: as_text(grid).encode("utf-8-sig"),
    "utf-16": lambda grid: as_text(grid, "\t", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda grid: as_text(grid).encode("utf-16-be"),
    "windows-1252": lambda grid: as_text(grid, ending="\r\n").encode("cp1252"),
    "old mac line ends": lambda grid: as_text(grid, ending="\r"),
    "separator line": lambda grid: "sep=\t\n" + as_text(grid, "\t"),
    "titles": lambda grid: as_text(
        [["My tracker; Q3, 2026"], ["Exported", "2026-12-01"], [], *grid, [], ["Source: me"]]
    ),
    "empty rows and columns": lambda grid: as_text(
        [line for row in grid for line in (["", *row[:2], "", *row[2:], ""], [""] * 5)]
    ),
    "headings": lambda grid: as_text(
        [[f" {name.replace('_', ' ').title()} " for name in grid[0]], *grid[1:]]
    ),
    "column order": lambda grid: as_text([row[::-1] for row in grid]),
    "extra columns": lambda grid: as_text(
        [["Analyst", *grid[0], "Comments 2"], *(["me", *row, "1,234"] for row in grid[1:])]
    ),
    "day first": lambda grid: as_text(with_days(grid, lambda day: f"{day:%d/%m/%Y}")),
    "month first": lambda grid: as_text(with_days(grid, lambda day: f"{day.month}/{day.day}/{day:%y}")),
    "month names": lambda grid: as_text(with_days(grid, lambda day: f"{day:%B %d, %Y}")),
    "serial dates": lambda grid: as_text(with_days(grid, lambda day: str((day - date(1899, 12, 30)).days))),
    "json": lambda grid: json.dumps({"exported": "today", "rows": objects(grid)}),
    "json lines": lambda grid: "\n".join(map(json.dumps, objects(grid))),
    "xlsx of text": lambda grid: as_workbook(Cover=[["Invented cover"]], Data=grid),
    "xlsx with formats": lambda grid: as_workbook(Data=[["Title"], [], *with_cells(grid, typed)]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("model", TABLE_KINDS.values(), ids=TABLE_KINDS)
def test_a_starter_file_reads_the_same_however_it_is_saved(model, form):
    assert exactly(records_of(FORMS[form](starter_grid(model)))) == exactly(clean(model))


@pytest.mark.parametrize("form", ["semicolons", "decimal commas", "thousands points"])
def test_a_mark_that_no_number_explains_must_be_named(form):
    # Each yuan rate has one digit, a mark and three digits, and a semicolon does not say which mark that is.
    header, *rows = starter_grid(ExchangeRate)
    content = FORMS[form]([header, *(row for row in rows if row[0] == "CNY")])
    assert "is ambiguous" in problems_of(content)
    found = records_of(content, decimal_mark="point" if form == "semicolons" else "comma")
    assert exactly(found) == exactly([rate for rate in clean(ExchangeRate) if rate.currency == "CNY"])


def spoken(row):
    hedge = {"more_than": ">", "less_than": "<", "about": "~", "nearly": "nearly "}.get(row["qualifier"], "")
    look = {
        "usd_billion": "${}B",
        "usd_million": "${}M",
        "cny_million": "RMB {} million",
        "twd_million": "NT${}m",
    }
    look |= {"percent": "{}%", "multiple": "{}x", "rank": "#{}", "million_ports": "{}M ports"}
    numbers = [
        look[row["unit"]].format(grouped(end.lstrip("-"))) for end in (row["value"], row["value_high"]) if end
    ]
    value = hedge + " to ".join(numbers)
    return row | {
        "value": f"({value})" if row["value"].startswith("-") else value,
        "value_high": "",
        "unit": "",
        "qualifier": "",
    }


@pytest.mark.parametrize("model", [VendorFigure, MarketFigure])
def test_a_value_may_carry_its_unit_hedge_and_range(model):
    header, *rows = starter_grid(model)
    grid = [header, *(list(spoken(dict(zip(header, row, strict=True))).values()) for row in rows)]
    assert exactly(records_of(as_text(grid))) == exactly(clean(model))


def test_cells_with_no_format_lose_only_their_last_zeros():
    records = records_of(as_workbook(Data=with_numbers(starter_grid(VendorFigure), float)))
    assert records == clean(VendorFigure)
    assert exactly(records) != exactly(clean(VendorFigure))


def test_every_sheet_of_a_workbook_is_read_and_one_with_no_table_is_named():
    sheets = {kind: starter_grid(model) for kind, model in TABLE_KINDS.items()}
    findings = findings_of(as_workbook(Notes=[["Read me first"]], **sheets), "all.xlsx")
    assert [item.record for item in findings.candidates] == [
        row for model in TABLE_KINDS.values() for row in clean(model)
    ]
    assert findings.remarks == [
        'all.xlsx, sheet "Notes": it has no headings that are known, so it was not read.'
    ]


def test_one_sheet_may_hold_several_tables():
    grid = [*starter_grid(ExchangeRate), [], *starter_grid(MarketFigure)]
    assert records_of(as_text(grid)) == [*clean(ExchangeRate), *clean(MarketFigure)]


def test_the_starter_figures_as_a_wide_sheet_give_the_same_records():
    header, *rows = starter_grid(VendorFigure)
    rows = [dict(zip(header, row, strict=True)) for row in rows if not row[header.index("value_high")]]
    periods = sorted({row["period"] for row in rows})
    kept = [name for name in header if name not in ("period", "period_end", "value", "value_high")]
    grid = [[*kept, *periods]]
    grid += [
        [*(row[name] for name in kept), *(row["value"] * (row["period"] == period) for period in periods)]
        for row in rows
    ]
    expected = [
        row.model_copy(update={"period_end": None}) for row in clean(VendorFigure) if row.value_high is None
    ]
    assert exactly(records_of(as_text(grid))) == exactly(expected)
