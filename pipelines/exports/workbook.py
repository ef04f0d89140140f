"""The Excel model as a file."""

import io
from math import ceil

import xlsxwriter

from pipelines.exports.cells import CellWriter, leave_unprinted
from pipelines.exports.layout import ModelSheets
from pipelines.exports.model import formula_model
from pipelines.exports.notes import CAVEATS
from pipelines.exports.pages import write_grid, write_summary
from pipelines.exports.sheets import ModelSheet
from warehouse.stores.inputs import Inputs

_PROSE_WIDTH = 110
_KEY = {
    "input": ("Blue on yellow", "An input. Change it, and every estimate and total follows."),
    "linked_input": (
        "Black on yellow",
        "A formula to type over: a share in one quarter, or a driver in one year.",
    ),
    "solved": ("Blue on grey", "An input that the reconciliation set. It is not solved again here."),
    "plain": ("Black", "A formula."),
}


def workbook_bytes(inputs: Inputs) -> bytes:
    model, content = formula_model(inputs), io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        writer = CellWriter(workbook)
        write_summary(writer, model.summary, model.check)
        for grid in model.grids[1:]:
            write_grid(writer, grid, model.market.last_actual)
        _write_about(writer, model.lists, model.summary.subtitle)
        for sheet in model.lists:
            _write_list(writer, sheet)
    return content.getvalue()


def _write_about(writer: CellWriter, lists: ModelSheets, dateline: str) -> None:
    page = writer.workbook.add_worksheet("About")
    page.hide_gridlines(2)
    page.set_column(0, 0, 18)
    page.set_column(1, 1, _PROSE_WIDTH, writer.format("prose"))
    page.write_string(0, 0, "Fabricscope: who gets paid", writer.format("title"))
    page.write_string(1, 0, dateline)
    for row, (style, (look, meaning)) in enumerate(_KEY.items(), start=3):
        page.write_string(row, 0, look, writer.format(style))
        page.write_string(row, 1, meaning)
    for row, sheet in enumerate(lists, start=4 + len(_KEY)):
        page.write_url(row, 0, f"internal:{sheet.prefix}A1", writer.format("link"), sheet.name)
        page.write_string(row, 1, sheet.purpose)
    for row, (topic, words) in enumerate(CAVEATS.items(), start=5 + len(_KEY) + len(lists)):
        page.set_row(row, 15 * ceil(len(words) / _PROSE_WIDTH))
        page.write_string(row, 0, topic, writer.format("label"))
        page.write_string(row, 1, words)
    leave_unprinted(page, row + 2)


def _write_list(writer: CellWriter, sheet: ModelSheet) -> None:
    page = writer.workbook.add_worksheet(sheet.name)
    page.freeze_panes(1, sheet.frozen_columns)
    leave_unprinted(page, len(sheet.rows) + 2)
    # There is no filter row: sorting would move cells from under the formulas that point at them.
    for position, column in enumerate(sheet.columns):
        align = "left" if column.number_format == "General" else "right"
        look = {"num_format": column.number_format, "align": align, "indent": 1}
        page.set_column(position, position, column.width + 1)
        page.write_string(0, position, column.heading, writer.format("heading", **look))
        for row in sheet.rows:
            writer.cell(page, sheet.prefix, (row.index, position), row.cells[position], look)
        if column.heading == "Check" and sheet.rows:
            writer.flag_faults(page, 1, position, len(sheet.rows), position)
