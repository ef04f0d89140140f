"""How a sheet with periods across looks, on screen and on paper."""

from math import ceil
from typing import Any

from pipelines.exports.cells import INPUT_FILL, CellWriter, leave_unprinted
from pipelines.exports.grid import FIRST_YEAR, UNKNOWN, Grid, GridRow, RowStyle
from pipelines.exports.market import CHART_ROWS
from pipelines.exports.terms import TextFormula
from warehouse.figures.colours import ON_PAPER
from warehouse.records.periods import Span

_LABEL_WIDTH, _PERIOD_WIDTH = 46, 10
_A4, _TALLEST_ROW = 9, 400
_UNREPORTED = '#,##0"E"'
_YEAR_FILL = "#F3F4F7"
_FURTHER_FABRIC = "#8E6BBF"
_LOOKS: dict[RowStyle, dict[str, Any]] = {
    "section": {"bold": True, "bg_color": "#DDE2EC"},
    "total": {"bold": True, "top": 1, "top_color": "#B5BAC4"},
    "detail": {"font_color": "#555B66"},
    "check": {"font_color": "#555B66"},
}


def write_grid(writer: CellWriter, grid: Grid, latest_quarter: int) -> None:
    """A sheet of quarters prints the latest one's year, and the year on each side."""
    page = writer.workbook.add_worksheet(grid.name)
    year = max(latest_quarter // 4, FIRST_YEAR + 1)
    near = [column for period, column in grid.columns.items() if abs(period.first // 4 - year) <= 1]
    _write_table(writer, page, grid, near if grid.quarters and near else list(grid.columns.values()))
    page.freeze_panes(grid.heading_row + 2, 1)
    page.set_landscape()


def write_summary(writer: CellWriter, grid: Grid, check: TextFormula) -> None:
    page = writer.workbook.add_worksheet(grid.name)
    _write_table(writer, page, grid, list(grid.columns.values()))
    writer.cell(page, grid.prefix, (2, 0), check, {})
    writer.flag_faults(page, 2, 0, 2, 0)
    fabrics = {
        key[1]: row
        for key, row in grid.rows.items()
        if isinstance(key, tuple) and key[0] == "fabric" and row.cells
    }
    if fabrics:
        page.insert_chart(CHART_ROWS.start, 0, _chart(writer, grid, fabrics))


def _chart(writer: CellWriter, grid: Grid, fabrics: dict[str, GridRow]) -> Any:
    chart = writer.workbook.add_chart({"type": "column", "subtype": "stacked"})
    sizes = {fabric: sum(number.value for number in row.terms.values()) for fabric, row in fabrics.items()}
    for fabric in sorted(fabrics, key=lambda fabric: -sizes[fabric]):
        row = fabrics[fabric]
        chart.add_series(
            {
                "name": [grid.name, row.index, 0],
                "categories": [grid.name, grid.heading_row, 1, grid.heading_row, len(grid.years)],
                "values": [grid.name, row.index, 1, row.index, len(grid.years)],
                "fill": {"color": ON_PAPER.get(fabric, _FURTHER_FABRIC)},
                "gap": 60,
            }
        )
    chart.set_title({"name": "Buyer spend by fabric, US$ billions", "name_font": {"size": 11}})
    gridlines = {"visible": True, "line": {"color": "#E4E6EB"}}
    chart.set_y_axis({"num_format": "#,##0,", "major_gridlines": gridlines, "line": {"none": True}})
    chart.set_legend({"position": "right"})
    chart.set_chartarea({"border": {"none": True}})
    width = 7 * (_LABEL_WIDTH + _PERIOD_WIDTH * len(grid.periods))
    chart.set_size({"width": width, "height": 20 * len(CHART_ROWS) - 10})
    return chart


def _write_table(writer: CellWriter, page: Any, grid: Grid, printed: list[int]) -> None:
    page.hide_gridlines(2)
    page.set_column(0, 0, _LABEL_WIDTH)
    page.set_column(1, len(grid.periods), _PERIOD_WIDTH)
    writer.text(page, (0, 0), grid.title, "title", {})
    _write_headings(writer, page, grid)
    for row in grid.rows.values():
        _write_row(writer, page, grid, row)
    end = _write_notes(writer, page, grid, printed)
    page.set_paper(_A4)
    page.set_margins(0.4, 0.4, 0.4, 0.6)
    page.fit_to_pages(1, 1)
    if not grid.is_printed:
        leave_unprinted(page, end + 2)
        return
    page.set_footer("&L&8Fabricscope: &A&R&8Page &P")
    page.print_area(0, 0 if printed[0] == 1 else printed[0], end, printed[-1])
    if printed[0] > 1:
        page.repeat_columns(0)


def _write_headings(writer: CellWriter, page: Any, grid: Grid) -> None:
    """Over quarters, the mark has a row of its own, so that a lookup by period outlasts it."""
    is_quarterly, heading = len(grid.quarters) > 1, writer.format("heading", align="right")
    page.write_string(1, 0, grid.subtitle, writer.format("plain", font_color="#555B66"))
    for row in (grid.heading_row, grid.heading_row + 1):
        page.write_blank(row, 0, None, heading)
    for period, column in grid.columns.items():
        mark = grid.mark(period)
        page.write_string(grid.heading_row, column, period.label() + ("" if is_quarterly else mark), heading)
        if is_quarterly:
            page.write_string(grid.heading_row + 1, column, mark, heading)
    if not is_quarterly:
        page.set_row(grid.heading_row + 1, options={"hidden": True})


def _write_row(writer: CellWriter, page: Any, grid: Grid, row: GridRow) -> None:
    if not row.is_shown:
        page.set_row(row.index, options={"hidden": True})
        return
    look = _LOOKS.get(row.style, {})
    indent = 0 if row.style in ("section", "total") else 1
    writer.text(page, (row.index, 0), row.label, "plain", look | {"indent": indent})
    for period, column in grid.columns.items():
        own = _cell_look(grid, row, period) | look
        if cell := row.cells.get(period, UNKNOWN if row.style in ("total", "line") else None):
            writer.cell(page, grid.prefix, (row.index, column), cell, own)
        else:
            page.write_blank(row.index, column, None, writer.format("plain", **own))
    if row.style == "check":
        writer.flag_faults(page, row.index, 1, row.index, len(grid.periods))


def _cell_look(grid: Grid, row: GridRow, period: Span) -> dict[str, Any]:
    look = {"num_format": row.number_format, "align": "right"}
    if grid.mark(period) == "A" and row.unreported.intersection(period.quarters):
        look["num_format"] = _UNREPORTED
    if period in row.invited:
        return look | {"bg_color": INPUT_FILL}
    return look | {"bg_color": _YEAR_FILL} if period.length > 1 and len(grid.quarters) > 1 else look


def _write_notes(writer: CellWriter, page: Any, grid: Grid, printed: list[int]) -> int:
    """Under the columns that print. Gives the last row."""
    first = 0 if printed[0] == 1 else printed[0]
    width = _PERIOD_WIDTH * len(printed) + (0 if first else _LABEL_WIDTH)
    for row, note in enumerate(grid.notes, start=grid.next_row + 1):
        page.merge_range(row, first, row, printed[-1], "", writer.format("note"))
        page.set_row(row, min(12.5 * ceil(len(note) / (1.3 * width)), _TALLEST_ROW))
        writer.text(page, (row, first), note, "note", {})
    return grid.next_row + len(grid.notes)
