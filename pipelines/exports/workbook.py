"""The Excel model as a file. Only a `Term` or a `TextFormula` becomes a formula; text stays text."""

import io
from datetime import date
from functools import cache
from math import ceil
from typing import Any

import xlsxwriter

from pipelines.exports.layout import ModelSheets
from pipelines.exports.model import formula_model
from pipelines.exports.sheets import Cell, Input, LinkCell, ModelSheet
from pipelines.exports.terms import Term, TextFormula
from warehouse.figures.wording import spreadsheet_text, web_link
from warehouse.money.coverage import SCOPE
from warehouse.money.quarters import Money, estimate_money
from warehouse.records.periods import quarter_label
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.stores.inputs import Inputs

_PROSE_WIDTH = 110
_LONGEST_TEXT = 16_000
_LONGEST_LINK = 1000
"""Both are inside Excel's limits even if every character takes two units."""
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 16},
    "label": {"bold": True, "valign": "top"},
    "prose": {"text_wrap": True, "valign": "top"},
    "heading": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#2B2F3A"},
    "input": {"font_color": "#0000FF", "bg_color": "#FFF8DC"},
    "link": {"font_color": "#0563C1", "underline": 1},
    "fault": {"font_color": "#9C0006", "bg_color": "#FFC7CE"},
}
_CAVEATS = {
    "Buyer spend": SCOPE,
    "Reconciled by": "What the published statements added to a line, or took from it, at the export. "
    "A change here moves its line, but does not reconcile the market again, or move the pools.",
    "Tiers": "Never add direct and upstream lines: an upstream line is inside a direct seller's product.",
    "Ranges": "Low and high are bounds, not confidence intervals. Never add the highs of one base.",
    "Assumptions": "The starter shares are model-made judgements, not data. If the mids of one base pass "
    "100%, all of its shares are scaled to fit, and the Check column says so. Edits here do not reach "
    "Fabricscope.",
    "Unknown": "The words unknown and unconverted (no exchange rate) do not mean zero, and are in no total.",
    "Figure ID": "`fabricscope explain ID` traces any figure down to its sources.",
}


def workbook_bytes(inputs: Inputs) -> bytes:
    money = estimate_money(inputs, settle_vendors(inputs))
    layout = formula_model(money, inputs.catalog.label)
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        writer = _Writer(workbook)
        writer.about(layout, _dateline(money, inputs.today))
        for sheet in layout:
            writer.sheet(sheet)
    return content.getvalue()


def _dateline(money: Money, today: date) -> str:
    if money.default_quarter is None:
        return f"Exported on {today}. There are no estimates yet."
    quarter = quarter_label(money.default_quarter)
    return f"Exported on {today}. Start from {quarter}; later quarters are provisional."


class _Writer:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._format = cache(self._new_format)

    def _new_format(self, style: str, **more: object) -> Any:
        return self._workbook.add_format(_STYLES[style] | more)

    def about(self, layout: ModelSheets, dateline: str) -> None:
        page = self._workbook.add_worksheet("About")
        page.hide_gridlines(2)
        page.set_column(0, 0, 18)
        page.set_column(1, 1, _PROSE_WIDTH, self._format("prose"))
        page.write_string(0, 0, "Fabricscope: who gets paid", self._format("title"))
        page.write_string(1, 0, dateline)
        page.write_string(3, 0, "Blue on yellow", self._format("input"))
        page.write_string(3, 1, "An input. Change it, and every estimate and total follows.")
        page.write_string(4, 0, "Black")
        page.write_string(4, 1, "A formula.")
        for row, sheet in enumerate(layout, start=6):
            page.write_url(row, 0, f"internal:{sheet.prefix}A1", self._format("link"), sheet.name)
            page.write_string(row, 1, sheet.purpose)
        for row, (topic, words) in enumerate(_CAVEATS.items(), start=7 + len(layout)):
            page.set_row(row, 15 * ceil(len(words) / _PROSE_WIDTH))
            page.write_string(row, 0, topic, self._format("label"))
            page.write_string(row, 1, words)

    def sheet(self, sheet: ModelSheet) -> None:
        page = self._workbook.add_worksheet(sheet.name)
        page.freeze_panes(1, sheet.frozen_columns)
        # There is no filter row: sorting would move cells from under the formulas that point at them.
        for position, column in enumerate(sheet.columns):
            align = "left" if column.number_format == "General" else "right"
            look = {"num_format": column.number_format, "align": align, "indent": 1}
            page.set_column(position, position, column.width + 1)
            page.write_string(0, position, column.heading, self._format("heading", **look))
            for row in sheet.rows:
                self._cell(page, sheet, (row.index, position), row.cells[position], look)
            if column.heading == "Check" and sheet.rows:
                rule = {
                    "type": "text",
                    "criteria": "not containing",
                    "value": "OK",
                    "format": self._format("fault"),
                }
                page.conditional_format(1, position, len(sheet.rows), position, rule)

    def _cell(
        self, page: Any, sheet: ModelSheet, place: tuple[int, int], cell: Cell, look: dict[str, Any]
    ) -> None:
        if isinstance(cell, Term | TextFormula):
            formula = "=" + cell.formula.replace(sheet.prefix, "")
            page.write_formula(*place, formula, self._format("plain", **look), cell.value)
        elif isinstance(cell, Input):
            page.write_number(*place, cell.value, self._format("input", **look))
            if cell.most is not None:
                limits = {"validate": "decimal", "criteria": "between", "minimum": 0, "maximum": cell.most}
                words = f"Type a number from 0 to {cell.most:g}."
                page.data_validation(*place, *place, {**limits, "error_message": words})
        elif isinstance(cell, LinkCell):
            url = web_link(cell.url)
            linked = url is not None and len(url) <= _LONGEST_LINK
            if linked:
                page.write_url(*place, url)
            self._text(page, place, cell.text or url, "link" if linked else "plain", look)
        else:
            self._text(page, place, cell, "plain", look)

    def _text(
        self, page: Any, place: tuple[int, int], text: str | None, style: str, look: dict[str, Any]
    ) -> None:
        if text:
            shown = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
            # The prefix keeps it text even after someone edits the cell.
            page.write_string(
                *place, shown, self._format(style, **look, quote_prefix=spreadsheet_text(text) != text)
            )
