"""Cells in a file. Only a `Term` or a `TextFormula` becomes a formula; text stays text."""

from functools import cache
from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from pipelines.exports.sheets import Cell, Input, LinkCell
from pipelines.exports.terms import Term, TextFormula
from warehouse.figures.wording import spreadsheet_text, web_link

INPUT_FILL = "#FFF8DC"
_LONGEST_TEXT = 16_000
_LONGEST_LINK = 1000
"""Both are inside Excel's limits even if every character takes two units."""
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 16},
    "label": {"bold": True, "valign": "top"},
    "prose": {"text_wrap": True, "valign": "top"},
    "heading": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#2B2F3A"},
    "input": {"font_color": "#0000FF", "bg_color": INPUT_FILL},
    "solved": {"font_color": "#0000FF", "bg_color": "#E4E6EB"},
    "linked_input": {"bg_color": INPUT_FILL},
    "note": {"font_color": "#555B66", "font_size": 9, "text_wrap": True, "valign": "top"},
    "link": {"font_color": "#0563C1", "underline": 1},
    "fault": {"font_color": "#9C0006", "bg_color": "#FFC7CE"},
}


class CellWriter:
    def __init__(self, workbook: Any) -> None:
        self.workbook = workbook
        self.format = cache(self._new_format)

    def _new_format(self, style: str, **more: object) -> Any:
        return self.workbook.add_format(more | _STYLES[style])

    def flag_faults(self, page: Any, *area: int) -> None:
        """Turns red each check that does not begin with OK."""
        corner = xl_rowcol_to_cell(*area[:2])
        is_fault = f'=AND({corner}<>"",LEFT({corner},2)<>"OK")'
        page.conditional_format(
            *area, {"type": "formula", "criteria": is_fault, "format": self.format("fault")}
        )

    def cell(self, page: Any, prefix: str, place: tuple[int, int], cell: Cell, look: dict[str, Any]) -> None:
        """`prefix` is how formulas name this sheet."""
        if isinstance(cell, Term | TextFormula):
            formula = "=" + cell.formula.replace(prefix, "")
            page.write_formula(*place, formula, self.format("plain", **look), cell.value)
        elif isinstance(cell, Input):
            page.write_number(
                *place, cell.value, self.format("solved" if cell.is_solved else "input", **look)
            )
            if cell.limits:
                least, most = cell.limits
                limits = {"validate": "decimal", "criteria": "between", "minimum": least, "maximum": most}
                words = f"Type a number from {least:g} to {most:g}."
                page.data_validation(*place, *place, {**limits, "error_message": words})
        elif isinstance(cell, LinkCell):
            url = web_link(cell.url)
            linked = url is not None and len(url) <= _LONGEST_LINK
            if linked:
                page.write_url(*place, url)
            self.text(page, place, cell.text or url, "link" if linked else "plain", look)
        else:
            self.text(page, place, cell, "plain", look)

    def text(
        self, page: Any, place: tuple[int, int], text: str | None, style: str, look: dict[str, Any]
    ) -> None:
        if text:
            shown = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
            # The prefix keeps it text even after someone edits the cell.
            page.write_string(
                *place, shown, self.format(style, **look, quote_prefix=spreadsheet_text(text) != text)
            )


def leave_unprinted(page: Any, first_empty_row: int) -> None:
    """A sheet cannot opt out of printing, but its print area can be empty."""
    page.print_area(first_empty_row, 0, first_empty_row, 1)
